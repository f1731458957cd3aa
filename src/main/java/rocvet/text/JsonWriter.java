package rocvet.text;

import java.io.Writer;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/** What the JSON of commands and of snapshots share: the layout, and how a value is written. */
public final class JsonWriter {

  private JsonWriter() {}

  public static DefaultPrettyPrinter indented() {
    return new DefaultPrettyPrinter(
        Separators.createDefaultInstance()
            .withObjectNameValueSpacing(Separators.Spacing.AFTER)
            .withArrayEmptySeparator("")
            .withObjectEmptySeparator(""));
  }

  /** With no layout it writes one line. Closing it leaves the writer open. */
  public static JsonGenerator open(Writer writer, @Nullable PrettyPrinter layout, boolean ascii) {
    JsonFactory factory =
        JsonFactory.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .configure(JsonWriteFeature.ESCAPE_NON_ASCII, ascii)
            .build();
    return factory.createGenerator(
        new ObjectWriteContext.Base() {
          @Override
          public @Nullable PrettyPrinter getPrettyPrinter() {
            return layout;
          }
        },
        writer);
  }

  /** A number, a boolean, null, a collection or map of such, or anything else as its text. */
  public static void write(JsonGenerator out, @Nullable Object value) {
    switch (value) {
      case null -> out.writeNull();
      case Boolean truth -> out.writeBoolean(truth);
      case Double fraction -> out.writeNumber(fraction);
      case Number number -> out.writeNumber(number.longValue());
      case Collection<?> items -> {
        out.writeStartArray();
        items.forEach(item -> write(out, item));
        out.writeEndArray();
      }
      case Map<?, ?> object -> {
        out.writeStartObject();
        object.forEach((key, item) -> write(out.writeName(String.valueOf(key)), item));
        out.writeEndObject();
      }
      default -> out.writeString(value.toString());
    }
  }
}
