package dev.evenkeel.spark.publish;

import dev.evenkeel.spark.session.Sessions;
import dev.evenkeel.spark.session.SparkOptions;
import dev.evenkeel.testing.Postgres;
import dev.evenkeel.testing.Programs;
import dev.evenkeel.testing.S3Server;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.sql.SparkSession;

/** Spark, an S3 server and PostgreSQL, shared by the tests of a class. */
final class Stores implements AutoCloseable {
  final S3Server s3;
  final Postgres postgres;
  final SparkSession spark;
  private final Path dir;
  private int tables;

  Stores(Path dir) throws IOException {
    this.dir = dir;
    Programs.find("initdb");
    s3 = new S3Server(dir.resolve("s3"));
    postgres = new Postgres(dir);
    spark =
        new Sessions("test", new SparkOptions(null, S3Server.conf(s3.endpoint()), null)).start();
    spark.conf().set("spark.sql.codegen.wholeStage", "false");
  }

  /** A new, empty output on "disk" or on "s3". */
  TestTable table(Format format, String store) {
    String path = (store.equals("s3") ? S3Server.BUCKET : dir) + "/table" + tables++;
    return TestTable.at(path, format, s3.endpoint(), postgres.url("open"));
  }

  @Override
  public void close() throws IOException {
    spark.stop();
    // Hadoop would hand the next class this server's client.
    FileSystem.closeAll();
    postgres.close();
    s3.close();
  }
}
