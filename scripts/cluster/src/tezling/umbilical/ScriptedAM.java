package tezling.umbilical;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.ipc.ProtocolSignature;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;
import org.apache.tez.common.ContainerContext;
import org.apache.tez.common.ContainerTask;
import org.apache.tez.common.TezLocalResource;
import org.apache.tez.common.TezTaskUmbilicalProtocol;
import org.apache.tez.common.security.JobTokenIdentifier;
import org.apache.tez.common.security.JobTokenSecretManager;
import org.apache.tez.dag.api.InputDescriptor;
import org.apache.tez.dag.api.OutputDescriptor;
import org.apache.tez.dag.api.ProcessorDescriptor;
import org.apache.tez.dag.api.UserPayload;
import org.apache.tez.dag.records.TezTaskAttemptID;
import org.apache.tez.runtime.api.Event;
import org.apache.tez.runtime.api.events.*;
import org.apache.tez.runtime.api.impl.*;
import org.apache.tez.runtime.api.impl.EventMetaData.EventProducerConsumerType;

/**
 * Serves the umbilical with Hadoop's RPC server and Tez's Writables, once for each level of
 * protection, and prints what it hears. It leaves token files and a file of ports in the
 * directory that it is given. Its standard input is credentials, which it sends with its task.
 */
public final class ScriptedAM implements TezTaskUmbilicalProtocol {
  private static final TezTaskAttemptID ATTEMPT =
      TezTaskAttemptID.fromString("attempt_1700000000000_0001_2_03_000004_5");
  private static final List<String> LEVELS = List.of("authentication", "integrity", "privacy");

  private final CountDownLatch dismissed = new CountDownLatch(LEVELS.size());
  private final Credentials credentials = new Credentials();
  private int polls;

  private ScriptedAM() {}

  /** Runs until a container of each level has been dismissed. */
  public static void main(String[] args) throws Exception {
    Path dir = Path.of(args[0]);
    ScriptedAM am = new ScriptedAM();
    am.credentials.readFields(new DataInputStream(System.in));

    JobTokenSecretManager secrets = new JobTokenSecretManager(new Configuration(false));
    Token<JobTokenIdentifier> token = new Token<>(new JobTokenIdentifier(new Text("job")), secrets);
    secrets.addTokenForJob("job", token);
    Credentials file = new Credentials();
    file.addToken(new Text("SessionToken"), token);
    file.addSecretKey(new Text("key"), new byte[] {1, 2});
    for (Credentials.SerializedFormat format : Credentials.SerializedFormat.values()) {
      try (DataOutputStream out = new DataOutputStream(Files.newOutputStream(dir.resolve(format.name())))) {
        file.writeTokenStorageToStream(out, format);
      }
    }

    StringBuilder ports = new StringBuilder();
    for (String level : LEVELS) {
      Configuration conf = new Configuration();
      conf.set("hadoop.rpc.protection", level);
      RPC.Server server = new RPC.Builder(conf).setProtocol(TezTaskUmbilicalProtocol.class).setInstance(am)
          .setBindAddress("127.0.0.1").setPort(0).setSecretManager(secrets).build();
      server.start();
      ports.append(server.getPort()).append(' ');
    }
    Files.move(Files.writeString(dir.resolve("ports.tmp"), ports), dir.resolve("ports"));
    am.dismissed.await(30, TimeUnit.SECONDS);
    Thread.sleep(200); // for the last reply to leave
    System.exit(0);
  }

  private static ByteBuffer bytes(String text) {
    return ByteBuffer.wrap(text.getBytes(UTF_8));
  }

  @Override
  public synchronized ContainerTask getTask(ContainerContext container) {
    int step = polls++ % 3;
    if (step == 0) {
      return null;
    }
    if (step == 2) {
      dismissed.countDown();
      return new ContainerTask(null, true, null, null, false);
    }
    Configuration conf = new Configuration(false);
    conf.set("cl\u00e9", "${value}", "an origin");
    TaskSpec spec = new TaskSpec(ATTEMPT, "dag \uD83D\uDE00", "vertex", 7,
        ProcessorDescriptor.create("P").setUserPayload(UserPayload.create(bytes("p".repeat(200_000)), 3)),
        List.of(new InputSpec("in", InputDescriptor.create("I"), 2)),
        List.of(new OutputSpec("out", OutputDescriptor.create("O").setUserPayload(UserPayload.create(bytes("o"))), 3)),
        List.of(new GroupInputSpec("all", List.of("in"), InputDescriptor.create("G"))), conf);
    TezLocalResource jar = new TezLocalResource(URI.create("hdfs://nn/a.jar"), 10, 20);
    return new ContainerTask(spec, false, Map.of("a.jar", jar), credentials, true);
  }

