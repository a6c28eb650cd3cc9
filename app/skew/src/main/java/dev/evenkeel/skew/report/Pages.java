package dev.evenkeel.skew.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import dev.evenkeel.model.Figures;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;

/** Fills the templates of this package, which escape all text and need no script or other file. */
final class Pages {
  private Pages() {}

  static String render(String template, Object values) {
    try (Reader page = open(template)) {
      return Mustache.compiler()
          .emptyStringIsFalse(true)
          .withLoader(Pages::open)
          .compile(page)
          .execute(values);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String percent(Number part, Number whole) {
    return Figures.ratio(
        whole.doubleValue() <= 0
            ? 0
            : Math.min(100, 100 * part.doubleValue() / whole.doubleValue()));
  }

  private static Reader open(String name) {
    return new InputStreamReader(requireNonNull(Pages.class.getResourceAsStream(name)), UTF_8);
  }
}
