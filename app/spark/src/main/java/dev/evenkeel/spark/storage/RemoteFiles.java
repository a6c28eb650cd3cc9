package dev.evenkeel.spark.storage;

import dev.evenkeel.model.Failure;
import dev.evenkeel.spark.session.Sessions;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;

/** Moves files between this machine and S3, for commands that start no Spark. */
public final class RemoteFiles {
  private static final int MAX_DEPTH = 2;

  private final Location place;

  public RemoteFiles(String address) {
    Configuration hadoop = Sessions.defaultHadoop();
    // Otherwise Hadoop closes it at shutdown, while a sidecar is still copying.
    hadoop.setBoolean("fs.automatic.close", false);
    place = Location.of(address, hadoop);
  }

  /** Copies a file, or a folder with the files and folders in it, and returns the copy. */
  public Path download(Path parent) {
    try {
      FileStatus status =
          place
              .status()
              .orElseThrow(() -> Failure.input(place + " does not exist. Check the path."));
      return download(place, status, parent, MAX_DEPTH);
    } catch (IOException e) {
      throw Failure.input("Cannot read " + place, e);
    }
  }

  private static Path download(Location source, FileStatus status, Path parent, int depth)
      throws IOException {
    Path copy = parent.resolve(source.name());
    if (status.isFile()) {
      try (InputStream in = source.fs().open(source.path())) {
        Files.copy(in, copy);
      }
    } else if (depth > 0) {
      Files.createDirectories(copy);
      for (FileStatus entry : source.list()) {
        download(source.at(entry.getPath()), entry, copy, depth - 1);
      }
    }
    return copy;
  }

  /** Stores a file under a relative name. */
  public void upload(String name, Path file) throws IOException {
    Location target = place.resolve(name);
    try (OutputStream out = target.fs().create(target.path(), true)) {
      Files.copy(file, out);
    }
  }
}
