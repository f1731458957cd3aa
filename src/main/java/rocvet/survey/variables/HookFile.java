package rocvet.survey.variables;

import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Hook;
import rocvet.facts.Version;
import rocvet.host.Resources;

/**
 * The start-up hook's format, which docs/formats.md describes. Its settings are in one .pth file,
 * so that they change in one step. So is its code, except for a Python that has .start files.
 */
public final class HookFile {
  public static final String NAME = "rocvet-hook.pth";
  public static final String START = "rocvet-hook.start";

  /** How the name of the module that a .start file calls begins. */
  public static final String MODULE = "_rocvet_hook_";

  private static final String HEADER = "# rocvet-hook ";
  private static final String SETTING = "# set ";
  private static final int VERSION = 2;
  private static final String DAMAGED = "one of its lines is damaged";

  /** What is not percent-encoded is written back into Python's source as it is. */
  private static final Pattern ROW =
      Pattern.compile(
          "(?<name>\\w+) (?<value>\\S*) (?<scope>\\w+) (?<terms>[\\w,-]+) (?<cause>[\\w-]+)"
              + "(?: torch=(?<torch>\\S*) build=(?<build>\\w+)(?: at=(?<at>\\S+))?)?"
              + "(?: visible=(?<visible>\\w[\\w,]*)(?: beside=(?<beside>\\w[\\w,]*))?)?");

  private HookFile() {}

  /** Whether a text is a hook of any version. */
  public static boolean isHook(String text) {
    return text.startsWith(HEADER);
  }

  public static boolean isOutdated(String text) {
    return text.lines().findFirst().orElse("").equals(HEADER + 1);
  }

  /** PEP 829 brings .start files with 3.15, and ends the import lines of .pth files with 3.18. */
  public static boolean hasStartFiles(@Nullable Version python) {
    return python != null && python.atLeast(3, 15);
  }

  /** Whether a Python runs the hook with that text, with or without a .start file beside it. */
  static boolean isRun(String text, boolean start, @Nullable Version python) {
    return (start && hasStartFiles(python))
        || (text.contains("\nimport ") && (python == null || !python.atLeast(3, 18)));
  }

  public static List<Hook.Setting> parse(String text) throws IOException {
    if (!isOutdated(text) && !text.lines().findFirst().orElse("").equals(HEADER + VERSION)) {
      throw new IOException(
          isHook(text) ? "a later rocvet wrote it" : "it is not a hook of rocvet's");
    }
    List<Hook.Setting> settings = new ArrayList<>();
    for (String line : text.lines().filter(each -> each.startsWith(SETTING)).toList()) {
      Matcher row = ROW.matcher(line.substring(SETTING.length()));
      if (!row.matches()) {
        throw new IOException(DAMAGED);
      }
      try {
        settings.add(setting(row));
      } catch (IllegalArgumentException e) {
        throw new IOException(DAMAGED, e);
      }
    }
    return settings;
  }

  /** With its code. All ASCII, since Python reads a .pth file in the locale's encoding. */
  public static String format(List<Hook.Setting> settings) {
    String code =
        Resources.text("python/hook.py")
            .lines()
            .filter(line -> !line.isBlank() && !line.strip().startsWith("#"))
            .map(line -> line.replace("\\", "\\\\").replace("'", "\\'"))
            .collect(Collectors.joining("\\n"));
    // A venv's Python runs the line twice, and compiling the code is most of its time.
    return withoutCode(settings)
        + "import sys; hasattr(sys, '_rocvet_run_2') or exec('"
        + code
        + "\\nsys._rocvet_run_2 = run', {}); sys._rocvet_run_2('"
        + settings.stream().map(HookFile::row).collect(Collectors.joining(";"))
        + "')\n";
  }

  /** For a hook whose code is in {@link #module()}. */
  public static String withoutCode(List<Hook.Setting> settings) {
    return HEADER
        + VERSION
        + "\n# Written by `rocvet fix`. `rocvet undo` removes it, and ROCVET_HOOK=0 turns it off.\n"
        + settings.stream().map(each -> SETTING + row(each) + "\n").collect(Collectors.joining());
  }

  public static String module() {
    return withoutCode(List.of()) + Resources.text("python/hook.py");
  }

  /** The .start file that calls the module of that name. */
  public static String start(String module) {
    return withoutCode(List.of()) + module + ":start\n";
  }

  private static Hook.Setting setting(Matcher row) {
    String folder = row.group("at");
    return new Hook.Setting(
        row.group("name"),
        decode(row.group("value")),
        Hook.Scope.valueOf(row.group("scope").toUpperCase(Locale.ROOT)),
        words(row.group("terms")),
        row.group("cause"),
        row.group("build") == null
            ? null
            : new Hook.TorchBuild(
                decode(row.group("torch")),
                row.group("build"),
                folder == null ? null : Path.of(decode(folder))),
        row.group("visible") == null
            ? null
            : new Hook.Mask(words(row.group("visible")), words(row.group("beside"))));
  }

  private static String row(Hook.Setting setting) {
    List<String> cells =
        new ArrayList<>(
            List.of(
                setting.name(),
                encode(setting.value()),
                setting.scope().name().toLowerCase(Locale.ROOT),
                setting.terms().isEmpty() ? "-" : String.join(",", setting.terms()),
                setting.cause()));
    Hook.TorchBuild torch = setting.torch();
    if (torch != null) {
      cells.add("torch=" + encode(torch.version()));
      cells.add("build=" + torch.fingerprint());
      if (torch.folder() != null) {
        cells.add("at=" + encode(torch.folder().toString()));
      }
    }
    Hook.Mask mask = setting.mask();
    if (mask != null) {
      cells.add("visible=" + String.join(",", mask.visible()));
      if (!mask.beside().isEmpty()) {
        cells.add("beside=" + String.join(",", mask.beside()));
      }
    }
    return String.join(" ", cells);
  }

  private static List<String> words(@Nullable String cell) {
    return cell == null || cell.equals("-") ? List.of() : List.of(cell.split(",", -1));
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8)
        .replace("+", "%20")
        .replace("%2B", "+")
        .replace("%2F", "/")
        .replace("%2C", ",");
  }

  private static String decode(String cell) {
    return URLDecoder.decode(cell.replace("+", "%2B"), StandardCharsets.UTF_8);
  }
}
