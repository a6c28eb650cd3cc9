package dev.evenkeel.skew.advice;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.evenkeel.model.Strategy;
import dev.evenkeel.skew.log.Setting;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something to do about a finding.
 *
 * @param conf the Spark settings that do it; empty if it takes a change to code or data
 * @param strategy the strategy that does it, for one of Evenkeel's own jobs
 */
public record Fix(
    String text,
    Map<String, String> conf,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Strategy strategy) {
  static Fix of(String text) {
    return new Fix(text, Map.of(), null);
  }

  static Fix of(String text, Setting setting, String value) {
    return new Fix(text, Map.of(setting.key(), value), null);
  }

  /** As {@code evenkeel rerun} takes it; empty if no option does it. */
  public String flags() {
    return Stream.concat(
            Stream.ofNullable(strategy).map(name -> "--strategy " + name),
            conf.entrySet().stream()
                .map(entry -> "--conf " + entry.getKey() + "=" + entry.getValue()))
        .collect(Collectors.joining(" "));
  }
}
