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
    name = "revenue",
    description = "Total each day's transactions by product category, region and payment method.",
    footer = {
      "  evenkeel generate revenue --rows 2000000 --period 2024-01-15 --out sample",
      "  evenkeel run revenue --period 2024-01-15 --input sample/transactions \\",
      "      --products sample/products --output revenue"
    })
final class RunRevenueCommand implements Runnable {
  @Spec private CommandSpec spec;

  @Option(
      names = "--input",
      required = true,
      paramLabel = "PATH",
      description =
          "Transactions with product_id, amount, discount, tax, region and payment_method, in date="
              + " folders or with a date column.")
  private String input;

  @Option(
      names = "--products",
      required = true,
      paramLabel = "PATH",
      description = "Products with product_id and category, one row for each.")
  private String products;

  @Mixin private DateOrderFlag dates;
  @Mixin private RunFlags flags;

  @Override
  public void run() {
    TotalsOptions options = new TotalsOptions(Definition.REVENUE, input, products, dates.order());
    spec.commandLine()
        .getOut()
        .print(
            RunSummary.of(
                flags.run(
                    "revenue",
                    spec.commandLine().getErr(),
                    (request, progress) -> TotalsJob.run(options, request, progress))));
  }
}
