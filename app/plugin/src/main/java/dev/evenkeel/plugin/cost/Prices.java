package dev.evenkeel.plugin.cost;

import dev.evenkeel.plugin.spark.Aggregates;
import dev.evenkeel.plugin.spark.Functions;
import dev.evenkeel.plugin.spark.Plans;
import dev.evenkeel.plugin.spark.StepKind;
import dev.evenkeel.plugin.spark.Windows;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.window.WindowExec;

/**
 * The seconds that one core spends on each thing. They are round figures from Spark's task metrics
 * on a JVM that is not yet warm, and only their proportions and their order of size matter.
 */
public final class Prices {
  private static final double NANO = 1e-9;

  /** To schedule a task, and to deserialize its plan. */
  static final double TASK = 0.008;

  /** To generate a further stage's code, and to start it. */
  static final double STAGE = 0.06;

  /**
   * To generate the code of a further plan in the same stage, and to run it until it is compiled.
   */
  static final double PLAN = 0.4;

  /** To compare one pair of rows of a join, without what follows for it. */
  public static final double PAIR = 40 * NANO;

  /** To find a row's range among a few dozen. */
  public static final double SEARCH = 120 * NANO;

  /** To add a row to an aggregate, or to probe a hash table with it. */
  public static final double PROBE = 60 * NANO;

  /** One whose time grows with its input, such as a hash or a regular expression. */
  private static final double COSTLY_FUNCTION = 2000 * NANO;

  /**
   * The job's own function may take any time. To guess too little would leave the worst skew alone.
   */
  private static final double USER_CODE = 50_000 * NANO;

  private Prices() {}

  public static double read(Size size) {
    return (220 + size.bytesPerRow) * NANO;
  }

  public static double shuffle(Size size) {
    return (450 + 3 * size.bytesPerRow) * NANO;
  }

  /** To sort a row, shuffle it to any task and read it there. This errs on the high side. */
  public static double dealOut(Size size) {
    return 330 * NANO + shuffle(size) + read(size);
  }

  public static double write(Size size) {
    return (600 + 8 * size.bytesPerRow) * NANO;
  }

  /** A large sort also misses the processor's caches, and then spills. */
  public static double sort(Size size, int tasks) {
    double levels = Math.log(Math.max(2, size.rows / tasks)) / Math.log(2);
    return (levels * levels * 0.5 + size.bytesPerRow) * NANO;
  }

  /** For each row that the step takes, with the sort that Spark put before it. */
  public static double step(SparkPlan step, Size size, int tasks) {
    boolean sorts =
        Plans.children(step).size() == 1
            && Plans.isLocalSort(Plans.child(step))
            && !Plans.neededOrder(step, 0).isEmpty();
    return unsorted(step, size, tasks) + (sorts ? sort(size, tasks) : 0);
  }

  public static double unsorted(SparkPlan step, Size size, int tasks) {
    return functions(step) + ofKind(step, size, tasks);
  }

  public static double functions(SparkPlan step) {
    return Plans.parts(step)
        .filter(Functions::isCostly)
        .mapToDouble(part -> Functions.isUserCode(part) ? USER_CODE : COSTLY_FUNCTION)
        .sum();
  }

  private static double ofKind(SparkPlan step, Size size, int tasks) {
    switch (StepKind.of(step)) {
      case SORT:
        return sort(size, tasks);
      case WINDOW:
        return (550 + 2 * size.bytesPerRow) * NANO
            + Windows.calls((WindowExec) step).stream()
                .mapToDouble(call -> frame(call, size.rows / tasks))
                .sum();
      case AGGREGATE:
        return PROBE * (1 + Aggregates.functions(step).size() / 4.0);
      case GENERATE:
      case BROADCAST_JOIN:
      case MERGE_ROWS:
        return 2 * PROBE;

      default:
        return 10 * NANO;
    }
  }

  /** Unless a frame begins with its key's first row, Spark adds it up anew for each row. */
  private static double frame(WindowExpression call, double rows) {
    SpecifiedWindowFrame frame = Windows.frame(call);
    double added = 0;
    if (call.windowFunction() instanceof AggregateExpression
        && !frame.lower().equals(Windows.START)) {
      added =
          frame.upper().equals(Windows.END)
              ? rows / 2
              : Windows.countsRows(frame)
                  ? Windows.offset(frame.upper()) - Windows.offset(frame.lower())
                  : 30;
    }
    return (50 + 10 * Math.max(0, Math.min(added, rows))) * NANO;
  }
}
