package dev.evenkeel.skew.queries;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the names of tables out of the nodes of a logged plan. */
final class Tables {
  private static final String NAME = "([^\\s,()\\[\\]]+)";

  private static final Pattern WRITER =
      Pattern.compile(
          "Execute"
              + " (Gpu)?(Insert|Save|Create\\w*AsSelect).*|.*(AsSelect|AppendData|Overwrite|ReplaceData).*");

  /** A catalog's name for the table comes before its path. */
  private static final List<Pattern> WRITTEN =
      Stream.of(
              "IcebergWrite\\(table=" + NAME,
              "^\\w*AsSelect \\S+, " + NAME,
              "(`[^`]+`(?:\\.`[^`]+`)+)",
              "^Execute \\w*InsertIntoHadoopFsRelationCommand ([^,]+), ",
              "^\\w+ DeltaTableV2\\([^,]+,([^,]+),",
              "\\b(?:dbtable|path)(?:=| -> )" + NAME)
          .map(Pattern::compile)
          .toList();

  /** A JDBC source may be a whole query, which is no name. */
  private static final Pattern SCANNED =
      Pattern.compile(
          "Scan JDBCRelation\\(([\\w.\"`]+)\\).*|\\w*Scan (?:[a-z]+ )?(\\w+(?:[.:]\\S+))");

  private static final Pattern FIRST_PATH =
      Pattern.compile("\\w+(?:\\(\\d+ paths\\))? ?\\[([^,\\]]+)");

  private Tables() {}

  static Optional<String> writtenBy(String node, String detail) {
    return !WRITER.matcher(node).matches()
        ? Optional.empty()
        : WRITTEN.stream()
            .map(pattern -> pattern.matcher(detail))
            .filter(Matcher::find)
            .map(name -> name.group(1).replace("`", ""))
            .findFirst();
  }

  /** Takes the {@code Location} of a scan of files, which may be empty. */
  static Optional<String> readBy(String node, String location) {
    Matcher table = SCANNED.matcher(node);
    Matcher path = FIRST_PATH.matcher(location);
    if (table.matches()) {
      return Optional.of(requireNonNullElse(table.group(1), table.group(2)));
    }
    return path.lookingAt() && !location.startsWith("DeltaLog")
        ? Optional.of(path.group(1))
        : Optional.empty();
  }
}
