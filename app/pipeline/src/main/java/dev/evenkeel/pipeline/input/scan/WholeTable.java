package dev.evenkeel.pipeline.input.scan;

import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import dev.evenkeel.model.Failure;
import dev.evenkeel.model.text.Figures;
import dev.evenkeel.pipeline.catalyst.SparkInternals;
import dev.evenkeel.pipeline.input.InputTable;
import dev.evenkeel.pipeline.input.columns.Conversions;
import dev.evenkeel.pipeline.input.columns.Field;
import dev.evenkeel.pipeline.input.csv.CsvFile;
import dev.evenkeel.pipeline.input.csv.CsvHeader;
import dev.evenkeel.pipeline.input.csv.CsvParts;
import dev.evenkeel.pipeline.input.csv.CsvScan;
import dev.evenkeel.pipeline.input.csv.CsvTypes;
import dev.evenkeel.pipeline.input.csv.TotalsFilter;
import dev.evenkeel.pipeline.input.files.DataFile;
import dev.evenkeel.pipeline.input.files.FolderColumns;
import dev.evenkeel.pipeline.input.files.Source;
import dev.evenkeel.pipeline.input.folders.FolderTypes;
import dev.evenkeel.pipeline.input.folders.Folders;
import dev.evenkeel.pipeline.input.json.JsonFile;
import dev.evenkeel.pipeline.input.json.JsonScan;
import dev.evenkeel.pipeline.input.options.DateNames;
import dev.evenkeel.pipeline.input.parquet.ParquetColumn;
import dev.evenkeel.pipeline.input.parquet.ParquetFile;
import dev.evenkeel.pipeline.input.tables.TableFile;
import dev.evenkeel.pipeline.input.tables.TableSlice;
import dev.evenkeel.spark.session.Columns;
import dev.evenkeel.storage.Location;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;

/**
 * Reads a table with all the columns that its files and folders have. A column has one name and one
 * kind of type in all of them.
 */
public final class WholeTable {
  private static final String DATE = "date";

  private final SparkSession spark;
  private final InputTable table;
  private final List<Source> sources;
  private final FolderColumns folders;

  /** Each column's name as it was first spelled, with a type and a file that has it so. */
  private final Map<String, Known> columns = new LinkedHashMap<>();

  private long csvRows;

  private record Known(DataType type, Location file) {}

  private WholeTable(SparkSession spark, InputTable table) {
    this.spark = spark;
    this.table = table;
    sources = table.sourcesOrSamples();
    folders = table.folderColumns();
  }

  /**
   * A table that is ready to be queried.
   *
   * @param rows with the day of their folders, if any, in {@link Source#NAMED_DATE}
   * @param count their number, if it is known without reading them again
   */
  public record Read(Dataset<Row> rows, OptionalLong count) {}

  public static Read read(SparkSession spark, InputTable table) {
    WholeTable whole = new WholeTable(spark, table);
    Dataset<Row> rows = whole.read();
    return !table.hasRows()
        ? new Read(rows.limit(0), OptionalLong.of(0))
        : new Read(rows, whole.count());
  }

  /** Parquet's footers state their rows, and CSV's were counted while their types were found. */
  private OptionalLong count() {
    long rows = csvRows;
    for (Source source : sources) {
      if (source.file() instanceof JsonFile || source.file() instanceof TableFile) {
        return OptionalLong.empty();
      }
      rows += source.file() instanceof ParquetFile parquet ? parquet.rows() : 0;
    }
    return OptionalLong.of(rows);
  }

  /** Refuses what can be refused before Spark starts. */
  public static void check(InputTable table) {
    List<Source> sources = table.sourcesOrSamples();
    if (sources.isEmpty()) {
      throw Failure.absent(
          table.root() + " has no data file for the period, so its columns are not known.");
    }
    DataFile first = sources.get(0).file();
    for (Source source : sources) {
      DataFile file = source.file();
      if (file instanceof CsvFile csv) {
        CsvHeader.requireNames(csv);
      }
      if (!(file.isParquet() && first.isParquet())
          && file.columns().stream().noneMatch(name -> has(first.columns(), name))
          && file != first) {
        throw Failure.input(
            file.location()
                + " has no column in common with "
                + first.location()
                + ", so it lacks a header or belongs to another table. Its columns are: "
                + Figures.shorten(String.join(", ", file.columns()), 200));
      }
    }
  }

  private static boolean has(Collection<String> names, String name) {
    return names.stream().anyMatch(other -> Field.sameName(other, name));
  }

