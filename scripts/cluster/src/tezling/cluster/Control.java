package tezling.cluster;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/**
 * Causes faults for tests. A file NAME.request in the control directory holds a command and its
 * arguments, one on each line. The answer is NAME.done with the result, or NAME.failed.
 */
final class Control {
  private static final long POLL_MILLIS = 20;
  private static final int START_MILLIS = 30_000;

  private final Path dir;
  private final MiniDFSCluster hdfs;
  private final MiniYARNCluster yarn;

  /** In their first order: MiniDFSCluster renumbers them at each restart. */
  private final List<DataNode> dataNodes;

  private int active;

  Control(Path dir, MiniDFSCluster hdfs, MiniYARNCluster yarn) throws IOException {
    this.dir = Files.createDirectories(dir);
    this.hdfs = hdfs;
    this.yarn = yarn;
    dataNodes = new ArrayList<>(hdfs.getDataNodes());
  }

  /** Answers requests for as long as the JVM lives. */
  void serve() throws IOException, InterruptedException {
    while (true) {
      try (DirectoryStream<Path> requests = Files.newDirectoryStream(dir, "*.request")) {
        for (Path request : requests) {
          answer(request);
        }
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  private void answer(Path request) throws IOException {
    String outcome = ".done";
    try {
      Files.writeString(request, obey(Files.readString(request).split("\n")));
    } catch (Exception | AssertionError e) {
      Files.writeString(request, e.toString());
      outcome = ".failed";
    }
    String name = request.getFileName().toString().replace(".request", outcome);
    Files.move(request, dir.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }

  private String obey(String[] words) throws Exception {
    switch (words[0]) {
      case "stop-nodemanager":
        yarn.getNodeManager(Integer.parseInt(words[1])).stop();
        return "";
      case "stop-datanode":
        dataNode(words[1]).shutdown();
        return "";
      case "restart-datanode":
        restart(dataNode(words[1]));
        return "";
      case "datanode-address":
        return dataNode(words[1]).getDatanodeId().getXferAddr();
      case "replicas":
        return replicas(block(words[1], words[2]));
      case "corrupt-replica":
        hdfs.getMaterializedReplica(dataNode(words[3]), block(words[1], words[2]).getBlock())
            .corruptData();
        return "";
      case "failover":
        hdfs.transitionToStandby(active);
        activateOther();
        return "";
      case "crash-namenode":
        hdfs.shutdownNameNode(active);
        activateOther();
        return "";
      default:
        throw new IllegalArgumentException(words[0] + " is no command");
    }
  }

  private void activateOther() throws IOException {
    active = 1 - active;
    hdfs.transitionToActive(active);
  }

  private DataNode dataNode(String index) {
    return dataNodes.get(Integer.parseInt(index));
  }

  private void restart(DataNode old) throws Exception {
    hdfs.restartDataNode(hdfs.getDataNodes().indexOf(old), true);
    DataNode started = hdfs.getDataNodes().get(dataNodes.size() - 1);
    dataNodes.set(dataNodes.indexOf(old), started);
    hdfs.waitDatanodeFullyStarted(started, START_MILLIS);
  }

  private LocatedBlock block(String file, String index) throws IOException {
    return hdfs.getNameNodeRpc(active)
        .getBlockLocations(file, 0, Long.MAX_VALUE)
        .get(Integer.parseInt(index));
  }

  private String replicas(LocatedBlock block) {
    StringJoiner indexes = new StringJoiner(" ");
    for (DatanodeInfo location : block.getLocations()) {
      for (int i = 0; i < dataNodes.size(); i++) {
        if (dataNodes.get(i).getDatanodeUuid().equals(location.getDatanodeUuid())) {
          indexes.add(Integer.toString(i));
        }
      }
    }
    return indexes.toString();
  }
}
