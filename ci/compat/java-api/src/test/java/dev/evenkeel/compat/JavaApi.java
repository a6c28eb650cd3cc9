package dev.evenkeel.compat;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The signatures behind the manual's table of Java names, in the Evenkeel on the class path. */
public final class JavaApi {
  private static final String PAGE = "docs/strategies.md";

  /** A row of the table starts with a class. Its second cell has the members. */
  private static final Pattern ROW =
      Pattern.compile("(?m)^\\| `dev\\.evenkeel\\.([\\w.]+)` \\|([^|]+)\\|");

  private static final Pattern NAME = Pattern.compile("`(\\w+)`");

  private JavaApi() {}

  public static void main(String[] args) throws IOException, ClassNotFoundException {
    signatures().forEach(System.out::println);
  }

  static NavigableSet<String> signatures() throws IOException, ClassNotFoundException {
    String page = Files.readString(Path.of(System.getProperty("evenkeel.root"), PAGE));
    NavigableSet<String> lines = new TreeSet<>();
    for (MatchResult row : ROW.matcher(page).results().toList()) {
      Class<?> type =
          Class.forName("dev.evenkeel." + row.group(1), false, JavaApi.class.getClassLoader());
      Stream.of(type.getInterfaces())
          .forEach(face -> lines.add(type.getName() + " implements " + face.getName()));
      NAME.matcher(row.group(2))
          .results()
          .forEach(name -> lines.addAll(members(type, name.group(1))));
    }
    return lines;
  }

  private static List<String> members(Class<?> type, String name) {
    List<String> found =
        Stream.concat(
                Stream.of(type.getMethods())
                    .filter(method -> method.getName().equals(name))
                    .filter(method -> method.getDeclaringClass() == type && !method.isSynthetic())
                    .map(Method::toGenericString),
                Stream.of(type.getFields())
                    .filter(field -> field.getName().equals(name))
                    .map(Field::toGenericString))
            .toList();
    if (found.isEmpty()) {
      throw new AssertionError(PAGE + " names " + name + ", which " + type + " does not offer");
    }
    return found;
  }
}
