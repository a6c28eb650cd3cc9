package dev.evenkeel.jobs.totals;

import static java.util.Objects.requireNonNullElse;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.round;
import static org.apache.spark.sql.functions.sum;

import dev.evenkeel.pipeline.publish.Result;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The output of a run: the kept groups of {@link Totals#aggregate}, whatever their status. */
record TotalsTable(TotalsSpec job) {
  private static final DataType MONEY = DataTypes.createDecimalType(18, 2);

  /** A job without amounts never sets the last of these. */
  private static final int DROPPED = Totals.NO_DATE | Totals.UNMATCHED | Totals.NO_AMOUNT;

  private record Sums(long rows, Map<String, BigDecimal> amounts) {
    Sums plus(Sums other) {
      Map<String, BigDecimal> both = new HashMap<>(amounts);
      other.amounts.forEach((name, amount) -> both.merge(name, amount, BigDecimal::add));
      return new Sums(rows + other.rows, both);
    }

    BigDecimal of(@Nullable String amount) {
      return amounts.getOrDefault(amount, BigDecimal.ZERO).setScale(2, RoundingMode.HALF_UP);
    }
  }

  Result of(Result groups) {
    return groups instanceof Result.Held held
        ? inDriver(held.rows())
        : onExecutors(((Result.Distributed) groups).rows());
  }

  private Result onExecutors(Dataset<Row> groups) {
    List<Column> keys = job.groups().stream().map(functions::col).toList();
    List<Column> columns = new ArrayList<>(keys);
    job.totals()
        .forEach(
            total ->
                columns.add(
                    rounded(total.amount())
                        .minus(rounded(total.less()))
                        .cast(MONEY)
                        .as(total.name())));
    columns.addAll(List.of(col(job.countColumn()), col(Totals.DATE)));
    return new Result.Distributed(
        groups
            .filter(col(Totals.STATUS).bitwiseAND(DROPPED).equalTo(0))
            .groupBy(
                Stream.concat(keys.stream(), Stream.of(col(Totals.DATE))).toArray(Column[]::new))
            .agg(
                sum(job.countColumn()).as(job.countColumn()),
                job.amounts().stream().map(name -> sum(name).as(name)).toArray(Column[]::new))
            .select(columns.toArray(Column[]::new)));
  }

  private static Column rounded(@Nullable String amount) {
    return amount == null ? lit(0) : round(coalesce(col(amount), lit(0)), 2);
  }

  private Result inDriver(List<Row> groups) {
    // By the groups' values, any of which may be null, and the date.
    Map<List<@Nullable Object>, Sums> sums = new HashMap<>();
    for (Row group : groups) {
      if ((group.<Integer>getAs(Totals.STATUS) & DROPPED) == 0) {
        List<@Nullable Object> key = new ArrayList<>();
        job.groups().forEach(name -> key.add(group.getAs(name)));
        key.add(group.getAs(Totals.DATE));
        Map<String, BigDecimal> amounts = new HashMap<>();
        for (String name : job.amounts()) {
          amounts.put(name, requireNonNullElse(group.<BigDecimal>getAs(name), BigDecimal.ZERO));
        }
        sums.merge(key, new Sums(group.getAs(job.countColumn()), amounts), Sums::plus);
      }
    }
    return new Result.Held(
        schema(),
        sums.entrySet().stream()
            .sorted(Comparator.comparing(group -> group.getKey().toString()))
            .map(group -> row(group.getKey(), group.getValue()))
            .toList());
  }

  private StructType schema() {
    StructType schema = new StructType();
    for (String name : job.groups()) {
      schema = schema.add(name, DataTypes.StringType);
    }
    for (TotalsSpec.Total total : job.totals()) {
      schema = schema.add(total.name(), MONEY);
    }
    return schema.add(job.countColumn(), DataTypes.LongType).add(Totals.DATE, DataTypes.DateType);
  }

  private Row row(List<@Nullable Object> key, Sums group) {
    List<@Nullable Object> values = new ArrayList<>(key.subList(0, job.groups().size()));
    job.totals()
        .forEach(total -> values.add(group.of(total.amount()).subtract(group.of(total.less()))));
    values.add(group.rows());
    values.add(key.get(job.groups().size()));
    return RowFactory.create(values.toArray());
  }
}
