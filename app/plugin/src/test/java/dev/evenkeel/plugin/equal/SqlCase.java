package dev.evenkeel.plugin.equal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One statement of a SQL file, and what the comments before it expect. src/test/sql/README.md has
 * the format.
 */
record SqlCase(String place, String sql, Map<String, List<String>> notes) {
  private static final Pattern NOTE =
      Pattern.compile("-- (rules|refused|error|ordered|set|since|ansi)\\b:? *(.*)");

  static List<SqlCase> in(Path file) {
    List<SqlCase> cases = new ArrayList<>();
    Map<String, List<String>> notes = new HashMap<>();
    StringBuilder sql = new StringBuilder();
    List<String> lines = linesOf(file);
    for (int number = 0; number < lines.size(); number++) {
      String line = lines.get(number);
      Matcher note = NOTE.matcher(line);
      if (note.matches()) {
        notes
            .computeIfAbsent(note.group(1), name -> new ArrayList<>())
            .addAll(List.of(note.group(2).split(", *", -1)));
      } else if (!line.startsWith("--")) {
        sql.append(line).append('\n');
      }
      if (line.endsWith(";") && !line.startsWith("--")) {
        cases.add(
            new SqlCase(
                file.getFileName() + ":" + (number + 1),
                sql.substring(0, sql.length() - 2).strip(),
                notes));
        notes = new HashMap<>();
        sql.setLength(0);
      }
    }
    assertThat(sql.toString()).as("the end of " + file).isBlank();
    return cases;
  }

  private static List<String> linesOf(Path file) {
    try {
      return Files.readAllLines(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<String> note(String name) {
    return notes.getOrDefault(name, List.of());
  }
}
