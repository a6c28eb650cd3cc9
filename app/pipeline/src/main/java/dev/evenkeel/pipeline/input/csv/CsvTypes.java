package dev.evenkeel.pipeline.input.csv;

import dev.evenkeel.model.units.Size;
import dev.evenkeel.pipeline.input.columns.Field;
import dev.evenkeel.pipeline.input.options.ReadOptions;
import dev.evenkeel.storage.Location;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;

/** Finds the types of CSV columns from all their rows, so that no value is lost to a guess. */
public final class CsvTypes {
  /** The driver reads this much in the time that a Spark job takes to start. */
  private static final long DRIVER_BYTES = 8 * Size.MB;

  private CsvTypes() {}

  /**
   * The fields, each with the narrowest type that reads all its values in all the files that have
   * it. A field without any value is left out.
   */
  public static Map<Field, Field.Type> infer(
      List<CsvFile> files, List<Field> fields, ReadOptions options) {
    return inDriver(files, fields, new TotalsFilter.Rules(options.keepsTotalLikeRows(), null))
        .types;
  }

  private static Found inDriver(
      List<CsvFile> files, List<Field> fields, TotalsFilter.Rules totals) {
    return found(
        files.stream()
            .map(file -> look(file.location(), layout(file, fields), CsvPart.WHOLE, totals))
            .toList());
  }

  /** The types, the cells that made columns text, and the rows that they were found in. */
  public record Found(Map<Field, Field.Type> types, List<StrayCell> strayCells, long rows) {}

  private record Seen(Map<Field, ColumnEvidence> columns, long rows) implements Serializable {}

  private record Piece(String path, CsvLayout layout, CsvPart part) implements Serializable {}

  /** The same, but the executors read the files if they are large. */
  public static Found infer(
      SparkSession spark,
      List<CsvFile> files,
      List<Field> fields,
      CsvParts parts,
      TotalsFilter.Rules totals) {
    if (files.stream().mapToLong(CsvFile::bytes).sum() < DRIVER_BYTES) {
      return inDriver(files, fields, totals);
    }
    List<Piece> pieces = new ArrayList<>();
    for (CsvFile file : files) {
      CsvLayout layout = layout(file, fields);
      parts.of(file.path()).forEach(part -> pieces.add(new Piece(file.path(), layout, part)));
    }
    return found(
        FileTasks.map(
            spark,
            pieces,
            (piece, conf) ->
                look(Location.of(piece.path, conf), piece.layout, piece.part, totals)));
  }

  private static CsvLayout layout(CsvFile file, List<Field> fields) {
    return file.layout(
        fields.stream().filter(field -> file.columns().stream().anyMatch(field::matches)).toList());
  }

  private static Seen look(
      Location file, CsvLayout layout, CsvPart part, TotalsFilter.Rules totals) {
    ColumnEvidence[] columns =
        layout.fields().stream()
            .map(field -> new ColumnEvidence(field.name()))
            .toArray(ColumnEvidence[]::new);
    ColumnEvidence[] byPosition = new ColumnEvidence[layout.header().size()];
    for (int i = 0; i < columns.length; i++) {
      byPosition[layout.positions().get(i)] = columns[i];
    }
    CsvCells.Needless known =
        (position, text, from, length) -> byPosition[position].knows(text, from, length);
    long rows;
    try (CsvRecords records = new CsvRecords(file, layout, part, totals, known)) {
      for (CsvRow row = records.nextNeeded(); row != null; row = records.nextNeeded()) {
        records.requireFitting(row);
        for (int i = 0; i < columns.length; i++) {
          String cell = row.cells().get(i);
          if (!CsvValues.isBlank(cell)
              && !columns[i].add(cell, layout.separator())
              && columns[i].lacksStrayCell()) {
            columns[i].strayAt(
                new StrayCell(file.toString(), row.line(), layout.columnOf(i), cell, 0, false));
          }
        }
      }
      rows = records.count();
    }
    return new Seen(
        IntStream.range(0, columns.length)
            .boxed()
            .collect(Collectors.toMap(layout.fields()::get, i -> columns[i])),
        rows);
  }

  private static Found found(List<Seen> found) {
    Map<Field, ColumnEvidence> evidence = new HashMap<>();
    found.forEach(
        some ->
            some.columns.forEach(
                (field, column) -> evidence.merge(field, column, ColumnEvidence::plus)));
    Map<Field, Field.Type> types = new HashMap<>();
    evidence.forEach(
        (field, column) -> {
          if (column.isSeen()) {
            types.put(field, column.type());
          }
        });
    return new Found(
        types,
        evidence.values().stream().flatMap(column -> column.strayCell().stream()).toList(),
        found.stream().mapToLong(Seen::rows).sum());
  }
}
