package dev.evenkeel.plugin.ui;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.toList;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.ui.UIUtils;
import scala.xml.Utility;

/**
 * The tab's HTML, in the classes of Spark's own pages. It has no script, and all text is escaped.
 */
final class TabPage {
  private static final int PLOT_WIDTH = 192;
  private static final int PLOT_HEIGHT = 44;

  private final String base;
  private final StringBuilder html = new StringBuilder();

  TabPage(String base) {
    this.base = base;
  }

  String of(List<StageNote> stages) {
    List<List<StageNote>> queries =
        stages.stream()
            .sorted(
                Comparator.comparingLong((StageNote one) -> -one.recoverableMs)
                    .thenComparingInt(one -> one.stage))
            .collect(Collectors.groupingBy(one -> one.query.page, LinkedHashMap::new, toList()))
            .values()
            .stream()
            .sorted(Comparator.comparingLong(query -> -recoverableMs(query)))
            .collect(toList());
    Map<Boolean, List<List<StageNote>>> slow =
        queries.stream()
            .collect(
                Collectors.partitioningBy(query -> query.stream().anyMatch(one -> one.lostMs > 0)));
    List<List<StageNote>> costly = slow.getOrDefault(true, emptyList());
    List<List<StageNote>> free = slow.getOrDefault(false, emptyList());
    html.append("<div id=\"evenkeel\"><p>");
    if (costly.isEmpty()) {
      html.append("No query has lost time to one slow task.</p>");
    } else {
      html.append("<strong>Recoverable time:</strong> ")
          .append(time(recoverableMs(stages)))
          .append(". That is how much sooner the job would end if these stages were even.</p>");
      table("Queries that waited for one task", costly);
    }
    if (!free.isEmpty()) {
      table("Queries whose hot values cost too little to count", free);
    }
    return html.append("</div>").toString();
  }

  private static long recoverableMs(List<StageNote> stages) {
    return stages.stream().mapToLong(stage -> stage.recoverableMs).sum();
  }

  private void table(String title, List<List<StageNote>> queries) {
    html.append("<h4>").append(title).append(" (").append(queries.size()).append(")</h4>");
    html.append("<table class=\"table table-bordered table-sm table-striped\"><thead><tr>");
    html.append("<th style=\"width:24%\">Query</th><th style=\"width:8%\">Recoverable</th>");
    html.append("<th style=\"width:20%\">Hot values</th><th>What auto did</th>");
    html.append(
        "<th style=\"width:6%\">Stage</th><th style=\"width:260px\">Task times,"
            + " sorted</th></tr></thead><tbody>");
    for (List<StageNote> query : queries) {
      List<StageNote> shown = lastReaders(query);
      for (int i = 0; i < shown.size(); i++) {
        html.append("<tr>");
        if (i == 0) {
          query(query, shown.size());
        }
        stage(shown.get(i));
        html.append("</tr>");
      }
    }
    html.append("</tbody></table>");
  }

  /**
   * A split reads a hot partition in several stages. Unless they lost time, the last stands for
   * all.
   */
  private static List<StageNote> lastReaders(List<StageNote> query) {
    return query.stream()
        .filter(
            one ->
                one.lostMs > 0
                    || query.stream()
                        .noneMatch(
                            other ->
                                other.hotValues.equals(one.hotValues)
                                    && (other.lostMs > 0 || other.stage > one.stage)))
        .collect(toList());
  }

  private void query(List<StageNote> stages, int rows) {
    QueryNote query = Collections.max(stages, Comparator.comparingInt(one -> one.stage)).query;
    List<String> names =
        Stream.of(
                query.dbtNode,
                query.description,
                query.writes.isEmpty() ? "" : "writing " + query.writes,
                query.callSite)
            .filter(name -> !name.isEmpty())
            .collect(toList());
    html.append("<td rowspan=\"").append(rows).append("\" style=\"overflow-wrap:anywhere\">");
    link(query.page, names.isEmpty() ? "Query " + query.page.replaceAll("\\D", "") : names.get(0));
    names.stream()
        .skip(1)
        .forEach(name -> html.append("<div class=\"small\">").append(text(name)).append("</div>"));
    html.append("</td><td rowspan=\"")
        .append(rows)
        .append("\" data-recoverable-ms=\"")
        .append(recoverableMs(stages))
        .append("\">");
    html.append(time(recoverableMs(stages))).append("</td>");
  }

  private void stage(StageNote stage) {
    html.append("<td style=\"overflow-wrap:anywhere\">");
    stage.hotValues.forEach(value -> html.append("<div>").append(text(value)).append("</div>"));
    html.append(stage.hotValues.isEmpty() ? "None is named." : "");
    html.append("</td><td>").append(text(stage.auto)).append("</td><td>");
    link(
        "/stages/stage/?id=" + stage.stage + "&attempt=" + stage.attempt,
        stage.attempt == 0 ? String.valueOf(stage.stage) : stage.key);
    html.append(stage.running ? "<div class=\"small\">running</div>" : "").append("</td><td>");
    if (stage.profile.length > 0) {
      plot(stage);
    }
    html.append("</td>");
  }

  private void plot(StageNote stage) {
    int bars = stage.profile.length;
    long slowest = stage.profile[bars - 1];
    int width = Math.min(PLOT_WIDTH / bars, 24);
    html.append(
        "<svg role=\"img\" aria-label=\"Task times\" width=\""
            + PLOT_WIDTH
            + "\" height=\""
            + PLOT_HEIGHT
            + "\">");
    for (int i = 0; i < bars; i++) {
      long height = Math.max(1, PLOT_HEIGHT * stage.profile[i] / Math.max(1, slowest));
      html.append(
          String.format(
              Locale.ROOT,
              "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\""
                  + " fill=\"%s\"><title>%s</title></rect>",
              i * width,
              PLOT_HEIGHT - height,
              width - 1,
              height,
              i == bars - 1 && stage.lostMs > 0 ? "#dc3545" : "#3ec0ff",
              time(stage.profile[i])));
    }
    html.append("</svg><div class=\"small\">")
        .append(stage.tasks)
        .append(stage.tasks == 1 ? " task" : " tasks");
    html.append(", median ")
        .append(time(stage.medianMs))
        .append(", slowest ")
        .append(time(slowest))
        .append("</div>");
  }

  private void link(String path, String label) {
    html.append("<a href=\"")
        .append(text(base + path))
        .append("\">")
        .append(text(label))
        .append("</a>");
  }

  private static String time(long ms) {
    return UIUtils.formatDuration(ms);
  }

  private static String text(String foreign) {
    return Utility.escape(foreign);
  }
}
