package dev.evenkeel.cli;

import dev.evenkeel.jobs.sql.SqlJob;
import dev.evenkeel.jobs.sql.SqlOptions;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "sql",
    description = "Publish the rows of your own query for a period.",
    footer = {
      "  evenkeel generate clicks --rows 1000000 --period 2024-01-15 --out sample",
      "  evenkeel run sql --period 2024-01-15 --query examples/page_views.sql \\",
      "      --table clicks=sample/clicks --partition-by date --output page_views"
    })
final class RunSqlCommand implements Runnable {
  @Spec private CommandSpec spec;

  @Option(
      names = "--query",
      required = true,
      paramLabel = "FILE",
      description =
          "One Spark SQL query. :period_start and :period_end (exclusive) are bound as dates.")
  private String query;

  @Option(
      names = "--table",
      paramLabel = "NAME=PATH",
      description =
          "A table of Parquet or CSV files. Of date= folders, only the period's are read. May be"
              + " repeated.")
  private Map<String, String> tables = new LinkedHashMap<>();

  @Option(
      names = "--partition-by",
      required = true,
      paramLabel = "COLUMN",
      description = "The result's date column, which must lie in the period.")
  private String partitionBy;

  @Option(
      names = "--history-days",
      paramLabel = "N",
      description = "Also read the date= folders of this many days before the period. Default: 0.")
  private int historyDays;

  @Mixin private DateOrderFlag dates;
  @Mixin private RunFlags flags;

  @Override
  public void run() {
    SqlOptions options = new SqlOptions(query, tables, partitionBy, historyDays, dates.order());
    spec.commandLine()
        .getOut()
        .print(
            RunSummary.of(
                flags.run(
                    "sql",
                    spec.commandLine().getErr(),
                    (request, progress) -> SqlJob.run(options, request, progress))));
  }
}
