package dev.evenkeel.control.runs;

import dev.evenkeel.control.cluster.Cluster;
import dev.evenkeel.control.cluster.Resource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;

/**
 * The Secret with which a namespace's drivers and sidecars hash personal values. A chart cannot
 * make it, because Argo CD would render another at each sync. The monitor never reads it.
 */
public final class HashKey {
  /** The chart evenkeel-run names the Secret and its key too. */
  public static final String SECRET = "evenkeel-hash-key";

  public static final String KEY = "key";

  private HashKey() {}

  /** Makes the Secret unless it exists, and returns whether it did. */
  public static boolean ensure(Cluster cluster) {
    byte[] key = new byte[32];
    new SecureRandom().nextBytes(key);
    GenericKubernetesResource secret =
        Resource.SECRET.object(
            new ObjectMetaBuilder()
                .withName(SECRET)
                .addToLabels("app.kubernetes.io/part-of", "evenkeel")
                .build(),
            "stringData",
            Map.of(KEY, HexFormat.of().formatHex(key)));
    secret.setAdditionalProperty("immutable", true);
    return cluster.create(Resource.SECRET, secret);
  }
}
