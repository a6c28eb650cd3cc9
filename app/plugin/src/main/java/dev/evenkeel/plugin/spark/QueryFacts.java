package dev.evenkeel.plugin.spark;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;
import org.apache.spark.sql.execution.datasources.TextBasedFileFormat;
import scala.Option;
import scala.Some;

/** What only a query's logical plan tells. The query has been planned, so nothing is worked out. */
public final class QueryFacts {
  private static final Member INNER_CHILDREN = Member.method(TreeNode.class, "innerChildren");
  private static final Member ROOT_PATHS = Member.method(FileIndex.class, "rootPaths");

  private static final Pattern WRITES =
      Pattern.compile(".*(Insert|Save|AsSelect|Merge|Update|Delete|Optimize).*");

  /** Of Hadoop's codecs, only bzip2 lets a file be split. */
  private static final Pattern UNSPLITTABLE =
      Pattern.compile("\\.(gz|gzip|zst|zstd|lz4|snappy|deflate)$");

  /** A plan that uses its parts many times has far more paths than steps. */
  private static final int MAX_STEPS = 5_000;

  private final QueryExecution query;

  public QueryFacts(QueryExecution query) {
    this.query = query;
  }

  /** The table or folder that it writes. */
  public Optional<String> target() {
    LogicalPlan command = query.analyzed();
    if (command instanceof V2WriteCommand) {
      return Optional.of(((V2WriteCommand) command).table().name())
          .filter(name -> !name.equals("noop-table"));
    } else if (command instanceof SaveIntoDataSourceCommand) {
      SaveIntoDataSourceCommand save = (SaveIntoDataSourceCommand) command;
      return Stream.of("dbtable", "path")
          .filter(option -> save.options().contains(option))
          .map(option -> save.options().apply(option))
          .findFirst();
    } else if (!(command instanceof Command && WRITES.matcher(Facade.kind(command)).matches())) {
      return Optional.empty();
    }
    List<Object> fields =
        Facade.fields(command)
            .map(field -> field instanceof Some ? ((Some<?>) field).get() : field)
            .collect(toList());
    return Stream.concat(
            fields.stream().map(QueryFacts::name), fields.stream().map(QueryFacts::path))
        .filter(name -> !name.isEmpty())
        .findFirst();
  }

  private static String name(Object field) {
    if (field instanceof CatalogTable) {
      return ((CatalogTable) field).identifier().unquotedString();
    } else if (field instanceof ResolvedIdentifier) {
      ResolvedIdentifier table = (ResolvedIdentifier) field;
      return table.catalog().name() + "." + table.identifier();
    }
    return field instanceof TableIdentifier ? ((TableIdentifier) field).unquotedString() : "";
  }

  private static String path(Object field) {
    if (field instanceof FileIndex) {
      return ROOT_PATHS.listOf(field, Object.class).stream().findFirst().orElse("").toString();
    }
    return Facade.kind(field).equals("Path") ? field.toString() : "";
  }

  /** Its statement, or that of the query which a DataFrame's writer is given. */
  public Optional<String> sql() {
    LogicalPlan root = query.logical();
    Stream<LogicalPlan> input = root instanceof Command ? below(root).stream() : Stream.empty();
    return Stream.concat(Stream.of(root), input)
        .map(step -> step.origin().sqlText())
        .filter(Option::isDefined)
        .map(Option::get)
        .findFirst();
  }

  /**
   * Whether all text files that it reads can be split; empty if it has none, or no list of them.
   */
  public Optional<Boolean> textSplits() {
    List<FileIndex> listings =
        steps(query.optimizedPlan()).stream()
            .filter(LogicalRelation.class::isInstance)
            .map(step -> ((LogicalRelation) step).relation())
            .filter(HadoopFsRelation.class::isInstance)
            .map(HadoopFsRelation.class::cast)
            .filter(files -> files.fileFormat() instanceof TextBasedFileFormat)
            .map(HadoopFsRelation::location)
            .collect(toList());
    // Any other index would have to list its files now.
    return listings.isEmpty()
            || !listings.stream().allMatch(PartitioningAwareFileIndex.class::isInstance)
        ? Optional.empty()
        : Optional.of(
            listings.stream()
                .flatMap(files -> Stream.of(files.inputFiles()))
                .noneMatch(file -> UNSPLITTABLE.matcher(file).find()));
  }

  private static List<LogicalPlan> steps(LogicalPlan root) {
    List<LogicalPlan> steps = new ArrayList<>(singletonList(root));
    for (int i = 0; i < steps.size() && steps.size() < MAX_STEPS; i++) {
      steps.addAll(LogicalSteps.children(steps.get(i)));
    }
    return steps;
  }

  private static List<LogicalPlan> below(LogicalPlan command) {
    return Stream.concat(
            LogicalSteps.children(command).stream(),
            INNER_CHILDREN.listOf(command, Object.class).stream())
        .filter(LogicalPlan.class::isInstance)
        .map(LogicalPlan.class::cast)
        .collect(toList());
  }
}
