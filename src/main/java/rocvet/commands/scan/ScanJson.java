package rocvet.commands.scan;

import rocvet.output.FindingsJson;
import rocvet.output.Json;

/** The object of {@code rocvet scan --json}. */
final class ScanJson {
  private ScanJson() {}

  static void write(Json json, ScanResult result) {
    FindingsJson.verdict(json, result.verdict(), result.gaps());
    json.objects(
            "findings",
            result.hits(),
            (each, hit) -> {
              FindingsJson.finding(each, hit.finding());
              int cell = hit.position().cell();
              each.put("file", hit.file())
                  .put("cell", cell == 0 ? null : cell)
                  .put("line", hit.line());
            })
        .put("files_read", result.filesRead())
        .objects(
            "files_not_read",
            result.unread(),
            (each, files) -> each.put("kind", files.kind()).put("count", files.count()))
        .put("in_baseline", result.inBaseline());
  }
}
