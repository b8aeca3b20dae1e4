package io.github.tezling.hive;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.security.PrivilegedExceptionAction;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Appends lines to files in a directory, so that no query waits for its file system. It has one file for each
 * day, and writes as the user that runs Hive.
 */
final class RecordLog {
  private static final Logger LOG = LoggerFactory.getLogger(RecordLog.class);
  private static final int MAX_WAITING = 10_000;
  private static final int PATIENCE_SECONDS = 10;
  private static final Map<String, RecordLog> BY_DIRECTORY = new ConcurrentHashMap<>();

  private final Path directory;
  private final Configuration conf;
  private final BlockingQueue<String> waiting = new LinkedBlockingQueue<>(MAX_WAITING);
  /** Its thread ends when it is idle, and so lets go of a session's classes. */
  private final ExecutorService writer = new ThreadPoolExecutor(0, 1, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), work -> {
    Thread thread = new Thread(work, "tezling-assess");
    thread.setDaemon(true);
    return thread;
  });
  private Path file;

  private RecordLog(String directory, Configuration conf) {
    this.directory = new Path(directory);
    this.conf = new Configuration(conf);
    // The session's loader closes with it.
    this.conf.setClassLoader(RecordLog.class.getClassLoader());
  }

  static RecordLog of(String directory, Configuration conf) {
    return BY_DIRECTORY.computeIfAbsent(directory, name -> new RecordLog(name, conf));
  }

  void add(String line) {
    if (waiting.offer(line)) {
      writer.execute(this::drain);
    } else {
      LOG.warn("tezling drops the record of a query, since {} takes none", directory);
    }
  }

  /** Waits for the lines so far, but not for long. */
  void await() throws InterruptedException {
    CountDownLatch written = new CountDownLatch(1);
    writer.execute(written::countDown);
    written.await(PATIENCE_SECONDS, TimeUnit.SECONDS);
  }

  private void drain() {
    List<String> lines = new ArrayList<>();
    if (waiting.drainTo(lines) == 0) {
      return;
    }
    try {
      UserGroupInformation.getLoginUser().doAs((PrivilegedExceptionAction<Void>) () -> {
        try (OutputStream out = open()) {
          out.write(String.join("", lines).getBytes(StandardCharsets.US_ASCII));
        }
        return null;
      });
    } catch (IOException | InterruptedException | RuntimeException e) {
      file = null;
      LOG.warn("tezling could not record {} queries in {}", lines.size(), directory, e);
    }
  }

  private OutputStream open() throws IOException {
    FileSystem files = directory.getFileSystem(conf);
    if (files instanceof ChecksumFileSystem) {
      files = ((ChecksumFileSystem) files).getRawFileSystem();
    }
    String day = LocalDate.now(ZoneOffset.UTC).toString();
    if (file != null && file.getName().startsWith(day)) {
      try {
        return files.append(file);
      } catch (IOException | UnsupportedOperationException e) {
        LOG.debug("tezling cannot append to {}, and starts another file", file, e);
      }
    }
    file = new Path(directory, day + "-" + UUID.randomUUID() + ".jsonl");
    return files.create(file, false);
  }
}
