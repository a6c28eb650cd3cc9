package dev.evenkeel.control.monitor;

import dev.evenkeel.control.runs.DriverPod;
import dev.evenkeel.control.runs.Phase;
import dev.evenkeel.control.runs.Run;
import dev.evenkeel.control.runs.Runs;
import dev.evenkeel.model.Labels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Decides which waiting drivers may be scheduled. A gated pod holds no resources, so however many
 * runs are applied at once, their drivers cannot crowd out the executors.
 */
final class Queue {
  private Queue() {}

  /**
   * Regular runs before backfills, then oldest first. Runs that share a day go one after another.
   */
  static List<DriverPod> admit(Runs runs, int maxRunning) {
    List<Run> going =
        new ArrayList<>(
            runs.all().stream()
                .filter(run -> run.pods().stream().anyMatch(DriverPod::holdsPlace))
                .toList());
    List<Run> waiting =
        runs.current().stream()
            .filter(run -> run.phase() == Phase.QUEUED)
            .sorted(
                Comparator.comparing((Run run) -> run.label(Labels.TRIGGER).equals("backfill"))
                    .thenComparing(Run::created))
            .toList();
    List<DriverPod> admitted = new ArrayList<>();
    for (Run run : waiting) {
      DriverPod pod = run.pod().orElseThrow();
      boolean overlaps =
          going.stream()
              .anyMatch(
                  other ->
                      other.name().equals(run.name()) && other.period().overlaps(run.period()));
      if (going.size() < maxRunning && !overlaps && !pod.status().deleted()) {
        going.add(run);
        admitted.add(pod);
      }
    }
    return admitted;
  }
}
