package dev.evenkeel.spark.storage;

import java.io.IOException;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import software.amazon.awssdk.core.exception.SdkException;

/** What S3 needs beyond Hadoop's file system interface. */
final class S3 {
  private S3() {}

  /** Copies on the server, which replaces the target in one step. A rename would refuse to. */
  static void copyOver(Location source, Location target) throws IOException {
    S3AFileSystem fs = (S3AFileSystem) source.fs();
    try {
      fs.getS3AInternals()
          .getAmazonS3Client("publish")
          .copyObject(
              fs.getRequestFactory()
                  .newCopyObjectRequestBuilder(
                      fs.pathToKey(source.path()),
                      fs.pathToKey(target.path()),
                      fs.getS3AInternals().getObjectMetadata(source.path()))
                  .build());
    } catch (SdkException e) {
      throw new IOException("cannot replace " + target, e);
    }
  }
}