  /** Parquet comes first, since it states its types and the other formats follow them. */
  private Dataset<Row> read() {
    List<Dataset<Row>> parts = new ArrayList<>();
    batches(ParquetFile.class, file -> file.schema()).forEach(batch -> parts.add(parquet(batch)));
    TableSlice slice = table.slice();
    batches(TableFile.class, file -> "")
        .forEach(
            batch ->
                parts.add(align(requireNonNull(slice).read(spark, batch), batch.get(0).file())));
    batches(JsonFile.class, file -> "").forEach(batch -> parts.add(json(batch)));
    Collection<List<Source>> csv = batches(CsvFile.class, CsvFile::columns);
    List<CsvFile> csvFiles = CsvScan.files(csv.stream().flatMap(List::stream).toList());
    CsvParts cuts = CsvParts.find(spark, csvFiles);
    Map<String, Field.Type> types = csvTypes(csvFiles, cuts);
    csv.forEach(batch -> parts.add(csv(batch, types, cuts)));
    Dataset<Row> rows =
        parts.stream().reduce((one, other) -> one.unionByName(other, true)).orElseThrow();
    return slice == null ? withFolders(rows) : slice.withDays(rows);
  }

  private <F extends DataFile> Collection<List<Source>> batches(
      Class<F> format, Function<F, Object> key) {
    return sources.stream()
        .filter(source -> format.isInstance(source.file()))
        .collect(
            Collectors.groupingBy(
                source -> key.apply(format.cast(source.file())),
                LinkedHashMap::new,
                Collectors.toList()))
        .values();
  }

  private Dataset<Row> parquet(List<Source> batch) {
    ParquetFile file = (ParquetFile) batch.get(0).file();
    Dataset<Row> rows =
        folders.list(batch).readParquet(spark, SparkInternals.schemaOf(file.schema(), spark));
    for (Type column : file.schema().getFields()) {
      if (ParquetColumn.isNanos(column)) {
        rows =
            rows.withColumn(
                column.getName(), Conversions.fromNanos(Columns.named(column.getName())));
      } else if (ParquetColumn.isAlwaysNull(column)) {
        rows = rows.withColumn(column.getName(), lit(null));
      }
    }
    TableSlice slice = table.slice();
    return align(slice == null ? rows : slice.withAllColumns(rows), file);
  }

  /** JSON has no dates, and a key that is always null has no type, so both follow Parquet. */
  private Dataset<Row> json(List<Source> batch) {
    Dataset<Row> rows =
        JsonScan.whole(spark, batch, List.copyOf(table.options().columnTypes().keySet()), folders);
    for (StructField field : rows.schema().fields()) {
      Known known = columns.get(spelling(field.name(), List.of()));
      Column column = Columns.named(field.name());
      if (known != null
          && field.dataType().equals(DataTypes.StringType)
          && !known.type.equals(DataTypes.StringType)
          && (known.type instanceof DatetimeType || rows.filter(column.isNotNull()).isEmpty())) {
        rows =
            rows.withColumn(
                field.name(), Conversions.strictly(column, known.type, field.name(), table.root()));
      }
    }
    return align(rows, batch.get(0).file());
  }

  /** A type that was declared or that another format has as text is not guessed. */
  private Map<String, Field.Type> csvTypes(List<CsvFile> files, CsvParts cuts) {
    Map<String, Field> fields = new LinkedHashMap<>();
    files.stream()
        .flatMap(file -> named(file).stream())
        .forEach(name -> fields.putIfAbsent(Field.plain(name), Field.of(name, Field.Type.TEXT)));
    Map<String, Field.Type> types = new HashMap<>();
    CsvTypes.Found guessed =
        CsvTypes.infer(spark, files, List.copyOf(fields.values()), cuts, totalsRules());
    guessed.strayCells().stream()
        .filter(cell -> declared(cell.column()).isEmpty())
        .forEach(table.remarks()::add);
    csvRows = guessed.rows();
    fields.forEach(
        (plain, field) -> {
          Known known = columns.get(spelling(field.name(), List.of()));
          boolean text = known != null && known.type.equals(DataTypes.StringType);
          table
              .options()
              .declaredType(field.name())
              .or(() -> Optional.ofNullable(text ? Field.Type.TEXT : guessed.types().get(field)))
              .ifPresent(type -> types.put(plain, type));
        });
    return types;
  }

  /** What is left out of another period's files is no part of this run. */
  private TotalsFilter.Rules totalsRules() {
    return table.hasRows() ? table.totalsRules(spark) : new TotalsFilter.Rules(true, null);
  }

  private static List<String> named(DataFile file) {
    return file.columns().stream().filter(name -> !name.isEmpty()).toList();
  }

  private Dataset<Row> csv(List<Source> batch, Map<String, Field.Type> types, CsvParts cuts) {
    DataFile file = batch.get(0).file();
    List<Field> fields =
        named(file).stream()
            .map(name -> Field.of(name, types.getOrDefault(Field.plain(name), Field.Type.TEXT)))
            .toList();
    Dataset<Row> rows = CsvScan.of(spark, batch, fields, folders, table.strictCsv(spark), cuts);
    for (Field field : fields) {
      Known known = columns.get(spelling(field.name(), List.of()));
      Column column = Columns.named(field.name());
      if (known != null
          && field.type() == Field.Type.TEXT
          && !known.type.equals(DataTypes.StringType)) {
        if (!types.containsKey(Field.plain(field.name()))) {
          rows = rows.withColumn(field.name(), lit(null).cast(known.type));
        } else if (known.type.equals(DataTypes.BooleanType)) {
          rows =
              rows.withColumn(
                  field.name(),
                  Conversions.strictly(column, known.type, field.name(), table.root()));
        }
      } else if (!types.containsKey(Field.plain(field.name())) && !table.hasRows()) {
        // A column without a type fits whatever the query does with it.
        rows = rows.withColumn(field.name(), lit(null));
      }
    }
    return align(rows, file);
  }

