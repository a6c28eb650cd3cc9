package dev.evenkeel.control.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.evenkeel.model.Failure;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Supplier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/** A certificate that signs itself. Its key is kept nowhere but in this process. */
record ServingCertificate(X509Certificate certificate, PrivateKey key) {
  private static final String ALIAS = "webhook";

  /** The JDK has no public API that makes a certificate, but it has keytool. */
  static ServingCertificate make(String host, Duration life)
      throws IOException, InterruptedException {
    // keytool counts whole days. Starting early also allows for an API server whose clock is
    // behind.
    long days = life.toDays() + 2;
    String password = UUID.randomUUID().toString();
    Path folder = Files.createTempDirectory("certificate");
    Path file = folder.resolve("keys.p12");
    ProcessBuilder keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-J-Xmx16m",
                "-J-XX:+UseSerialGC",
                "-J-XX:TieredStopAtLevel=1",
                "-genkeypair",
                "-keyalg",
                "EC",
                "-groupname",
                "secp256r1",
                "-alias",
                ALIAS,
                "-dname",
                "CN=" + WatchNames.SERVICE,
                "-ext",
                "san=dns:" + host,
                "-startdate",
                "-" + Duration.ofDays(days).minus(life).toSeconds() + "S",
                "-validity",
                Long.toString(days),
                "-keystore",
                file.toString(),
                "-storepass:env",
                "STORE_PASSWORD")
            .redirectErrorStream(true);
    keytool.environment().put("STORE_PASSWORD", password);
    try {
      Process process = keytool.start();
      String said = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.waitFor() != 0) {
        throw new IOException(said);
      }
      KeyStore store = KeyStore.getInstance(file.toFile(), password.toCharArray());
      return new ServingCertificate(
          (X509Certificate) store.getCertificate(ALIAS),
          (PrivateKey) store.getKey(ALIAS, password.toCharArray()));
    } catch (GeneralSecurityException e) {
      throw new IOException("keytool's certificate cannot be read", e);
    } finally {
      Files.deleteIfExists(file);
      Files.delete(folder);
    }
  }

  boolean endsBefore(Instant moment) {
    return certificate.getNotAfter().toInstant().isBefore(moment);
  }

  /** A server's context that asks for the certificate at each handshake. */
  static SSLContext tls(Supplier<ServingCertificate> current) {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(new KeyManager[] {new CurrentKey(current)}, null, null);
      return context;
    } catch (GeneralSecurityException e) {
      throw Failure.run("This Java cannot serve TLS", e);
    }
  }

  @Override
  public String toString() {
    return "ServingCertificate[" + certificate.getSerialNumber() + "]";
  }

  private static final class CurrentKey extends X509ExtendedKeyManager {
    private final Supplier<ServingCertificate> current;

    CurrentKey(Supplier<ServingCertificate> current) {
      this.current = current;
    }

    @Override
    public @Nullable String chooseEngineServerAlias(
        String type, Principal[] issuers, SSLEngine engine) {
      return type.equals("EC") ? ALIAS : null;
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
      return new X509Certificate[] {current.get().certificate()};
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
      return current.get().key();
    }

    @Override
    public @Nullable String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
      return null;
    }

    @Override
    public String[] getServerAliases(String type, Principal[] issuers) {
      return new String[] {ALIAS};
    }

    @Override
    public @Nullable String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
      return null;
    }

    @Override
    public String[] getClientAliases(String type, Principal[] issuers) {
      return new String[0];
    }
  }
}
