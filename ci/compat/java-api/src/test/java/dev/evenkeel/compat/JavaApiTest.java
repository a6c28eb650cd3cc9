package dev.evenkeel.compat;

import static java.util.function.Predicate.not;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.evenkeel.spark.hotkeys.HotKeys;
import dev.evenkeel.spark.hotkeys.Measure;
import dev.evenkeel.spark.hotkeys.SafeAggregate;
import dev.evenkeel.spark.hotkeys.SafeJoin;
import dev.evenkeel.spark.hotkeys.SafePlan;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableSet;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs that were written for a release's Java API keep working. */
class JavaApiTest {
  static List<Path> releases() throws IOException {
    try (Stream<Path> folders =
        Files.list(Path.of(System.getProperty("evenkeel.root"), "ci/compat/releases"))) {
      return folders.sorted().toList();
    }
  }

  /** The JVM links by these signatures, so a program's old class files still link. */
  @ParameterizedTest
  @MethodSource("releases")
  void everySignatureIsStillThere(Path release) throws Exception {
    List<String> released = Files.readAllLines(release.resolve("java-api.txt"));
    assertThat(released).isNotEmpty();
    assertThat(released)
        .filteredOn(not(JavaApi.signatures()::contains))
        .as("gone since %s", release.getFileName())
        .isEmpty();
  }

  /** Records and enums have further methods, which Java gives them. */
  @Test
  void theManualsClassesOfferNoOtherMethod() throws Exception {
    NavigableSet<String> documented = JavaApi.signatures();
    assertThat(
            Stream.of(
                    HotKeys.class,
                    SafeJoin.class,
                    SafeAggregate.class,
                    SafePlan.class,
                    Measure.class)
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .map(Method::toGenericString))
        .isNotEmpty()
        .isSubsetOf(documented);
  }

  @ParameterizedTest
  @MethodSource("releases")
  void aProgramWrittenForItPrintsWhatItDidThen(Path release, @TempDir Path dir) throws Exception {
    StringWriter errors = new StringWriter();
    int exit =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(
                new PrintWriter(errors),
                new PrintWriter(errors),
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                dir.toString(),
                release.resolve("Program.java").toString());
    assertThat(exit).as("javac: %s", errors).isZero();

    Path output = dir.resolve("output.txt");
    try (URLClassLoader program =
        new URLClassLoader(new URL[] {dir.toUri().toURL()}, getClass().getClassLoader())) {
      program
          .loadClass("Program")
          .getMethod("main", String[].class)
          .invoke(null, (Object) new String[] {output.toString()});
    }
    assertThat(output).hasSameTextualContentAs(release.resolve("program.txt"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dev.evenkeel.storage.Location",
        "org.apache.iceberg.Table",
        "software.amazon.awssdk.services.s3.S3Client",
        "org.postgresql.Driver",
        "org.sqlite.JDBC"
      })
  void theLibraryBringsNoStorageClient(String name) {
    assertThatThrownBy(() -> Class.forName(name)).isInstanceOf(ClassNotFoundException.class);
  }
}
