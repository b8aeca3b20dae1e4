package tezling.files;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Takes a path, a size, the size of each call and a number of rounds. Each round writes the file,
 * reads it, and prints the nanoseconds of CPU that the process spent on each.
 */
public final class Throughput {
  private Throughput() {}

  public static void main(String[] args) throws IOException {
    Path path = new Path(args[0]);
    long size = Long.parseLong(args[1]);
    byte[] piece = new byte[Integer.parseInt(args[2])];
    new Random(1).nextBytes(piece);
    FileSystem fs = path.getFileSystem(new Configuration());
    OperatingSystemMXBean os = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    for (int round = Integer.parseInt(args[3]); round > 0; round--) {
      long start = os.getProcessCpuTime();
      try (OutputStream out = fs.create(path, true, piece.length, (short) 1, 128 << 20)) {
        for (long written = 0; written < size; written += piece.length) {
          out.write(piece);
        }
      }
      long middle = os.getProcessCpuTime();
      long read = 0;
      try (InputStream in = fs.open(path)) {
        for (int n; (n = in.read(piece)) >= 0; ) {
          read += n;
        }
      }
      if (read != size) {
        throw new IOException("read " + read + " bytes of " + size);
      }
      System.out.println((middle - start) + " " + (os.getProcessCpuTime() - middle));
    }
  }
}
