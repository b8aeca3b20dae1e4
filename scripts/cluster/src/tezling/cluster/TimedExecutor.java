package tezling.cluster;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.nodemanager.DefaultContainerExecutor;

/**
 * YARN's default executor, which also leaves each container's CPU time in a file named after the
 * container. Only a process's parent learns the final figure; sampling misses the end.
 */
public final class TimedExecutor extends DefaultContainerExecutor {
  /** The setting that names the files' directory. */
  static final String DIRECTORY = "minicluster.cpu-times.dir";

  private static final String SCRIPT = "\"$@\"; status=$?; times >\"$0\"; exit $status";

  @Override
  protected String[] getRunCommand(
      String command,
      String containerId,
      String user,
      Path pidFile,
      Configuration conf,
      Resource resource) {
    // In POSIX mode, bash does not source the container's BASH_ENV.
    String file = conf.get(DIRECTORY) + "/" + containerId;
    List<String> timed = new ArrayList<>(Arrays.asList("bash", "--posix", "-c", SCRIPT, file));
    timed.addAll(
        Arrays.asList(super.getRunCommand(command, containerId, user, pidFile, conf, resource)));
    return timed.toArray(new String[0]);
  }

  /**
   * A container's JVM is the child of a shell. If both got the signal, the shell would die first
   * and nobody would collect the JVM's times. So the shell is spared, and exits with its child.
   */
  @Override
  protected void killContainer(String pid, Signal signal) throws IOException {
    Optional<ProcessHandle> jvm =
        ProcessHandle.of(Long.parseLong(pid))
            .filter(leader -> leader.info().command().orElse("").endsWith("/bash"))
            .flatMap(shell -> shell.children().filter(TimedExecutor::isJvm).findAny());
    if (jvm.isEmpty() || (signal != Signal.TERM && signal != Signal.KILL)) {
      super.killContainer(pid, signal);
      return;
    }
    Stream.concat(jvm.get().descendants(), jvm.stream())
        .forEach(signal == Signal.TERM ? ProcessHandle::destroy : ProcessHandle::destroyForcibly);
  }

  /** A process that is exiting no longer names its program, and is given the benefit. */
  private static boolean isJvm(ProcessHandle process) {
    return process.info().command().map(program -> program.endsWith("/java")).orElse(true);
  }
}
