package dev.evenkeel.plugin.shuffle;

import dev.evenkeel.plugin.search.Blocks;
import dev.evenkeel.plugin.search.KeyCount;
import dev.evenkeel.plugin.search.KeyCounts;
import dev.evenkeel.plugin.spark.Exprs;
import java.io.Serializable;
import java.util.List;
import java.util.StringJoiner;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.execution.PartialMapperPartitionSpec;
import org.apache.spark.sql.execution.ShuffledRowRDDPartition;
import org.apache.spark.unsafe.types.UTF8String;
import scala.collection.Iterator;

/** Reads a shuffle's blocks on an executor, as the tasks of the next stage will. */
final class ShuffleBlocks implements Blocks {
  /** Each column's value is cut to this many characters. */
  private static final int MAX_TEXT = 100;

  /** All that an executor needs for it. */
  static final class Recipe implements Serializable {
    private static final long serialVersionUID = 1;

    private final RDD<?> reader;
    private final int shuffleId;
    private final int mappers;
    private final int partitions;
    private final List<Attribute> columns;
    private final List<Expression> identity;
    private final List<Expression> description;
    private final PartialAggregate aggregate;

    Recipe(
        RDD<?> reader,
        int shuffleId,
        int mappers,
        int partitions,
        List<Attribute> columns,
        ShuffleKey key,
        PartialAggregate aggregate) {
      this.reader = reader;
      this.shuffleId = shuffleId;
      this.mappers = mappers;
      this.partitions = partitions;
      this.columns = columns;
      this.aggregate = aggregate;
      identity = key.identity();
      description = key.description();
    }
  }

  private final Recipe recipe;
  private final TaskContext task;
  private final UnsafeProjection identity;
  private final InterpretedProjection description;

  ShuffleBlocks(Recipe recipe, TaskContext task) {
    this.recipe = recipe;
    this.task = task;
    identity = Exprs.compiled(recipe.identity, recipe.columns);
    description = Exprs.interpreted(recipe.description, recipe.columns);
  }

  @Override
  public long[] sizes(int partition) {
    return BlockSizes.of(recipe.shuffleId, recipe.mappers, partition);
  }

  @Override
  public void read(int mapper, int partition, KeyCounts counts) {
    PartialMapperPartitionSpec block =
        partition == ALL_PARTITIONS
            ? new PartialMapperPartitionSpec(mapper, 0, recipe.partitions)
            : new PartialMapperPartitionSpec(mapper, partition, partition + 1);
    Iterator<?> rows = recipe.reader.compute(new ShuffledRowRDDPartition(0, block), task);
    while (rows.hasNext() && counts.wantsMore()) {
      UnsafeRow row = (UnsafeRow) rows.next();
      UnsafeRow key = identity.apply(row);
      long hash =
          XXH64.hashUnsafeBytes(key.getBaseObject(), key.getBaseOffset(), key.getSizeInBytes(), 0);
      counts.add(hash, recipe.aggregate.rowsIn(row), row.getSizeInBytes(), it -> name(it, row));
    }
  }

  private void name(KeyCount key, InternalRow row) {
    InternalRow fields = description.apply(row);
    StringJoiner text = new StringJoiner(", ");
    for (int i = 1; i < fields.numFields(); i++) {
      text.add(fields.isNullAt(i) ? "null" : cut(fields.getUTF8String(i)));
    }
    if (identity.apply(row).anyNull()) {
      key.matchesNothing();
    }
    boolean isNull = fields.numFields() == 2 && fields.isNullAt(1);
    key.name(isNull ? null : text.toString(), fields.getInt(0));
  }

  private static String cut(UTF8String value) {
    UTF8String start = value.substring(0, MAX_TEXT);
    return start.numBytes() >= value.numBytes()
        ? value.toString()
        : start.substring(0, MAX_TEXT - 3) + "...";
  }
}
