package dev.evenkeel.plugin.shuffle;

import dev.evenkeel.plugin.spark.Plans;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;

/** Writes an expression in the user's columns, without the ids and columns that Spark made up. */
final class ColumnNames {
  private static final Pattern MADE_UP =
      Pattern.compile("\\b(?:_\\w+|pythonUDF\\d+)#(\\d{1,18})L?");
  private static final int MAX_LENGTH = 200;

  /** How many nodes below the shuffle a made-up column's definition is looked for. */
  private static final int MAX_DEPTH = 20;

  private final Map<Long, Expression> definitions = new HashMap<>();

  ColumnNames(SparkPlan exchange) {
    collect(exchange, 0);
  }

  private void collect(SparkPlan node, int depth) {
    for (Expression expression : Plans.expressions(node)) {
      if (expression instanceof Alias && isMadeUp((Alias) expression)) {
        definitions.put(((Alias) expression).exprId().id(), ((Alias) expression).child());
      }
    }
    Plans.pythonColumns(node).forEach((id, function) -> definitions.put(id.id(), function));
    if (depth < MAX_DEPTH) {
      if (node instanceof QueryStageExec) {
        collect(((QueryStageExec) node).plan(), depth + 1);
      }
      Plans.children(node).forEach(child -> collect(child, depth + 1));
    }
  }

  /** A user's own column may begin with an underscore, as the {@code _c0} of a CSV file does. */
  private static boolean isMadeUp(Alias alias) {
    return alias.name().matches("_(groupingexpression|we?\\d+|nondeterministic|extract_.*)");
  }

  /** A constant is quoted, or it would pass for a column's name. */
  String of(Expression expression) {
    return expression.references().isEmpty()
        ? "'" + written(expression) + "'"
        : written(expression);
  }

  private String written(Expression expression) {
    String name =
        resolve(expression.toString(), 0)
            .replaceAll("#\\d+L?", "")
            .replaceFirst(
                "^knownfloatingpointnormalized\\(normalizenanandzero\\((.*)\\)\\)$", "$1");
    return name.length() > MAX_LENGTH ? name.substring(0, MAX_LENGTH - 3) + "..." : name;
  }

  private String resolve(String text, int depth) {
    Matcher column = MADE_UP.matcher(text);
    StringBuilder resolved = new StringBuilder();
    int end = 0;
    while (depth < MAX_DEPTH && resolved.length() < 2 * MAX_LENGTH && column.find()) {
      Expression definition = definitions.get(Long.valueOf(column.group(1)));
      if (definition != null) {
        resolved.append(text, end, column.start());
        resolved.append(resolve(definition.toString(), depth + 1));
        end = column.end();
      }
    }
    return resolved + text.substring(end);
  }
}
