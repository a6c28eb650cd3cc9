package dev.evenkeel.cli;

import dev.evenkeel.jobs.totals.Definition;
import dev.evenkeel.jobs.totals.TotalsJob;
import dev.evenkeel.jobs.totals.TotalsOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "engagement",
    description = "Count each day's events by type and by the user's account status.",
    footer = {
      "  evenkeel generate engagement --rows 2000000 --period 2024-01-15 --hot-share 0.4 --out"
          + " sample",
      "  evenkeel run engagement --period 2024-01-15 --input sample/events --users sample/users \\",
      "      --output engagement"
    })
final class RunEngagementCommand implements Runnable {
  @Spec private CommandSpec spec;

  @Option(
      names = "--input",
      required = true,
      paramLabel = "PATH",
      description = "Events with user_id and event_type, in date= folders or with a date column.")
  private String input;

  @Option(
      names = "--users",
      required = true,
      paramLabel = "PATH",
      description = "Users with user_id and account_status, one row for each.")
  private String users;

  @Mixin private DateOrderFlag dates;
  @Mixin private RunFlags flags;

  @Override
  public void run() {
    TotalsOptions options = new TotalsOptions(Definition.ENGAGEMENT, input, users, dates.order());
    spec.commandLine()
        .getOut()
        .print(
            RunSummary.of(
                flags.run(
                    "engagement",
                    spec.commandLine().getErr(),
                    (request, progress) -> TotalsJob.run(options, request, progress))));
  }
}
