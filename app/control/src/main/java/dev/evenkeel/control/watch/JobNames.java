package dev.evenkeel.control.watch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.evenkeel.control.operators.Launcher;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the name that all runs of a job share, although schedulers add a suffix to each. */
final class JobNames {
  /** With a run's own suffix, a name must fit in a label. */
  private static final int MAX_LENGTH = 40;

  private static final String TIME =
      "([t-]?\\d\\d-?\\d\\d(-?\\d\\d)?(-?\\d{3,9})?z?(-?00-?00)?|t\\d\\d)";

  /**
   * What tells one run from another wherever it stands: an id, a date, a time, or seconds since
   * 1970.
   */
  private static final Pattern OF_ONE_RUN =
      Pattern.compile(
          "-(\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"
              + "|(scheduled-|manual-|backfill-)?20\\d\\d-?[01]\\d(-?[0-3]\\d"
              + TIME
              + "?)?(-\\d{1,2})?"
              + "|\\d{8,}|(?=[a-f]*\\d)\\p{XDigit}{10,})(?=-|$)");

  /** The characters of Kubernetes' generateName, which Argo Workflows uses, spell no word. */
  private static final Pattern GENERATED = Pattern.compile("[bcdfghjklmnpqrstvwxz2456789]{5}");

  /** Such as customer, region01 and last365d. */
  private static final Pattern WORD =
      Pattern.compile("(?!.*[^aeiouy\\d]{4})(?=.*[aeiouy])[a-z]{3,}(\\d+[a-z]?)?");

  /** Such as postgres and ga4daily, but also a third of all random suffixes. */
  private static final Pattern READABLE = Pattern.compile(".*[aeiouy][a-z]{0,4}[aeiouy].*");

  /** What Airflow's SparkSubmitOperator calls every job that is given no name. */
  private static final String AIRFLOWS_DEFAULT = "arrow-spark";

  private JobNames() {}

  /**
   * The known names settle a doubt. Otherwise a suffix stays, since two jobs with one name share
   * their fixes.
   */
  static String of(SparkDriver driver, Set<String> known) {
    JsonNode labels = driver.labels();
    Optional<Launcher> launcher = Launcher.of(labels);
    if (launcher.filter(Launcher::isSchedule).isPresent()) {
      return fitted(launcher.get().name());
    }
    String name =
        plain(
            launcher
                .map(Launcher::name)
                .orElse(labels.path("spark-app-name").asText(AIRFLOWS_DEFAULT)));
    if (name.isEmpty() || name.equals(AIRFLOWS_DEFAULT)) {
      name = plain(driver.program());
    }
    String task = plain(labels.path("dag_id").asText() + "-" + labels.path("task_id").asText());
    return fitted(withoutSuffix(name.replaceFirst("-py$", ""), task, known));
  }

  /** The task is Airflow's DAG and task, or empty if Airflow has not labelled the pod. */
  private static String withoutSuffix(String name, String task, Set<String> known) {
    String last = name.substring(name.lastIndexOf('-') + 1);
    // Airflow adds eight letters or digits, which now and then look like a word.
    boolean byAirflow = !task.isEmpty() && last.length() == 8 && !task.contains(last);
    String rest =
        OF_ONE_RUN.matcher(byAirflow ? name.replaceFirst("-\\w+$", "") : name).replaceAll("");
    while (rest.contains("-") && endsAtRandom(rest, known)) {
      rest = rest.substring(0, rest.lastIndexOf('-'));
    }
    return rest;
  }

  private static boolean endsAtRandom(String name, Set<String> known) {
    int dash = name.lastIndexOf('-');
    String part = name.substring(dash + 1);
    return GENERATED.matcher(part).matches()
        || part.matches("\\d{5,}")
        || (part.length() == 8
            && !WORD.matcher(part).matches()
            && (!READABLE.matcher(part).matches() || known.contains(name.substring(0, dash))));
  }

  /** Any text as a job's name. A long one ends in a hash, so that two do not become one. */
  static String fitted(String text) {
    String name = plain(text);
    if (name.length() <= MAX_LENGTH) {
      return name.isEmpty() ? "spark" : name;
    }
    String hash = HexFormat.of().toHexDigits(name.hashCode()).substring(2);
    return plain(name.substring(0, MAX_LENGTH - hash.length() - 1) + "-" + hash);
  }

  private static String plain(String text) {
    return text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-").replaceAll("^-|-$", "");
  }
}
