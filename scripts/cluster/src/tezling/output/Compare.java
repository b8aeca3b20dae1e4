package tezling.output;

import com.google.protobuf.ByteString;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.tez.common.TezCommonUtils;
import org.apache.tez.common.TezUtils;
import org.apache.tez.common.TezUtilsInternal;
import org.apache.tez.common.counters.TaskCounter;
import org.apache.tez.common.counters.TezCounter;
import org.apache.tez.common.counters.TezCounters;
import org.apache.tez.dag.api.UserPayload;
import org.apache.tez.runtime.api.AbstractLogicalOutput;
import org.apache.tez.runtime.api.Event;
import org.apache.tez.runtime.api.events.CompositeDataMovementEvent;
import org.apache.tez.runtime.api.events.DataMovementEvent;
import org.apache.tez.runtime.api.events.VertexManagerEvent;
import org.apache.tez.runtime.library.api.KeyValuesWriter;
import org.apache.tez.runtime.library.common.shuffle.orderedgrouped.InMemoryReader;
import org.apache.tez.runtime.library.common.sort.impl.IFile;
import org.apache.tez.runtime.library.common.sort.impl.TezIndexRecord;
import org.apache.tez.runtime.library.common.sort.impl.TezSpillRecord;
import org.apache.tez.runtime.library.shuffle.impl.ShuffleUserPayloads.DataMovementEventPayloadProto;
import org.apache.tez.runtime.library.shuffle.impl.ShuffleUserPayloads.DataProto;
import org.apache.tez.runtime.library.shuffle.impl.ShuffleUserPayloads.VertexManagerEventPayloadProto;
import org.apache.tez.runtime.library.utils.CodecUtils;
import org.roaringbitmap.RoaringBitmap;

/**
 * Gives Tez's own output the records that Go's was given, and reads the events and files
 * of both with Tez's classes. For each case on standard input it prints three lines: what Go
 * wrote, what Java wrote, and Java's counters.
 */
public final class Compare {
  private final DataInputStream in;
  private final UserPayload payload;
  private final Configuration conf;
  private final String uniqueId;
  private final int partitions;
  private final TezCounters counters = new TezCounters();
  private final List<Event> sent = new ArrayList<>();

  private Compare(DataInputStream in) throws IOException {
    this.in = in;
    payload = UserPayload.create(ByteBuffer.wrap(bytes()));
    conf = TezUtils.createConfFromUserPayload(payload);
    uniqueId = string();
    partitions = in.readInt();
  }

  public static void main(String[] args) throws Exception {
    DataInputStream in = new DataInputStream(new java.io.BufferedInputStream(System.in));
    while (in.read() > 0) {
      new Compare(in).run();
    }
    System.exit(0); // the sorters leave threads behind
  }

  private byte[] bytes() throws IOException {
    byte[] b = new byte[in.readInt()];
    in.readFully(b);
    return b;
  }

  private String string() throws IOException {
    return new String(bytes(), "UTF-8");
  }

  private void run() throws Exception {
    String goDir = string();
    String javaDir = string();
    List<Event> goEvents = new ArrayList<>();
    for (int n = in.readInt(); n > 0; n--) {
      int count = in.readInt();
      ByteBuffer body = ByteBuffer.wrap(bytes());
      goEvents.add(count < 0
          ? VertexManagerEvent.create("peer", body)
          : count == 0 ? DataMovementEvent.create(0, body) : CompositeDataMovementEvent.create(0, count, body));
    }
    System.out.println(describe(goEvents, goDir));

    AbstractLogicalOutput output = Outputs.create(conf, Outputs.context(payload, javaDir, uniqueId, counters, sent), partitions);
    output.initialize();
    int records = in.readInt();
    if (records >= 0) {
      output.start();
      KeyValuesWriter writer = (KeyValuesWriter) output.getWriter();
      for (; records > 0; records--) {
        writer.write(read("tez.runtime.key.class"), read("tez.runtime.value.class"));
      }
    }
    sent.addAll(output.close());
    System.out.println(describe(sent, javaDir));
    for (TezCounter counter : counters.getGroup(TaskCounter.class.getName())) {
      System.out.print(counter.getName() + "=" + counter.getValue() + " ");
    }
    System.out.println();
  }

  private Object read(String setting) throws IOException {
    Writable w = ReflectionUtils.newInstance(conf.getClass(setting, null, Writable.class), conf);
    w.readFields(in);
    return w;
  }

