package dev.evenkeel.plugin.shuffle;

import org.apache.spark.SparkEnv;
import org.apache.spark.storage.BlockId;
import org.apache.spark.storage.BlockManagerId;
import scala.Tuple2;
import scala.Tuple3;
import scala.collection.Iterator;
import scala.collection.Seq;

/** The compressed bytes that each mapper wrote for a partition, as far as Spark knows them. */
public final class BlockSizes {
  private BlockSizes() {}

  public static long[] of(int shuffleId, int mappers, int partition) {
    long[] sizes = new long[mappers];
    Iterator<Tuple2<BlockManagerId, Seq<Tuple3<BlockId, Object, Object>>>> executors =
        SparkEnv.get()
            .mapOutputTracker()
            .getMapSizesByExecutorId(shuffleId, 0, Integer.MAX_VALUE, partition, partition + 1);
    while (executors.hasNext()) {
      Iterator<Tuple3<BlockId, Object, Object>> blocks = executors.next()._2().iterator();
      while (blocks.hasNext()) {
        Tuple3<BlockId, Object, Object> block = blocks.next();
        sizes[(Integer) block._3()] = (Long) block._2();
      }
    }
    return sizes;
  }
}
