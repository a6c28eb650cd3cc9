package dev.evenkeel.plugin.spark;

import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.status.AppHistoryServerPlugin;
import org.apache.spark.status.ElementTrackingStore;
import scala.collection.immutable.Seq;

/** A History Server's plugin, for either version of Scala. */
public abstract class HistoryHooks implements AppHistoryServerPlugin, Scala212History {
  /** Those to which an application's events are replayed. */
  protected abstract List<SparkListener> listeners(ElementTrackingStore store);

  @Override
  @SuppressWarnings("unchecked")
  public Seq<SparkListener> createListeners(SparkConf conf, ElementTrackingStore store) {
    return (Seq<SparkListener>) Member.seq(listeners(store));
  }
}
