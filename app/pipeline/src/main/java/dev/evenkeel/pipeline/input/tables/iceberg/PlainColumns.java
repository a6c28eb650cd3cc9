package dev.evenkeel.pipeline.input.tables.iceberg;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.evenkeel.pipeline.input.parquet.ParquetFile;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a Parquet file has exactly its table's columns: the same ids, names, order and
 * types. Such a file needs nothing of Iceberg's reader, so it takes the way of any other Parquet
 * file, through Comet too.
 */
final class PlainColumns {
  private final Schema schema;

  /** Gives ids to the columns of a file that has none, as those that Evenkeel writes. */
  private final @Nullable MappedFields mapping;

  PlainColumns(Table table) {
    schema = table.schema();
    String json = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    mapping = json == null ? null : NameMappingParser.fromJson(json).asMappedFields();
  }

  Schema schema() {
    return schema;
  }

  boolean areIn(ParquetFile file, Set<String> implied) {
    List<NestedField> needed =
        schema.columns().stream()
            .filter(one -> !implied.contains(one.name()) || file.columns().contains(one.name()))
            .toList();
    // Iceberg's reader never converts the calendar, and Spark's would.
    return !file.hasOldCalendar() && areSame(needed, file.schema(), mapping);
  }

  private static boolean areSame(
      List<NestedField> fields, GroupType stored, @Nullable MappedFields mapping) {
    return fields.size() == stored.getFieldCount()
        && IntStream.range(0, fields.size())
            .allMatch(i -> isSame(fields.get(i), stored.getType(i), mapping));
  }

  private static boolean isSame(NestedField field, Type stored, @Nullable MappedFields mapping) {
    MappedField mapped = mapping == null ? null : mapping.field(field.fieldId());
    boolean sameId =
        stored.getId() != null
            ? stored.getId().intValue() == field.fieldId()
            : mapped != null && mapped.names().contains(stored.getName());
    if (!sameId
        || !field.name().equals(stored.getName())
        || stored.isRepetition(Type.Repetition.REPEATED)) {
      return false;
    } else if (stored.isPrimitive()) {
      return hasSameType(field, stored.asPrimitiveType());
    } else if (!field.type().isNestedType()) {
      return false;
    }
    GroupType group = stored.asGroupType();
    if (!field.type().isStructType()) {
      // A list's or a map's fields lie one level further down.
      if (group.getFieldCount() != 1 || group.getType(0).isPrimitive()) {
        return false;
      }
      group = group.getType(0).asGroupType();
    }
    return areSame(
        field.type().asNestedType().fields(),
        group,
        mapped == null ? null : mapped.nestedMapping());
  }

  private static boolean hasSameType(NestedField field, PrimitiveType stored) {
    PrimitiveTypeName kind = stored.getPrimitiveTypeName();
    LogicalTypeAnnotation meaning = stored.getLogicalTypeAnnotation();
    return switch (field.type().typeId()) {
      case BOOLEAN -> kind == BOOLEAN;
      case INTEGER -> kind == INT32 && isSigned(meaning, Integer.SIZE);
      case LONG -> kind == INT64 && isSigned(meaning, Long.SIZE);
      case FLOAT -> kind == FLOAT;
      case DOUBLE -> kind == DOUBLE;
      case BINARY -> kind == BINARY && meaning == null;
      case STRING -> LogicalTypeAnnotation.stringType().equals(meaning);
      case DATE -> LogicalTypeAnnotation.dateType().equals(meaning);
      case TIMESTAMP ->
          LogicalTypeAnnotation.timestampType(
                  ((Types.TimestampType) field.type()).shouldAdjustToUTC(),
                  LogicalTypeAnnotation.TimeUnit.MICROS)
              .equals(meaning);
      case DECIMAL ->
          field.type() instanceof Types.DecimalType decimal
              && LogicalTypeAnnotation.decimalType(decimal.scale(), decimal.precision())
                  .equals(meaning);
      default -> false;
    };
  }

  private static boolean isSigned(@Nullable LogicalTypeAnnotation meaning, int bits) {
    return meaning == null || meaning.equals(LogicalTypeAnnotation.intType(bits, true));
  }
}
