package tezling.cluster;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/**
 * Stops single daemons for tests. A file such as "nodemanager-1.stop" or "datanode-0.stop" in the
 * control directory asks for it. The answer is a file that ends in ".done" instead, and is empty or
 * holds the error.
 */
final class Control {
  private static final long POLL_MILLIS = 50;

  private final Path dir;
  private final MiniDFSCluster hdfs;
  private final MiniYARNCluster yarn;

  Control(Path dir, MiniDFSCluster hdfs, MiniYARNCluster yarn) throws IOException {
    this.dir = Files.createDirectories(dir);
    this.hdfs = hdfs;
    this.yarn = yarn;
  }

  /** Answers requests for as long as the JVM lives. */
  void serve() throws IOException, InterruptedException {
    while (true) {
      try (DirectoryStream<Path> requests = Files.newDirectoryStream(dir, "*.stop")) {
        for (Path request : requests) {
          answer(request);
        }
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  private void answer(Path request) throws IOException {
    String daemon = request.getFileName().toString().replace(".stop", "");
    try {
      stop(daemon);
    } catch (RuntimeException e) {
      Files.writeString(request, e.toString());
    }
    Files.move(request, dir.resolve(daemon + ".done"), StandardCopyOption.ATOMIC_MOVE);
  }

  private void stop(String daemon) {
    String[] words = daemon.split("-", 2);
    int index = Integer.parseInt(words[1]);
    switch (words[0]) {
      case "nodemanager":
        yarn.getNodeManager(index).stop();
        break;
      case "datanode":
        // stopDataNode would renumber the others.
        hdfs.getDataNodes().get(index).shutdown();
        break;
      default:
        throw new IllegalArgumentException(words[0] + " is neither nodemanager nor datanode");
    }
  }
}
