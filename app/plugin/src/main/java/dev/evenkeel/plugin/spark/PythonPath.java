package dev.evenkeel.plugin.spark;

import static java.util.Arrays.asList;

import java.io.File;
import java.lang.reflect.Field;
import java.net.URI;
import java.nio.file.Paths;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts the plugin's {@code sitecustomize.py} on the path of a PySpark job's driver. */
public final class PythonPath {
  public static final String VARIABLE = "PYTHONPATH";

  private PythonPath() {}

  /** The path with the plugin's folder at its end, so that the job's own modules come first. */
  public static String after(@Nullable String path) {
    // Python reads a jar as any other ZIP.
    String folder =
        Paths.get(
                URI.create(
                    PythonPath.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString()))
            + File.separator
            + "python";
    if (path == null || path.isEmpty()) {
      return folder;
    }
    return asList(path.split(File.pathSeparator, -1)).contains(folder)
        ? path
        : path + File.pathSeparator + folder;
  }

  /**
   * spark-submit starts Python with this JVM's variable. One that was set from outside would
   * replace the image's own, so it is extended here. Spark's launcher opens the package that this
   * needs.
   */
  @SuppressWarnings("unchecked")
  public static void extendForThisJvm() {
    try {
      Field writable = System.getenv().getClass().getDeclaredField("m");
      writable.setAccessible(true);
      ((Map<String, String>) writable.get(System.getenv()))
          .put(VARIABLE, after(System.getenv(VARIABLE)));
    } catch (ReflectiveOperationException | RuntimeException closed) {
      // The job runs as it is, and its queries have no line.
    }
  }
}
