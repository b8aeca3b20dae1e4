package tezling.hive;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A generator's rows as text, with | between their fields, until Hive has copied them into its tables. */
final class Generated {
  private final Session session;
  private final FileSystem files;
  private final Path directory;

  Generated(Session session, String table) throws IOException {
    this.session = session;
    files = FileSystem.get(session.conf);
    directory = new Path(session.conf.get("hive.exec.scratchdir"), table);
  }

  Writer create() throws IOException {
    return new BufferedWriter(new OutputStreamWriter(files.create(new Path(directory, "rows")), StandardCharsets.UTF_8));
  }

  /** Runs INSERT clauses on the rows, and removes them. The columns are a list in parentheses. */
  void copy(String columns, String inserts) throws Exception {
    session.run("CREATE EXTERNAL TABLE generated " + columns
        + " ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' LOCATION '" + directory + "'");
    session.run("FROM generated " + inserts);
    session.run("DROP TABLE generated");
    files.delete(directory, true);
  }
}
