package dev.evenkeel.pipeline.publish;

import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet compaction's decision, stored before its first change. It has no input to start again
 * from, so whoever finds this finishes it.
 *
 * @param staged the new files
 * @param replaced the files that were read
 * @param targets the new files' names in the folder. Releases up to 0.2.0 stored none.
 * @param editions how each file was when it was read. They did not store this either.
 */
record Swap(
    LocalDate day,
    String folder,
    List<String> staged,
    List<String> replaced,
    @Nullable List<String> targets,
    @Nullable Map<String, String> editions) {
  static final String FILE = "swap.json";

  /** The new files take the usual names, but for those of files that were not read. */
  static Swap of(
      LocalDate day,
      String folder,
      List<FileStatus> read,
      List<FileStatus> present,
      List<FileStatus> staged) {
    Map<String, String> editions = editionsOf(read);
    Set<String> taken = new HashSet<>(editionsOf(present).keySet());
    taken.removeAll(editions.keySet());
    return new Swap(
        day,
        folder,
        staged.stream().map(file -> file.getPath().getName()).toList(),
        List.copyOf(editions.keySet()),
        IntStream.iterate(0, number -> number + 1)
            .mapToObj(ParquetLayout::part)
            .filter(name -> !taken.contains(name))
            .limit(staged.size())
            .toList(),
        editions);
  }

  /** Each file's name, with something that differs once the file has been written again. */
  static Map<String, String> editionsOf(List<FileStatus> files) {
    Map<String, String> editions = new TreeMap<>();
    for (FileStatus file : files) {
      editions.put(
          file.getPath().getName(),
          file.getLen()
              + " "
              + (file instanceof EtagSource object && object.getEtag() != null
                  ? object.getEtag().replace("\"", "")
                  : Long.toString(file.getModificationTime())));
    }
    return editions;
  }

  String target(int number) {
    return targets == null ? ParquetLayout.part(number) : targets.get(number);
  }

  /** Whether the file is among the present ones, was read, and has not changed since. */
  boolean isAsRead(String name, Map<String, String> present) {
    String edition = present.get(name);
    return edition != null
        && (editions == null ? replaced.contains(name) : edition.equals(editions.get(name)));
  }
}
