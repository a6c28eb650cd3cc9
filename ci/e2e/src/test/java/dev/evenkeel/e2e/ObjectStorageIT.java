package dev.evenkeel.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.testing.Duck;
import dev.evenkeel.testing.S3Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A month from S3 to S3, in pods that share no volume. */
class ObjectStorageIT {
  /** SeaweedFS's plain HTTP view of the bucket, through the API server. */
  private static final String BUCKET =
      "/api/v1/namespaces/" + Site.NAMESPACE + "/pods/s3:8888/proxy/buckets/lake/";

  @TempDir Path dir;

  @Test
  void inputOutputAndArchiveAreInABucket() throws Exception {
    Site.ensure();
    Site.kubectl(
            "create secret generic s3",
            "--from-literal=identities.json=" + S3Server.IDENTITIES,
            "--from-literal=AWS_ACCESS_KEY_ID=" + S3Server.ACCESS_KEY,
            "--from-literal=AWS_SECRET_ACCESS_KEY=" + S3Server.SECRET_KEY)
        .ok();
    Site.kubectl("apply -f ci/e2e/s3/server.yaml").ok();
    Shell.run("evenkeel generate trips --rows 10000 --period 2026-09 --out", dir, "--log-dir", dir)
        .ok();
    Site.kubectl("wait pod/s3 --for=condition=Ready --timeout=3m").ok();
    for (String file : List.of("yellow_tripdata_2026-09.parquet", "taxi_zone_lookup.csv")) {
      Site.patiently()
          .untilAsserted(
              () ->
                  Shell.run(
                          "kubectl replace --raw " + BUCKET + "in/" + file + " -f",
                          dir.resolve(file))
                      .ok());
    }

    Site.install(
            "lake",
            "name=lake,period=2026-09,data.claim=,executor.instances=1,input.path=s3a://lake/in,output.path=s3a://lake/out,exporter.archive=s3a://lake/runs,s3.endpoint=http://s3:8333,s3.region=us-east-1,s3.secret=s3",
            "--set-string",
            "env.AWS_EC2_METADATA_DISABLED=true")
        .ok();
    Site.succeeded("lake");

    assertThat(Site.drivers("lake").findValues("persistentVolumeClaim")).isEmpty();
    for (int day = 1; day <= 7; day++) {
      fetch("out/pickup_date=2026-09-0" + day + "/part-00000.parquet");
    }
    assertThat(Duck.query("SELECT sum(trips) FROM " + Duck.table(dir.resolve("out"))))
        .containsExactly("9990");
    // Not the page beside it: the API server's proxy tries to rewrite HTML.
    assertThat(fetch("runs/lake/lake-2026-09-r1/analysis.json"))
        .content(UTF_8)
        .contains("Scan parquet");
    assertThat(Site.evenkeel("logs lake 2026-09").ok()).doesNotContain(S3Server.SECRET_KEY);
    Site.kubectl("delete --now -f ci/e2e/s3/server.yaml").ok();
  }

  private Path fetch(String key) throws Exception {
    Path file = dir.resolve(key);
    Files.createDirectories(file.getParent());
    assertThat(
            Shell.command("kubectl get --raw " + BUCKET + key)
                .redirectOutput(file.toFile())
                .start()
                .waitFor())
        .as(key)
        .isZero();
    return file;
  }
}
