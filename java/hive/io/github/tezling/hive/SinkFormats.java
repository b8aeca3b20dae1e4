package io.github.tezling.hive;

import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.io.orc.OrcFile;
import org.apache.hadoop.hive.ql.io.orc.OrcInputFormat;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcUtils;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.SchemaEvolution;

/** Exports the format of a FileSink's files, with the options that Hive would give its writer. */
final class SinkFormats {
  private static final String IO = "org.apache.hadoop.hive.ql.io.";
  private static final String COMPRESS = "mapreduce.output.fileoutputformat.compress";

  private final HiveConf conf;
  private final FileSinkDesc desc;
  private final Properties properties;
  private final boolean hasEvents;

  SinkFormats(HiveConf conf, FileSinkDesc desc, boolean hasEvents) {
    this.conf = conf;
    this.desc = desc;
    this.hasEvents = hasEvents;
    properties = desc.getTableInfo().getProperties();
  }

  /** Adds the format to a Sink message. */
  void put(Message sink) throws Refusal {
    String format = desc.getTableInfo().getOutputFileFormatClassName();
    String serde = desc.getTableInfo().getSerdeClassName();
    boolean sequenceFile = format.equals(IO + "HiveSequenceFileOutputFormat");
    boolean asJson = serde.equals(Transform.JSON_SERDE);
    if (format.equals(IO + "orc.OrcOutputFormat") && serde.equals(IO + "orc.OrcSerde")) {
      sink.put("row_type", rowType()).put("orc", orc());
    } else if (format.equals(IO + "parquet.MapredParquetOutputFormat") && serde.equals(IO + "parquet.serde.ParquetHiveSerDe")) {
      sink.put("row_type", rowType()).put("parquet", parquet());
    } else {
      Sink.refuseIf(!sequenceFile && !format.equals(IO + "HiveIgnoreKeyTextOutputFormat") || !asJson && !serde.equals(Formats.TEXT_SERDE),
          "writing " + format + " with " + serde);
      sink.put("text", text().put("sequence_file", sequenceFile).put("nested_as_json", asJson));
    }
  }

  private StructTypeInfo row() {
    return (StructTypeInfo) TypeInfoFactory.getStructTypeInfo(Tables.names(properties), Tables.types(properties));
  }

  private String rowType() throws Refusal {
    String type = Expressions.type(row());
    Sink.refuseIf(type.matches(".*[<:,](void[,>]|interval_).*"), "writing a column without a type, or an interval,");
    // Files keep the capitals of names, which readers then look for.
    return row().getTypeName();
  }

  /** Go does not compress the rows for a client, whose reader does not mind. */
  private Message text() throws Refusal {
    Formats.checkText(properties, Refusal.Code.OUTPUT_FORMAT);
    Sink.refuseIf(!properties.getProperty("line.delim", "\n").matches("\n|10"), "writing with the table property line.delim");
    Message text = new Message().put("delimited", Formats.delimiters(properties));
    if (!desc.getCompressed() || Api.getOr(desc, "getIsQuery", false)) {
      return text;
    }
    String codec = conf.getTrimmed(COMPRESS + ".codec", "org.apache.hadoop.io.compress.DefaultCodec");
    String type = conf.getTrimmed(COMPRESS + ".type", "RECORD");
    Sink.refuseIf(Fields.isSet(desc.getCompressCodec()) || Fields.isSet(desc.getCompressType()) || !type.matches("RECORD|BLOCK"),
        "compressing intermediate files");
    return text.put("codec", codec).put("in_blocks", type.equals("BLOCK"));
  }

  private Message orc() throws Refusal {
    OrcFile.WriterOptions options = OrcFile.writerOptions(properties, conf);
    Sink.refuseIf(options.getVersion() != OrcFile.Version.V_0_12, "writing ORC " + options.getVersion().getName());
    String codec = options.getCompress().name();
    Sink.refuseIf(!codec.matches("NONE|ZLIB|SNAPPY|LZ4|ZSTD"), "writing ORC with " + codec);
    Message orc = Release.CURRENT.stateOrcWriter(new Message(), options, properties, conf)
        .put("codec", codec)
        .put("block_size", options.getBufferSize())
        .put("stripe_size", options.getStripeSize())
        .word("most_different", Double.toString(OrcConf.DICTIONARY_KEY_SIZE_THRESHOLD.getDouble(conf)))
        .word("false_positives", Double.toString(options.getBloomFilterFpp()));
    if (Fields.isSet(options.getBloomFilterColumns())) {
      boolean[] asked = OrcUtils.includeColumns(options.getBloomFilterColumns(), orcSchema());
      IntStream.range(0, asked.length).filter(id -> asked[id]).forEach(id -> orc.put("bloom_columns", id));
    }
    return orc;
  }

  private TypeDescription orcSchema() {
    TypeDescription row = OrcInputFormat.convertTypeInfo(row());
    return hasEvents ? SchemaEvolution.createEventSchema(row) : row;
  }

  private Message parquet() throws Refusal {
    Settings.require(conf, "hive.parquet.write.int64.timestamp", "false");
    Settings.require(conf, "hive.parquet.timestamp.write.legacy.conversion.enabled", "false");
    Set<String> keys = new TreeSet<>(conf.getValByRegex("^parquet\\.").keySet());
    keys.addAll(properties.stringPropertyNames());
    for (String key : keys) {
      Sink.refuseIf(key.matches("parquet\\.(crypto|encryption|bloom\\.filter)\\..*"), "writing Parquet with " + key);
    }
    String codec = parquetOption("compression", "").toUpperCase(Locale.ROOT);
    if (codec.isEmpty()) {
      Settings.require(conf, COMPRESS, "false");
      codec = "UNCOMPRESSED";
    }
    Sink.refuseIf(!codec.matches("UNCOMPRESSED|SNAPPY|GZIP|ZSTD|LZ4_RAW"), "writing Parquet with " + codec);
    return new Message()
        .put("codec", codec)
        .put("group_size", Long.parseLong(parquetOption("block.size", "134217728")))
        .put("dictionaries", Boolean.parseBoolean(parquetOption("enable.dictionary", "true")))
        .put("proleptic_dates", conf.getBoolean("hive.parquet.date.proleptic.gregorian", false));
  }

  private String parquetOption(String name, String otherwise) {
    String own = properties.getProperty("parquet." + name, "");
    return own.isEmpty() ? conf.getTrimmed("parquet." + name, otherwise) : own;
  }
}
