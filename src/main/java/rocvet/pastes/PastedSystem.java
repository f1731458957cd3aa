package rocvet.pastes;

import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Version;

/**
 * The operating system and the Python that a text tells of. Null is not said.
 *
 * @param wslKernel the kernel's release, under WSL
 */
record PastedSystem(
    Kind kind, @Nullable String wslKernel, @Nullable Version glibc, @Nullable Version python) {
  /** What a program prints of its system: collect_env, ComfyUI, SD.Next, Unsloth, Python itself. */
  private static final Pattern PRINTED =
      Pattern.compile(
          "(?:[Pp]latform|system)\"? ?[:=] ?\"?(Linux|Windows|macOS|Darwin)|\\[(MSC) v\\.|\\[(GCC)"
              + " \\d");

  private static final Pattern LINUX =
      Pattern.compile(
          "(?i)/lib(?:64)?/python3|/home/\\w|/opt/rocm|\\bWSL2?\\b|\\.so\\b|ROCk"
              + " module|linux_x86_64");
  private static final Pattern WINDOWS_FILE =
      Pattern.compile("(?i)\\b[A-Z]:\\\\|\\\\site-packages|win_amd64|\\w\\.dll\\b");
  private static final Pattern WINDOWS =
      Pattern.compile(
          "(?i)\\bWin(?:dows)? ?1[01]\\b|(?:\\bon|OS ?:|Microsoft) Windows\\b|^Windows$");
  private static final Pattern WSL = Pattern.compile("(\\d[\\d.]+-microsoft-standard(?:-WSL2)?)");
  private static final Pattern GLIBC = Pattern.compile("Libc version ?: glibc-(2\\.\\d\\d)\\b");
  private static final Pattern PYTHON =
      Pattern.compile("(?i)\\bPython(?: version)? ?:? (?:version=)?(3\\.\\d{1,2}\\.\\d+)");

  enum Kind {
    LINUX,
    WINDOWS,
    MACOS,
    UNKNOWN
  }

  static PastedSystem in(PastedText text) {
    return new PastedSystem(
        kind(text),
        text.value("microsoft", WSL).orElse(null),
        text.value("glibc", GLIBC).map(Version::of).orElse(null),
        text.value("python", PYTHON).flatMap(Version::parse).orElse(null));
  }

  boolean isWindows() {
    return kind == Kind.WINDOWS;
  }

  private static Kind kind(PastedText text) {
    Optional<String> printed =
        text.mentioning("platform", "system", "[msc", "[gcc")
            .flatMap(line -> line.find(PRINTED).stream())
            .map(match -> match.group())
            .findFirst();
    if (printed.isPresent()) {
      String name = printed.get();
      if (name.contains("Windows") || name.contains("MSC")) {
        return Kind.WINDOWS;
      }
      return name.contains("Linux") || name.contains("GCC") ? Kind.LINUX : Kind.MACOS;
    }
    // A user of WSL names Windows too, and may show its prompt.
    if (text.has(LINUX, "/", "wsl", ".so", "rock", "linux")) {
      return text.mentioning("\\site-packages").findAny().isPresent() ? Kind.WINDOWS : Kind.LINUX;
    }
    return text.has(WINDOWS_FILE, "\\", "win_", ".dll") || text.has(WINDOWS, "win")
        ? Kind.WINDOWS
        : text.mentioning("os: macos").findAny().isPresent() ? Kind.MACOS : Kind.UNKNOWN;
  }
}
