package dev.evenkeel.plugin.equal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.plugin.ShuffleSampled;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.shuffle.ShuffleReadMetricsReporter;
import org.apache.spark.shuffle.ShuffleReader;
import org.apache.spark.shuffle.sort.SortShuffleManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShuffleManagerTest {
  /** As some shuffle services do, it serves only whole partitions. */
  public static final class WholePartitions extends SortShuffleManager {
    public WholePartitions(SparkConf conf) {
      super(conf);
    }

    @Override
    public <K, C> ShuffleReader<K, C> getReader(
        ShuffleHandle handle,
        int fromMapper,
        int toMapper,
        int from,
        int to,
        TaskContext task,
        ShuffleReadMetricsReporter metrics) {
      assertThat(List.of(fromMapper, toMapper)).containsExactly(0, Integer.MAX_VALUE);
      return super.getReader(handle, fromMapper, toMapper, from, to, task, metrics);
    }
  }

  @Test
  void underAnUnknownOneNothingIsReadByMappers(@TempDir Path dir) {
    try (Session session =
        new Session(
            dir,
            Session.PIECE_ROWS + "=600",
            "spark.shuffle.manager=" + WholePartitions.class.getName())) {
      List<String> unread = new CopyOnWriteArrayList<>();
      session
          .spark
          .sparkContext()
          .addSparkListener(
              new SparkListener() {
                @Override
                public void onOtherEvent(SparkListenerEvent event) {
                  if (event instanceof ShuffleSampled sample) {
                    unread.add(sample.unread);
                  }
                }
              });
      SqlFilesTest.createTables(session);

      for (String sql :
          List.of("SELECT * FROM wide", "SELECT rank() OVER (ORDER BY id) FROM orders")) {
        Outcome auto = session.same(sql);
        assertThat(auto.rows()).hasSize(3000);
        assertThat(auto.rules()).isEmpty();
      }
      assertThat(unread)
          .isNotEmpty()
          .allMatch(why -> why.contains("the shuffle manager ShuffleManagerTest$WholePartitions"));
    }
  }
}
