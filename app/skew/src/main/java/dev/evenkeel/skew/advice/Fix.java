package dev.evenkeel.skew.advice;

import dev.evenkeel.skew.log.Setting;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Something to do about a finding.
 *
 * @param conf the Spark settings that do it; empty if it takes a change to code or data
 */
public record Fix(String text, Map<String, String> conf) {
  static Fix of(String text) {
    return new Fix(text, Map.of());
  }

  static Fix of(String text, Setting setting, String value) {
    return new Fix(text, Map.of(setting.key(), value));
  }

  /** The settings as spark-submit and Evenkeel take them. */
  public String flags() {
    return conf.entrySet().stream()
        .map(entry -> "--conf " + entry.getKey() + "=" + entry.getValue())
        .collect(Collectors.joining(" "));
  }
}
