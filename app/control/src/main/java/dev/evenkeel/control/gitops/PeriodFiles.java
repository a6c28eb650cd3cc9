package dev.evenkeel.control.gitops;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.control.runs.Changes;
import dev.evenkeel.model.AtomicFile;
import dev.evenkeel.model.Failure;
import dev.evenkeel.model.Figures;
import dev.evenkeel.model.Period;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A job's files in a GitOps folder: {@code <name>/<period>.yaml}, each the chart's values for Argo
 * CD or a HelmRelease for Flux.
 */
public final class PeriodFiles {
  private static final Pattern FILE = Pattern.compile("(\\d{4}-[\\d.-]+)\\.yaml");

  private final Path folder;
  private final String name;
  private final SortedMap<String, Path> files = new TreeMap<>();

  /** A file's new content. */
  public record Edit(Path file, String text) {
    public void write() {
      try {
        AtomicFile.write(file, text);
      } catch (IOException e) {
        throw Failure.run("Cannot write " + file, e);
      }
    }
  }

  public PeriodFiles(Path root, String name) {
    this.name = name;
    folder = root.resolve(name);
    if (name.matches("[a-z0-9-]+") && Files.isDirectory(folder)) {
      try (Stream<Path> entries = Files.list(folder)) {
        entries.forEach(
            file ->
                FILE.matcher(file.getFileName().toString())
                    .results()
                    .forEach(match -> files.put(match.group(1), file)));
      } catch (IOException e) {
        throw Failure.input("Cannot list " + folder, e);
      }
      files
          .entrySet()
          .removeIf(
              file -> !file.getValue().getFileName().toString().equals(file.getKey() + ".yaml"));
    }
    if (files.isEmpty()) {
      throw Failure.input(
          folder
              + " has no file such as 2024-01.yaml to start from. Copy one from Evenkeel's"
              + " k8s/argocd/periods or k8s/flux/periods.");
    }
  }

  public boolean has(Period period) {
    return files.containsKey(period.toString());
  }

  /** Whether the job runs by the day. */
  public boolean daily() {
    return files.lastKey().length() == "2024-01-15".length();
  }

  /**
   * The period's file with a higher revision or, if it has none, a new one made from the latest.
   */
  public Edit run(Period period, Changes changes, String trigger) {
    YamlFile file =
        YamlFile.read(requireNonNull(files.get(has(period) ? period.toString() : files.lastKey())));
    boolean flux = file.text("kind").equals("HelmRelease");
    YamlFile values = flux ? file.child("spec").child("values") : file;
    String revision = values.text("revision");
    if (!revision.matches("\\d{0,4}")) {
      throw Failure.input(
          "A file in "
              + folder
              + " has '"
              + Figures.shorten(revision, 20)
              + "' as its revision, which is not a number.");
    }
    if (flux && !has(period)) {
      file.child("metadata").set("name", name + "-" + period.toString().replace("..", "-"));
    }
    changes.requireStrategyFor(values.text("job"));
    values.set("period", period.toString());
    apply(
        values,
        !has(period) ? 1 : revision.isEmpty() ? 2 : Integer.parseInt(revision) + 1,
        changes);
    if (!trigger.equals(values.text("trigger").isEmpty() ? "regular" : values.text("trigger"))) {
      values.set("trigger", trigger);
    }
    return new Edit(folder.resolve(period + ".yaml"), file.toString());
  }

  /** The values that make a rerun's changes last. */
  public static String valuesFor(int revision, Changes changes) {
    YamlFile values = YamlFile.empty();
    apply(values, revision, changes);
    return values.toString();
  }

  private static void apply(YamlFile values, int revision, Changes changes) {
    values.set("revision", revision);
    if (changes.strategy() != null) {
      values.set("strategy", changes.strategy().toString());
    }
    changes.conf().forEach((key, value) -> values.child("conf").set(key, value));
  }
}
