package dev.evenkeel.skew.errors;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErrorTextTest {
  private static final String PY4J =
      """
      Traceback (most recent call last):
        File "job.py", line 9, in <module>
          except MemoryError:
      py4j.protocol.Py4JJavaError: An error occurred while calling o51.save.
      : org.apache.spark.SparkException: Job aborted due to stage failure: Task 0 in stage 1.0 \
      failed 4 times, most recent failure: Lost task 0.3 in stage 1.0 (TID 4) (10.0.0.1 executor 1): \
      """;

  @Test
  void givesPythonsExceptionAndNotPy4Js() {
    String log =
        "INFO starting\n"
            + PY4J
            + """
            org.apache.spark.api.python.PythonException: Traceback (most recent call last):
              File "job.py", line 5, in price
            KeyError: 'order 7'

            \tat org.apache.spark.api.python.PythonRunner.read(PythonRunner.scala:1)
            26/01/01 00:00:00 WARN Utils: java.io.FileNotFoundException: while stopping
            """;

    assertThat(ErrorText.ofException(ErrorText.lastWords(log)))
        .isEqualTo(new ErrorText(Symptom.OWN_ERROR, "KeyError: 'order 7'"));
  }

  @Test
  void givesJavasFirstOwnExceptionWithItsRootCause() {
    String text =
        PY4J
            + """
            org.apache.spark.SparkException: Task failed while writing rows.
            \tat a.B.c(B.java:1)
            Caused by: shop.BadOrder: order 7
            Caused by: java.lang.NumberFormatException: For input string: "x"
            """;

    assertThat(ErrorText.ofException(text).words())
        .isEqualTo(
            "shop.BadOrder: order 7 (caused by java.lang.NumberFormatException: For input string:"
                + " \"x\")");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          org.apache.spark.memory.SparkOutOfMemoryError: Unable to acquire 65536 bytes of memory | HEAP
          java.lang.OutOfMemoryError: GC overhead limit exceeded                                 | HEAP
          java.lang.OutOfMemoryError: Cannot reserve 9 bytes of direct buffer memory             | NATIVE_MEMORY
          java.lang.OutOfMemoryError: Not enough memory to build and broadcast the table         | BROADCAST
          org.apache.spark.memory.SparkOutOfMemoryError: spill() : No space left on device       | DISK_FULL
          numpy.core._exceptions._ArrayMemoryError: Unable to allocate 9 GiB                     | PYTHON_MEMORY
          org.apache.spark.SparkException: Python worker exited unexpectedly (crashed)           | PYTHON_CRASH
          Python worker exited unexpectedly (crashed): Fatal Python error: Segmentation fault    | OWN_ERROR
          [PATH_NOT_FOUND] Path does not exist: s3a://lake/x                                     | BAD_INPUT
          java.io.FileNotFoundException: /tmp/blockmgr-1/shuffle_0.data                          | SPARK_FAULT
          RuntimeError: my tool ended with exit code 137 and was preempted                       | OWN_ERROR
          RuntimeError: my tool ended with exit code 52                                          | OWN_ERROR
          """)
  void knowsAnErrorByItsWords(String text, Symptom symptom) {
    assertThat(ErrorText.ofException(text).symptom()).isEqualTo(symptom);
  }
}
