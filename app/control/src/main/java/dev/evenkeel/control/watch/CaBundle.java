package dev.evenkeel.control.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/** The certificates that the API server trusts for the webhook, as its configuration holds them. */
public record CaBundle(List<X509Certificate> certificates) {
  static final String CLIENT = "/webhooks/0/clientConfig";

  /** One that cannot be read holds nothing. */
  public static CaBundle in(JsonNode configuration) {
    try {
      byte[] pem = Base64.getDecoder().decode(configuration.at(CLIENT + "/caBundle").asText());
      return new CaBundle(
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(pem))
              .stream()
              .map(X509Certificate.class::cast)
              .toList());
    } catch (CertificateException | IllegalArgumentException damaged) {
      return new CaBundle(List.of());
    }
  }

  public Stream<X509Certificate> validAt(Instant now) {
    return certificates.stream()
        .filter(certificate -> certificate.getNotAfter().toInstant().isAfter(now));
  }

  /** As the field {@code caBundle} takes it. */
  String encoded() throws IOException {
    StringBuilder pem = new StringBuilder();
    try {
      for (X509Certificate certificate : certificates) {
        pem.append("-----BEGIN CERTIFICATE-----\n")
            .append(
                Base64.getMimeEncoder(64, new byte[] {'\n'})
                    .encodeToString(certificate.getEncoded()))
            .append("\n-----END CERTIFICATE-----\n");
      }
    } catch (CertificateException e) {
      throw new IOException("a certificate cannot be written", e);
    }
    return Base64.getEncoder().encodeToString(pem.toString().getBytes(UTF_8));
  }
}
