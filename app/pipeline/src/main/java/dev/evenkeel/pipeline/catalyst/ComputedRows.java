package dev.evenkeel.pipeline.catalyst;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Option;

/** A query whose shuffles have run, so that using its rows again does not read its input again. */
public final class ComputedRows {
  private final Dataset<Row> query;
  private final List<Piece> pieces;

  /** A partition's rows, unless they take more than its part of the limit. */
  private record Piece(long count, @Nullable List<UnsafeRow> rows) implements Serializable {
    static Piece of(Iterator<InternalRow> rows, long maxBytes) {
      List<UnsafeRow> kept = new ArrayList<>();
      long count = 0;
      long bytes = 0;
      for (; rows.hasNext(); count++) {
        UnsafeRow row = (UnsafeRow) rows.next();
        bytes += row.getSizeInBytes();
        if (bytes <= maxBytes) {
          kept.add(row.copy());
        }
      }
      return new Piece(count, bytes <= maxBytes ? kept : null);
    }
  }

  private ComputedRows(Dataset<Row> query, List<Piece> pieces) {
    this.query = query;
    this.pieces = pieces;
  }

  /** Runs the query, and brings at most this many bytes of its rows to the driver. */
  public static ComputedRows of(Dataset<Row> query, long maxBytes) {
    QueryExecution execution = query.queryExecution();
    return new ComputedRows(
        query,
        SQLExecution.withNewExecutionId(
            execution,
            Option.apply("collect"),
            () -> {
              JavaRDD<InternalRow> rows = execution.toRdd().toJavaRDD();
              long each = maxBytes / Math.max(1, rows.getNumPartitions());
              return rows.mapPartitions(part -> List.of(Piece.of(part, each)).iterator()).collect();
            }));
  }

  public long count() {
    return pieces.stream().mapToLong(Piece::count).sum();
  }

  /** Empty if they did not fit. */
  public Optional<List<Row>> inDriver() {
    if (pieces.stream().anyMatch(piece -> piece.rows == null)) {
      return Optional.empty();
    }
    Function1<Object, Object> convert =
        CatalystTypeConverters.createToScalaConverter(query.schema());
    return Optional.of(
        pieces.stream()
            .flatMap(piece -> requireNonNull(piece.rows).stream())
            .map(row -> (Row) convert.apply(row))
            .toList());
  }

  public Dataset<Row> onExecutors() {
    return ((SparkSession) query.sparkSession())
        .internalCreateDataFrame(query.queryExecution().toRdd(), query.schema(), false);
  }
}
