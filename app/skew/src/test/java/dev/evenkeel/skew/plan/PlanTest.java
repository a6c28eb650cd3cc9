package dev.evenkeel.skew.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanTest {
  private static final long TOP_METRIC = 1;
  private static final String BY_KIND = "Exchange hashpartitioning(kind#1L, 16)";

  /** Each chain is a plan from the top down, above a scan. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          HashAggregate(functions=[partial_max(x)]) > BroadcastHashJoin [k], [k], Inner, BuildRight > AQEShuffleRead > Exchange hashpartitioning(kind#1L, 16) | the broadcast join after the shuffle by kind
          BroadcastHashJoin [k], [k], Inner, BuildRight > AQEShuffleRead local > Exchange hashpartitioning(kind#1L, 16) | the broadcast join
          BroadcastHashJoin [k], [k], Inner, BuildRight > HashAggregate(functions=[max(x)]) > Exchange hashpartitioning(k#1, 16) | the aggregate on k
          HashAggregate(functions=[partial_max(x)]) > Exchange hashpartitioning(k#1, 16), REPARTITION_BY_COL | the shuffle on k
          HashAggregate(functions=[max(x)]) > Exchange hashpartitioning(_groupingexpression#7, 16) > Project [x#1, substr(a#2, 1, 3) AS _groupingexpression#7] | the aggregate on substr(a, 1, 3)
          Window [rank()] > Exchange hashpartitioning(knownfloatingpointnormalized(normalizenanandzero(price#3)), 16) | the window on price
          Window [rank()] > Exchange hashpartitioning(_w0#3, day#4, 16) > Project [day#4, ann AS _w0#3] | the window on 'ann', day
          CometHashJoin [k], [k], Inner, BuildLeft > CometColumnarExchange hashpartitioning(k#1, 16) | the join on k
          CometSort [k#1], [k#1 ASC NULLS FIRST] > AQEShuffleRead > ShuffleQueryStage 0 > CometExchange rangepartitioning(k#1 ASC NULLS FIRST, 16) | the sort on k
          GpuShuffledSymmetricHashJoin FullOuter, [k], [k] > GpuShuffleCoalesce > GpuColumnarExchange gpuhashpartitioning(k#1, 16) | the full outer join on k
          Execute GpuInsertIntoHadoopFsRelationCommand > GpuColumnarExchange gpuhashpartitioning(day#1, 16) | the write on day
          PhotonGroupingAgg(functions=[finalmerge_sum(x)]) > PhotonShuffleExchangeSource > ShuffleQueryStage 0 > PhotonShuffleMapStage > PhotonShuffleExchangeSink hashpartitioning(k#1, 16) | the aggregate on k
          PhotonBroadcastHashJoin [k], [k], Inner, BuildLeft > PhotonShuffleExchangeSource > PhotonShuffleExchangeSink SinglePartition | ''
          Project [a] > Scan parquet JoinedWindows | the scan
          """)
  void blamesWhatTheShuffleFeeds(String chain, String blamed) {
    ObjectNode below = node("Scan parquet");
    List<String> nodes = List.of(chain.split(" > ", -1));
    for (int i = nodes.size() - 1; i >= 0; i--) {
      below = node(nodes.get(i), below);
    }

    assertThat(blame(below, Map.of())).isEqualTo(blamed);
  }

  @Test
  void ofTwoShufflesItIsTheOneThatTheSlowTaskReadMostFrom() {
    ObjectNode windowed =
        measured(node("Exchange hashpartitioning(user#1, 16)"), "records read", 2);
    ObjectNode joined = measured(node(BY_KIND), "records read", 3);
    ObjectNode union = node("Union", node("Window", windowed), node("SortMergeJoin", joined));

    assertThat(blame(union, Map.of(2L, 900L, 3L, 10L))).isEqualTo("the window on user");
    assertThat(blame(union, Map.of(2L, 10L, 3L, 900L))).isEqualTo("the join on kind");
  }

  @ParameterizedTest
  @CsvSource({"collect_list, the aggregate on kind", "sum, the scan"})
  void anAggregateThatCollectsRowsFillsTheMemoryOfTheScansTasks(String function, String blamed) {
    ObjectNode partial =
        node("ObjectHashAggregate(functions=[partial_" + function + "(s)])", node("Scan parquet"));

    assertThat(
            new Plan(node(BY_KIND, measured(partial, "time", TOP_METRIC)))
                .operatorOf(Set.of(TOP_METRIC), Set.of(), Map.of(), Map.of()))
        .hasValueSatisfying(scan -> assertThat(scan.inWords()).isEqualTo("the scan"))
        .hasValueSatisfying(scan -> assertThat(scan.holdingMemory().inWords()).isEqualTo(blamed));
  }

  private static String blame(ObjectNode top, Map<Long, Long> slowestTask) {
    return new Plan(measured(top, "time", TOP_METRIC))
        .operatorOf(Set.of(TOP_METRIC), Set.of(), Map.of(), slowestTask)
        .map(Operator::inWords)
        .orElse("");
  }

  private static ObjectNode measured(ObjectNode node, String metric, long id) {
    node.putArray("metrics").addObject().put("name", metric).put("accumulatorId", id);
    return node;
  }

  private static ObjectNode node(String detail, ObjectNode... children) {
    ObjectNode node = JsonNodeFactory.instance.objectNode().put("simpleString", detail);
    node.put("nodeName", detail.matches("(Execute|Scan) .*") ? detail : detail.split("[ (]", 2)[0]);
    node.putArray("children").addAll(List.of(children));
    return node;
  }
}
