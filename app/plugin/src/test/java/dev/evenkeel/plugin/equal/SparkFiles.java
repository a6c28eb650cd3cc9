package dev.evenkeel.plugin.equal;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** The SQL files of Spark's own tests, from the jar that the build resolves. */
final class SparkFiles implements AutoCloseable {
  private static final Pattern WANTED =
      Pattern.compile(
          "(?!udf/|udaf/|nonansi/|ansi/|typeCoercion/).*(join|subquery|aggregate|window|group|having|count|percentile|intersect|except|mode|listagg|pivot|distinct).*\\.sql");
  private static final String TENK =
      "unique1 int, unique2 int, two int, four int, ten int, twenty int, hundred int, thousand int,"
          + " twothousand int, fivethous int, tenthous int, odd int, even int, stringu1 string,"
          + " stringu2 string, string4 string";

  private final FileSystem jar;
  private final Path inputs;

  SparkFiles() throws IOException {
    jar =
        FileSystems.newFileSystem(
            Path.of(System.getProperty("evenkeel.root"), "app/plugin/target/spark-tests.jar"));
    inputs = jar.getPath("/sql-tests/inputs");
  }

  /** Those on joins, subqueries, aggregates and windows. */
  List<String> names() throws IOException {
    try (Stream<Path> files = Files.walk(inputs)) {
      return files
          .map(file -> inputs.relativize(file).toString())
          .filter(WANTED.asMatchPredicate())
          .sorted()
          .toList();
    }
  }

  /** With those of the files that it imports, and its settings as SET statements. */
  List<String> statements(String name) throws IOException {
    List<String> statements = new ArrayList<>();
    StringBuilder code = new StringBuilder();
    for (String line :
        Files.readString(inputs.resolve(name))
            .replaceAll("(?s)/\\*(?!\\+).*?\\*/", " ")
            .lines()
            .map(String::strip)
            .toList()) {
      if (line.startsWith("--IMPORT ")) {
        statements.addAll(statements(line.substring(9).strip()));
      } else if (line.startsWith("--SET ")) {
        Stream.of(line.substring(6).split(",", -1))
            .forEach(setting -> statements.add("SET " + setting));
      } else if (!line.startsWith("--")) {
        code.append(line).append('\n');
      }
    }
    Stream.of(code.toString().split("(?m);\\s*(--.*)?$", -1))
        .map(String::strip)
        .filter(one -> !one.isEmpty())
        .forEach(statements::add);
    return statements;
  }

  /** The tables that Spark's own runner gives every file. */
  void createTables(SparkSession spark, Path dir) throws IOException {
    spark
        .range(1, 101, 1, 2)
        .selectExpr("int(id) AS key", "string(id) AS value")
        .write()
        .saveAsTable("testdata");
    for (String[] table :
        new String[][] {
          {"aggtest", "agg", "a int, b float"}, {"onek", "onek", TENK}, {"tenk1", "tenk", TENK}
        }) {
      Path file =
          Files.copy(
              jar.getPath("/test-data/postgresql/" + table[1] + ".data"),
              dir.resolve(table[1] + ".data"));
      spark
          .read()
          .schema(table[2])
          .option("delimiter", "\t")
          .csv(file.toString())
          .repartition(2)
          .write()
          .saveAsTable(table[0]);
    }
  }

  @Override
  public void close() throws IOException {
    jar.close();
  }
}
