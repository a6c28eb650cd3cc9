package dev.evenkeel.plugin.rules;

import static java.util.Collections.emptyList;

import dev.evenkeel.plugin.pieces.Rows;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;

/** Whether anything can see the partitioning is for {@link Needs} to say. The rest is free. */
public final class RepartitionRule implements Rule {
  @Override
  public String name() {
    return "repartition";
  }

  @Override
  public String takes() {
    return "A `repartition(column)` or a rebalance, of the job's own or before a write to Iceberg"
        + " or Delta";
  }

  @Override
  public String does() {
    return "The rows that were repartitioned to one task go on in pieces.";
  }

  @Override
  public String example() {
    return "SELECT max(md5(string(id))) FROM (SELECT /*+ REPARTITION(k) */ * FROM orders)";
  }

  @Override
  public List<Class<?>> needs() {
    return emptyList();
  }

  @Override
  public boolean handles(SparkPlan step, List<Rows> inputs) {
    return step instanceof ShuffleQueryStageExec;
  }

  @Override
  public Rows apply(SparkPlan step, List<Rows> inputs, Split split) {
    return inputs.get(0);
  }
}
