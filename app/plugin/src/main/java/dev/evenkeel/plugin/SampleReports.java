package dev.evenkeel.plugin;

import dev.evenkeel.plugin.privacy.ValuePolicy;
import dev.evenkeel.plugin.search.HotValue;
import dev.evenkeel.plugin.search.SearchResult;
import dev.evenkeel.plugin.shuffle.FinishedShuffle;
import java.util.BitSet;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Posts what a sample found to the event log, once for each shuffle, with values hidden as asked.
 */
final class SampleReports {
  private final SparkContext spark;
  private final BitSet reported = new BitSet();
  private final HotValueLog log = new HotValueLog();

  SampleReports(SparkContext spark) {
    this.spark = spark;
  }

  /** Reads the settings in the query's thread, where those of the job's own code are seen too. */
  ValuePolicy policy() {
    return policy(spark, SQLConf.get());
  }

  static ValuePolicy policy(SparkContext spark, SQLConf session) {
    // Whoever started the job may have asked for hashes, and the job must not undo that.
    boolean asked =
        new ValuePolicy(spark.conf()::get).hashes()
            || new ValuePolicy(System::getProperty).hashes();
    return new ValuePolicy(
        (name, otherwise) ->
            asked && name.equals(ValuePolicy.HASH_KEYS)
                ? "true"
                : session.contains(name)
                    ? session.getConfString(name)
                    : spark.conf().get(name, otherwise));
  }

  void unread(FinishedShuffle shuffle, String why, ValuePolicy policy) {
    ShuffleSampled event = event(shuffle, policy);
    event.unread = why;
    post(shuffle, event);
  }

  /** Takes the call site of the query, which may be empty. */
  void found(FinishedShuffle shuffle, SearchResult found, ValuePolicy policy, String callSite) {
    ShuffleSampled event = event(shuffle, policy);
    event.rows = found.rows;
    event.mixedPartitionRows = found.mixedPartitionRows;
    event.hashed = policy.hashes();
    for (HotValue hot : found.values) {
      ShuffleSampled.Value value = new ShuffleSampled.Value();
      value.key = policy.value(shuffle.columns(), hot.text);
      value.rows = hot.rows;
      value.pairShare = hot.pairShare;
      event.values.add(value);
    }
    log.found(event, callSite);
    post(shuffle, event);
  }

  private static ShuffleSampled event(FinishedShuffle shuffle, ValuePolicy policy) {
    ShuffleSampled event = new ShuffleSampled();
    event.rddId = shuffle.writerRddId();
    event.column = policy.column(shuffle.columns());
    event.fingerprint = shuffle.fingerprint();
    return event;
  }

  /** A shuffle that two stages read may turn out hot only with the second's other side. */
  private synchronized void post(FinishedShuffle shuffle, ShuffleSampled event) {
    if (!reported.get(shuffle.id()) || !event.values.isEmpty()) {
      reported.set(shuffle.id());
      spark.listenerBus().post(event);
    }
  }
}
