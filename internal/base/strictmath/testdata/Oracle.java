import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** Reads as many pairs of doubles as its argument says, and writes each function's value for each pair. */
public final class Oracle {
  public static void main(String[] args) throws IOException {
    DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
    try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(System.out))) {
      for (int pairs = Integer.parseInt(args[0]); pairs > 0; pairs--) {
        double x = in.readDouble();
        double y = in.readDouble();
        double[] values = {
          StrictMath.exp(x), StrictMath.log(x), StrictMath.log10(x), StrictMath.cbrt(x),
          StrictMath.sin(x), StrictMath.cos(x), StrictMath.tan(x),
          StrictMath.asin(x), StrictMath.acos(x), StrictMath.atan(x),
          StrictMath.sinh(x), StrictMath.cosh(x), StrictMath.tanh(x), StrictMath.pow(x, y),
        };
        for (double value : values) {
          out.writeDouble(value);
        }
      }
    }
  }
}
