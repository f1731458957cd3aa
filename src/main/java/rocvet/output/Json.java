package rocvet.output;

import java.io.PrintWriter;
import java.util.Collection;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rocvet.text.JsonWriter;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.util.DefaultIndenter;

/** Writes one JSON object. Each key is named where it is written, and null stands for unknown. */
public final class Json {
  private static final int SCHEMA = 1;

  private final JsonGenerator out;

  private Json(JsonGenerator out) {
    this.out = out;
  }

  /** The object that {@code --json} prints: its schema, then the body's keys. */
  public static void print(PrintWriter writer, Consumer<Json> body) {
    printForeign(writer, json -> body.accept(json.put("schema", SCHEMA)));
  }

  /** An object in a format that is not rocvet's own, with the body's keys alone. */
  public static void printForeign(PrintWriter writer, Consumer<Json> body) {
    PrettyPrinter layout =
        JsonWriter.indented().withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
    try (JsonGenerator out = JsonWriter.open(writer, layout, false)) {
      out.writeStartObject();
      body.accept(new Json(out));
      out.writeEndObject();
    }
    writer.print('\n');
  }

  /** A number, a boolean, null, a collection of such values, or anything else as its text. */
  public Json put(String key, @Nullable Object value) {
    JsonWriter.write(out.writeName(key), value);
    return this;
  }

  /** An object, or null if there is no value. */
  public <T> Json object(String key, @Nullable T value, BiConsumer<Json, T> body) {
    out.writeName(key);
    if (value == null) {
      out.writeNull();
    } else {
      out.writeStartObject();
      body.accept(this, value);
      out.writeEndObject();
    }
    return this;
  }

  /** An array of objects. */
  public <T> Json objects(String key, Collection<T> values, BiConsumer<Json, T> body) {
    out.writeArrayPropertyStart(key);
    for (T value : values) {
      out.writeStartObject();
      body.accept(this, value);
      out.writeEndObject();
    }
    out.writeEndArray();
    return this;
  }
}
