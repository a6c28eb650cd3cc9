package dev.evenkeel.spark.input;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.timestamp_micros;

import dev.evenkeel.model.Failure;
import dev.evenkeel.spark.storage.Location;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UnknownLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;

/**
 * How one stored column becomes a field.
 *
 * @param stored the column as Spark is told to read it
 * @param value the field's value, computed from it
 */
record ParquetColumn(StructField stored, Column value) {
  static ParquetColumn of(Type type, Field field, SQLConf conf, Location file) {
    Column column = col("`" + type.getName().replace("`", "``") + "`");
    LogicalTypeAnnotation annotation = type.getLogicalTypeAnnotation();
    DataType wanted = field.type().sparkType();
    if (annotation instanceof UnknownLogicalTypeAnnotation) {
      return reading(type, DataTypes.IntegerType, lit(null).cast(wanted));
    }
    DataType found =
        new ParquetToSparkSchemaConverter(conf)
            .convert(new MessageType("file", type))
            .fields()[0]
            .dataType();
    boolean text = found.equals(DataTypes.StringType) || found.equals(DataTypes.BinaryType);
    if (text || (found.equals(DataTypes.BooleanType) && field.type() == Field.Type.TEXT)) {
      return reading(type, text ? DataTypes.StringType : found, convert(column, field));
    }
    if (!field.type().isTemporal() && found instanceof NumericType) {
      // A float is widened through its digits: 25.3f must not become 25.299999.
      return reading(
          type,
          found,
          found.equals(DataTypes.FloatType)
              ? convert(column.cast(DataTypes.StringType), field)
              : column.try_cast(wanted));
    }
    if (field.type().isTemporal()) {
      if (annotation instanceof TimestampLogicalTypeAnnotation time
          && time.getUnit() == LogicalTypeAnnotation.TimeUnit.NANOS) {
        return reading(type, DataTypes.LongType, fromNanos(column).cast(wanted));
      } else if (found.equals(DataTypes.TimestampType)
          || found.equals(DataTypes.TimestampNTZType)) {
        return reading(type, DataTypes.TimestampNTZType, column.cast(wanted));
      } else if (found.equals(DataTypes.DateType)) {
        return reading(type, found, column.try_cast(wanted));
      }
    }
    throw Failure.input(
        "Column "
            + type.getName()
            + " of "
            + file
            + " holds "
            + found.simpleString()
            + " values, which cannot be read as "
            + wanted.simpleString()
            + ". Export it with that type.");
  }

  static Column fromNanos(Column nanos) {
    return timestamp_micros(functions.call_function("div", nanos, lit(1000L)))
        .cast(DataTypes.TimestampNTZType);
  }

  /** Text to the field's type. A whole number may be written "1.0". */
  private static Column convert(Column text, Field field) {
    Column value = field.type() == Field.Type.INTEGER ? text.try_cast(DataTypes.DoubleType) : text;
    return value.try_cast(field.type().sparkType());
  }

  private static ParquetColumn reading(Type type, DataType as, Column value) {
    return new ParquetColumn(DataTypes.createStructField(type.getName(), as, true), value);
  }
}
