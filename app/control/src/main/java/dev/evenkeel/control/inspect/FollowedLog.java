package dev.evenkeel.control.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.evenkeel.control.cluster.Cluster;
import dev.evenkeel.control.cluster.Resource;
import dev.evenkeel.control.cluster.Unreachable;
import dev.evenkeel.control.rerun.PollClock;
import dev.evenkeel.control.runs.DriverPod;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Follows a container's log until the container ends. When the stream is cut, it asks again from a
 * little before the last line, and passes over the lines that it has had.
 */
public final class FollowedLog {
  /** Standard output and error get their times apart, so lines can be slightly out of order. */
  private static final Duration OVERLAP = Duration.ofSeconds(2);

  private static final Duration PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(5);

  private record Line(Instant time, String text) {}

  private final Cluster cluster;
  private final PollClock clock;
  private final Consumer<String> out;
  private final Consumer<String> notes;
  private final Deque<Line> recent = new ArrayDeque<>();
  private final Set<Line> expectedAgain = new HashSet<>();
  private Instant first = Instant.MAX;
  private boolean resuming;

  public FollowedLog(
      Cluster cluster, PollClock clock, Consumer<String> out, Consumer<String> notes) {
    this.cluster = cluster;
    this.clock = clock;
    this.out = out;
    this.notes = notes;
  }

  /** Begins with the last {@code tail} lines, or with all if that is negative. */
  public void follow(String pod, String container, int tail) {
    Instant lastAnswer = clock.instant();
    while (true) {
      LineSplitter lines = new LineSplitter(this::take);
      try {
        Optional<JsonNode> found = cluster.get(Resource.POD, pod);
        lastAnswer = clock.instant();
        if (found.isEmpty()) {
          notes.accept("The pod " + pod + " has been deleted.");
          return;
        }
        // Only a stream that began after the container's end is known to hold its last line.
        boolean ended = hasEnded(new DriverPod(found.get()), container);
        resuming = !recent.isEmpty();
        expectedAgain.addAll(recent);
        try {
          cluster.streamLog(pod, container, tail, resuming ? since(recent.getLast()) : null, lines);
        } finally {
          lastAnswer = clock.instant();
        }
        if (ended) {
          lines.finish();
          return;
        }
      } catch (Unreachable e) {
        if (lastAnswer.plus(LONGEST_OUTAGE).isBefore(clock.instant())) {
          throw e;
        }
      }
      clock.sleep(PAUSE);
    }
  }

  private static boolean hasEnded(DriverPod pod, String container) {
    return pod.over()
        || pod.status()
            .containers()
            .anyMatch(
                status ->
                    status.path("name").asText().equals(container)
                        && status.path("state").has("terminated"));
  }

  /** The API server takes whole seconds. */
  private static Instant since(Line last) {
    return last.time().minus(OVERLAP).truncatedTo(ChronoUnit.SECONDS);
  }

  private void take(String stamped) {
    String[] parts = stamped.split(" ", 2);
    Line line;
    try {
      line = new Line(Instant.parse(parts[0]), parts.length == 2 ? parts[1] : "");
    } catch (DateTimeParseException e) {
      // The kubelet writes its own errors into the stream.
      notes.accept(stamped);
      return;
    }
    if (resuming && line.time().isAfter(recent.getLast().time())) {
      notes.accept(
          "Lines may be missing here: the node started a new log file while the connection was"
              + " cut.");
    }
    resuming = false;
    if (expectedAgain.remove(line) || (!expectedAgain.isEmpty() && line.time().isBefore(first))) {
      return;
    }
    first = recent.isEmpty() ? line.time() : first;
    recent.add(line);
    while (recent.getFirst().time().isBefore(since(line).minus(OVERLAP))) {
      expectedAgain.remove(recent.removeFirst());
    }
    out.accept(line.text());
  }

  /** Hands on whole lines only, since a stream may be cut inside one. */
  private static final class LineSplitter extends OutputStream {
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private final Consumer<String> sink;

    LineSplitter(Consumer<String> sink) {
      this.sink = sink;
    }

    @Override
    public void write(int octet) {
      if (octet == '\n') {
        finish();
      } else {
        line.write(octet);
      }
    }

    void finish() {
      if (line.size() > 0) {
        sink.accept(line.toString(UTF_8));
        line.reset();
      }
    }
  }
}
