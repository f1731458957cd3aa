package rocvet.snapshot;

import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rocvet.text.BadInputException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/** JSON text to a tree of maps, lists, strings, longs and booleans, and back. */
final class JsonTree {
  static final int DEEPEST = 32;
  static final int MOST_TOKENS = 500_000;

  /** Twice what the kernel lets a variable hold. */
  static final int LONGEST_STRING = 1 << 18;

  /** A space in the one-line form, which mail may then wrap anywhere and lose nothing. */
  static final String SPACE = "\\u0020";

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxTokenCount(MOST_TOKENS)
                  .maxStringLength(LONGEST_STRING)
                  .maxNameLength(LONGEST_STRING)
                  .build())
          .build();

  private JsonTree() {}

  /** The first value in the text. */
  static @Nullable Object parse(String text) {
    try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text)) {
      return value(parser, parser.nextToken(), 1);
    } catch (StreamConstraintsException e) {
      throw new BadInputException(
          "the snapshot is too large: it has more than "
              + MOST_TOKENS
              + " JSON tokens, or a value that is too long");
    } catch (JacksonException e) {
      String whole = text.stripTrailing();
      // A word that is cut, such as fals, is reported at its start.
      boolean cut =
          e instanceof UnexpectedEndOfInputException
              || (e.getLocation() != null
                  && !whole.endsWith("}")
                  && e.getLocation().getCharOffset() >= whole.length() - "false".length());
      throw new BadInputException(
          cut
              ? "the snapshot is cut short; copy it again, to its end"
              : "the snapshot is damaged: it is not valid JSON"
                  + (e.getLocation() == null
                      ? ""
                      : " at its character " + (e.getLocation().getCharOffset() + 1)));
    }
  }

  /** Printable ASCII, with nothing that could end a Markdown fence or an HTML element. */
  static String print(Object tree, boolean indented) {
    ObjectWriteContext context =
        new ObjectWriteContext.Base() {
          @Override
          public @Nullable PrettyPrinter getPrettyPrinter() {
            return !indented
                ? null
                : new DefaultPrettyPrinter(
                    Separators.createDefaultInstance()
                        .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                        .withArrayEmptySeparator("")
                        .withObjectEmptySeparator(""));
          }
        };
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(context, text)) {
      emit(out, tree);
    }
    return (indented ? text.toString() : text.toString().replace(" ", SPACE))
        .replace("&", "\\u0026")
        .replace("`", "\\u0060")
        .replace("<", "\\u003C")
        .replace("\177", "\\u007F");
  }

  private static @Nullable Object value(JsonParser parser, @Nullable JsonToken token, int depth) {
    if (token == null) {
      return null;
    }
    if (token.isStructStart() && depth > DEEPEST) {
      throw new BadInputException("the snapshot is nested more than " + DEEPEST + " deep");
    }
    return switch (token) {
      case START_OBJECT -> {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
          object.put(key, value(parser, parser.nextToken(), depth + 1));
        }
        yield object;
      }
      case START_ARRAY -> {
        List<@Nullable Object> array = new ArrayList<>();
        for (JsonToken next = parser.nextToken();
            next != JsonToken.END_ARRAY;
            next = parser.nextToken()) {
          array.add(value(parser, next, depth + 1));
        }
        yield array;
      }
      case VALUE_STRING -> parser.getString();
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_NULL -> null;
      default -> number(parser);
    };
  }

  /** A tool that has only doubles writes 1 as 1.0. */
  private static Object number(JsonParser parser) {
    JsonParser.NumberType type = parser.getNumberType();
    if (type == JsonParser.NumberType.INT || type == JsonParser.NumberType.LONG) {
      return parser.getLongValue();
    }
    double value = parser.getDoubleValue();
    return value == Math.rint(value) && Math.abs(value) <= 0x1p53
        ? (Object) (long) value
        : (Object) value;
  }

  private static void emit(JsonGenerator out, @Nullable Object tree) {
    switch (tree) {
      case null -> out.writeNull();
      case Boolean truth -> out.writeBoolean(truth);
      case Long number -> out.writeNumber(number);
      case List<?> items -> {
        out.writeStartArray();
        items.forEach(item -> emit(out, item));
        out.writeEndArray();
      }
      case Map<?, ?> object -> {
        out.writeStartObject();
        object.forEach(
            (key, value) -> {
              out.writeName(String.valueOf(key));
              emit(out, value);
            });
        out.writeEndObject();
      }
      default -> out.writeString(tree.toString());
    }
  }
}
