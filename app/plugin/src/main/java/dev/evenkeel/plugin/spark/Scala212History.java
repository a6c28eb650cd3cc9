package dev.evenkeel.plugin.spark;

import org.apache.spark.SparkConf;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.status.ElementTrackingStore;
import scala.collection.Seq;

/** A History Server's plugin as Spark calls it with Scala 2.12. The compiler adds the bridge. */
interface Scala212History {
  Seq<SparkListener> createListeners(SparkConf conf, ElementTrackingStore store);
}
