package rocvet.repair;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rocvet.text.BadInputException;
import rocvet.text.JsonReader;
import rocvet.text.JsonWriter;
import tools.jackson.core.JsonGenerator;

/**
 * Every file that one install moves, written before the first of them is. Paths start at the
 * environment's folder, so they hold when that is moved. docs/formats.md has the format.
 *
 * @param site the folder of packages
 * @param removed the packages that are moved aside, whose files are among the moved
 * @param moved their files, and any other that was in a new file's way
 * @param bytes the size of those
 * @param folders those that only the added files need
 * @param others the packages that stayed, each as its name, a blank and its version
 */
public record Manifest(
    String time,
    String summary,
    Path site,
    List<Dist> added,
    List<Dist> removed,
    List<Path> moved,
    long bytes,
    List<Path> folders,
    List<String> others) {
  private static final long VERSION = 1;

  /** A package. Only an added one lists its files. */
  public record Dist(String name, String version, Path info, List<Stamp> files) {
    @Override
    public String toString() {
      return name + " " + version;
    }
  }

  /**
   * An added file, as it came.
   *
   * @param hash as a RECORD gives it; empty if it does not
   */
  public record Stamp(Path path, long size, long modified, String hash) {}

  byte[] format() {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JsonWriter.open(text, null, true)) {
      out.writeStartObject()
          .writeNumberProperty("version", VERSION)
          .writeStringProperty("time", time)
          .writeStringProperty("summary", summary)
          .writeStringProperty("site", site.toString())
          .writeNumberProperty("bytes", bytes);
      packages(out.writeName("added"), added);
      packages(out.writeName("removed"), removed);
      JsonWriter.write(out.writeName("moved"), moved);
      JsonWriter.write(out.writeName("folders"), folders);
      JsonWriter.write(out.writeName("others"), others);
      out.writeEndObject().writeRaw('\n');
    }
    return text.toString().getBytes(StandardCharsets.UTF_8);
  }

  static Manifest parse(String text) throws IOException {
    try {
      Object tree = JsonReader.FILES.read(text);
      if (field(tree, "version", Long.class) > VERSION) {
        throw new IOException("a newer rocvet wrote it; use that one");
      }
      return new Manifest(
          field(tree, "time", String.class),
          field(tree, "summary", String.class),
          path(field(tree, "site", String.class)),
          list(tree, "added", Manifest::pkg),
          list(tree, "removed", Manifest::pkg),
          list(tree, "moved", Manifest::path),
          field(tree, "bytes", Long.class),
          list(tree, "folders", Manifest::path),
          list(tree, "others", String::valueOf));
    } catch (BadInputException | IllegalArgumentException e) {
      throw new IOException("it is damaged", e);
    }
  }

  private static void packages(JsonGenerator out, List<Dist> packages) {
    out.writeStartArray();
    for (Dist each : packages) {
      out.writeStartObject()
          .writeStringProperty("name", each.name())
          .writeStringProperty("version", each.version())
          .writeStringProperty("info", each.info().toString())
          .writeArrayPropertyStart("files");
      for (Stamp file : each.files()) {
        out.writeStartArray()
            .writeString(file.path().toString())
            .writeNumber(file.size())
            .writeNumber(file.modified())
            .writeString(file.hash())
            .writeEndArray();
      }
      out.writeEndArray().writeEndObject();
    }
    out.writeEndArray();
  }

  private static Dist pkg(Object tree) {
    return new Dist(
        field(tree, "name", String.class),
        field(tree, "version", String.class),
        path(field(tree, "info", String.class)),
        list(tree, "files", Manifest::stamp));
  }

  private static Stamp stamp(Object tree) {
    if (tree instanceof List<?> row
        && row.size() == 4
        && row.get(1) instanceof Long size
        && row.get(2) instanceof Long modified
        && row.get(3) instanceof String hash) {
      return new Stamp(path(row.getFirst()), size, modified, hash);
    }
    throw new IllegalArgumentException("files");
  }

  /** Files are deleted by these names, so none may lead out of the environment. */
  private static Path path(@Nullable Object text) {
    Path path = Path.of(text instanceof String name ? name : "").normalize();
    if (path.isAbsolute() || path.startsWith("..") || path.toString().isEmpty()) {
      throw new IllegalArgumentException("path");
    }
    return path;
  }

  private static <T> List<T> list(@Nullable Object tree, String key, Function<Object, T> item) {
    List<?> items = field(tree, key, List.class);
    return items.stream().<T>map(each -> item.apply(each == null ? Map.of() : each)).toList();
  }

  private static <T> T field(@Nullable Object object, String key, Class<T> type) {
    return JournalJson.field(object, key, type);
  }
}
