package rocvet.logs;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * When the kernel wrote a line. Its log goes back to the last boot, so a fault in it may be old.
 */
final class KernelTime {
  /** As journalctl, syslog, dmesg -T and dmesg --time-format=iso write it. */
  private static final Pattern DATE =
      Pattern.compile(
          "[A-Z][a-z]{2} [ \\d]?\\d \\d\\d:\\d\\d:\\d\\d(?: \\d{4}(?=]))?|\\d{4}-\\d\\d-\\d\\d[T"
              + " ]\\d\\d:\\d\\d:\\d\\d");

  private static final Pattern UPTIME = Pattern.compile("\\[ *(\\d{1,10})\\.\\d{6}]");
  private static final int REACH = 80;

  private KernelTime() {}

  /** Null unless the line is one of the kernel's about a GPU, and has a time. */
  static @Nullable String of(String line) {
    int driver = Math.max(line.indexOf("amdgpu"), line.indexOf("pcieport "));
    if (driver < 0) {
      return null;
    }
    String start = line.substring(0, Math.min(driver, REACH));
    Matcher date = DATE.matcher(start);
    if (date.find()) {
      return date.group();
    }
    Matcher uptime = UPTIME.matcher(start);
    return uptime.find() ? uptime.group(1) + " s after boot" : null;
  }
}
