package dev.evenkeel.storage;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.s3a.Constants;
import org.apache.hadoop.fs.s3a.Invoker;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.fs.s3a.S3ARetryPolicy;
import software.amazon.awssdk.services.s3.model.CopyObjectRequest;

/** What S3 needs beyond Hadoop's file system interface. */
final class S3 {
  private S3() {}

  /** Leaves out the listing by which Hadoop makes sure that no folder has the file's name. */
  static OutputStream create(Location file) throws IOException {
    FSDataOutputStreamBuilder<?, ?> builder = file.fs().createFile(file.path());
    return builder.overwrite(true).opt(Constants.FS_S3A_CREATE_PERFORMANCE, true).build();
  }

  /** Copies on the server, which replaces the target in one step. A rename would refuse to. */
  static void copyOver(Location source, Location target) throws IOException {
    S3AFileSystem fs = (S3AFileSystem) source.fs();
    CopyObjectRequest copy =
        fs.getRequestFactory()
            .newCopyObjectRequestBuilder(
                fs.pathToKey(source.path()),
                fs.pathToKey(target.path()),
                fs.getS3AInternals().getObjectMetadata(source.path()))
            .build();
    // The bare client lacks the retries of Hadoop's own calls. A copy is safe to repeat.
    new Invoker(new S3ARetryPolicy(fs.getConf()), Invoker.LOG_EVENT)
        .retry(
            "copy",
            target.toString(),
            /* idempotent= */ true,
            () -> fs.getS3AInternals().getAmazonS3Client("publish").copyObject(copy));
  }
}
