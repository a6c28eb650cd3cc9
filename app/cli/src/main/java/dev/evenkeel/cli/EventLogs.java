package dev.evenkeel.cli;

import dev.evenkeel.model.DiskFolder;
import dev.evenkeel.model.Failure;
import dev.evenkeel.model.Folder;
import dev.evenkeel.skew.Analysis;
import dev.evenkeel.skew.ArchivedOutcome;
import dev.evenkeel.skew.log.EventLog;
import dev.evenkeel.skew.log.LogSearch;
import dev.evenkeel.skew.stages.Thresholds;
import dev.evenkeel.storage.RemoteFiles;
import dev.evenkeel.storage.RemoteFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads an event log that the user named, on a disk or on S3. */
final class EventLogs {
  private static final int MAX_REMOTE_FILES = 20_000;
  private static final Pattern SCHEME = Pattern.compile("(?s)([A-Za-z][A-Za-z0-9+.-]+):/.*");

  private EventLogs() {}

  static boolean isOnS3(String address) {
    return address.matches("(?s)s3a?://.*");
  }

  /** The path for an address that is not on S3. Any other store is refused by its name. */
  static Path onDisk(String address) {
    Matcher scheme = SCHEME.matcher(address);
    if (scheme.matches() && !scheme.group(1).equals("file")) {
      throw Failure.call(
          "Evenkeel cannot use "
              + scheme.group(1)
              + ":// addresses. Name a path on a disk, or an address that starts with s3:// or"
              + " s3a://.");
    }
    return Path.of(address.replaceFirst("^file:(//)?", ""));
  }

  /** The folder at an address on a disk or on S3. */
  static Folder folder(String address) {
    if (!isOnS3(address)) {
      return new DiskFolder(onDisk(address));
    }
    SparkFlags.silenceLibraries();
    return new RemoteFolder(address);
  }

  /** The files that {@link #analyze} reads; none for a log on S3. */
  static List<Path> filesOnDisk(String address) {
    try {
      return isOnS3(address) ? List.of() : filesOf(EventLog.at(onDisk(address)));
    } catch (IOException e) {
      throw Failure.input("Cannot read " + address, e);
    }
  }

  static List<Path> filesOf(EventLog log) throws IOException {
    return Stream.concat(
            log.parts().stream(), Stream.of(ArchivedOutcome.file(log)).filter(Files::exists))
        .toList();
  }

  static Analysis analyze(String address, Thresholds thresholds) {
    try {
      return read(address, thresholds);
    } catch (OutOfMemoryError e) {
      throw Failure.run("Raise -Xmx in EVENKEEL_JAVA_OPTS to read " + address, e);
    }
  }

  private static Analysis read(String address, Thresholds thresholds) {
    if (!isOnS3(address)) {
      return Analysis.of(onDisk(address), thresholds);
    }
    SparkFlags.silenceLibraries();
    try {
      Path folder = Files.createTempDirectory("evenkeel");
      try {
        RemoteFiles remote = new RemoteFiles(address);
        Path copy = remote.list(folder, LogSearch.MAX_DEPTH + 1, MAX_REMOTE_FILES);
        for (Path file : filesOf(EventLog.at(copy))) {
          remote.download(copy.relativize(file).toString(), file);
        }
        return Analysis.of(copy, thresholds);
      } catch (Failure e) {
        throw e.getMessage().contains(folder.toString())
            ? Failure.input(
                e.getMessage().replace(folder + "/", address.replaceFirst("[^/]+/*$", "")))
            : e;
      } finally {
        delete(folder);
      }
    } catch (IOException e) {
      throw Failure.run("Cannot copy " + address + " to a temporary folder", e);
    }
  }

  /** Deletes a temporary folder of copied logs. */
  static void delete(Path folder) throws IOException {
    new DiskFolder(folder).delete("");
  }
}
