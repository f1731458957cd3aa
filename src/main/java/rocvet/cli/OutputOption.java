package rocvet.cli;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import rocvet.text.BadInputException;

/** The file that -o names, and the format to write in it. */
public final class OutputOption {
  /** A program that opens such a file would choke on what rocvet writes. */
  private static final Set<String> FOREIGN =
      Set.of(
          ("pdf ps doc docx odt rtf tex epub xls xlsx ods csv tsv ppt pptx xml yaml yml toml ipynb"
                  + " png jpg jpeg gif svg gz tgz bz2 xz zst zip 7z tar")
              .split(" ", -1));

  private OutputOption() {}

  /** Empty for standard output. */
  public static Optional<String> name(Invocation call) {
    return call.value("--output").filter(name -> !name.equals("-"));
  }

  /**
   * As --format, --json or else the file's name says; empty if they leave it to the command.
   *
   * @param endings those that the command can write, for the complaint about any other format
   */
  public static Optional<String> format(Invocation call, String endings) {
    return call.value("--format")
        .or(
            () ->
                call.has("--json")
                    ? Optional.of("json")
                    : byEnding(name(call).orElse(""), endings));
  }

  private static Optional<String> byEnding(String file, String endings) {
    int dot = file.lastIndexOf('.');
    String ending = dot < 0 ? "" : file.substring(dot + 1).toLowerCase(Locale.ROOT);
    if (FOREIGN.contains(ending)) {
      throw new BadInputException(
          "%s: rocvet cannot write a .%s file; end the name in %s"
              .formatted(file, ending, endings));
    }
    return switch (ending) {
      case "json" -> Optional.of("json");
      case "html", "htm" -> Optional.of("html");
      default -> Optional.empty();
    };
  }
}
