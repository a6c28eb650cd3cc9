package dev.evenkeel.plugin.rules;

import dev.evenkeel.plugin.properties.Refusal;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;

/** What a rule may ask of the split that it is a part of. */
public interface Split {
  /** How many tasks should share the hot rows. */
  int pieces();

  /** Whether a test splits a handful of rows, so that no rule may refuse for want of a gain. */
  boolean splitsAnything();

  /** Whether a key has more columns than the one that is hot, and so may spread its rows. */
  boolean isFiner(List<Expression> key);

  /** Whether the region has more than one window or aggregate. */
  boolean hasSeveralKeyedSteps();

  /** Runs a plan that gives a few rows, as a job of the query. Only a {@link Lazy} may call it. */
  List<InternalRow> measure(SparkPlan plan) throws Refusal;
}
