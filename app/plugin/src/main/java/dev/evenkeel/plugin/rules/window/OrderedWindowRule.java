package dev.evenkeel.plugin.rules.window;

import static java.util.Arrays.asList;

import dev.evenkeel.plugin.pieces.Rows;
import dev.evenkeel.plugin.properties.Reason;
import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.rules.Rule;
import dev.evenkeel.plugin.rules.Split;
import dev.evenkeel.plugin.spark.Exprs;
import dev.evenkeel.plugin.spark.Lookups;
import dev.evenkeel.plugin.spark.Windows;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.window.WindowExec;

/**
 * Cuts a hot key's rows into ranges of the window's order, with peers together. A range also reads
 * the neighbouring rows that its frames reach, and starts from summaries of the ranges before it.
 */
public final class OrderedWindowRule implements Rule {
  @Override
  public String name() {
    return "ordered_window";
  }

  @Override
  public String takes() {
    return "A window with an order, with or without `PARTITION BY`";
  }

  @Override
  public String does() {
    return "Each takes one range of the window's order, and starts from summaries of the other"
        + " ranges.";
  }

  @Override
  public String example() {
    return "SELECT id, sum(cents) OVER (PARTITION BY k ORDER BY id) FROM orders";
  }

  @Override
  public List<Class<?>> needs() {
    return asList(Windows.class, Lookups.class);
  }

  @Override
  public boolean handles(SparkPlan step, List<Rows> inputs) {
    return Windows.isOrdered(step);
  }

  @Override
  public Rows apply(SparkPlan step, List<Rows> inputs, Split split) throws Refusal {
    WindowExec window = (WindowExec) step;
    if (Windows.order(window).stream()
        .allMatch(
            one -> one.child().foldable() || Exprs.contains(Windows.key(window), one.child()))) {
      throw Reason.PEERS.because("all rows of the hot value tie in the window's order");
    }
    return new RangeWindow(window, split).of(inputs.get(0));
  }
}
