package dev.evenkeel.skew.advice;

import dev.evenkeel.model.Fix;
import dev.evenkeel.model.HotKey;
import dev.evenkeel.skew.log.Setting;
import dev.evenkeel.skew.plan.Operator;
import dev.evenkeel.skew.stages.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Changes to a job's own code, in its columns and its language. {@code df} is the step's input. */
final class CodeChange {
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z_]\\w*");

  /** A window's last list is its order. */
  private static final Pattern ORDER = Pattern.compile("\\[(\\w+ (?:ASC|DESC) NULLS [^\\[\\]]*)]");

  private static final Pattern FUNCTION = Pattern.compile("InPandas \\[[^\\[\\]]*], (\\w+)\\(");

  /** Both Spark and Evenkeel put asterisks in the place of what they redact. */
  private static final String MASK = "***";

  private enum Language {
    PYTHON,
    SCALA,
    SQL
  }

  private final Stage stage;
  private final Language language;
  private final String detail;

  CodeChange(Stage stage) {
    this.stage = stage;
    Operator operator = stage.operator();
    detail = operator == null ? "" : operator.detail();
    if (stage.settings().values().containsKey(Setting.PYSPARK_DEFAULT)) {
      language = Language.PYTHON;
    } else {
      language =
          stage.settings().isOwnJob() || stage.query().matches("(?is)(select|with|insert)\\s.*")
              ? Language.SQL
              : Language.SCALA;
    }
  }

  /** Empty unless the value is known exactly, as that of one plain column. */
  Optional<Fix> leaveOut(String step) {
    return stage
        .hotKey()
        .filter(key -> PLAIN.matcher(key.column()).matches() && !key.hashed())
        .filter(key -> key.key() == null || !key.key().contains(MASK))
        .filter(key -> key.key() == null || key.key().matches("[^\\p{C}]*(?<!\\.\\.\\.)"))
        .map(
            key ->
                Fix.of(
                        "If that value is a placeholder whose rows need no result, keep them out"
                            + " of the "
                            + step
                            + ".")
                    .withCode(without(key)));
  }

  private String without(HotKey key) {
    String column = key.column();
    String value = key.key();
    return switch (language) {
      case PYTHON ->
          value == null
              ? "df = df.where(F.col(%s).isNotNull())".formatted(quoted(column))
              : "df = df.where(~F.col(%s).cast(\"string\").eqNullSafe(%s))"
                  .formatted(quoted(column), quoted(value));
      case SCALA ->
          value == null
              ? "df.where(col(%s).isNotNull)".formatted(quoted(column))
              : "df.where(not(col(%s).cast(\"string\").eqNullSafe(%s)))"
                  .formatted(quoted(column), quoted(value));
      case SQL ->
          value == null
              ? "WHERE %s IS NOT NULL".formatted(column)
              : "WHERE string(%s) IS DISTINCT FROM '%s'"
                  .formatted(column, value.replaceAll("['\\\\]", "\\\\$0"));
    };
  }

  /** The window with a column {@code day} in its key; empty if its key is not known. */
  String finerWindow() {
    if (stage.shuffleKeys().isEmpty()) {
      return "";
    }
    List<String> keys = Stream.concat(stage.shuffleKeys().stream(), Stream.of("day")).toList();
    List<String> order = windowOrder();
    if (language == Language.SQL) {
      return "OVER (PARTITION BY "
          + String.join(", ", keys)
          + (order.isEmpty() ? "" : " ORDER BY " + String.join(", ", order))
          + ")";
    }
    String sorted = order.stream().map(this::sortColumn).collect(Collectors.joining(", "));
    return "Window.partitionBy("
        + columns(keys)
        + ")"
        + (order.isEmpty() ? "" : ".orderBy(" + sorted + ")");
  }

  /** Such as {@code at DESC} or {@code id NULLS LAST}: only what differs from the default. */
  private List<String> windowOrder() {
    List<String> order = new ArrayList<>();
    for (Matcher list = ORDER.matcher(detail); list.find(); ) {
      order = List.of(list.group(1).split("(?<=FIRST|LAST), ", -1));
    }
    return order.stream()
        .map(key -> key.replaceFirst(" ASC NULLS FIRST$|(?<= DESC) NULLS LAST$", ""))
        .toList();
  }

  private String sortColumn(String key) {
    String[] parts = key.split(" (?=ASC|DESC)", 2);
    return parts.length == 1
        ? column(key)
        : column(parts[0])
            + "."
            + parts[1].toLowerCase(Locale.ROOT).replace(' ', '_')
            + (language == Language.PYTHON ? "()" : "");
  }

  /** The grouped pandas function, with each group in 32 parts; empty for any other function. */
  String finerGroups() {
    Matcher function = FUNCTION.matcher(detail);
    return function.find() && !stage.shuffleKeys().isEmpty()
        ? "part = F.pmod(F.xxhash64(*df.columns), F.lit(32))\n"
            + "df.groupBy(%s, part).applyInPandas(%s, schema)"
                .formatted(columns(stage.shuffleKeys()), function.group(1))
        : "";
  }

  private String columns(List<String> keys) {
    return keys.stream().map(this::column).collect(Collectors.joining(", "));
  }

  private String column(String key) {
    return (language == Language.PYTHON ? "F." : "")
        + (PLAIN.matcher(key).matches() ? "col(" : "expr(")
        + quoted(key)
        + ")";
  }

  private static String quoted(String text) {
    return '"' + text.replaceAll("[\"\\\\]", "\\\\$0") + '"';
  }
}
