package io.github.tezling;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.PrivilegedExceptionAction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.YarnUncaughtExceptionHandler;
import org.apache.tez.common.ContainerTask;
import org.apache.tez.common.TezCommonUtils;
import org.apache.tez.common.TezTaskUmbilicalProtocol;
import org.apache.tez.common.TezUtilsInternal;
import org.apache.tez.common.security.TokenCache;
import org.apache.tez.hadoop.shim.HadoopShimsLoader;
import org.apache.tez.runtime.api.impl.ExecutionContextImpl;
import org.apache.tez.runtime.task.TezChild;
import org.slf4j.LoggerFactory;

/**
 * Runs the stock TezChild in a container whose first task tezling has already taken from the AM.
 *
 * <p>Arguments: the file with that task, the code of the reason why it needs Java, and then
 * TezChild's five. It uses only what every supported Tez has.
 */
public final class HandOver {
  private HandOver() {}

  public static void main(String[] args) throws Exception {
    useTezClassLoader();
    Thread.setDefaultUncaughtExceptionHandler(new YarnUncaughtExceptionHandler());
    Path taskFile = Paths.get(args[0]);
    byte[] taskBytes = Files.readAllBytes(taskFile);
    Files.delete(taskFile);
    String host = args[2];
    int port = Integer.parseInt(args[3]);
    String container = args[4];
    String application = args[5];
    String workDir = System.getenv("PWD");

    Configuration conf = new Configuration();
    TezUtilsInternal.addUserSpecifiedTezConfiguration(
        conf, TezUtilsInternal.readUserSpecifiedTezConfiguration(workDir).getConfKeyValuesList());
    UserGroupInformation.setConfiguration(conf);
    Credentials credentials = UserGroupInformation.getCurrentUser().getCredentials();
    String properties = TezCommonUtils.getSystemPropertiesToLog(conf);
    if (properties != null) {
      LoggerFactory.getLogger(TezChild.class).info(properties);
    }

    Replay replay = new Replay(conf, container, args[1]);
    Class<?>[] protocol = {TezTaskUmbilicalProtocol.class};
    TezChild child =
        TezChild.newTezChild(
            conf,
            host,
            port,
            container,
            application,
            Integer.parseInt(args[6]),
            TezCommonUtils.getTrimmedStrings(System.getenv("LOCAL_DIRS")),
            workDir,
            System.getenv(),
            System.getenv("JVM_PID"),
            new ExecutionContextImpl(System.getenv("NM_HOST")),
            credentials,
            Runtime.getRuntime().maxMemory(),
            System.getenv("USER"),
            (TezTaskUmbilicalProtocol)
                Proxy.newProxyInstance(HandOver.class.getClassLoader(), protocol, replay),
            true,
            new HadoopShimsLoader(conf).getHadoopShim());

    // Only now: newTezChild has set how a token names its service.
    InetSocketAddress address = NetUtils.createSocketAddrForHost(host, port);
    TezTaskUmbilicalProtocol am =
        connect(conf, address, application, TokenCache.getSessionToken(credentials));
    replay.begin(am, decode(taskBytes));
    try {
      child.run();
    } finally {
      RPC.stopProxy(am);
    }
  }

  /** From Tez 0.10 on, tasks find their extra jars only through this class loader. */
  private static void useTezClassLoader() throws ReflectiveOperationException {
    Class<?> loader;
    try {
      loader = Class.forName("org.apache.tez.common.TezClassLoader");
    } catch (ClassNotFoundException older) {
      return;
    }
    loader.getMethod("setupTezClassLoader").invoke(null);
  }

  private static ContainerTask decode(byte[] bytes) throws IOException {
    ContainerTask task = new ContainerTask();
    task.readFields(new DataInputStream(new ByteArrayInputStream(bytes)));
    return task;
  }

  private static TezTaskUmbilicalProtocol connect(
      Configuration conf, InetSocketAddress address, String application, Token<?> token)
      throws IOException, InterruptedException {
    SecurityUtil.setTokenService(token, address);
    UserGroupInformation caller = UserGroupInformation.createRemoteUser(application);
    caller.addToken(token);
    PrivilegedExceptionAction<TezTaskUmbilicalProtocol> dial =
        () ->
            RPC.getProxy(
                TezTaskUmbilicalProtocol.class, TezTaskUmbilicalProtocol.versionID, address, conf);
    return caller.doAs(dial);
  }
}
