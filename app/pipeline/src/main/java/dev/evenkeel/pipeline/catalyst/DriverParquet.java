package dev.evenkeel.pipeline.catalyst;

import dev.evenkeel.storage.Location;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.conf.HadoopParquetConfiguration;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.ReadSupport;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.OutputFile;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.Function1;

/** Makes and reads Parquet files in the driver's memory, with Spark's own encoding of rows. */
public final class DriverParquet {
  /** Spark's encoders take no defaults: its file format sets these for them. */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "spark.sql.parquet.writeLegacyFormat", "false",
          "spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS",
          "spark.sql.parquet.fieldId.write.enabled", "true",
          "spark.sql.parquet.variant.annotateLogicalType.enabled", "true",
          "spark.sql.parquet.binaryAsString", "false",
          "spark.sql.parquet.int96AsTimestamp", "true",
          "spark.sql.caseSensitive", "true",
          "spark.sql.parquet.inferTimestampNTZ.enabled", "true",
          "spark.sql.legacy.parquet.nanosAsLong", "false");

  private final Configuration conf;
  private final StructType schema;

  public DriverParquet(Configuration base, StructType schema) {
    this.schema = schema;
    conf = new Configuration(base);
    SETTINGS.forEach(conf::set);
    ParquetWriteSupport.setSchema(schema, conf);
    conf.set(ParquetReadSupport.SPARK_ROW_REQUESTED_SCHEMA(), schema.json());
  }

  public byte[] encode(List<Row> rows) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    Function1<Object, Object> encode = CatalystTypeConverters.createToCatalystConverter(schema);
    try (ParquetWriter<InternalRow> writer =
        new Builder(MemoryFiles.output(file))
            .withConf(conf)
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .build()) {
      for (Row row : rows) {
        writer.write((InternalRow) encode.apply(row));
      }
    }
    return file.toByteArray();
  }

  public List<Row> decode(byte[] file) throws IOException {
    Function1<Object, Object> decode = CatalystTypeConverters.createToScalaConverter(schema);
    List<Row> rows = new ArrayList<>();
    try (ParquetReader<InternalRow> reader =
        new ReaderBuilder(MemoryFiles.input(file), conf).build()) {
      for (InternalRow row = reader.read(); row != null; row = reader.read()) {
        rows.add((Row) decode.apply(row));
      }
    }
    return rows;
  }

  /** The schema in a file's footer. A file that is gone or is not Parquet has none. */
  public static Optional<StructType> schemaOf(Location file) throws IOException {
    Configuration conf = file.fs().getConf();
    FileMetaData footer;
    try (ParquetFileReader reader =
        ParquetFileReader.open(
            HadoopInputFile.fromPath(file.path(), conf),
            HadoopReadOptions.builder(conf)
                .withMetadataFilter(ParquetMetadataConverter.SKIP_ROW_GROUPS)
                .build())) {
      footer = reader.getFileMetaData();
    } catch (FileNotFoundException | RuntimeException goneOrDamaged) {
      return Optional.empty();
    }
    String own = footer.getKeyValueMetaData().get(ParquetReadSupport.SPARK_METADATA_KEY());
    return Optional.of(
        own != null
            ? ((StructType) DataType.fromJson(own)).asNullable()
            : new ParquetToSparkSchemaConverter(SQLConf.get())
                .convert(footer.getSchema())
                .asNullable());
  }

  /** Parquet's other builders parse Hadoop's default settings again for every file. */
  private static final class ReaderBuilder extends ParquetReader.Builder<InternalRow> {
    ReaderBuilder(InputFile file, Configuration conf) {
      super(file, new HadoopParquetConfiguration(conf));
    }

    @Override
    protected ReadSupport<InternalRow> getReadSupport() {
      return new ParquetReadSupport();
    }
  }

  private static final class Builder extends ParquetWriter.Builder<InternalRow, Builder> {
    Builder(OutputFile file) {
      super(file);
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // The only form that is abstract.
    protected WriteSupport<InternalRow> getWriteSupport(Configuration conf) {
      return new ParquetWriteSupport();
    }
  }
}
