package dev.evenkeel.cli;

import dev.evenkeel.spark.input.DateOrder;
import picocli.CommandLine.Option;

/** How the jobs read a CSV file's dates. */
final class DateOrderFlag {
  @Option(
      names = "--date-order",
      paramLabel = "ORDER",
      description =
          "mdy or dmy, for CSV dates such as 01/02/2024. Default: as the file's other dates show.")
  private DateOrder order = DateOrder.AUTO;

  DateOrder order() {
    return order;
  }
}
