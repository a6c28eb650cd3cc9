package dev.evenkeel.plugin.shuffle;

import dev.evenkeel.plugin.spark.Exprs;
import dev.evenkeel.plugin.spark.Functions;
import dev.evenkeel.plugin.spark.Shuffles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Hex;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import scala.Option;

/**
 * The expressions by which rows are shuffled, both as Spark has them and as the user wrote them.
 */
final class ShuffleKey {

  private final SparkPlan exchange;
  private final List<Expression> planned;
  private final List<Expression> written = new ArrayList<>();

  private ShuffleKey(SparkPlan exchange, List<Expression> planned) {
    this.exchange = exchange;
    this.planned = planned;
    for (int i = 0; i < planned.size(); i++) {
      Expression part = unwrap(planned.get(i));
      // Spark shuffles a <=> b by coalesce(a, a default) and isnull(a).
      if (part instanceof Coalesce
          && i + 1 < planned.size()
          && planned.get(i + 1) instanceof IsNull
          && Exprs.children(part)
              .get(0)
              .semanticEquals(Exprs.children(planned.get(i + 1)).get(0))) {
        part = unwrap(Exprs.children(part).get(0));
        i++;
      }
      written.add(part);
    }
  }

  /** Empty for a shuffle without a key, such as a round robin. */
  static Optional<ShuffleKey> of(SparkPlan exchange) {
    Partitioning partitioning = exchange.outputPartitioning();
    if (!(partitioning instanceof Expression)) {
      return Optional.empty();
    }
    List<Expression> parts = new ArrayList<>();
    for (Expression part : Exprs.children((Expression) partitioning)) {
      parts.add(part instanceof SortOrder ? Exprs.children(part).get(0) : part);
    }
    return parts.isEmpty() ? Optional.empty() : Optional.of(new ShuffleKey(exchange, parts));
  }

  private static Expression unwrap(Expression part) {
    List<Expression> inner = Exprs.children(part);
    boolean widened =
        part instanceof Cast
            && part.dataType() instanceof NumericType
            && inner.get(0).dataType() instanceof NumericType
            && Cast.canUpCast(inner.get(0).dataType(), part.dataType());
    return widened || Functions.wrapsKey(part) ? unwrap(inner.get(0)) : part;
  }

  /** As the job wrote them. */
  int columnCount() {
    return written.size();
  }

  int size() {
    return planned.size();
  }

  boolean isDeterministic() {
    return planned.stream().allMatch(Expression::deterministic);
  }

  String columns() {
    ColumnNames names = new ColumnNames(exchange);
    return written.stream().map(names::of).collect(Collectors.joining(", "));
  }

  /** Rows have the same key if these are equal. */
  List<Expression> identity() {
    return planned;
  }

  /** A row's partition, or -1 if the key alone does not tell it; then each column as text. */
  List<Expression> description() {
    Partitioning partitioning = exchange.outputPartitioning();
    List<Expression> fields = new ArrayList<>();
    fields.add(partitionIn(partitioning));
    Option<String> zone = Option.apply(SQLConf.get().sessionLocalTimeZone());
    for (Expression part : written) {
      fields.add(
          part.dataType().equals(DataTypes.BinaryType)
              ? new Hex(part)
              : new Cast(part, DataTypes.StringType, zone));
    }
    return fields;
  }

  private Expression partitionIn(Partitioning partitioning) {
    if (!Shuffles.isByHash(partitioning)) {
      return Exprs.of(-1);
    }
    Expression hashed =
        Shuffles.byHash(planned, partitioning.numPartitions()).partitionIdExpression();
    return Shuffles.spreadsNulls(partitioning)
        ? new If(
            planned.stream().<Expression>map(IsNull::new).reduce(Or::new).get(),
            Exprs.of(-1),
            hashed)
        : hashed;
  }
}
