package dev.evenkeel.spark.run;

import dev.evenkeel.model.Strategy;
import dev.evenkeel.spark.input.DataFile;
import dev.evenkeel.spark.publish.Owner;
import dev.evenkeel.spark.storage.Location;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** A job whose input files have been found and whose columns have been checked. */
public interface Job {
  Owner owner();

  /** Every path that the user named as input. */
  List<Location> inputRoots();

  List<DataFile> inputFiles();

  /** Reads the input and describes the output. */
  Transformed transform(SparkSession spark, Strategy strategy);
}
