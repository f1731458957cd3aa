package rocvet.repair;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rocvet.text.BadInputException;
import rocvet.text.JsonReader;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** A journal entry as a file. Every later release must read each version that one has written. */
final class JournalJson {
  private static final long VERSION = 1;

  private JournalJson() {}

  static byte[] format(Path environment, Journal.Item item) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = new JsonFactory().createGenerator(ObjectWriteContext.empty(), bytes)) {
      out.writeStartObject()
          .writeNumberProperty("version", VERSION)
          .writeStringProperty("environment", environment.toString())
          .writeStringProperty("time", item.time())
          .writeStringProperty("cause", item.cause())
          .writeStringProperty("summary", item.summary());
      Journal.MadeFor torch = item.torch();
      if (torch != null) {
        out.writeObjectPropertyStart("torch")
            .writeStringProperty("folder", torch.folder().toString())
            .writeStringProperty("fingerprint", torch.fingerprint())
            .writeEndObject();
      }
      if (item.install() != null) {
        out.writeStringProperty("install", item.install().toString());
      }
      out.writeArrayPropertyStart("changes");
      for (Journal.Change change : item.changes()) {
        out.writeStartObject().writeStringProperty("path", change.path().toString());
        state(out.writeName("before"), change.before());
        state(out.writeName("after"), change.after());
        if (change.stackFlagAt() != null) {
          out.writeNumberProperty("stack_flag_at", change.stackFlagAt().longValue());
        }
        out.writeEndObject();
      }
      out.writeEndArray().writeEndObject().writeRaw('\n');
    }
    return bytes.toByteArray();
  }

  static Journal.Item parse(int number, String text) throws IOException {
    try {
      Object entry = JsonReader.FILES.read(text);
      if (field(entry, "version", Long.class) > VERSION) {
        throw new IOException("a newer rocvet wrote it; use that one");
      }
      List<Journal.Change> changes = new ArrayList<>();
      for (Object change : field(entry, "changes", List.class)) {
        changes.add(
            new Journal.Change(
                Path.of(field(change, "path", String.class)),
                state(field(change, "before", Map.class)),
                state(field(change, "after", Map.class)),
                JsonReader.at(change, Long.class, "stack_flag_at").orElse(null)));
      }
      return new Journal.Item(
          number,
          field(entry, "time", String.class),
          field(entry, "cause", String.class),
          field(entry, "summary", String.class),
          List.copyOf(changes),
          entry instanceof Map<?, ?> map && map.get("torch") instanceof Map<?, ?> torch
              ? new Journal.MadeFor(
                  Path.of(field(torch, "folder", String.class)),
                  field(torch, "fingerprint", String.class))
              : null,
          JsonReader.at(entry, String.class, "install").map(Path::of).orElse(null));
    } catch (BadInputException | IllegalArgumentException e) {
      throw new IOException("it is damaged", e);
    }
  }

  private static void state(JsonGenerator out, FileState state) {
    out.writeStartObject();
    switch (state) {
      case FileState.Missing _ -> out.writeStringProperty("type", "none");
      case FileState.Link link ->
          out.writeStringProperty("type", "link")
              .writeStringProperty("target", link.target().toString());
      case FileState.Regular file ->
          out.writeStringProperty("type", "file")
              .writeStringProperty("sha256", file.sha256())
              .writeStringProperty("mode", Integer.toOctalString(file.mode()));
    }
    out.writeEndObject();
  }

  private static FileState state(Object state) {
    return switch (field(state, "type", String.class)) {
      case "none" -> new FileState.Missing();
      case "link" -> new FileState.Link(Path.of(field(state, "target", String.class)));
      case "file" ->
          new FileState.Regular(
              field(state, "sha256", String.class),
              Integer.parseInt(field(state, "mode", String.class), 8));
      default -> throw new IllegalArgumentException("type");
    };
  }

  static <T> T field(@Nullable Object object, String key, Class<T> type) {
    return JsonReader.at(object, type, key).orElseThrow(() -> new IllegalArgumentException(key));
  }
}
