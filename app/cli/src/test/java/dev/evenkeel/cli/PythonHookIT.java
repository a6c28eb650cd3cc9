package dev.evenkeel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.plugin.spark.PythonPath;
import dev.evenkeel.testing.Programs;
import dev.evenkeel.testing.Shared;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The plugin's one Python file runs before the job's own code. ci/plugin/tab has it with PySpark.
 */
class PythonHookIT {
  @TempDir Path dir;

  @Test
  void theSitecustomizeThatItHidesStillRunsAndNoOtherIsMissed() throws Exception {
    Path jar = Shared.checkout().resolve("app/cli/target/evenkeel/app/evenkeel-plugin.jar");
    String check =
        "import sys; assert 'Py4jWatcher' in str(sys.meta_path); assert 'evenkeel-plugin' not in"
            + " str(sys.path); print(getattr(sys, 'own', 'none'))";

    assertThat(python(jar + "/python", check)).isEqualTo("none\n");
    Files.writeString(dir.resolve("sitecustomize.py"), "import sys; sys.own = 'ran'");
    assertThat(python(jar + "/python:" + dir, check)).isEqualTo("ran\n");
  }

  @Test
  void itsFolderComesLastAndOnlyOnce() {
    String path = PythonPath.after("/own");

    assertThat(path).startsWith("/own:").endsWith("/python");
    assertThat(PythonPath.after(path)).isEqualTo(path);
  }

  private static String python(String path, String program) throws Exception {
    ProcessBuilder python =
        new ProcessBuilder(Programs.find("python3").toString(), "-B", "-c", program)
            .redirectErrorStream(true);
    python.environment().put(PythonPath.VARIABLE, path);
    return new String(python.start().getInputStream().readAllBytes(), StandardCharsets.UTF_8);
  }
}
