package dev.evenkeel.control.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.HttpURLConnection;
import org.jspecify.annotations.Nullable;

/** Any address of the API server, for the commands that look beyond a namespace's runs. */
public interface ApiServer {
  /**
   * What the server said.
   *
   * @param text the body, or for a refusal its message
   */
  record Answer(int status, String text) {
    public boolean isOk() {
      return status < HttpURLConnection.HTTP_MULT_CHOICE;
    }

    /**
     * Whether the caller lacks the right, as opposed to a policy or a quota refusing the object.
     */
    public boolean isNotAllowed() {
      return status == HttpURLConnection.HTTP_FORBIDDEN && text.contains(" cannot ");
    }
  }

  /** Throws only if the server cannot be reached, or does not know the caller. */
  Answer request(String method, String path, @Nullable JsonNode body);

  /** The path by which the API server passes requests on to a Service's port. */
  static String proxy(String namespace, String service, int port) {
    return "/api/v1/namespaces/" + namespace + "/services/" + service + ":" + port + "/proxy";
  }
}
