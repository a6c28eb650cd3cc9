package dev.evenkeel.pipeline.run;

import dev.evenkeel.model.Failure;
import dev.evenkeel.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;

/** Refuses places to write that would cost the user data. */
final class Destinations {
  private Destinations() {}

  static void check(Job job, Location output, Optional<Location> report) throws IOException {
    List<Location> inputs = new ArrayList<>(job.inputRoots());
    job.inputFiles().forEach(file -> inputs.add(file.location()));
    List<Location> inOutput = output.heldAmong(inputs);
    if (!inOutput.isEmpty()) {
      throw Failure.input(
          "The output "
              + output
              + " is or contains the input "
              + inOutput.get(0)
              + ". Choose another --output.");
    }
    if (report.isPresent() && !report.get().heldAmong(inputs).isEmpty()) {
      throw Failure.input(
          "--report " + report.get() + " would overwrite the input. Choose another file.");
    }
    if (report.isPresent()
        && (report.get().holds(output)
            || report.get().status().filter(FileStatus::isDirectory).isPresent())) {
      throw Failure.call("--report " + report.get() + " is a folder. Name a file.");
    }
  }
}