  @Override
  public boolean canCommit(TezTaskAttemptID attempt) {
    return attempt.equals(ATTEMPT);
  }

  @Override
  public synchronized TezHeartbeatResponse heartbeat(TezHeartbeatRequest request) {
    for (TezEvent event : request.getEvents()) {
      String text = describe(event.getEvent());
      if (text != null) {
        EventMetaData from = event.getSourceInfo();
        String line = String.join(" ", from.getEventGenerator().name(), from.getTaskVertexName(),
            "[" + from.getEdgeVertexName() + "]", event.getEventType().name(), text);
        System.out.println(from.getTaskAttemptID().equals(ATTEMPT) ? line.trim() : "wrong attempt");
      }
    }
    TezHeartbeatResponse response = new TezHeartbeatResponse();
    response.setLastRequestId(request.getRequestId());
    response.setNextFromEventId(11);
    response.setNextPreRoutedEventId(12);
    if (request.getStartIndex() != 11 || request.getPreRoutedStartIndex() != 12) {
      System.out.println(request.getContainerIdentifier() + " " + request.getCurrentTaskAttemptID()
          + " " + request.getRequestId() + " " + request.getMaxEvents() + " " + request.getUsedMemory());
      response.setEvents(List.of(
          toInput(DataMovementEvent.create(1, 2, 3, bytes("a"))),
          toInput(CompositeRoutedDataMovementEvent.create(1, 2, 3, 4, bytes("b"))),
          toInput(InputFailedEvent.create(1, 2)),
          toInput(InputDataInformationEvent.createWithSerializedPayload(1, bytes("c"))),
          toInput(InputDataInformationEvent.createWithSerializedPath(2, "/split")),
          toInput(CustomProcessorEvent.create(bytes("d"), 1))));
    }
    return response;
  }

  private static TezEvent toInput(Event event) {
    TezEvent routed = new TezEvent(event, new EventMetaData(EventProducerConsumerType.OUTPUT, "in", null, ATTEMPT));
    routed.setDestinationInfo(new EventMetaData(EventProducerConsumerType.INPUT, "vertex", "in", null));
    return routed;
  }

  /** Returns null for a status without counters, since their number depends on timing. */
  private static String describe(Event event) {
    if (event instanceof TaskStatusUpdateEvent e) {
      if (e.getCounters() == null) {
        return null;
      }
      StringBuilder text = new StringBuilder(e.getProgress() + " " + e.getProgressNotified());
      e.getStatistics().getIOStatistics().forEach(
          (name, io) -> text.append(" " + name + ":" + io.getDataSize() + ":" + io.getItemsProcessed()));
      e.getCounters().forEach(group -> group.forEach(c -> text.append(" " + c.getName() + "=" + c.getValue())));
      return text.toString();
    } else if (event instanceof DataMovementEvent e) {
      return e.getSourceIndex() + " " + e.getUserPayload().remaining();
    } else if (event instanceof CompositeDataMovementEvent e) {
      return e.getSourceIndexStart() + " " + e.getCount() + " " + UTF_8.decode(e.getUserPayload());
    } else if (event instanceof VertexManagerEvent e) {
      return e.getTargetVertexName() + " " + UTF_8.decode(e.getUserPayload());
    } else if (event instanceof InputInitializerEvent e) {
      return e.getTargetVertexName() + " " + e.getTargetInputName() + " " + UTF_8.decode(e.getUserPayload());
    } else if (event instanceof InputReadErrorEvent e) {
      return e.getIndex() + " " + e.getVersion() + " " + e.getDiagnostics() + " " + e.isLocalFetch()
          + " " + e.isDiskErrorAtSource() + " " + e.getDestinationLocalhostName();
    } else if (event instanceof TaskAttemptFailedEvent e) {
      return e.getTaskFailureType() + " " + e.getDiagnostics();
    } else if (event instanceof TaskAttemptKilledEvent e) {
      return e.getDiagnostics();
    }
    return "";
  }

  @Override
  public long getProtocolVersion(String protocol, long clientVersion) {
    return versionID;
  }

  @Override
  public ProtocolSignature getProtocolSignature(String protocol, long version, int hash) throws IOException {
    return ProtocolSignature.getProtocolSignature(this, protocol, version, hash);
  }
}
