package dev.evenkeel.skew.log;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * The parts of a JSON value that are wanted. Everything else is skipped as it streams by, so that a
 * plan's text or a job's settings, with their secrets, are never held.
 */
final class Shape {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final int MAX_TEXT = 2000;

  /** An error's own words come at the end of a Python traceback, or after many Java frames. */
  private static final int MAX_ERROR_TEXT = 100_000;

  private static final Shape SCALAR = new Shape();
  private static final Shape ERROR = new Shape();

  private final Map<String, Shape> fields = new HashMap<>();

  /** An object, or a list of objects, with these scalar fields. */
  static Shape of(String... scalars) {
    Shape shape = new Shape();
    for (String name : scalars) {
      shape.fields.put(name, SCALAR);
    }
    return shape;
  }

  /** Adds fields that hold an error with its stack trace. */
  Shape withErrors(String... names) {
    for (String name : names) {
      fields.put(name, ERROR);
    }
    return this;
  }

  Shape with(String name, Shape nested) {
    fields.put(name, nested);
    return this;
  }

  /** Makes the field hold more of this same shape, as a tree's children do. */
  Shape withSelf(String name) {
    return with(name, this);
  }

  /** Reads the remaining fields of the object that the parser is in. */
  ObjectNode readFields(JsonParser parser) throws IOException {
    ObjectNode object = NODES.objectNode();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      Shape wanted = fields.get(name);
      parser.nextToken();
      if (wanted == null) {
        parser.skipChildren();
      } else {
        object.set(name, wanted.read(parser));
      }
    }
    return object;
  }

  private JsonNode read(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> readFields(parser);
      case START_ARRAY -> {
        ArrayNode array = NODES.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(read(parser));
        }
        yield array;
      }
      case VALUE_STRING ->
          NODES.textNode(
              new String(
                  parser.getTextCharacters(),
                  parser.getTextOffset(),
                  Math.min(this == ERROR ? MAX_ERROR_TEXT : MAX_TEXT, parser.getTextLength())));
      case VALUE_NUMBER_INT -> NODES.numberNode(parser.getLongValue());
      case VALUE_NUMBER_FLOAT -> NODES.numberNode(parser.getDoubleValue());
      case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
      default -> NODES.missingNode();
    };
  }
}
