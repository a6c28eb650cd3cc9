package dev.evenkeel.control.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** A long answer of the API server. fabric8's own watchLog would pass a refusal on as the log. */
final class HttpStream {
  private HttpStream() {}

  /** Copies the body as it arrives, and returns the status. Throws if it is refused or cut. */
  static int copy(KubernetesClient client, String path, OutputStream sink) {
    HttpClient http = client.getHttpClient();
    String address = client.getMasterUrl().toString().replaceFirst("/$", "") + path;
    ByteArrayOutputStream refusal = new ByteArrayOutputStream();
    CompletableFuture<OutputStream> target = new CompletableFuture<>();
    try {
      HttpResponse<AsyncBody> response =
          http.consumeBytes(
                  http.newHttpRequestBuilder().uri(address).build(),
                  (buffers, body) -> {
                    for (ByteBuffer buffer : buffers) {
                      Channels.newChannel(target.getNow(refusal)).write(buffer);
                    }
                    body.consume();
                  })
              .join();
      target.complete(response.isSuccessful() ? sink : refusal);
      response.body().consume();
      response.body().done().join();
      if (!response.isSuccessful()) {
        throw new KubernetesClientException(refusal.toString(UTF_8), response.code(), null);
      }
      return response.code();
    } catch (CompletionException e) {
      throw new KubernetesClientException("The stream was cut", e);
    }
  }
}
