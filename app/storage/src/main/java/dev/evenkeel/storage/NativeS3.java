package dev.evenkeel.storage;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Makes Comet's own S3 client reach what Hadoop's does, or tells that it cannot. */
public final class NativeS3 {
  private static final String PREFIX = "fs\\.s3a\\.(?:bucket\\..+\\.)?";
  private static final Pattern ENDPOINT = Pattern.compile(PREFIX + "endpoint");
  private static final Pattern AWS_REGION =
      Pattern.compile(
          ".*[.-]([a-z]{2}(?:-gov)?-[a-z]+-\\d)\\.(?:vpce\\.)?amazonaws\\.com(?:\\.cn)?/?");

  /** Settings, as key=value, that Comet would pass over. */
  private static final Pattern HADOOP_ONLY =
      Pattern.compile(
          PREFIX
              + "(?:(?:proxy\\.host|custom\\.signers|(?:s3\\.)?signing-algorithm|accesspoint\\.arn"
              + "|delegation\\.token\\.binding)=\\S.*"
              + "|(?:encryption\\.|server-side-encryption-)algorithm=(?:SSE-C|CSE).*"
              + "|endpoint\\.fips=true|aws\\.credentials\\.provider=.*Anonymous.*)");

  private NativeS3() {}

  /** What to set on top of these Hadoop settings. None of it changes what Hadoop does. */
  public static Map<String, String> settings(Map<String, String> hadoop) {
    Map<String, String> added = new HashMap<>();
    // Comet then asks Hadoop's chain for keys, in place of a chain of its own.
    added.put(
        "fs.s3a.comet.credential.provider.class",
        "org.apache.comet.cloud.s3.HadoopS3ACredentialProviderAdapter");
    hadoop.forEach(
        (key, value) -> {
          Matcher aws = AWS_REGION.matcher(value);
          if (ENDPOINT.matcher(key).matches()
              && aws.matches()
              && !hadoop.containsKey("fs.s3a.endpoint.region")) {
            added.put(key + ".region", aws.group(1));
          }
        });
    added.keySet().removeAll(hadoop.keySet());
    hadoop.forEach(
        (key, value) -> {
          if (ENDPOINT.matcher(key).matches() && !value.isBlank() && !value.contains("://")) {
            String secure =
                hadoop.getOrDefault(
                    key.replaceFirst("endpoint$", "connection.ssl.enabled"),
                    hadoop.getOrDefault("fs.s3a.connection.ssl.enabled", "true"));
            added.put(key, (Boolean.parseBoolean(secure) ? "https://" : "http://") + value.strip());
          }
        });
    return added;
  }

  /** Why Comet would reach S3 in another way than Hadoop does. It names no setting's value. */
  public static Optional<String> obstacle(Configuration hadoop, Map<String, String> environment) {
    Stream<String> passedOver =
        Stream.concat(
            hadoop.getValByRegex("^fs\\.s3a\\.").entrySet().stream()
                .filter(one -> HADOOP_ONLY.matcher(one.getKey() + "=" + one.getValue()).matches())
                .map(Map.Entry::getKey)
                .sorted(),
            Stream.of("javax.net.ssl.trustStore", "https.proxyHost")
                .filter(key -> System.getProperty(key) != null));
    return passedOver
        .findFirst()
        .map(key -> "Comet's S3 client does not follow " + key)
        .or(
            () ->
                environment.keySet().stream()
                    .filter(name -> name.matches("(?i)(https?|all)_proxy"))
                    .filter(name -> !environment.getOrDefault(name, "").isEmpty())
                    .sorted()
                    .findFirst()
                    .map(
                        name ->
                            "Comet's S3 client would follow " + name + ", and Hadoop's does not"));
  }
}
