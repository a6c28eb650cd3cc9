package dev.evenkeel.plugin.rules;

import dev.evenkeel.plugin.pieces.Rows;
import dev.evenkeel.plugin.properties.Refusal;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * How one kind of step works on rows that lie in pieces. A rule is asked only where Spark's own
 * step cannot simply run on each piece. It runs nothing and changes nothing: the {@link Rows} that
 * it gives are priced first, and most are never built.
 */
public interface Rule {
  /** As {@code spark.evenkeel.excludedRules} and the reports write it. */
  String name();

  /** For the manual's table: the steps that it takes, as a noun. */
  String takes();

  /** For the manual's table and the report: a sentence on what happens to the pieces. */
  String does();

  /** A query on the tables of the SQL files for which the rule fires. */
  String example();

  /** The classes of the facade that it needs beyond {@link Facade#CORE}. */
  List<Class<?>> needs();

  /** Takes the rows of each of the step's inputs that is not a broadcast. */
  boolean handles(SparkPlan step, List<Rows> inputs);

  /** The same rows that the step would give for its whole inputs, with the same columns. */
  Rows apply(SparkPlan step, List<Rows> inputs, Split split) throws Refusal;
}
