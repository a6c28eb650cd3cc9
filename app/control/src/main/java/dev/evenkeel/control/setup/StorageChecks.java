package dev.evenkeel.control.setup;

import com.fasterxml.jackson.databind.JsonNode;
import dev.evenkeel.control.cluster.Resource;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Whether the claims that runs mount exist, and can be shared by their pods. */
final class StorageChecks {
  private static final Resource CLASS = new Resource("storage.k8s.io", "v1", "StorageClass");

  /** Provisioners of disks that only one node can attach. */
  private static final Pattern BLOCK_DISKS =
      Pattern.compile(
          "ebs\\.csi\\..*|pd\\.csi\\..*|disk\\.csi\\..*|kubernetes\\.io/(aws-ebs|gce-pd|azure-disk)|rancher\\.io/local-path");

  private static final String ELSEWHERE =
      "Set data.storageClass to a shared file system, such as EFS. Or keep all data on S3, with"
          + " data.enabled=false and data.claim=\"\".";

  private StorageChecks() {}

  static void run(Inspection look) {
    SortedSet<String> claims = new TreeSet<>();
    look.jobs()
        .values()
        .forEach(
            job ->
                job.spec().driverPod().getSpec().getVolumes().stream()
                    .flatMap(volume -> Stream.ofNullable(volume.getPersistentVolumeClaim()))
                    .forEach(claim -> claims.add(claim.getClaimName())));
    if (!look.read(Resource.CLAIM, "evenkeel-data").isMissingNode()) {
      claims.add("evenkeel-data");
    }
    claims.forEach(name -> check(look, name, look.read(Resource.CLAIM, name)));
    look.otherwise(
        claims.isEmpty()
            ? "No job mounts a claim."
            : "These claims are usable: " + String.join(", ", claims) + ".");
  }

  private static void check(Inspection look, String name, JsonNode claim) {
    boolean shared = claim.at("/spec/accessModes").toString().contains("Many");
    if (claim.isMissingNode()) {
      look.fault(
          "A job mounts the claim " + name + ", which does not exist.",
          "Create it, or correct the job's data.claim or volumes.");
    } else if (!claim.at("/status/phase").asText().equals("Bound")) {
      String className = claim.at("/spec/storageClassName").asText();
      JsonNode storageClass =
          className.isEmpty() ? claim.path("none") : look.read(CLASS.path("") + "/" + className);
      String the = "The claim " + name + " has no volume";
      if (storageClass.isMissingNode()) {
        look.fault(
            the
                + ", and "
                + (className.isEmpty()
                    ? "the cluster has no default storage class."
                    : "there is no storage class " + className + "."),
            "Delete the claim. " + ELSEWHERE);
      } else if (shared
          && BLOCK_DISKS.matcher(storageClass.path("provisioner").asText()).matches()) {
        look.fault(
            the + ", since the storage class " + className + " has no ReadWriteMany.",
            "Delete the claim. " + ELSEWHERE);
      } else {
        look.warning(
            the + " yet.",
            "If it stays so, read why: kubectl describe pvc " + name + " -n " + look.namespace());
      }
    } else if (!shared && look.read("/api/v1/nodes?limit=2").path("items").size() > 1) {
      look.warning(
          "Only one node at a time can mount the claim "
              + name
              + ", so executors on other nodes cannot start.",
          ELSEWHERE);
    }
  }
}
