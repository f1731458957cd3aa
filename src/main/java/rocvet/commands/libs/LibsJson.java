package rocvet.commands.libs;

import rocvet.output.Json;

/** The JSON of `rocvet libs` and `rocvet locate`. */
final class LibsJson {
  private LibsJson() {}

  /** The keys of one entry of files[]. */
  static void file(Json json, LibraryReport report) {
    json.put("path", report.shown(report.module().path()))
        .put("cause", report.cause())
        .put("targets", report.targets())
        .objects(
            "libraries",
            report.libraries(),
            (library, lookup) ->
                library
                    .put("name", lookup.name())
                    .put(
                        "path",
                        lookup.loads() && lookup.path() != null
                            ? report.shown(lookup.path())
                            : null)
                    .put("via", lookup.loads() ? lookup.via() : null))
        .objects(
            "undefined",
            report.module().undefined(),
            (entry, symbol) ->
                entry
                    .put("symbol", symbol.symbol().symbol())
                    .put(
                        "provider",
                        symbol.provider() == null ? null : report.shown(symbol.provider())));
  }

  static void located(Json json, LocatedLibrary located) {
    json.put("name", located.name())
        .objects(
            "copies",
            located.copies(),
            (entry, copy) ->
                entry
                    .put("path", copy.path())
                    .put("version", copy.version())
                    .put("rocm", copy.rocm()))
        .object(
            "chosen",
            located.choice().loads() ? located.choice() : null,
            (entry, lookup) ->
                entry
                    .put("path", lookup.path())
                    .put("via", lookup.via())
                    .put("at_import", located.atImport()))
        .put("wanted_by", located.wantedBy().keySet());
  }
}
