package dev.evenkeel.pipeline.input.tables.iceberg;

import dev.evenkeel.model.Failure;
import dev.evenkeel.pipeline.input.files.DataFile;
import dev.evenkeel.pipeline.input.parquet.ParquetFile;
import dev.evenkeel.pipeline.input.parquet.ParquetFooters;
import dev.evenkeel.pipeline.input.tables.FileDays;
import dev.evenkeel.pipeline.input.tables.ListedFile;
import dev.evenkeel.storage.Location;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/**
 * A data file of an Iceberg table, with the delete files that apply to it.
 *
 * @param date the column whose days are wanted, if any
 */
record IcebergFile(Location root, FileScanTask task, @Nullable NestedField date, PlainColumns plain)
    implements ListedFile {

  static boolean keepsOrderOfTime(PartitionField field) {
    return field.transform().toString().matches("identity|year|month|day|hour");
  }

  @Override
  public String path() {
    return task.file().location();
  }

  @Override
  public Map<String, @Nullable String> partition() {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    List<PartitionField> fields = task.spec().fields();
    for (int i = 0; i < fields.size(); i++) {
      NestedField column = plain.schema().asStruct().field(fields.get(i).sourceId());
      if (column != null && fields.get(i).transform().isIdentity()) {
        Object value = task.file().partition().get(i, Object.class);
        values.put(
            column.name(),
            value == null ? null : Transforms.identity().toHumanString(column.type(), value));
      }
    }
    return values;
  }

  /**
   * Its partition gives them, in the way that the table had when it was written, and its bounds.
   */
  @Override
  public FileDays days() {
    if (date == null) {
      return FileDays.UNKNOWN;
    }
    FileDays days = FileDays.UNKNOWN;
    List<PartitionField> fields = task.spec().fields();
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).sourceId() == date.fieldId() && keepsOrderOfTime(fields.get(i))) {
        days = days.and(ofPartition(fields.get(i), task.file().partition().get(i, Object.class)));
      }
    }
    int id = date.fieldId();
    return days.and(
        new FileDays(
            statistic(task.file().lowerBounds(), id).map(IcebergFile::day).orElse(LocalDate.MIN),
            statistic(task.file().upperBounds(), id).map(IcebergFile::day).orElse(LocalDate.MAX),
            FileDays.Undated.of(
                statistic(task.file().nullValueCounts(), id).orElse(null),
                task.file().recordCount())));
  }

  private static FileDays ofPartition(PartitionField field, @Nullable Object value) {
    if (value == null) {
      return FileDays.NO_DATE;
    }
    long number = ((Number) value).longValue();
    String transform = field.transform().toString();
    LocalDate first =
        switch (transform) {
          case "year" -> LocalDate.EPOCH.plusYears(number);
          case "month" -> LocalDate.EPOCH.plusMonths(number);
          case "hour" -> LocalDate.ofEpochDay(Math.floorDiv(number, 24));
          default -> value instanceof Long ? dayOfMicros(number) : LocalDate.ofEpochDay(number);
        };
    return FileDays.of(
        first,
        switch (transform) {
          case "year" -> first.plusYears(1).minusDays(1);
          case "month" -> first.plusMonths(1).minusDays(1);
          default -> first;
        });
  }

  private static <T> Optional<T> statistic(@Nullable Map<Integer, T> byColumn, int id) {
    return Optional.ofNullable(byColumn).map(all -> all.get(id));
  }

  /** A bound keeps the type that its column had then, and a date may since have become a time. */
  private static LocalDate day(ByteBuffer bound) {
    ByteBuffer bytes = bound.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    return bytes.remaining() == Integer.BYTES
        ? LocalDate.ofEpochDay(bytes.getInt())
        : dayOfMicros(bytes.getLong());
  }

  private static LocalDate dayOfMicros(long micros) {
    return DateTimeUtil.timestampFromMicros(micros).toLocalDate();
  }

  @Override
  public String deletes() {
    return task.deletes().stream()
        .map(deletes -> deletes.location() + "@" + deletes.contentOffset())
        .sorted()
        .collect(Collectors.joining(" "));
  }

  @Override
  public FileStatus status() throws IOException {
    Location file = location();
    return file.status()
        .orElseThrow(
            () ->
                Failure.input(
                    "The Iceberg table " + root + " lists " + file + ", which does not exist."));
  }

  @Override
  public Optional<DataFile> asPlainFile(
      FileStatus status, ParquetFooters footers, Set<String> implied) {
    return task.deletes().isEmpty() && task.file().format() == FileFormat.PARQUET
        ? footers.read(location(), status).filter(file -> plain.areIn((ParquetFile) file, implied))
        : Optional.empty();
  }

  private Location location() {
    return Location.of(path(), root.fs().getConf());
  }
}
