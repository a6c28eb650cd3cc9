package dev.evenkeel.pipeline.input.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.evenkeel.pipeline.input.columns.Field;
import dev.evenkeel.pipeline.input.options.ReadOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cells like those before them are passed over, and one that differs still counts. */
class CsvTypesTest {
  private static final List<Field> FIELDS =
      List.of(Field.of("a", Field.Type.TEXT), Field.of("b", Field.Type.TEXT));

  @TempDir Path dir;

  private Map<Field, Field.Type> typesOf(String rows) throws IOException {
    return CsvTypes.infer(
        List.of(SavedCsv.of(dir, "a,b\n" + rows).file()), FIELDS, ReadOptions.DEFAULT);
  }

  @ParameterizedTest
  @CsvSource({
    "1, 2, ID",
    "1, 2.5, NUMBER",
    "1, 007, TEXT",
    "1, 2024-01-05, TEXT",
    "2024-01-05, 2024-02-29, DATE",
    "2024-01-05, 2023-02-29, TEXT",
    "2024-01-05, 2024-01-05 10:00:00, TIME",
    "2024-01-05, 5, TEXT",
    "2024-01-05 10:00:00, 2024-01-06, TIME",
    "2024-01-05T10:00:00, 2024-01-05T10:61:00, TEXT"
  })
  void oneCellAmongManyDecides(String usual, String other, Field.Type type) throws IOException {
    String rows = (usual + "," + usual + "\n").repeat(50);

    assertThat(typesOf(rows + other + "," + usual + "\n" + rows))
        .containsEntry(FIELDS.get(0), type);
    assertThat(typesOf(rows + usual + "," + other + "\n" + rows))
        .containsEntry(FIELDS.get(1), type);
  }

  @Test
  void aRowOfUsualCellsIsStillRefusedIfItHasTooMany() {
    assertThatThrownBy(() -> typesOf("1,2\n".repeat(50) + "1,2,3\n" + "1,2\n"))
        .hasMessageContainingAll("Line 52", "more values than the header has columns");
  }
}
