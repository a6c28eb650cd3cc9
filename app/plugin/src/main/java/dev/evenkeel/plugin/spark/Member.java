package dev.evenkeel.plugin.spark;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import scala.collection.Iterable;
import scala.collection.Iterator;

/**
 * A method or constructor of Spark's that cannot be called directly: it takes or returns a {@code
 * Seq}, which is another class in Scala 2.12 than in 2.13, or a later Spark has added parameters.
 * In its signature and its arguments, a Java {@code List} stands for a {@code Seq}.
 *
 * <p>A member that Spark lacks is a {@link LinkageError} when it is looked up. The facade keeps its
 * members in static fields, so initializing one of its classes checks them all.
 */
final class Member {
  private static final Object NIL = module("scala.collection.immutable.Nil");
  private static final Member PREPEND = method(NIL.getClass(), "$colon$colon", Object.class);

  private final Executable callable;

  /** These give the defaults of the parameters that the caller does not pass. */
  private final List<Member> defaults = new ArrayList<>();

  private Member(Executable callable) {
    this.callable = callable;
  }

  static Member method(Class<?> owner, String name, Class<?>... parameters) {
    return Stream.of(owner.getMethods())
        .filter(one -> one.getName().equals(name) && one.getParameterCount() == parameters.length)
        .filter(one -> takes(one, parameters))
        .findFirst()
        .map(Member::new)
        .orElseThrow(() -> new NoSuchMethodError(owner.getName() + "." + name));
  }

  /** The shortest constructor whose parameters begin with these. */
  static Member constructor(Class<?> type, Class<?>... parameters) {
    Member member =
        Stream.of(type.getConstructors())
            .filter(one -> one.getParameterCount() >= parameters.length && takes(one, parameters))
            .min(Comparator.comparingInt(Constructor::getParameterCount))
            .map(Member::new)
            .orElseThrow(() -> new NoSuchMethodError("new " + type.getName()));
    return member.withDefaults(type, "apply", parameters.length);
  }

  /** The static method whose parameters begin with these. */
  static Member function(Class<?> owner, String name, Class<?>... parameters) {
    return Stream.of(owner.getMethods())
        .filter(one -> one.getName().equals(name) && one.getParameterCount() >= parameters.length)
        .filter(one -> takes(one, parameters))
        .findFirst()
        .map(Member::new)
        .orElseThrow(() -> new NoSuchMethodError(owner.getName() + "." + name))
        .withDefaults(owner, name, parameters.length);
  }

  private Member withDefaults(Class<?> owner, String name, int passed) {
    for (int i = passed; i < callable.getParameterCount(); i++) {
      defaults.add(method(owner, name + "$default$" + (i + 1)));
    }
    return this;
  }

  private static Object module(String name) {
    try {
      return Class.forName(name + "$").getField("MODULE$").get(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot find " + name, e);
    }
  }

  private static boolean takes(Executable callable, Class<?>[] wanted) {
    Class<?>[] parameters = callable.getParameterTypes();
    return IntStream.range(0, wanted.length)
        .allMatch(
            i ->
                parameters[i].isAssignableFrom(
                    wanted[i] == List.class ? NIL.getClass() : wanted[i]));
  }

  /** Calls a constructor or a static method. */
  Object call(Object... arguments) {
    return on(this, arguments);
  }

  Object on(Object target, Object... arguments) {
    Object[] passed = new Object[arguments.length + defaults.size()];
    for (int i = 0; i < passed.length; i++) {
      Object one = i < arguments.length ? arguments[i] : defaults.get(i - arguments.length).call();
      passed[i] = one instanceof List ? seq((List<?>) one) : one;
    }
    try {
      return callable instanceof Method
          ? ((Method) callable).invoke(target, passed)
          : ((Constructor<?>) callable).newInstance(passed);
    } catch (InvocationTargetException e) {
      throw Unchecked.rethrow(requireNonNull(e.getCause()));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot call " + callable, e);
    }
  }

  /** The {@code Seq} that a method without parameters returns. */
  <T> List<T> listOf(Object target, Class<T> element) {
    return list(on(target), element);
  }

  static <T> List<T> list(Object seq, Class<T> element) {
    List<T> list = new ArrayList<>();
    for (Iterator<?> items = ((Iterable<?>) seq).iterator(); items.hasNext(); ) {
      list.add(element.cast(items.next()));
    }
    return list;
  }

  static Object seq(List<?> items) {
    Object list = NIL;
    for (int i = items.size() - 1; i >= 0; i--) {
      list = PREPEND.on(list, items.get(i));
    }
    return list;
  }
}
