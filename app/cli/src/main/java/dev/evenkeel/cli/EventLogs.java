package dev.evenkeel.cli;

import dev.evenkeel.model.Failure;
import dev.evenkeel.skew.Analysis;
import dev.evenkeel.skew.stages.Thresholds;
import dev.evenkeel.spark.storage.RemoteFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Reads an event log that the user named, on a disk or on S3. */
final class EventLogs {
  private EventLogs() {}

  static boolean isOnS3(String address) {
    return address.matches("(?s)s3a?://.*");
  }

  static Analysis analyze(String address, Thresholds thresholds) {
    if (!isOnS3(address)) {
      return Analysis.of(Path.of(address.replaceFirst("^file:(//)?", "")), thresholds);
    }
    SparkFlags.silenceLibraries();
    try {
      Path folder = Files.createTempDirectory("evenkeel");
      try {
        return Analysis.of(new RemoteFiles(address).download(folder), thresholds);
      } catch (Failure e) {
        throw e.getMessage().contains(folder.toString())
            ? Failure.input(
                e.getMessage().replace(folder + "/", address.replaceFirst("[^/]+/*$", "")))
            : e;
      } finally {
        try (Stream<Path> copies = Files.walk(folder)) {
          for (Path copy : copies.sorted(Comparator.reverseOrder()).toList()) {
            Files.delete(copy);
          }
        }
      }
    } catch (IOException e) {
      throw Failure.run("Cannot copy " + address + " to a temporary folder", e);
    }
  }
}
