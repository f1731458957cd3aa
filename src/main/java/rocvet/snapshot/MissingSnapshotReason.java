package rocvet.snapshot;

import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;

/** Says why no snapshot was found in a file. */
final class MissingSnapshotReason {
  static final String FOREIGN =
      "not a rocvet snapshot or report; make one with `rocvet report --format json`";

  static final String CURLY_QUOTES =
      "an editor has turned the snapshot's quotation marks into curly ones; ask for the file"
          + " itself, as an attachment";

  private static final Map<String, String> PACKAGES =
      Map.of(
          "28b52ffd", "it is compressed with zstd; unpack it first",
          "fd377a58", "it is compressed with xz; unpack it first",
          "425a68", "it is compressed with bzip2; unpack it first",
          "377abcaf", "it is a 7z archive; unpack it first",
          "504b0304", "it is a zip archive or an office document; unpack it, or save it as text",
          "25504446", "it is a PDF; ask for the report as rocvet wrote it",
          "7b5c727466", "it is rich text (RTF); save it as plain text");

  private static final Pattern CURLY = Pattern.compile("[“”„«»] ?" + SnapshotCodec.MARK);

  private MissingSnapshotReason() {}

  static String why(byte[] bytes, String text) {
    String start = HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, 8));
    for (Map.Entry<String, String> kind : PACKAGES.entrySet()) {
      if (start.startsWith(kind.getKey())) {
        return kind.getValue();
      }
    }
    if (text.isEmpty()) {
      return "it is empty, not a rocvet snapshot";
    }
    if (text.contains(SnapshotCodec.MARK) || text.contains(SnapshotFinder.PACKED)) {
      return CURLY.matcher(text).find()
          ? CURLY_QUOTES
          : "another program has quoted, escaped or converted its snapshot, which is no longer"
              + " JSON; ask for the file as rocvet wrote it";
    }
    String narrow = text.replace("\0", "");
    if (narrow.contains(SnapshotCodec.MARK) || narrow.contains(SnapshotFinder.PACKED)) {
      return "it is in UTF-16 with no byte order mark, or in UTF-32; save it as UTF-8";
    }
    if (text.contains("\"torch_commit\"")) {
      return "the start of the snapshot is missing; copy it again, from its first line";
    }
    return text.contains("rocvet report\n")
        ? "the report lacks its snapshot; copy it again, with the folded block at its end"
        : FOREIGN;
  }
}
