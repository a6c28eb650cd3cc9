package dev.evenkeel.skew.folder;

import java.util.regex.Pattern;

/** The name that all runs of a job share, although each has its date or an id in its own. */
final class JobName {
  private static final Pattern OF_ONE_RUN =
      Pattern.compile(
          "(?<![\\p{L}\\d])(\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|((scheduled|manual)_+)?20\\d\\d[-/_]?[01]\\d([-/_]?[0-3]\\d([Tt"
              + " _-]?\\d\\d([:_-]?\\d\\d){0,2}(\\.\\d+)?(Z|\\+\\d\\d:?\\d\\d)?)?)?(-r\\d+(-\\d+)?)?"
              + "|\\d{5,}|(?=[a-f]*\\d)\\p{XDigit}{8,})(?![\\p{L}\\d])"
              // Kubernetes adds five characters without a vowel, and Airflow any eight.
              + "|(?<=-)([bcdfghjklmnpqrstvwxz2456789]{5}|(?=[a-z]*\\d+[a-z]+\\d|[a-z]{0,2}\\d+[a-z]{3}|[a-z\\d]*[^aeiouy]{5})[a-z\\d]{8})$");

  private JobName() {}

  static String of(String application) {
    String name =
        OF_ONE_RUN
            .matcher(application)
            .replaceAll("")
            .replaceAll("\\(\\W*\\)|\\[\\W*]", "")
            .replaceAll("([-_ ])[-_ ]+", "$1")
            .replaceAll("^[-_ .:]+|[-_ .:=,]+$", "");
    return name.isEmpty() ? "(no name)" : name;
  }
}
