package dev.evenkeel.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A rerun beside Helm, and beside another rerun. */
class RerunIT {
  private static final String RUN = Site.QUICK + ",name=again,period=2024-01,env.JOB_SECONDS=held";

  @Test
  void rerunsNeitherCollideNorRunTwice() {
    Site.ensure();
    Site.inData("rm -f release");
    Site.install("again", RUN).ok();
    Site.patiently()
        .until(() -> Site.drivers("again").findValuesAsText("phase").contains("Running"));

    Site.evenkeel("rerun again 2024-01").failed(1, "as again-2024-01-r1", "--replace");
    assertThat(
            Site.evenkeel("rerun again 2024-01 --replace --dry-run")
                .json()
                .at("/metadata")
                .toString())
        .contains("again-2024-01-r1-1")
        .doesNotContainIgnoringCase("helm");
    assertThat(Site.runs("again")).hasSize(1);
    Site.evenkeel("rerun again 2024-01 --replace").ok();
    Site.inData("touch release");
    Site.succeeded("again");
    assertThat(Site.evenkeel("status again --all").ok())
        .containsPattern("1 +failed \\(superseded\\)")
        .containsPattern("1-1 +succeeded");

    Site.inData("rm release");
    List<CompletableFuture<Shell>> racing =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> Site.evenkeel("rerun again 2024-01"),
                        task -> new Thread(task).start()))
            .limit(2)
            .toList();
    List<Shell> results =
        racing.stream()
            .map(CompletableFuture::join)
            .sorted(Comparator.comparingInt(Shell::exit))
            .toList();
    assertThat(results.get(0).ok()).contains("Started again-2024-01-r1-2");
    results.get(1).failed(1, "again-2024-01-r1-2");
    Site.inData("touch release");
    Site.succeeded("again");

    List<String> runs = Site.runs("again");
    Site.install("again", RUN).ok();
    assertThat(Site.runs("again")).isEqualTo(runs).hasSize(3);

    Site.install("again", RUN + ",revision=2").ok();
    assertThat(Site.evenkeel("logs again 2024-01 --follow").ok()).contains("--period 2024-01");
    assertThat(Site.succeeded("again").findValuesAsText("run")).containsExactly("again-2024-01-r2");
    assertThat(Site.drivers("again").findValuesAsText("evenkeel.dev/run"))
        .containsExactlyInAnyOrder("again-2024-01-r1-1", "again-2024-01-r1-2", "again-2024-01-r2");

    Site.evenkeel("clean again --older-than 0s").ok();
    // An operator's finalizer holds a deleted run for a moment.
    Site.patiently()
        .untilAsserted(
            () ->
                assertThat(Site.runs("again"))
                    .singleElement()
                    .asString()
                    .startsWith("again-2024-01-r2="));
  }
}