  private String describe(List<Event> events, String dir) throws IOException {
    StringBuilder s = new StringBuilder();
    for (Event event : events) {
      if (event instanceof VertexManagerEvent) {
        VertexManagerEventPayloadProto sizes = VertexManagerEventPayloadProto.parseFrom(
            ByteString.copyFrom(((VertexManagerEvent) event).getUserPayload()));
        if (sizes.hasPartitionStats()) {
          RoaringBitmap buckets = new RoaringBitmap();
          buckets.deserialize(new DataInputStream(new ByteArrayInputStream(inflate(sizes.getPartitionStats()))));
          s.append("buckets ").append(Arrays.toString(buckets.toArray()));
        }
        s.append(sizes.toBuilder().clearPartitionStats().build());
        continue;
      }
      CompositeDataMovementEvent composite = event instanceof DataMovementEvent
          ? CompositeDataMovementEvent.create(0, 0, ((DataMovementEvent) event).getUserPayload())
          : (CompositeDataMovementEvent) event;
      DataMovementEventPayloadProto where =
          DataMovementEventPayloadProto.parseFrom(ByteString.copyFrom(composite.getUserPayload()));
      s.append("count ").append(composite.getCount())
          .append(where.toBuilder().clearEmptyPartitions().clearRunDuration().clearData().build());
      if (where.hasEmptyPartitions()) {
        BitSet empty = TezUtilsInternal.fromByteArray(inflate(where.getEmptyPartitions()));
        s.append("empty ").append(empty);
      }
      if (where.hasData()) {
        DataProto data = where.getData();
        s.append(" carried");
        describeSegment(s, data.getData().toByteArray(), new TezIndexRecord(0, data.getRawLength(), data.getCompressedLength()));
      } else if (where.hasPathComponent()) {
        boolean perDag = conf.get("tez.am.shuffle.auxiliary-service.id", "").contains("tez");
        describeFile(s, dir + (perDag ? "/dag_1" : "") + "/output/" + where.getPathComponent() + "/file.out");
      }
    }
    return s.toString().replace('\n', ' ');
  }

  private static byte[] inflate(ByteString b) throws IOException {
    return TezCommonUtils.decompressByteStringToByteArray(b, TezCommonUtils.newInflater());
  }

  private void describeFile(StringBuilder s, String name) throws IOException {
    byte[] file = Files.readAllBytes(new File(name).toPath());
    TezSpillRecord index = new TezSpillRecord(new Path(name + ".index"), conf);
    for (int i = 0; i < index.size(); i++) {
      if (index.getIndex(i).getPartLength() > 0) {
        s.append(" partition ").append(i);
        describeSegment(s, file, index.getIndex(i));
      }
    }
  }

  /** Reads a segment in both ways that a consumer may: from disk, and after a fetch to memory. */
  private void describeSegment(StringBuilder s, byte[] file, TezIndexRecord extent) throws IOException {
    CompressionCodec codec = CodecUtils.getCodec(conf);
    int start = (int) extent.getStartOffset();
    int length = (int) extent.getPartLength();
    digest(s, new IFile.Reader(new ByteArrayInputStream(file, start, length), length, codec, null, null, false, 0, 4096));
    byte[] fetched = new byte[(int) extent.getRawLength()];
    IFile.Reader.readToMemory(fetched, new ByteArrayInputStream(file, start, length), length, codec, false, 0);
    digest(s, new InMemoryReader(null, null, fetched, 0, fetched.length));
  }

  /** The digest depends on the order of sorted keys, but not on that of one key's values. */
  private void digest(StringBuilder s, IFile.Reader reader) throws IOException {
    DataInputBuffer key = new DataInputBuffer();
    DataInputBuffer value = new DataInputBuffer();
    long records = 0;
    long keys = 0;
    long pairs = 0;
    while (reader.nextRawKey(key)) {
      long keyHash = hash(key);
      reader.nextRawValue(value);
      records++;
      keys = keys * (conf.get(Outputs.SETTING) == null ? 1000003 : 1) + keyHash;
      pairs += (2 * keyHash + 1) * hash(value);
    }
    s.append(' ').append(records).append('/').append(keys).append('/').append(pairs);
  }

  private static int hash(DataInputBuffer b) {
    return Arrays.hashCode(Arrays.copyOfRange(b.getData(), b.getPosition(), b.getLength()));
  }
}
