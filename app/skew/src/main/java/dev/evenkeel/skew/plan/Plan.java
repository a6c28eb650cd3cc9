package dev.evenkeel.skew.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.evenkeel.model.Figures;
import dev.evenkeel.model.Secrets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query's physical plan, cut at its exchanges into the pieces that run as stages. */
public final class Plan {
  private final List<Piece> pieces = new ArrayList<>();

  /** The ids of the metrics that say how much each exchange holds. */
  private final Set<Long> sizeMetrics = new HashSet<>();

  /** Takes the {@code sparkPlanInfo} of an SQL event. */
  public Plan(JsonNode root) {
    visit(root, newPiece(), null);
  }

  public boolean measuresSizeWith(long metric) {
    return sizeMetrics.contains(metric);
  }

  /**
   * The operator behind a stage. A finished stage is known by the metrics that it updated; a
   * running one only by the names of its code-generated parts.
   *
   * @param sizes the values of the size metrics so far
   */
  public Optional<Operator> operatorOf(
      Set<Long> metrics, Set<String> scopes, Map<Long, Long> sizes) {
    return best(piece -> piece.metrics.stream().filter(metrics::contains).count())
        .or(() -> best(piece -> piece.codegen.stream().filter(scopes::contains).count()))
        .flatMap(piece -> piece.operator(sizes));
  }

  private Optional<Piece> best(ToLongFunction<Piece> matches) {
    return pieces.stream()
        .filter(piece -> matches.applyAsLong(piece) > 0)
        .max(Comparator.comparingLong(matches));
  }

  private Piece newPiece() {
    Piece piece = new Piece();
    pieces.add(piece);
    return piece;
  }

  /** Walks down, carrying the nearest step above that works by key. */
  private void visit(JsonNode node, Piece piece, @Nullable Step above) {
    String name = node.path("nodeName").asText().strip();
    String detail = node.path("simpleString").asText();
    if ((name.contains("Broadcast") && name.endsWith("Exchange")) || name.contains("Subquery")) {
      node.path("children").forEach(child -> visit(child, newPiece(), null));
    } else if (name.endsWith("Exchange") && !name.startsWith("Reused")) {
      shuffle(
          node,
          detail,
          piece,
          above == null ? new Step(name, Operator.Kind.SHUFFLE, detail) : above);
    } else {
      if (!name.startsWith("Reused")) {
        node.path("metrics")
            .forEach(metric -> piece.metrics.add(metric.path("accumulatorId").asLong()));
      }
      if (name.startsWith("WholeStageCodegen (")) {
        piece.codegen.add(name);
      } else if (piece.scan == null && (name.contains("Scan") || name.equals("Range"))) {
        piece.scan = Figures.shorten(Secrets.redact(name), 80);
      }
      Step nearest =
          Operator.kindOf(name, detail).map(kind -> new Step(name, kind, detail)).orElse(above);
      if (nearest != null && name.contains("ShuffleRead") && detail.contains("skewed")) {
        nearest.split = true;
      }
      node.path("children").forEach(child -> visit(child, piece, nearest));
    }
  }

  private void shuffle(JsonNode exchange, String detail, Piece reader, Step consumer) {
    Piece writer = newPiece();
    Map<String, Long> ids = new HashMap<>();
    for (JsonNode metric : exchange.path("metrics")) {
      String name = metric.path("name").asText();
      long id = metric.path("accumulatorId").asLong();
      ids.put(name.replaceFirst(" total .*", ""), id);
      (name.contains("read") || name.contains("fetch") ? reader : writer).metrics.add(id);
    }
    Input input =
        new Input(
            ShuffleKeys.of(detail),
            ids.getOrDefault("data size", -1L),
            ids.getOrDefault("shuffle records written", -1L),
            ids.getOrDefault("shuffle bytes written", -1L));
    sizeMetrics.addAll(List.of(input.sizeMetric(), input.rowsMetric(), input.bytesMetric()));
    consumer.inputs.add(input);
    reader.consumers.add(consumer);
    exchange.path("children").forEach(child -> visit(child, writer, null));
  }

  private record Input(List<String> keys, long sizeMetric, long rowsMetric, long bytesMetric) {}

  private static final class Piece {
    final Set<Long> metrics = new HashSet<>();
    final Set<String> codegen = new HashSet<>();
    final List<Step> consumers = new ArrayList<>();
    @Nullable String scan;

    Optional<Operator> operator(Map<Long, Long> sizes) {
      return consumers.stream()
          .min(Comparator.comparing(step -> step.kind))
          .map(step -> step.operator(sizes))
          .or(
              () ->
                  Optional.ofNullable(scan).map(name -> Operator.named(name, Operator.Kind.SCAN)));
    }
  }

  private static final class Step {
    final String name;
    final Operator.Kind kind;
    final boolean keepsLeft;
    final boolean keepsRight;
    final List<Input> inputs = new ArrayList<>();
    boolean split;

    Step(String name, Operator.Kind kind, String detail) {
      this.name = name.replace("(skew=true)", "");
      this.kind = kind;
      keepsLeft = detail.matches("(?s).*\\], (Left|Existence).*");
      keepsRight = detail.contains("], RightOuter");
      split = name.contains("skew=true");
    }

    Operator operator(Map<Long, Long> sizes) {
      Long smallest = null;
      if (kind == Operator.Kind.JOIN && inputs.size() == 2) {
        // The side whose unmatched rows an outer join keeps cannot be the broadcast one.
        smallest =
            inputs.subList(keepsLeft ? 1 : 0, keepsRight ? 1 : 2).stream()
                .flatMap(input -> Stream.ofNullable(sizes.get(input.sizeMetric())))
                .min(Long::compare)
                .orElse(null);
      }
      return new Operator(
          name,
          kind,
          inputs.get(0).keys(),
          split,
          smallest,
          inputs.stream().mapToLong(input -> sizes.getOrDefault(input.rowsMetric(), 0L)).sum(),
          inputs.stream().mapToLong(input -> sizes.getOrDefault(input.bytesMetric(), 0L)).sum());
    }
  }
}
