package dev.evenkeel.plugin.shim;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import scala.collection.Iterable;
import scala.collection.Iterator;

/**
 * The calls that take or return a Scala {@code Seq}. That is another class in Scala 2.12 than in
 * 2.13, so such a call, if compiled for one, fails on the other. Made by name, it works on both. A
 * Java list among the arguments is passed as a {@code Seq}.
 */
public final class ScalaSeqs {
  private ScalaSeqs() {}

  /** What a method without arguments returns. */
  public static <T> List<T> get(Object owner, String method, Class<T> element) {
    try {
      return list(owner.getClass().getMethod(method).invoke(owner), element);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot call " + method + " of " + owner.getClass(), e);
    }
  }

  public static <T> List<T> list(Object seq, Class<T> element) {
    List<T> list = new ArrayList<>();
    for (Iterator<?> items = ((Iterable<?>) seq).iterator(); items.hasNext(); ) {
      list.add(element.cast(items.next()));
    }
    return list;
  }

  /** Calls a method of an object, or a static one of a class. */
  public static Object call(Object owner, String method, Object... arguments) {
    Class<?> type = owner instanceof Class ? (Class<?>) owner : owner.getClass();
    try {
      Object[] passed = withSeqs(arguments);
      Method found =
          Stream.of(type.getMethods())
              .filter(one -> one.getName().equals(method))
              .filter(one -> one.getParameterCount() == passed.length && takes(one, passed))
              .findFirst()
              .orElseThrow(NoSuchMethodException::new);
      return found.invoke(owner, passed);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot call " + method + " of " + type, e);
    }
  }

  /** Parameters after the arguments, such as a later Spark has added, get their defaults. */
  public static <T> T construct(Class<T> type, Object... arguments) {
    try {
      Object[] given = withSeqs(arguments);
      Constructor<?> shortest =
          Stream.of(type.getConstructors())
              .filter(one -> one.getParameterCount() >= given.length && takes(one, given))
              .min(Comparator.comparingInt(Constructor::getParameterCount))
              .orElseThrow(NoSuchMethodException::new);
      Object[] passed = Arrays.copyOf(given, shortest.getParameterCount());
      for (int i = given.length; i < passed.length; i++) {
        passed[i] = type.getMethod("apply$default$" + (i + 1)).invoke(null);
      }
      return type.cast(shortest.newInstance(passed));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot create " + type, e);
    }
  }

  private static boolean takes(Executable callable, Object[] arguments) {
    Class<?>[] parameters = callable.getParameterTypes();
    for (int i = 0; i < arguments.length; i++) {
      if (!parameters[i].isPrimitive() && !parameters[i].isInstance(arguments[i])) {
        return false;
      }
    }
    return true;
  }

  private static Object[] withSeqs(Object[] arguments) throws ReflectiveOperationException {
    Object[] passed = arguments.clone();
    for (int i = 0; i < passed.length; i++) {
      if (passed[i] instanceof List) {
        passed[i] = seq((List<?>) passed[i]);
      }
    }
    return passed;
  }

  /** A Scala {@code List} is a {@code Seq} in both versions. */
  private static Object seq(List<?> items) throws ReflectiveOperationException {
    Object list = Class.forName("scala.collection.immutable.Nil$").getField("MODULE$").get(null);
    Method prepend = list.getClass().getMethod("$colon$colon", Object.class);
    for (int i = items.size() - 1; i >= 0; i--) {
      list = prepend.invoke(list, items.get(i));
    }
    return list;
  }
}
