package dev.evenkeel.spark.publish;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import dev.evenkeel.model.RunReport;
import org.jspecify.annotations.Nullable;

/** Whose data an output holds. It is stored with the output, and any other job is refused. */
public record Owner(
    int formatVersion,
    String job,
    @JsonInclude(Include.NON_NULL) @Nullable String service,
    String partitionColumn,
    Format format) {
  public Owner {
    format = requireNonNullElse(format, Format.PARQUET);
  }

  public static Owner of(String job, @Nullable String service, String partitionColumn) {
    return new Owner(RunReport.FORMAT_VERSION, job, service, partitionColumn, Format.PARQUET);
  }

  Owner in(Format other) {
    return new Owner(formatVersion, job, service, partitionColumn, other);
  }

  /** For example "green trips". */
  public String describe() {
    return service == null ? job : service + " " + job;
  }
}
