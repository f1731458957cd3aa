package rocvet.output;

import java.io.PrintWriter;
import java.util.Collection;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/** Writes one JSON object. Each key is named where it is written, and null stands for unknown. */
public final class Json {
  private static final int SCHEMA = 1;

  private final JsonGenerator out;

  private Json(JsonGenerator out) {
    this.out = out;
  }

  /** The object that {@code --json} prints: its schema, then the body's keys. */
  public static void print(PrintWriter writer, Consumer<Json> body) {
    ObjectWriteContext indented =
        new ObjectWriteContext.Base() {
          @Override
          public PrettyPrinter getPrettyPrinter() {
            return new DefaultPrettyPrinter(
                    Separators.createDefaultInstance()
                        .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                        .withArrayEmptySeparator("")
                        .withObjectEmptySeparator(""))
                .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
          }
        };
    JsonFactory factory =
        JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();
    try (JsonGenerator out = factory.createGenerator(indented, writer)) {
      out.writeStartObject();
      body.accept(new Json(out).put("schema", SCHEMA));
      out.writeEndObject();
    }
    writer.print('\n');
  }

  /** A number, a boolean, null, a collection of such values, or anything else as its text. */
  public Json put(String key, @Nullable Object value) {
    out.writeName(key);
    value(value);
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

  private void value(@Nullable Object value) {
    switch (value) {
      case null -> out.writeNull();
      case Boolean truth -> out.writeBoolean(truth);
      case Double fraction -> out.writeNumber(fraction);
      case Number number -> out.writeNumber(number.longValue());
      case Collection<?> items -> {
        out.writeStartArray();
        items.forEach(this::value);
        out.writeEndArray();
      }
      default -> out.writeString(value.toString());
    }
  }
}
