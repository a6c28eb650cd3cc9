package dev.evenkeel.skew.errors;

import java.util.regex.Pattern;

/**
 * What an error's text shows. The first that matches counts, so a symptom comes before those whose
 * words its message may also hold.
 */
public enum Symptom {
  BROADCAST(
      "Not enough memory to build and broadcast|Cannot broadcast the table"
          + "|Could not execute broadcast in|Size of broadcasted table far exceeds"),
  RESULT_SIZE("bigger than (spark\\.driver\\.)?maxResultSize"),
  DISK_FULL(
      "No space left on device|Disk quota exceeded|not enough space on the disk"
          + "|Could not find any valid local directory|low on resource: (ephemeral-storage|inodes)"
          + "|ephemeral local storage usage exceeds|exceeded its local ephemeral storage"
          + "|Usage of EmptyDir volume|DiskPressure"),
  GPU_MEMORY("GPU OutOfMemory|Gpu\\w*OOM|CUDA out of memory|cudaErrorMemoryAllocation|RMM failure"),
  PYTHON_MEMORY("(?m)^(?:[\\w.]+\\.)?_?(?:Array|Arrow)?MemoryError\\b"),
  NATIVE_MEMORY(
      "OutOfDirectMemoryError|[Dd]irect buffer memory|OutOfMemoryError: (Metaspace|Compressed"
          + " class|[Uu]nable to create)|Photon ran out of memory|Additional allocation failed"
          + "|Resources exhausted: |arrow\\.memory\\.OutOfMemoryException|Cpu\\w*RetryOOM"
          + "|std::bad_alloc|Cannot allocate memory|insufficient memory for the Java Runtime"),
  HEAP(
      // YARN quotes the command line, with its -XX:OnOutOfMemoryError, whatever went wrong.
      "(?<!On)OutOfMemoryError|UNABLE_TO_ACQUIRE_MEMORY|Unable to acquire \\d+ bytes of memory"
          + "|bytes memory to build hash relation|not enough memory to build hash map"
          + "|\\(JVM OOM\\)"
          + "|^evenkeel: .{0,20}ran out of memory"),
  /** Comes before the container's limit: a pod that goes with its node also ends with 137. */
  NODE_LOST(
      "(?i)node shutdown|NodeShutdown|NodeLost|preempt(ed|ion)|decommission|on a \\*lost\\* node"
          + "|ContainerStatusUnknown|deleted by a user or the framework|EvictionByEvictionAPI"
          + "|DeletionBy(TaintManager|PodGC)"),
  CONTAINER_LIMIT(
      "OOMKilled|exceeding (physical |virtual )?memory limits|beyond (physical|virtual) memory"
          + "|low on resource: memory|(?i:exit(ed with)? (code|status)( is|:)? (137|-104)\\b)"),
  PYTHON_CRASH("Python worker exited unexpectedly \\(crashed\\)(?!: Fatal Python error)"),
  /** The driver could not fetch a large result, and does not say why. */
  RESULT_LOST("TaskResultLost|Exception while getting task result: .*unread block data"),
  EXECUTOR_LOST(
      "ExecutorLostFailure|FetchFailed|Max number of executor failures|Master removed our app"
          // An executor that is dying turns its next task away.
          + "|Executor\\$TaskRunner\\S* rejected from"),
  BAD_INPUT(
      "PATH_NOT_FOUND|[Pp]ath does not exist|FAILED_READ_FILE|CANNOT_READ_FILE_FOOTER"
          + "|FileNotFoundException(?!.*(blockmgr-|Permission denied))|NoSuchKey|NoSuchBucket"
          + "|is not a Parquet file|Could not read footer|ParquetDecodingException"
          + "|Malformed ORC file|Not an Avro data file|Unexpected end of input stream"
          + "|[Nn]ot (a gzip file|in GZIP format)|ChecksumException|MALFORMED_RECORD_IN_PARSING"
          + "|Malformed records are detected|UNABLE_TO_INFER_SCHEMA|Unable to infer schema"
          + "|(?m:^FileNotFoundError)"),
  /** Says only that Spark was stopped, and not why. */
  SHUTDOWN(
      "SparkContext (was|has been) shut ?down|stopped SparkContext|Py4JNetworkError"
          + "|py4j\\.protocol\\.Py4JError"),
  /** A limit or a fault of Spark's own, which has no cause of its own. */
  SPARK_FAULT(
      "Exception while getting task result|"
          + "\\[INTERNAL_ERROR|Rpc(Timeout|EndpointNotFound)Exception|Could not find"
          + " CoarseGrained|BlockNotFoundException|Failed to get broadcast_|exceeds max allowed:"
          + " spark\\.rpc|Kryo serialization failed: Buffer overflow|KRYO_BUFFER_OVERFLOW|Too large"
          + " frame|Cannot grow BufferHolder|Python worker failed to connect back|Checkpoint block"
          + " \\S+ not found|stage with indeterminate output|InternalCompilerException|cannot run"
          + " anywhere due to node and executor|TaskCommitDenied|Authorized"
          + " committer|FileNotFoundException.*blockmgr-|Stream is corrupted"),
  OWN_ERROR("");

  private final Pattern pattern;

  Symptom(String regex) {
    pattern = Pattern.compile(regex);
  }

  boolean isIn(String text) {
    return pattern.matcher(text).find();
  }

  /** Whether it is said of a container or a node. In an exception, such words are the job's own. */
  boolean isOfPods() {
    return this == NODE_LOST || this == CONTAINER_LIMIT;
  }

  public boolean isMemory() {
    return switch (this) {
      case GPU_MEMORY, PYTHON_MEMORY, NATIVE_MEMORY, HEAP, CONTAINER_LIMIT, PYTHON_CRASH -> true;
      default -> false;
    };
  }

  public boolean isLoss() {
    return this == NODE_LOST || this == EXECUTOR_LOST;
  }
}
