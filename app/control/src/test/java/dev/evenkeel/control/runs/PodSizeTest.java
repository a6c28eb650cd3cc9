package dev.evenkeel.control.runs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodSizeTest {
  @ParameterizedTest
  @CsvSource({
    "trips, 2g, spark.task.cpus, 1, 3456",
    "sql, 8g, spark.task.cpus, 1, 12672",
    "trips, 2g, spark.memory.offHeap.size, 2g, 4480",
    "trips, 2g, spark.comet.enabled, false, 2432",
    "trips, 2g, spark.memory.offHeap.enabled, false, 2432",
    "custom, 2g, spark.task.cpus, 1, 2432"
  })
  void anExecutorOfAJobThatMayChooseCometCountsWithItsMemory(
      String job, String heap, String key, String value, long mebibytes) {
    Map<String, String> conf =
        Map.of("spark.executor.memory", heap, "spark.executor.memoryOverhead", "384m", key, value);

    assertThat(new PodSize("executor", PodSize.largest(job, conf)).mebibytes())
        .isEqualTo(mebibytes);
  }
}
