package dev.evenkeel.skew.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;
import net.jpountz.lz4.LZ4Exception;
import org.xerial.snappy.SnappyError;

/** Streams the events of a log's parts to a listener, and notes what could not be read. */
public final class EventReader {
  /** Each level of a plan is two levels of JSON. */
  private static final int MAX_NESTING = 2000;

  private static final int MAX_STRING = 4_000_000;
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_NESTING)
                  .maxStringLength(MAX_STRING)
                  .build())
          .build();

  /** A file that shows no event in this many lines is not read to its end. */
  private static final int LINES_TO_FIRST_EVENT = 100;

  private static final byte[] TASK_END = "{\"Event\":\"SparkListenerTaskEnd\"".getBytes(UTF_8);

  private static final byte[] LAUNCH_TIME = "\"Launch Time\":".getBytes(UTF_8);
  private static final byte[] FINISH_TIME = "\"Finish Time\":".getBytes(UTF_8);

  /** Of an executor's many metrics, only this first one is needed. */
  private static final byte[] HEAP_OF_TASK =
      "\"Task Executor Metrics\":{\"JVMHeapMemory\":".getBytes(UTF_8);

  /** Most of a large log's bytes are in these fields of its task events, and few are needed. */
  private static final List<byte[]> UNUSED_OF_TASK =
      Stream.of("\"Accumulables\":[", "\"Push Based Shuffle\":{")
          .map(opening -> opening.getBytes(UTF_8))
          .toList();

  private final EventListener listener;
  private long events;
  private long damaged;

  public EventReader(EventListener listener) {
    this.listener = listener;
  }

  /** Reads one part as far as it can be read, and closes it. */
  public void read(InputStream part) throws IOException {
    try (part) {
      try (InputStream in = Codecs.unpack(part)) {
        Lines lines = new Lines(in);
        long giveUpAt = damaged + LINES_TO_FIRST_EVENT;
        while ((events > 0 || damaged < giveUpAt) && lines.next()) {
          line(lines);
        }
      } catch (IOException | SnappyError | LZ4Exception cutOff) {
        damaged++;
      }
    }
  }

  /** Whether anything read so far was a Spark event. */
  public boolean sawEvents() {
    return events > 0;
  }

  /** The lines, and ends of parts, that could not be read. */
  public long damaged() {
    return damaged;
  }

  private boolean wantsMetrics(Lines taskEnd) {
    long fromMs = listener.taskMetricsFromMs();
    if (fromMs == Long.MAX_VALUE) {
      return false;
    }
    long finishMs = taskEnd.numberAfter(FINISH_TIME);
    return finishMs < 0 || finishMs - taskEnd.numberAfter(LAUNCH_TIME) >= fromMs;
  }

  private void line(Lines line) throws IOException {
    if (line.startsWith(TASK_END) && !wantsMetrics(line)) {
      UNUSED_OF_TASK.forEach(line::empty);
      line.emptyAfterNumber(HEAP_OF_TASK);
    }
    try (JsonParser parser = JSON.createParser(line)) {
      JsonToken first = parser.nextToken();
      if (first == null) {
        return;
      }
      // Spark writes the type first, in every version.
      String name =
          first == JsonToken.START_OBJECT && "Event".equals(parser.nextFieldName())
              ? parser.nextTextValue()
              : null;
      if (name == null) {
        damaged++;
        return;
      }
      events += name.contains("SparkListener") ? 1 : 0;
      EventType type = EventType.named(name);
      if (type != null) {
        listener.accept(type, type.shape().readFields(parser));
      }
    } catch (JsonProcessingException | CharConversionException notAnEvent) {
      damaged++;
    }
  }
}
