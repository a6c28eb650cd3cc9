package dev.evenkeel.control.watch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.evenkeel.control.MadeUp;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobNamesTest {
  @ParameterizedTest
  @CsvSource({
    "orders-x7k2m9qa, orders",
    "orders-qzkwvhmt, orders",
    "orders-b5kq7, orders",
    "orders-1705298400, orders",
    "orders-1705298400-b5kq7, orders",
    "orders-2024-01-15, orders",
    "orders-2024-01, orders",
    "orders-20240115-2, orders",
    "orders-20240115t060000-x7k2m9qa, orders",
    "Orders scheduled__2024-01-15T06:00:00+00:00, orders",
    "orders-2024-01-15-eu, orders-eu",
    "orders-3f2a1b9c-0d4e-4f6a-8b7c-1234567890ab, orders",
    "orders-9f86d081884c7d65, orders",
    "orders.py, orders",
    "load-customer, load-customer",
    "load-products, load-products",
    "load-accounts, load-accounts",
    "load-region01, load-region01",
    "load-last365d, load-last365d",
    "orders-daily, orders-daily",
    "sync-postgres, sync-postgres",
    "sync-ga4daily, sync-ga4daily",
    "known-ka4eqizx, known",
    "orders-v2, orders-v2",
    "orders-shard-12, orders-shard-12",
    "20240115, 20240115",
    "com.acme.Orders, com-acme-orders"
  })
  void runsOfAJobShareANameAndTwoJobsDoNot(String application, String job) {
    assertThat(JobNames.of(new SparkDriver(Drivers.pod(application)), Set.of("known", "load")))
        .isEqualTo(job);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "'sparkoperator.k8s.io/app-name':'orders-fatewilo','dag_id':'shop','task_id':'submit';"
            + " orders",
        "'sparkoperator.k8s.io/app-name':'load-customer','dag_id':'shop','task_id':'load_customer';"
            + " load-customer",
        "'sparkoperator.k8s.io/app-name':'orders-17','sparkoperator.k8s.io/scheduled-app-name':'orders';"
            + " orders",
        "'spark.operator/spark-app-name':'orders-x7k2m9qa'; orders",
        "'spark-app-name':'arrow-spark'; daily-orders"
      })
  void theSchedulersLabelsComeFirst(String labels, String job) {
    ObjectNode pod = Drivers.pod("other");
    pod.withObject("/metadata/labels").setAll(MadeUp.json("{" + labels + "}"));
    pod.withArray("/spec/containers/0/args")
        .add("--class")
        .add("org.apache.spark.deploy.PythonRunner")
        .add("s3a://code/daily_orders.py");
    assertThat(JobNames.of(new SparkDriver(pod), Set.of())).isEqualTo(job);
  }

  @Test
  void longNamesFitAndStayApart() {
    assertThat(
            Stream.of("eu", "us").map(end -> JobNames.fitted("a-very-long-name-".repeat(4) + end)))
        .doesNotHaveDuplicates()
        .allMatch(name -> name.matches("a-very-long[a-z0-9-]{20,29}"));
  }
}
