package dev.evenkeel.spark.session;

import dev.evenkeel.model.HotKey;
import dev.evenkeel.plugin.privacy.ValuePolicy;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Hashes or redacts a key's values for logs and reports, as a session's settings now ask. */
public final class KeyPrivacy {
  private final ValuePolicy policy;

  public KeyPrivacy(SparkSession spark) {
    policy = new ValuePolicy(spark.conf()::get);
  }

  /** A key that has been hashed already stays as it is. */
  public HotKey shown(HotKey key) {
    return key.hashed()
        ? key
        : new HotKey(
            policy.column(key.column()),
            shown(key.column(), key.key()),
            key.rows(),
            key.share(),
            policy.hashes() && key.key() != null);
  }

  public List<HotKey> shown(List<HotKey> keys) {
    return keys.stream().map(this::shown).toList();
  }

  public @Nullable String shown(String column, @Nullable String value) {
    return policy.value(column, value);
  }

  public boolean hides(String column, @Nullable String value) {
    return !Objects.equals(shown(column, value), value);
  }
}
