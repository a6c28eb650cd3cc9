package dev.evenkeel.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a run read, dropped and published. docs/output.md describes each field. */
public record RunReport(
    int formatVersion,
    String runId,
    String job,
    @JsonInclude(Include.NON_NULL) @Nullable String service,
    Period period,
    long rowsRead,
    long rowsKept,
    Map<String, Long> dropped,
    Map<String, Long> flagged,
    @JsonInclude(Include.NON_NULL) @Nullable BigDecimal negativeFareTotal,
    long rowsWritten,
    int daysWritten,
    String checksum,
    String strategy,
    String strategyReason,
    List<String> joins,
    String engine,
    List<HotKey> hotKeys,
    List<Check> checks,
    List<InputFile> inputFiles,
    String output,
    String format,
    String version,
    String fingerprint,
    @Nullable String eventLog,
    Instant startedAt,
    Instant finishedAt,
    Map<String, Long> timingsMs) {

  /** The version of the stored formats: this report and the layout of an output. */
  public static final int FORMAT_VERSION = 1;

  /** A check that passed, with the worst value that it met. */
  public record Check(String name, double value, double limit) {}

  /** A file that the run read. */
  public record InputFile(String path, long bytes, Instant modified) {}
}
