import static org.apache.spark.sql.functions.col;

import dev.evenkeel.model.HotKey;
import dev.evenkeel.model.Strategy;
import dev.evenkeel.spark.hotkeys.HotKeys;
import dev.evenkeel.spark.hotkeys.Measure;
import dev.evenkeel.spark.hotkeys.PartitionReport;
import dev.evenkeel.spark.hotkeys.SafeAggregate;
import dev.evenkeel.spark.hotkeys.SafeJoin;
import dev.evenkeel.spark.hotkeys.SafePlan;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A user's program, written for this release. It writes its results to the file args[0]. */
public final class Program {
  public static void main(String[] args) throws IOException {
    try (PrintWriter out = new PrintWriter(args[0], "UTF-8");
        SparkSession spark =
            SparkSession.builder()
                .master("local[2]")
                .config("spark.ui.enabled", "false")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.sql.shuffle.partitions", "4")
                .getOrCreate()) {
      Dataset<Row> events =
          spark.range(0, 10_000, 1, 2).selectExpr("id", "if(id % 10 < 6, 7, id % 1100) AS user_id");
      Dataset<Row> users =
          spark.range(0, 1000, 1, 1).selectExpr("id AS user_id", "id % 3 AS tier", "'x' AS unused");

      HotKey top = HotKeys.find(events, "user_id").list().get(0);
      out.println(List.of(top.column(), top.key(), top.rows(), top.share()));
      out.print(PartitionReport.of(events, 8, col("user_id")));

      spark.conf().set("spark.evenkeel.broadcastLimit", "1m");
      for (String name : List.of("AUTO", "NONE", "BROADCAST", "AQE", "SALT", "ISOLATE")) {
        SafeJoin join = SafeJoin.of(events, users, "user_id").needing("tier").left();
        try (SafePlan plan = join.strategy(Strategy.valueOf(name)).plan()) {
          print(out, plan, plan.rows().groupBy("tier").sum("id").orderBy("tier"));
        }
      }
      try (SafePlan plan =
          SafeAggregate.of(events, "user_id")
              .strategy(Strategy.SALT)
              .plan(
                  Measure.rows("rows"),
                  Measure.count(col("id"), "ids"),
                  Measure.sum(col("id"), "sum"),
                  Measure.min(col("id"), "min"),
                  Measure.max(col("id"), "max"),
                  Measure.avg(col("id"), "mean"))) {
        print(out, plan, plan.rows().filter("user_id = 7"));
      }
    }
  }

  private static void print(PrintWriter out, SafePlan plan, Dataset<Row> rows) {
    out.println(
        List.of(plan.strategy(), plan.reason().isEmpty(), rows.collectAsList()));
  }
}
