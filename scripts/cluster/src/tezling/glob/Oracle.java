package tezling.glob;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Reads a JSON list of patterns, and prints for each the local paths that Hadoop finds, or null if
 * it refuses the pattern.
 */
public final class Oracle {
  private Oracle() {}

  public static void main(String[] args) throws IOException {
    ObjectMapper json = new ObjectMapper();
    FileSystem files = FileSystem.getLocal(new Configuration());
    List<List<String>> answers = new ArrayList<>();
    for (String pattern : json.readValue(System.in, String[].class)) {
      answers.add(matches(files, pattern));
    }
    System.out.write(json.writeValueAsBytes(answers));
    System.out.flush();
  }

  private static List<String> matches(FileSystem files, String pattern) {
    FileStatus[] found;
    try {
      found = files.globStatus(new Path(pattern));
    } catch (IOException e) {
      return null;
    }
    List<String> paths = new ArrayList<>();
    for (FileStatus status : found == null ? new FileStatus[0] : found) {
      paths.add(status.getPath().toUri().getPath());
    }
    return paths;
  }
}
