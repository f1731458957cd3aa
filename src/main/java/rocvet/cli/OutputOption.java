package rocvet.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import rocvet.host.IoErrors;
import rocvet.host.OutputFiles;
import rocvet.output.Screen;
import rocvet.output.Style;
import rocvet.text.BadInputException;
import rocvet.text.Words;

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

  /** Better to hear of a wrong path now than after a test, or an hour in the queue. */
  public static void requireWritable(Invocation call) {
    Optional<String> file = name(call);
    try {
      if (file.isPresent()) {
        OutputFiles.requireWritable(call.host(), call.host().absolute(file.get()));
      }
    } catch (IOException e) {
      throw notWritten(file.get(), e);
    }
  }

  /** What the body writes, raw or to the screen, goes to the file or else to standard output. */
  public static void write(Invocation call, BiConsumer<PrintWriter, Screen> body) {
    String file = name(call).orElse(null);
    if (file == null) {
      body.accept(call.terminal().out(), call.terminal().screen());
      return;
    }
    StringWriter document = new StringWriter();
    PrintWriter out = new PrintWriter(document);
    body.accept(out, new Screen(out, Style.PLAIN));
    byte[] bytes = document.toString().getBytes(StandardCharsets.UTF_8);
    try {
      OutputFiles.replace(call.host(), call.host().absolute(file), bytes);
    } catch (IOException e) {
      throw notWritten(file, e);
    }
  }

  /** As {@link #format}, or else the usual one; any but these formats is refused. */
  public static String oneOf(Invocation call, List<String> formats, String usual, String endings) {
    String format = format(call, endings).orElse(usual);
    if (!formats.contains(format)) {
      throw new BadInputException(
          (call.has("--format") ? "--format " : "this command cannot write ")
              + format
              + ": the formats are "
              + Words.and(formats));
    }
    if (call.has("--json") && !format.equals("json")) {
      throw new BadInputException("--json and --format " + format + " cannot both be given");
    }
    return format;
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

  private static BadInputException notWritten(String file, IOException failure) {
    return new BadInputException(file + " was not written: " + IoErrors.describe(failure));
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
