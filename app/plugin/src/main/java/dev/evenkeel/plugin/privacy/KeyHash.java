package dev.evenkeel.plugin.privacy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Locale;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** The keyed hash that stands for a personal value, in the driver and in the sidecar alike. */
public final class KeyHash {
  public static final String SECRET_VARIABLE = "EVENKEEL_HASH_SECRET";

  /** With a shorter secret, whoever knows one value and its hash could find it by trying. */
  public static final int MIN_SECRET_LENGTH = 16;

  private static final String ALGORITHM = "HmacSHA256";
  private static final int BYTES = 6;
  private static final KeyHash OF_PROCESS = withSecret(System.getenv(SECRET_VARIABLE));

  private final SecretKeySpec key;

  private KeyHash(byte[] key) {
    this.key = new SecretKeySpec(key, ALGORITHM);
  }

  /** Keyed by {@link #SECRET_VARIABLE}. */
  public static KeyHash ofProcess() {
    return OF_PROCESS;
  }

  /** Without a secret of {@link #MIN_SECRET_LENGTH} characters, the key is random. */
  public static KeyHash withSecret(@Nullable String secret) {
    if (secret != null && secret.length() >= MIN_SECRET_LENGTH) {
      return new KeyHash(("evenkeel:" + secret).getBytes(UTF_8));
    }
    byte[] random = new byte[32];
    new SecureRandom().nextBytes(random);
    return new KeyHash(random);
  }

  /** Twelve hexadecimal digits. */
  public String of(String value) {
    byte[] hash;
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(key);
      hash = mac.doFinal(value.getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java has no " + ALGORITHM, e);
    }
    StringBuilder hex = new StringBuilder();
    for (int i = 0; i < BYTES; i++) {
      hex.append(String.format(Locale.ROOT, "%02x", hash[i]));
    }
    return hex.toString();
  }
}
