package dev.evenkeel.control.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.evenkeel.model.Failure;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.OAuthTokenProvider;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the kubeconfig, with the parts of a user that fabric8 reads differently from kubectl. */
final class Kubeconfig {
  private Kubeconfig() {}

  static Config load(ClusterAddress address) {
    if (address.kubeconfig() != null) {
      // fabric8 reads the file's name from this property alone, when it also picks the context.
      System.setProperty(Config.KUBERNETES_KUBECONFIG_FILE, address.kubeconfig().toString());
    }
    boolean inPod =
        System.getenv("KUBERNETES_SERVICE_HOST") != null && address.kubeconfig() == null;
    List<File> files =
        Config.getKubeconfigFilenames().stream().map(File::new).filter(File::isFile).toList();
    if (files.isEmpty() && !inPod) {
      throw Failure.run(
          "No cluster is configured: there is no "
              + String.join(" or ", Config.getKubeconfigFilenames())
              + ". Set KUBECONFIG, or pass --kubeconfig.");
    }
    try {
      return files.isEmpty() && address.context() == null
          ? Config.autoConfigure(null)
          : read(files, address.context());
    } catch (Failure e) {
      throw e;
    } catch (RuntimeException e) {
      throw unusable(e);
    }
  }

  /** A parser's message would quote the file, which holds credentials. */
  static Failure unusable(RuntimeException cause) {
    Failure failure =
        Failure.run(
            "The kubeconfig "
                + String.join(", ", Config.getKubeconfigFilenames())
                + " cannot be used. Check it with: kubectl config view");
    failure.addSuppressed(cause);
    return failure;
  }

  /** A user, and the file that its relative paths start from. */
  private record User(AuthInfo info, Path file) {}

  private static Config read(List<File> files, @Nullable String wanted) {
    Map<Path, io.fabric8.kubernetes.api.model.Config> parsed = new LinkedHashMap<>();
    files.stream()
        .filter(file -> file.length() > 0)
        .forEach(
            file -> parsed.put(file.toPath().toAbsolutePath(), KubeConfigUtils.parseConfig(file)));
    String name =
        wanted != null
            ? wanted
            : parsed.values().stream()
                .map(file -> requireNonNullElse(file.getCurrentContext(), ""))
                .filter(current -> !current.isEmpty())
                .findFirst()
                .orElse("");
    NamedContext context =
        parsed.values().stream()
            .flatMap(file -> all(file.getContexts()))
            .filter(any -> name.equals(any.getName()))
            .findFirst()
            .orElseThrow(
                () ->
                    Failure.call(
                        "The kubeconfig has no "
                            + (wanted == null ? "current context" : "context " + wanted)
                            + ". See: kubectl config get-contexts"));
    Optional<User> user =
        parsed.entrySet().stream()
            .flatMap(
                file ->
                    all(file.getValue().getUsers())
                        .filter(
                            any ->
                                any.getUser() != null
                                    && any.getName().equals(context.getContext().getUser()))
                        .map(named -> new User(named.getUser(), file.getKey())))
            .findFirst();
    Optional<OAuthTokenProvider> tokens = user.flatMap(Kubeconfig::tokens);
    Config config = tokens.isEmpty() ? Config.autoConfigure(name) : Config.empty();
    if (tokens.isPresent()) {
      // With a provider of tokens, fabric8 does not run the exec plugin itself.
      config.setOauthTokenProvider(tokens.get());
      KubeConfigUtils.merge(
          config, name, parsed.values().toArray(io.fabric8.kubernetes.api.model.Config[]::new));
      Config.configFromSysPropsOrEnvVars(config);
      if (tokens.get() instanceof ExecPlugin plugin) {
        plugin.addCertificateTo(config);
      }
    }
    user.map(User::info)
        .filter(info -> info.getAs() != null)
        .ifPresent(
            info -> {
              config.setImpersonateUsername(info.getAs());
              config.setImpersonateGroups(all(info.getAsGroups()).toArray(String[]::new));
              config.setImpersonateExtras(requireNonNullElse(info.getAsUserExtra(), Map.of()));
            });
    return config;
  }

  private static <T> Stream<T> all(@Nullable List<T> items) {
    return items == null ? Stream.empty() : items.stream();
  }

  private static Optional<OAuthTokenProvider> tokens(User user) {
    if (user.info().getTokenFile() != null) {
      return Optional.of(() -> readToken(user.file().resolveSibling(user.info().getTokenFile())));
    }
    return Optional.ofNullable(user.info().getExec())
        .map(exec -> new ExecPlugin(exec, user.file()));
  }

  private static String readToken(Path file) {
    try {
      return Files.readString(file).strip();
    } catch (IOException e) {
      throw Failure.run("Cannot read the kubeconfig's tokenFile", e);
    }
  }
}
