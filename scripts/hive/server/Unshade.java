package tezling.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** Copies HiveServer2's classes from the JDBC driver's jar into a directory, with the usual names of the libraries that they use. */
public final class Unshade {
  private static final String WANTED = "org/apache/hive/(service/(?!rpc/)|http/|tmpl/|hplsql/).*\\.class";
  /** Jackson keeps its new name, which hive-exec has too. */
  private static final String MOVED = "org/apache/hive/(org/|io/netty/|com/(?!fasterxml/))";

  private Unshade() {}

  /** Takes the jar and the directory. */
  public static void main(String[] args) throws IOException {
    Remapper names = new Remapper() {
      @Override
      public String map(String name) {
        return name.replaceFirst("^" + MOVED, "$1");
      }
    };
    try (ZipFile jar = new ZipFile(args[0])) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().matches(WANTED)) {
          ClassWriter copy = new ClassWriter(0);
          new ClassReader(jar.getInputStream(entry)).accept(new ClassRemapper(copy, names), 0);
          Path file = Path.of(args[1], entry.getName());
          Files.createDirectories(file.getParent());
          Files.write(file, copy.toByteArray());
        }
      }
    }
  }
}
