package dev.evenkeel.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;

/** Requests to servers that a test started. */
public final class Http {
  private Http() {}

  public static String get(String address) throws IOException {
    URLConnection connection = URI.create(address).toURL().openConnection(Proxy.NO_PROXY);
    connection.setRequestProperty("Accept", "*/*");
    connection.setReadTimeout(60_000);
    try (InputStream in = connection.getInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
