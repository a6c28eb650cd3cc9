package dev.evenkeel.plugin.privacy;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How a driver writes a hot value to its logs, as the job's settings ask. */
public final class ValuePolicy {
  public static final String HASH_KEYS = "spark.evenkeel.hashKeys";

  /** Spark's own words. */
  public static final String REDACTED = "*********(redacted)";

  private static final String SECRET_NAMES = "spark.redaction.regex";
  private static final String SPARKS_SECRET_NAMES = "(?i)secret|password|token|access[.]?key";
  private static final String[] SECRET_TEXTS = {
    "spark.redaction.string.regex", "spark.sql.redaction.string.regex"
  };

  private final boolean hashes;
  private final Pattern secretNames;
  private final List<Pattern> secretTexts = new ArrayList<>();

  /** Takes a look-up of a setting by its name and its default. */
  public ValuePolicy(BinaryOperator<String> settings) {
    // A misspelt "true" must not show the values.
    hashes = !settings.apply(HASH_KEYS, "false").trim().equalsIgnoreCase("false");
    secretNames = Pattern.compile(settings.apply(SECRET_NAMES, SPARKS_SECRET_NAMES));
    for (String setting : SECRET_TEXTS) {
      String regex = settings.apply(setting, "");
      if (!regex.isEmpty()) {
        secretTexts.add(Pattern.compile(regex));
      }
    }
  }

  /** Whether {@link #value} gives hashes. */
  public boolean hashes() {
    return hashes;
  }

  /** A key's expression may hold literals, which Spark redacts in its plans. */
  public String column(String column) {
    return redacted(column);
  }

  /** Null stands for SQL's null, which is never hidden. */
  public @Nullable String value(String column, @Nullable String value) {
    if (value == null) {
      return null;
    }
    if (hashes) {
      return KeyHash.ofProcess().of(value);
    }
    return secretNames.matcher(column).find() || secretNames.matcher(value).find()
        ? REDACTED
        : redacted(value);
  }

  private String redacted(String text) {
    String left = text;
    for (Pattern secret : secretTexts) {
      left = secret.matcher(left).replaceAll(REDACTED);
    }
    return left;
  }
}
