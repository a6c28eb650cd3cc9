package dev.evenkeel.spark.input;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds the types of a CSV file's columns from all its rows, so that no value is lost to a guess.
 */
final class CsvTypes {
  /** The narrowest first. */
  private static final List<Field.Type> ORDER =
      List.of(Field.Type.ID, Field.Type.NUMBER, Field.Type.DATE, Field.Type.TIME);

  /** A postcode such as 01234, or an id too long for a number, is text. */
  private static final Pattern CODE = Pattern.compile("0\\d+|\\d{19,}");

  private CsvTypes() {}

  /** The fields, each with the narrowest type that reads all its values in all the files. */
  static List<Field> infer(List<CsvFile> files, List<Field> fields) {
    List<Set<Field.Type>> possible =
        fields.stream().<Set<Field.Type>>map(field -> new LinkedHashSet<>(ORDER)).toList();
    boolean[] seen = new boolean[fields.size()];
    for (CsvFile file : files) {
      try (CsvRecords records = new CsvRecords(file.location(), file.layout(fields))) {
        for (CsvRow row = records.next(); row != null; row = records.next()) {
          file.requireFitting(row);
          for (int i = 0; i < fields.size(); i++) {
            String cell = row.cells().get(i);
            if (!CsvValues.isBlank(cell)) {
              seen[i] = true;
              possible.get(i).removeIf(type -> !fits(type, cell));
            }
          }
        }
      }
    }
    return IntStream.range(0, fields.size())
        .mapToObj(
            i ->
                fields
                    .get(i)
                    .as(
                        possible.get(i).stream()
                            .filter(type -> seen[i])
                            .findFirst()
                            .orElse(Field.Type.TEXT)))
        .toList();
  }

  private static boolean fits(Field.Type type, String cell) {
    return switch (type) {
      case ID -> fits(Field.Type.NUMBER, cell) && cell.matches("'?-?\\d+([.,]00?)?");
      case NUMBER -> !CODE.matcher(cell).matches() && NumberText.read(cell).any() != null;
      case DATE -> !cell.contains(":") && fits(Field.Type.TIME, cell);
      default -> !cell.matches("\\d+") && TimeText.read(cell).any() != null;
    };
  }
}
