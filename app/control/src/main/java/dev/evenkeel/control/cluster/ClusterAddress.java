package dev.evenkeel.control.cluster;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Which cluster and namespace, as kubectl's flags say it. Null leaves each to the kubeconfig. */
public record ClusterAddress(
    @Nullable Path kubeconfig, @Nullable String context, @Nullable String namespace) {}
