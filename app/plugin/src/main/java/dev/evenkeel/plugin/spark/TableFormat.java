package dev.evenkeel.plugin.spark;

import java.lang.reflect.Method;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.write.DeltaWrite;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.execution.SparkPlan;

/** A table format that a query writes. It is known by name, and need not be on the class path. */
public final class TableFormat {
  private static final Pattern KNOWN =
      Pattern.compile("(Iceberg 1\\.([4-9]|1[0-2])|Delta (3\\.[0-3]|4\\.[0-3]))\\..*");

  /** From 1.11, a commit merges the deletion vectors that several tasks wrote for one file. */
  private static final Pattern ONE_VECTOR_EACH = Pattern.compile("Iceberg 1\\.(8|9|10)\\..*");

  /** Such as {@code Iceberg 1.12.0}. */
  private final String title;

  private final boolean mergeOnRead;

  TableFormat(String title, boolean mergeOnRead) {
    this.title = title;
    this.mergeOnRead = mergeOnRead;
  }

  /** Empty unless one of the step's own fields is a write of Iceberg's. */
  static Optional<TableFormat> icebergIn(SparkPlan write) {
    return Facade.fields(write)
        .filter(field -> field.getClass().getName().startsWith("org.apache.iceberg.spark.source."))
        .filter(Write.class::isInstance)
        .findFirst()
        .map(
            found ->
                new TableFormat(
                    "Iceberg " + version(found, "org.apache.iceberg.IcebergBuild", "version"),
                    found instanceof DeltaWrite));
  }

  /** Empty unless the command is one of Delta's, or writes to one of its tables or catalogs. */
  static Optional<TableFormat> deltaIn(SparkPlan command) {
    return Facade.fields(command)
        .flatMap(
            field ->
                field instanceof LogicalPlan
                    ? Stream.concat(Stream.of(field), Facade.fields((LogicalPlan) field))
                    : Stream.of(field))
        .filter(field -> field.getClass().getName().startsWith("org.apache.spark.sql.delta."))
        .findFirst()
        .map(
            found ->
                new TableFormat("Delta " + version(found, "io.delta.package", "VERSION"), false));
  }

  /** A write that drops its rows, and so sees nothing of them. */
  static boolean isNoop(SparkPlan write) {
    return Facade.fields(write).anyMatch(field -> Facade.kind(field).equals("NoopWrite$"));
  }

  private static String version(Object ofFormat, String holder, String getter) {
    try {
      Method method =
          Class.forName(holder, true, ofFormat.getClass().getClassLoader()).getMethod(getter);
      return String.valueOf(method.invoke(null));
    } catch (ReflectiveOperationException | LinkageError e) {
      return "of an unknown version";
    }
  }

  public boolean isKnown() {
    return KNOWN.matcher(title).matches();
  }

  /** Whether one task must write all deletes of a data file. */
  public boolean needsDeletesTogether() {
    return mergeOnRead && ONE_VECTOR_EACH.matcher(title).matches();
  }

  @Override
  public String toString() {
    return title;
  }
}
