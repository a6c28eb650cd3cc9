package dev.evenkeel.plugin.spark;

import static java.util.Arrays.asList;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import scala.Product;

/** Checks that this Spark has what the classes of this package call. */
public final class Facade {
  /** Without these the plugin can do nothing. */
  public static final List<Class<?>> CORE =
      Collections.unmodifiableList(
          asList(Plans.class, Exprs.class, Shuffles.class, Aggregates.class, LogicalSteps.class));

  private static final Map<Class<?>, String> MISSING = new ConcurrentHashMap<>();

  private Facade() {}

  /** What Spark lacks for these classes; empty if nothing. Each is checked once. */
  public static String missing(List<Class<?>> parts) {
    return parts.stream()
        .map(part -> MISSING.computeIfAbsent(part, Facade::check))
        .filter(missing -> !missing.isEmpty())
        .findFirst()
        .orElse("");
  }

  private static String check(Class<?> part) {
    try {
      Class.forName(part.getName(), true, part.getClassLoader());
      return "";
    } catch (ClassNotFoundException | LinkageError e) {
      return e.toString();
    }
  }

  /** The name of an object's class, without its package. */
  public static String kind(Object node) {
    String name = node.getClass().getName();
    return name.substring(name.lastIndexOf('.') + 1);
  }

  /** The arguments of a node's constructor. */
  static Stream<Object> fields(TreeNode<?> node) {
    Product product = (Product) node;
    return IntStream.range(0, product.productArity())
        .mapToObj(product::productElement)
        .filter(Objects::nonNull);
  }
}