  /** Gives a batch's columns the table's spelling and the declared types, and refuses a clash. */
  private Dataset<Row> align(Dataset<Row> rows, DataFile file) {
    List<String> added = List.of(folders.schema().fieldNames());
    List<String> own = List.of(rows.columns());
    List<Column> values = new ArrayList<>();
    for (StructField field : rows.schema().fields()) {
      Column value = Columns.named(field.name());
      if (added.contains(field.name())) {
        values.add(value);
        continue;
      }
      String name = spelling(field.name(), own);
      DataType type = declared(name).orElse(field.dataType());
      Known known = columns.get(name);
      if (known == null || known.type.equals(DataTypes.NullType)) {
        columns.put(name, new Known(type, file.location()));
      } else if (!fit(known.type, type)) {
        throw Failure.input(
            "The column "
                + name
                + " holds "
                + known.type.simpleString()
                + " values in "
                + known.file
                + " but "
                + type.simpleString()
                + " values in "
                + file.location()
                + table.remarks().strayCellOf(name).map(cell -> ". " + cell.finding()).orElse("")
                + ". Say which it is, as in --column-type "
                + name
                + "=text.");
      }
      values.add(
          (type.equals(field.dataType())
                  ? value
                  : Conversions.strictly(value, type, name, table.root()))
              .as(name));
    }
    return rows.select(values.toArray(Column[]::new));
  }

  /** Spark would turn text into the other side's numbers, and lose its leading zeros. */
  private static boolean fit(DataType one, DataType other) {
    return other.equals(DataTypes.NullType)
        || one.getClass() == other.getClass()
        || (one instanceof NumericType && other instanceof NumericType)
        || (one instanceof DatetimeType && other instanceof DatetimeType);
  }

  private Optional<DataType> declared(String column) {
    return table.options().declaredType(column).map(Field.Type::sparkType);
  }

  /** The table's name for a column, unless the file itself has that name for another. */
  private String spelling(String name, List<String> own) {
    return columns.containsKey(name)
        ? name
        : columns.keySet().stream()
            .filter(known -> Field.sameName(known, name) && !own.contains(known))
            .findFirst()
            .orElse(name);
  }

  /** As in Spark, a folder's value stands in place of a column of the same name. */
  private Dataset<Row> withFolders(Dataset<Row> files) {
    Dataset<Row> rows = files;
    DateNames dateNames = DateNames.of(table.options().dateColumns());
    for (int i = 0; i < folders.fields().size(); i++) {
      Field field = folders.fields().get(i);
      int place = i + 1;
      Set<String> values =
          sources.stream()
              .flatMap(source -> Stream.ofNullable(folders.valuesOf(source).get(place)))
              .map(Object::toString)
              .collect(Collectors.toSet());
      String name = spelling(field.name(), List.of());
      Known inFiles = columns.get(name);
      boolean everywhere =
          sources.stream().allMatch(source -> source.folders().nameMatching(field).isPresent());
      DataType type =
          declared(name)
              .orElse(
                  inFiles != null && !inFiles.type.equals(DataTypes.NullType)
                      ? inFiles.type
                      : FolderTypes.of(name, values, dateNames.partOf(field.name()) != null));
      Column text = col(FolderColumns.name(i));
      Column value = Conversions.strictly(text, type, name, table.root());
      if (isDay(field)
          && declared(name).isEmpty()
          && (name.equalsIgnoreCase(DATE) || type.equals(DataTypes.DateType))) {
        value = type.equals(DataTypes.IntegerType) ? value : col(Source.NAMED_DATE);
      }
      rows =
          rows.withColumn(
                  name,
                  inFiles == null || everywhere
                      ? value
                      : functions.coalesce(value, Columns.named(name)))
              .drop(FolderColumns.name(i));
    }
    boolean datedAbove =
        sources.stream()
            .allMatch(
                source -> source.folders().datedAbove() && source.folders().replacesDateColumn());
    return datedAbove ? rows.withColumn(DATE, col(Source.NAMED_DATE)) : rows;
  }

  /** Whether this folder is the one that gives every file its day. */
  private boolean isDay(Field field) {
    return sources.stream()
        .map(Source::folders)
        .allMatch(
            own ->
                own.day().isPresent()
                    && field.matches(Folders.nameOf(String.valueOf(own.datedBy()))));
  }
}
