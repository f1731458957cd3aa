package rocvet.snapshot;

import java.io.StringWriter;
import org.jspecify.annotations.Nullable;
import rocvet.text.JsonReader;
import rocvet.text.JsonWriter;
import tools.jackson.core.JsonGenerator;

/** A snapshot's JSON as a tree, and back: the limits on what is read, and the escapes written. */
final class JsonTree {
  private static final int DEEPEST = 32;
  private static final int MOST_TOKENS = 500_000;

  /** Twice what the kernel lets a variable hold. */
  private static final int LONGEST_STRING = 1 << 18;

  /** A space in the one-line form, which mail may then wrap anywhere and lose nothing. */
  static final String SPACE = "\\u0020";

  private static final JsonReader READER =
      new JsonReader("the snapshot", DEEPEST, MOST_TOKENS, LONGEST_STRING);

  private JsonTree() {}

  static @Nullable Object parse(String text) {
    return READER.read(text);
  }

  /** Printable ASCII, with nothing that could end a Markdown fence or an HTML element. */
  static String print(Object tree, boolean indented) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JsonWriter.open(text, indented ? JsonWriter.indented() : null, true)) {
      JsonWriter.write(out, tree);
    }
    return (indented ? text.toString() : text.toString().replace(" ", SPACE))
        .replace("&", "\\u0026")
        .replace("`", "\\u0060")
        .replace("<", "\\u003C")
        .replace("\177", "\\u007F");
  }
}
