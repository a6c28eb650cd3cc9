package dev.evenkeel.plugin;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;

import dev.evenkeel.plugin.spark.HistoryHooks;
import dev.evenkeel.plugin.spark.SparkLines;
import dev.evenkeel.plugin.spark.Tab;
import dev.evenkeel.plugin.ui.Notes;
import dev.evenkeel.plugin.ui.RunTracker;
import java.util.List;
import org.apache.spark.package$;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.status.ElementTrackingStore;
import org.apache.spark.ui.SparkUI;
import scala.runtime.BoxedUnit;

/** Adds the tab to a History Server that has the plugin's jar on its class path. */
public final class HistoryServerPlugin extends HistoryHooks {
  private final Faults faults = new Faults();

  @Override
  protected List<SparkListener> listeners(ElementTrackingStore store) {
    if (!knowsThisSpark()) {
      return emptyList();
    }
    RunTracker run = new RunTracker(new Notes(store));
    store.onFlush(
        () -> {
          faults.attempt("keep its notes of a run", () -> run.current(0));
          return BoxedUnit.UNIT;
        });
    return singletonList(new TabListener(run, faults));
  }

  @Override
  public void setupUI(SparkUI ui) {
    if (knowsThisSpark()) {
      faults.attempt(
          "add its tab to Spark's UI", () -> Tab.attach(ui, new Notes(ui.store().store())::page));
    }
  }

  private static boolean knowsThisSpark() {
    return SparkLines.knows(package$.MODULE$.SPARK_VERSION());
  }
}
