package dev.evenkeel.storage;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/**
 * Hadoop's local file system without {@code .crc} files, which go stale when another program
 * replaces a file, and without a {@code chmod} process for every file created.
 */
public final class PlainLocalFileSystem extends LocalFileSystem {
  public PlainLocalFileSystem() {
    super(new Raw());
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return fs.open(path, bufferSize);
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    return fs.create(path, permission, overwrite, bufferSize, replication, blockSize, progress);
  }

  /** The inherited method reads a colon in the file's name as a scheme. */
  @Override
  public Path getChecksumFile(Path file) {
    return new Path(file.getParent(), new Path(null, null, "./." + file.getName() + ".crc"));
  }

  private static final class Raw extends RawLocalFileSystem {
    /** Hadoop asks the system several times for each entry, and parses its path as often. */
    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
      File folder = pathToFile(path);
      if (!folder.isDirectory()) {
        return super.listStatus(path);
      }
      Path parent = makeQualified(path);
      long blockSize = getDefaultBlockSize(path);
      List<FileStatus> entries = new ArrayList<>();
      for (String name : FileUtil.list(folder)) {
        java.nio.file.Path file = new File(folder, name).toPath();
        try {
          BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
          entries.add(
              new FileStatus(
                  found.size(),
                  found.isDirectory(),
                  1,
                  blockSize,
                  found.lastModifiedTime().toMillis(),
                  new Path(parent, new Path(null, null, "./" + name))));
        } catch (FileSystemException e) {
          // Like Hadoop, it passes over an entry that has gone, or a link that leads nowhere.
          if (Files.exists(file)) {
            throw e;
          }
        }
      }
      return entries.toArray(FileStatus[]::new);
    }

    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
      Set<PosixFilePermission> mode =
          PosixFilePermissions.fromString(
              permission.getUserAction().SYMBOL
                  + permission.getGroupAction().SYMBOL
                  + permission.getOtherAction().SYMBOL);
      Files.setPosixFilePermissions(pathToFile(path).toPath(), mode);
    }
  }
}
