package dev.evenkeel.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A job publishes to Iceberg with its catalog in PostgreSQL, and loads a table there too. */
class WarehouseIT {
  private static final String DATABASE = "jdbc:postgresql://postgres/postgres?user=spark";

  @Test
  void theCatalogAndTheWarehouseHoldTheMonth() {
    Site.ensure();
    Site.kubectl("create secret generic postgres --from-literal=password=hunter2").ok();
    Site.kubectl("apply -f ci/e2e/postgres/server.yaml").ok();
    Site.kubectl("wait pod/postgres --for=condition=Ready --timeout=3m").ok();
    String password = "{\"name\": \"postgres\", \"key\": \"password\"}";

    Site.install(
            "loaded",
            "name=loaded,period=2026-09,input.prepare=generate,input.rows=10000,input.path=/data/input/loaded,executor.instances=1,output.format=iceberg,warehouse.table=trips",
            "--set-literal",
            "output.catalog=" + DATABASE,
            "--set-literal",
            "warehouse.url=" + DATABASE,
            "--set-json",
            "secretEnv={\"EVENKEEL_CATALOG_PASSWORD\": "
                + password
                + ", \"EVENKEEL_WAREHOUSE_PASSWORD\": "
                + password
                + "}")
        .ok();

    Site.succeeded("loaded");
    assertThat(
            Site.kubectl(
                    "exec postgres -- psql postgres -At -c",
                    "SELECT sum(trips), (SELECT table_name FROM iceberg_tables) FROM trips")
                .ok())
        .isEqualTo("9990|loaded\n");
    assertThat(Site.evenkeel("logs loaded 2026-09").ok()).doesNotContain("hunter2");
    Site.kubectl("delete pod postgres --now").ok();
  }
}
