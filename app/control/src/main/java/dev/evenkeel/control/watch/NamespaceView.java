package dev.evenkeel.control.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.evenkeel.control.cluster.Cluster;
import dev.evenkeel.control.cluster.Resource;
import dev.evenkeel.control.runs.OwnSettings;
import dev.evenkeel.control.runs.Runs;
import dev.evenkeel.control.runs.SettingFix;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the webhook needs of the monitor's last look, so that it answers without reading anything.
 *
 * @param chartJobs the names that the chart's jobs have
 * @param jobs the watched ones
 */
record NamespaceView(
    Set<String> chartJobs,
    Map<String, Job> jobs,
    List<ObjectNode> quotas,
    List<ObjectNode> limitRanges) {
  /**
   * A watched job.
   *
   * @param own the settings of its latest run
   */
  record Job(List<SettingFix> fixes, Optional<OwnSettings> own) {}

  static NamespaceView of(Cluster cluster, Runs runs) {
    Set<String> chartJobs = new HashSet<>();
    Map<String, Job> jobs = new HashMap<>();
    for (String name : runs.jobs()) {
      if (runs.isWatched(name)) {
        jobs.put(
            name, new Job(List.copyOf(runs.state(name).fixes()), OwnSettings.latest(runs, name)));
      } else {
        chartJobs.add(name);
      }
    }
    return new NamespaceView(
        chartJobs, jobs, cluster.list(Resource.QUOTA, ""), cluster.list(Resource.LIMIT_RANGE, ""));
  }

  Job job(String name) {
    return jobs.getOrDefault(name, new Job(List.of(), Optional.empty()));
  }
}
