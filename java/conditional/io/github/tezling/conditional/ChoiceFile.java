package io.github.tezling.conditional;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.tez.common.TezUtilsInternal;
import org.apache.tez.dag.api.TezConstants;

/** The record of a choice, which outlives the AM. It appears whole, and is never replaced. */
final class ChoiceFile {
  private final FileSystem files;
  private final Path path;

  ChoiceFile(Path path, Configuration conf) throws IOException {
    this.files = path.getFileSystem(conf);
    this.path = path;
  }

  /** Opens the file with the client's settings, which the AM does not show its plugins. */
  static ChoiceFile inAM(String path) throws IOException {
    Configuration conf = new Configuration();
    String dir = System.getProperty("user.dir");
    if (new File(dir, TezConstants.TEZ_PB_BINARY_CONF_NAME).exists()) { // not in Tez's local mode
      TezUtilsInternal.addUserSpecifiedTezConfiguration(conf,
          TezUtilsInternal.readUserSpecifiedTezConfiguration(dir).getConfKeyValuesList());
    }
    return new ChoiceFile(new Path(path), conf);
  }

  /** Returns null if nothing is recorded. */
  Choice read() throws IOException {
    List<String> lines = new ArrayList<>();
    try (BufferedReader in = new BufferedReader(new InputStreamReader(files.open(path), StandardCharsets.UTF_8))) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        lines.add(line);
      }
    } catch (FileNotFoundException e) {
      return null;
    }
    if (lines.isEmpty() || !lines.get(0).startsWith(Choice.PREFIX)) {
      throw new IOException(path + " is not the record of a choice");
    }
    return new Choice(lines.get(0).substring(Choice.PREFIX.length()), Figures.decode(lines.subList(1, lines.size())));
  }

  /** Returns the choice that stands: this one, unless another AM's came first. */
  Choice propose(Choice choice) throws IOException {
    Path draft = new Path(path.getParent(), "draft-" + UUID.randomUUID());
    try (OutputStream out = files.create(draft, false)) {
      out.write((Choice.PREFIX + choice.branch + "\n" + Figures.encode(choice.upstreams)).getBytes(StandardCharsets.UTF_8));
    }
    // HDFS refuses to rename over a file; a local disk does not.
    if (!files.exists(path) && files.rename(draft, path)) {
      return choice;
    }
    files.delete(draft, false);
    Choice earlier = read();
    if (earlier == null) {
      throw new IOException("could not rename " + draft + " to " + path);
    }
    return earlier;
  }
}
