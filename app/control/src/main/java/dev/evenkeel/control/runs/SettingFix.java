package dev.evenkeel.control.runs;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A setting that a run has, or that a job's later runs get, in place of what Git says.
 *
 * @param setting a Spark setting, or {@link RunOverrides#STRATEGY}
 * @param inGit the value that it replaces; empty if Git has none. It holds only while Git says
 *     this.
 * @param since when it was kept; null until then
 */
public record SettingFix(
    String setting, String value, String inGit, String reason, @Nullable Instant since) {
  /** Whether these are still the settings that it was made for. */
  public boolean fits(Map<String, String> settings) {
    return settings.getOrDefault(setting, "").equals(inGit);
  }

  SettingFix keptAt(Instant now) {
    return new SettingFix(setting, value, inGit, reason, now.truncatedTo(ChronoUnit.SECONDS));
  }

  /** As overrides of a run. */
  public static RunOverrides overrides(Collection<SettingFix> fixes) {
    Map<String, String> settings = new TreeMap<>();
    fixes.forEach(fix -> settings.put(fix.setting, fix.value));
    return RunOverrides.of(settings);
  }
}
