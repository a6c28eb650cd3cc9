package dev.evenkeel.skew.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      value = {
        "{\"a\":1,\"x\":[{\"s\":\"]\\\"}\\\\\"},[2]],\"b\":3} > {\"a\":1,\"x\":[],\"b\":3}",
        "{\"s\":\"\\\"x\\\":[1]\"} > {\"s\":\"\\\"x\\\":[1]\"}",
        "{\"x\":[\"cut\\ > {\"x\":[\"cut\\",
        "{\"x\":[1,2 > {\"x\":[1,2"
      })
  void emptiesAWholeListAndNeverTouchesTheNextLine(String line, String expected)
      throws IOException {
    Lines lines = new Lines(new ByteArrayInputStream((line + "\n{\"x\":[9]}\"]]").getBytes(UTF_8)));
    assertThat(lines.next()).isTrue();
    lines.empty("\"x\":[".getBytes(UTF_8));
    assertThat(new String(lines.readAllBytes(), UTF_8)).isEqualTo(expected + "\n");
    assertThat(lines.next()).isTrue();
    assertThat(lines).hasContent("{\"x\":[9]}\"]]");
  }
}
