package dev.evenkeel.control.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.evenkeel.model.Failure;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Edits to a plain Job, whose Spark settings are arguments of spark-submit. */
final class JobSpec {
  private static final String DRIVER = "/spec/template/spec/containers/0";
  private static final Pattern MEMORY = Pattern.compile("(?i)(\\d{1,7})([mg])b?");

  private JobSpec() {}

  /** Removes what the API server added, which would tie a copy to the original's pods. */
  static void detach(ObjectNode job) {
    job.withObject("/spec").remove(List.of("selector", "manualSelector"));
    job.withObject("/spec/template/metadata/labels")
        .remove(
            List.of(
                "controller-uid",
                "job-name",
                "batch.kubernetes.io/controller-uid",
                "batch.kubernetes.io/job-name"));
  }

  static void setConf(ObjectNode job, String key, String value) {
    ArrayNode args = job.withArray(DRIVER + "/args");
    String setting = (key + "=" + value).replace("$", "$$");
    // After "driver" come options in pairs, and then the application's file.
    int index = 1;
    while (args.path(index).asText().startsWith("--")
        && !args.path(index + 1).asText().startsWith(key + "=")) {
      index += 2;
    }
    if (args.path(index).asText().startsWith("--")) {
      args.set(index + 1, setting);
    } else {
      args.insert(index, setting).insert(index, "--conf");
    }
    // An operator would size the driver's pod from these.
    ObjectNode resources = job.withObject(DRIVER + "/resources");
    if (key.equals("spark.driver.memory") || key.equals("spark.driver.memoryOverhead")) {
      String memory =
          mebibytes(args, "spark.driver.memory")
              + mebibytes(args, "spark.driver.memoryOverhead")
              + "Mi";
      Stream.of("/requests", "/limits")
          .forEach(kind -> resources.withObject(kind).put("memory", memory));
    } else if (key.equals("spark.kubernetes.driver.request.cores")) {
      resources.withObject("/requests").put("cpu", value);
    }
  }

  private static long mebibytes(ArrayNode args, String key) {
    String size =
        args.valueStream()
            .map(JsonNode::asText)
            .filter(arg -> arg.startsWith(key + "="))
            .findFirst()
            .orElse(key + "=0m")
            .substring(key.length() + 1);
    Matcher match = MEMORY.matcher(size);
    if (!match.matches()) {
      throw Failure.call(key + " must look like 512m or 4g.");
    }
    return Long.parseLong(match.group(1)) * (match.group(2).equalsIgnoreCase("g") ? 1024 : 1);
  }
}
