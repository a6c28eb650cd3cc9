package dev.evenkeel.spark.input;

import dev.evenkeel.model.Failure;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;

/** Decides as which type two tables' files are read by their common key, before Spark starts. */
public final class JoinKey {
  private JoinKey() {}

  /** Parquet files say whether it is a number or text, and must agree. CSV follows them. */
  public static Field resolve(Field key, List<DataFile> facts, List<DataFile> dimension) {
    Map<Field.Type, DataFile> declared = new EnumMap<>(Field.Type.class);
    for (DataFile file : Stream.concat(facts.stream(), dimension.stream()).toList()) {
      file.require(List.of(key));
      if (file instanceof ParquetFile parquet) {
        kindOf(parquet.typesOf(List.of(key)).get(0))
            .ifPresent(type -> declared.putIfAbsent(type, file));
      }
    }
    DataFile numbers = declared.get(Field.Type.ID);
    DataFile text = declared.get(Field.Type.TEXT);
    if (numbers != null && text != null) {
      throw Failure.input(
          key.name()
              + " is a number in "
              + numbers.location()
              + " but text (a string) in "
              + text.location()
              + ", so they cannot be compared. Export both with the same type.");
    } else if (!declared.isEmpty()) {
      return key.as(declared.keySet().iterator().next());
    }
    List<CsvFile> csv =
        dimension.stream().filter(CsvFile.class::isInstance).map(CsvFile.class::cast).toList();
    return key.as(
        CsvTypes.infer(csv, List.of(key)).get(0).type() == Field.Type.ID
            ? Field.Type.ID
            : Field.Type.TEXT);
  }

  /** Any other type is refused when its column is read. */
  private static Optional<Field.Type> kindOf(Type stored) {
    LogicalTypeAnnotation annotation = stored.getLogicalTypeAnnotation();
    if (!stored.isPrimitive()
        || annotation instanceof LogicalTypeAnnotation.UnknownLogicalTypeAnnotation) {
      return Optional.empty();
    }
    boolean text =
        stored.asPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BINARY
            && !(annotation instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation);
    return Optional.of(text ? Field.Type.TEXT : Field.Type.ID);
  }
}
