package tezling.mrio;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TextInputFormat;
import org.apache.hadoop.mapred.split.TezGroupedSplit;
import org.apache.hadoop.mapreduce.split.JobSplitWriter;
import org.apache.tez.common.TezUtils;
import org.apache.tez.common.counters.TaskCounter;
import org.apache.tez.dag.api.UserPayload;
import org.apache.tez.mapreduce.hadoop.MRInputHelpers;
import org.apache.tez.mapreduce.input.MRInput;
import org.apache.tez.mapreduce.protos.MRRuntimeProtos.MRInputUserPayloadProto;
import org.apache.tez.mapreduce.protos.MRRuntimeProtos.MRSplitProto;
import org.apache.tez.runtime.api.InputContext;
import org.apache.tez.runtime.api.events.InputDataInformationEvent;
import org.apache.tez.runtime.library.api.KeyValueReader;

/**
 * Splits the files of the first argument and reads them with Tez's MRInput, in each API, grouped
 * or not, by event and by file. Each way gets a directory under the second argument, with the
 * payload and the job's split files, and for task N with N.event, N.records and N.counters.
 */
public final class Inputs {
  private static final String[] HOSTS = {"host-a", "host-b"};
  private static final String NEW_FORMAT = "org.apache.hadoop.mapreduce.lib.input.TextInputFormat";

  private Inputs() {}

  public static void main(String[] args) throws Exception {
    org.apache.log4j.LogManager.getLoggerRepository().setThreshold("WARN");
    JobConf listing = new JobConf(false);
    TextInputFormat format = new TextInputFormat();
    format.configure(listing);
    TextInputFormat.addInputPath(listing, new Path(args[0]));
    InputSplit[] ranges = format.getSplits(listing, 4);
    for (String api : new String[] {"old", "new"}) {
      for (String shape : new String[] {"plain", "grouped"}) {
        for (String delivery : new String[] {"event", "file"}) {
          run(Paths.get(args[1], api + "-" + shape + "-" + delivery), ranges,
              api.equals("new"), shape.equals("grouped"), delivery.equals("event"));
        }
      }
    }
  }

  private static void run(
      java.nio.file.Path dir, InputSplit[] ranges, boolean newApi, boolean grouped, boolean byEvent)
      throws Exception {
    Files.createDirectories(dir);
    JobConf conf = new JobConf(false);
    conf.setUseNewMapper(newApi);
    conf.setBoolean("mapreduce.tez.splits.via.events", byEvent);
    conf.set("tez.mr.framework.task-local-resource.dir", dir.toString());
    MRInputUserPayloadProto payload =
        MRInputUserPayloadProto.newBuilder()
            .setConfigurationBytes(TezUtils.createByteStringFromConf(conf))
            .setGroupingEnabled(grouped)
            .build();
    Files.write(dir.resolve("payload"), payload.toByteArray());

    Path jobDir = new Path(dir.toUri());
    List<MRSplitProto> events =
        newApi ? newSplits(jobDir, conf, ranges, grouped) : oldSplits(jobDir, conf, ranges, grouped);
    for (int task = 0; task < events.size(); task++) {
      Files.write(dir.resolve(task + ".event"), events.get(task).toByteArray());
      UserPayload bytes = UserPayload.create(payload.toByteString().asReadOnlyByteBuffer());
      InputContext context = Contexts.of(InputContext.class, bytes, task);
      MRInput input = new MRInput(context, 1);
      input.initialize();
      if (byEvent) {
        input.handleEvents(
            Collections.singletonList(
                InputDataInformationEvent.createWithSerializedPayload(
                    task, events.get(task).toByteString().asReadOnlyByteBuffer())));
      }
      try (DataOutputStream out =
          new DataOutputStream(Files.newOutputStream(dir.resolve(task + ".records")))) {
        for (KeyValueReader reader = input.getReader(); reader.next(); ) {
          ((Writable) reader.getCurrentKey()).write(out);
          ((Writable) reader.getCurrentValue()).write(out);
        }
      }
      input.close();
      String counters =
          context.getCounters().findCounter(TaskCounter.INPUT_RECORDS_PROCESSED).getValue() + " "
              + context.getCounters().findCounter(TaskCounter.INPUT_SPLIT_LENGTH_BYTES).getValue() + " "
              + context.getCounters().findCounter(TaskCounter.SPLIT_RAW_BYTES).getValue();
      Files.write(dir.resolve(task + ".counters"), counters.getBytes(StandardCharsets.UTF_8));
    }
  }

  private static List<MRSplitProto> oldSplits(
      Path dir, JobConf conf, InputSplit[] ranges, boolean grouped) throws IOException {
    InputSplit[] splits = ranges;
    if (grouped) {
      String format = TextInputFormat.class.getName();
      TezGroupedSplit[] groups = {
        new TezGroupedSplit(1, format, HOSTS), new TezGroupedSplit(1, format, new String[] {"host-c"})
      };
      for (int i = 0; i < ranges.length; i++) {
        groups[i % 2].addSplit(ranges[i]);
      }
      splits = groups;
    }
    JobSplitWriter.createSplitFiles(dir, conf, FileSystem.getLocal(conf), splits);
    List<MRSplitProto> events = new ArrayList<>();
    for (InputSplit split : splits) {
      events.add(MRInputHelpers.createSplitProto(split));
    }
    return events;
  }

  private static List<MRSplitProto> newSplits(
      Path dir, JobConf conf, InputSplit[] ranges, boolean grouped)
      throws IOException, InterruptedException {
    List<org.apache.hadoop.mapreduce.InputSplit> splits = new ArrayList<>();
    if (grouped) {
      splits.add(new org.apache.hadoop.mapreduce.split.TezGroupedSplit(1, NEW_FORMAT, HOSTS));
      splits.add(new org.apache.hadoop.mapreduce.split.TezGroupedSplit(1, NEW_FORMAT, HOSTS));
    }
    for (int i = 0; i < ranges.length; i++) {
      FileSplit range = (FileSplit) ranges[i];
      org.apache.hadoop.mapreduce.InputSplit split =
          new org.apache.hadoop.mapreduce.lib.input.FileSplit(
              range.getPath(), range.getStart(), range.getLength(), HOSTS);
      if (grouped) {
        ((org.apache.hadoop.mapreduce.split.TezGroupedSplit) splits.get(i % 2)).addSplit(split);
      } else {
        splits.add(split);
      }
    }
    JobSplitWriter.createSplitFiles(dir, conf, FileSystem.getLocal(conf), splits);
    List<MRSplitProto> events = new ArrayList<>();
    for (org.apache.hadoop.mapreduce.InputSplit split : splits) {
      events.add(MRInputHelpers.createSplitProto(split, new SerializationFactory(conf)));
    }
    return events;
  }
}
