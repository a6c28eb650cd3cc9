package dev.evenkeel.spark.run;

import dev.evenkeel.model.Strategy;
import dev.evenkeel.spark.input.DataFile;
import dev.evenkeel.spark.publish.Owner;
import dev.evenkeel.spark.storage.Location;
import java.time.LocalDate;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** A job whose input files have been found and whose columns have been checked. */
public interface Job {
  Owner owner();

  /** Every path that the user named as input. */
  List<Location> inputRoots();

  List<DataFile> inputFiles();

  /** Everything besides its files and period that decides the result, the same text every time. */
  String settings();

  /** The days of the period that a table of date folders has no folder for. */
  default List<LocalDate> missingDays() {
    return List.of();
  }

  /** Whether the native engine is faster for this input, as measured in docs/performance.md. */
  default boolean gainsFromNativeEngine(Strategy strategy) {
    return false;
  }

  /** Reads the input and describes the output. */
  Transformed transform(SparkSession spark, Strategy strategy);

  default long inputBytes() {
    return inputFiles().stream().mapToLong(file -> file.status().getLen()).sum();
  }
}
