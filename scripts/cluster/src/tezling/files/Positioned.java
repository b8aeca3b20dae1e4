package tezling.files;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Takes a path and a number of rounds, and on standard input pairs of an offset and a length. Each
 * round reads those ranges by position, and prints its nanoseconds of CPU and of elapsed time.
 */
public final class Positioned {
  private Positioned() {}

  public static void main(String[] args) throws IOException {
    List<long[]> ranges = new ArrayList<>();
    Scanner input = new Scanner(System.in, "UTF-8");
    while (input.hasNextLong()) {
      ranges.add(new long[] {input.nextLong(), input.nextLong()});
    }
    byte[] buffer = new byte[(int) ranges.stream().mapToLong(range -> range[1]).max().orElse(0)];
    Path path = new Path(args[0]);
    FileSystem fs = path.getFileSystem(new Configuration());
    OperatingSystemMXBean os = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    for (int round = Integer.parseInt(args[1]); round > 0; round--) {
      long cpu = os.getProcessCpuTime();
      long start = System.nanoTime();
      try (FSDataInputStream in = fs.open(path)) {
        for (long[] range : ranges) {
          in.readFully(range[0], buffer, 0, (int) range[1]);
        }
      }
      System.out.println((os.getProcessCpuTime() - cpu) + " " + (System.nanoTime() - start));
    }
  }
}
