package dev.evenkeel.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Properties;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;

class AgentTest {
  private static final String OURS = EvenkeelPlugin.class.getName();

  @Test
  void aPlatformsListOfPluginsAndOursBothStay() {
    Properties before = System.getProperties();
    try {
      Agent.premain("");
      assertThat(new SparkConf().get(Settings.DEFAULT_PLUGINS)).isEqualTo(OURS);

      // This is how spark-submit passes on spark-defaults.conf and --conf.
      scala.sys.package$.MODULE$.props().update(Settings.DEFAULT_PLUGINS, "com.example.Platform");

      assertThat(new SparkConf().get(Settings.DEFAULT_PLUGINS))
          .isEqualTo("com.example.Platform," + OURS);
      System.setProperty(Settings.HASH_KEYS, "true");
      System.setProperty(Settings.HASH_KEYS, "false");
      assertThat(System.getProperty(Settings.HASH_KEYS)).isEqualTo("true");
      assertThat(System.getProperty("evenkeel.root"))
          .isEqualTo(before.getProperty("evenkeel.root"));
    } finally {
      System.setProperties(before);
    }
  }
}
