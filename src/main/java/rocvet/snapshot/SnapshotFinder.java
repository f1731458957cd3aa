package rocvet.snapshot;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import rocvet.host.TextInput;
import rocvet.text.BadInputException;

/** Finds the snapshot in the text around it: a pasted report, a page, a login banner, a log. */
final class SnapshotFinder {
  /** Stands on the line before a snapshot that is packed with gzip and Base64. */
  static final String PACKED = "rocvet-snapshot-gzip";

  private static final int MOST_STARTS = 16;

  /** A label may stand between the brace and the key. Sorted keys put facts first. */
  private static final Pattern START =
      Pattern.compile(
          "\\{(?:\\s{0,80}|[^\\n\"{]{0,2}\\n[^\"{]{0,200})\"(?:"
              + SnapshotCodec.MARK
              + "|facts)\"|"
              + PACKED
              + "(?=[ \\r]*\\n)");

  private static final Pattern COLOUR = Pattern.compile("\\x1b\\[[0-?]{0,40}[@-~]");
  private static final Pattern ENTITY =
      Pattern.compile("&(quot|#34|#x22|#0?39|#x27|apos|lt|gt|amp|nbsp);");

  private static final String ESCAPED_MARK = ";" + SnapshotCodec.MARK + "&";

  private SnapshotFinder() {}

  static BadInputException oversized() {
    return new BadInputException(
        "the snapshot is larger than " + (Snapshots.MOST_BYTES >> 20) + " MiB");
  }

  /** The JSON of the one snapshot in the bytes. */
  static String open(byte[] given) {
    if (given.length > Snapshots.MOST_BYTES) {
      throw oversized();
    }
    byte[] bytes =
        given.length > 1 && given[0] == 0x1f && given[1] == -0x75 ? gunzip(given) : given;
    String text = plain(TextInput.decode(bytes));
    String bare = text.stripLeading();
    boolean json = bare.startsWith("{") || bare.startsWith("[") || bare.startsWith("\"");
    Set<String> found = find(text);
    if (found.isEmpty()
        && json
        && (text.contains("\\\"" + SnapshotCodec.MARK) || text.contains(PACKED))) {
      found = find(plain(strings(JsonTree.parse(text))));
    }
    if (found.size() > 1) {
      throw new BadInputException("it holds more than one snapshot; put each in a file of its own");
    }
    if (!found.isEmpty()) {
      return unedited(found.iterator().next(), text);
    }
    if (bare.startsWith("{")
        && (text.contains('"' + SnapshotCodec.MARK + "\":") || text.length() < 24)) {
      return text;
    }
    String why = MissingSnapshotReason.why(bytes, bare);
    throw why.equals(MissingSnapshotReason.FOREIGN)
        ? new NoSnapshotException(why, text)
        : new BadInputException(why);
  }

  /** Where the text first has the mark of a snapshot, which may yet be damaged; or else -1. */
  static int mark(String text) {
    int plain = text.indexOf(SnapshotCodec.MARK);
    return plain < 0 ? text.indexOf(PACKED) : plain;
  }

  static String pack(String json) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(json.getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new IllegalStateException("memory could not be written", e);
    }
    return PACKED
        + "\n"
        + Base64.getMimeEncoder(100, new byte[] {'\n'}).encodeToString(bytes.toByteArray());
  }

  /** A report's snapshot is written in ASCII. One on its own may have been through jq. */
  private static String unedited(String json, String text) {
    boolean changed =
        text.contains("rocvet report\n")
            ? json.chars().anyMatch(c -> c > 127)
            : json.contains("\uFFFD");
    if (changed) {
      throw new BadInputException(
          "an editor has changed characters in the snapshot, with curly quotes or another encoding"
              + " than UTF-8; ask for the file itself, as an attachment");
    }
    return json;
  }

  /** Without what terminals and editors add. rocvet writes each of these as a JSON escape. */
  private static String plain(String text) {
    String shown = text.indexOf(0x1b) < 0 ? text : COLOUR.matcher(text).replaceAll("");
    return (shown.contains(ESCAPED_MARK) ? withoutEntities(shown) : shown)
        .replace('\u00A0', ' ')
        .replace("\r\n", "\n")
        .replace('\r', '\n');
  }

  private static String withoutEntities(String html) {
    if (html.indexOf('&') < 0) {
      return html;
    }
    return ENTITY
        .matcher(html)
        .replaceAll(
            entity ->
                switch (entity.group(1)) {
                  case "quot", "#34", "#x22" -> "\"";
                  case "lt" -> "<";
                  case "gt" -> ">";
                  case "amp" -> "&";
                  case "nbsp" -> " ";
                  default -> "'";
                });
  }

  private static Set<String> find(String text) {
    Set<String> found = new LinkedHashSet<>();
    Matcher start = START.matcher(text).region(0, endOfStarts(text)).useTransparentBounds(true);
    for (int seen = 0; seen < MOST_STARTS && found.size() < 2 && start.find(); seen++) {
      PastedLines lines = new PastedLines(text, start.start());
      String json = start.group().equals(PACKED) ? unpack(lines.afterFirst()) : lines.object();
      if (start.group().equals(PACKED)
          || json.contains(SnapshotCodec.MARK)
          || json.contains("\"gaps\"")) {
        // Some pages escape these signs, and leave quotation marks as they are.
        found.add(json.indexOf('<') < 0 && json.indexOf('>') < 0 ? withoutEntities(json) : json);
      }
    }
    return found;
  }

  /**
   * Each start ends in one of these words. Trying the pattern on the rest would double the time.
   */
  private static int endOfStarts(String text) {
    int end = 0;
    for (String word : List.of(SnapshotCodec.MARK + '"', "facts\"", PACKED)) {
      for (int at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
        end = Math.max(end, at + word.length());
      }
    }
    return end;
  }

  /** The text of a document such as a notebook or an API's answer, which may list it by lines. */
  private static String strings(@Nullable Object tree) {
    return switch (tree) {
      case String text -> text.endsWith("\n") ? text : text + "\n";
      case List<?> items ->
          items.stream().map(SnapshotFinder::strings).collect(Collectors.joining());
      case Map<?, ?> object ->
          object.values().stream().map(SnapshotFinder::strings).collect(Collectors.joining());
      case null, default -> "";
    };
  }

  private static String unpack(String digits) {
    try {
      return new String(gunzip(Base64.getMimeDecoder().decode(digits)), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException e) {
      throw damaged();
    }
  }

  private static byte[] gunzip(byte[] packed) {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
      byte[] bytes = in.readNBytes(Snapshots.MOST_BYTES + 1);
      if (bytes.length > Snapshots.MOST_BYTES) {
        throw oversized();
      }
      return bytes;
    } catch (IOException e) {
      throw damaged();
    }
  }

  private static BadInputException damaged() {
    return new BadInputException("the snapshot is cut short or damaged; copy it again, to its end");
  }
}
