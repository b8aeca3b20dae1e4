package tezling.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Locale;
import java.util.zip.CRC32;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.crypto.key.KeyProviderFactory;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.ErasureCodingPolicy;
import org.apache.hadoop.hdfs.protocol.SystemErasureCodingPolicies;
import org.apache.hadoop.io.erasurecode.ECSchema;

/** Answers each line of tab-separated words with what Hadoop's file systems make of it. */
public final class Oracle {
  private static final Configuration CONF = new Configuration();

  private Oracle() {}

  public static void main(String[] args) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    PrintStream out = new PrintStream(System.out, true, "UTF-8");
    for (String line; (line = in.readLine()) != null; ) {
      String[] words = line.split("\t", -1);
      try {
        out.println(answer(words[0], words[1], words[words.length - 1]));
      } catch (IllegalArgumentException e) {
        out.println("invalid");
      }
    }
  }

  private static String answer(String command, String first, String last) throws IOException {
    switch (command) {
      case "set":
        CONF.set(first, last);
        return "ok";
      case "umask":
        CONF.set(FsPermission.UMASK_LABEL, first);
        return String.format("%03o", FsPermission.getUMask(CONF).toShort());
      case "create-key":
        KeyProvider keys = KeyProviderFactory.get(URI.create(first), CONF);
        KeyProvider.Options options = KeyProvider.options(CONF);
        keys.createKey(last, new byte[options.getBitLength() / 8], options);
        keys.flush();
        return "ok";
      case "counter":
        return FileSystem.getGlobalStorageStatistics().get(first).getLong(last).toString();
      case "parse":
        return new Path(first).toString();
      case "qualify":
        return new Path(first).makeQualified(URI.create(last), new Path(last + "/user/me")).toString();
      default:
        Path path = new Path(first);
        return onFile(command, path.getFileSystem(CONF), path, last);
    }
  }

  private static String onFile(String command, FileSystem fs, Path path, String last) throws IOException {
    switch (command) {
      case "put":
        try (OutputStream out = fs.create(path)) {
          Files.copy(Paths.get(last), out);
        }
        return "ok";
      case "put-unclosed":
        CONF.setBoolean("fs.automatic.close", false);
        FSDataOutputStream unclosed = FileSystem.newInstance(path.toUri(), CONF).create(path);
        Files.copy(Paths.get(last), unclosed);
        unclosed.hflush();
        return "ok";
      case "sum":
        return sum(fs, path);
      case "stat":
        FileStatus status = fs.getFileStatus(path);
        return status.getPermission() + " " + status.getReplication() + " " + status.getBlockSize();
      case "replicas":
        StringBuilder counts = new StringBuilder();
        for (BlockLocation block : fs.getFileBlockLocations(path, 0, Long.MAX_VALUE / 2)) {
          counts.append(block.getNames().length);
        }
        return counts.toString();
      case "erasure-code":
        fs.mkdirs(path);
        ((DistributedFileSystem) fs).setErasureCodingPolicy(path, enable((DistributedFileSystem) fs, last));
        return "ok";
      case "quota":
        ((DistributedFileSystem) fs).setQuota(path, 2, Long.parseLong(last));
        return "ok";
      case "encrypt":
        fs.mkdirs(path);
        ((DistributedFileSystem) fs).createEncryptionZone(path, last);
        return "ok";
      case "rename":
        return fs.rename(path, new Path(last)) ? "ok" : "failed";
      case "delete":
        return fs.delete(path, true) ? "ok" : "failed";
      case "mkdirs":
        return fs.mkdirs(path) ? "ok" : "failed";
      case "list":
        return Integer.toString(fs.listStatus(path).length);
      default:
        throw new IOException("unknown command " + command);
    }
  }

  /** Takes a name such as RS-3-2-64k, and adds that policy unless HDFS has it. */
  private static String enable(DistributedFileSystem fs, String name) throws IOException {
    if (SystemErasureCodingPolicies.getByName(name) == null) {
      String[] parts = name.toLowerCase(Locale.ROOT).split("[-k]");
      ECSchema schema = new ECSchema(parts[0], Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
      fs.addErasureCodingPolicies(new ErasureCodingPolicy[] {new ErasureCodingPolicy(schema, Integer.parseInt(parts[3]) << 10)});
    }
    fs.enableErasureCodingPolicy(name);
    return name;
  }

  private static String sum(FileSystem fs, Path path) throws IOException {
    CRC32 crc = new CRC32();
    long size = 0;
    byte[] buffer = new byte[1 << 16];
    try (InputStream in = fs.open(path)) {
      for (int n; (n = in.read(buffer)) >= 0; size += n) {
        crc.update(buffer, 0, n);
      }
    }
    return size + " " + crc.getValue();
  }
}
