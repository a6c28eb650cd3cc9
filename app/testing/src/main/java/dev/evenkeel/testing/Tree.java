package dev.evenkeel.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A folder's files as a value that tests compare. */
public final class Tree {
  private Tree() {}

  /** Each file's relative path, with its size, time and identity: all change if it is rewritten. */
  public static SortedMap<String, String> of(Path folder) throws IOException {
    SortedMap<String, String> files = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.filter(Files::isRegularFile).toList()) {
        files.put(
            folder.relativize(path).toString(),
            new TreeMap<>(Files.readAttributes(path, "size,lastModifiedTime,fileKey")).toString());
      }
    }
    return files;
  }
}
