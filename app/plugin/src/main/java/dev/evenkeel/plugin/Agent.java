package dev.evenkeel.plugin;

import dev.evenkeel.plugin.spark.PythonPath;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Attaches the plugin with {@code -javaagent:evenkeel-plugin.jar}. That one option puts the jar on
 * the class path and names the plugin, so neither can happen without the other, and no setting of
 * the user's has to be merged.
 */
public final class Agent {
  /** By name: the plugin's class needs Spark, and this JVM may be one without it. */
  private static final String PLUGIN = "dev.evenkeel.plugin.EvenkeelPlugin";

  private static final Pattern PYSPARK_JOB = Pattern.compile("\\.py( |$)");

  private Agent() {}

  public static void premain(String unusedOptions) {
    Properties properties = new KeepingThePlugin();
    properties.putAll(System.getProperties());
    properties.setProperty(
        Settings.DEFAULT_PLUGINS, System.getProperty(Settings.DEFAULT_PLUGINS, ""));
    System.setProperties(properties);
    if (PYSPARK_JOB.matcher(System.getProperty("sun.java.command", "")).find()) {
      PythonPath.extendForThisJvm();
    }
  }

  /**
   * spark-submit hands its settings to the job as system properties. A platform's own list of
   * plugins, from {@code spark-defaults.conf} or an option, would replace ours at that moment.
   */
  private static final class KeepingThePlugin extends Properties {
    private static final long serialVersionUID = 1;

    @Override
    public synchronized @Nullable Object put(Object key, Object value) {
      // Nor may a default undo a request for hashes.
      if (key.equals(Settings.HASH_KEYS) && "true".equals(get(key))) {
        return "true";
      }
      return super.put(
          key,
          key.equals(Settings.DEFAULT_PLUGINS) ? Settings.with(value.toString(), PLUGIN) : value);
    }

    /** A job may send its properties to an executor, which lacks this class. */
    private Object writeReplace() {
      Properties plain = new Properties();
      plain.putAll(this);
      return plain;
    }
  }
}
