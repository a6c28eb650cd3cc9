package dev.evenkeel.exporter;

import dev.evenkeel.model.JobFacts;
import dev.evenkeel.model.RunState;
import dev.evenkeel.skew.stages.Application;

/**
 * What is known of a run at one moment.
 *
 * @param lastSeenMs when it ended, or when it was last known to be running
 * @param application what the log tells, with fresher figures for the running stages
 */
record RunView(
    RunState state, long startMs, long lastSeenMs, Application application, JobFacts facts) {}
