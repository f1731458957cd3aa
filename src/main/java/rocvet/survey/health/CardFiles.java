package rocvet.survey.health;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rocvet.facts.CardHealth.Unread;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.host.Permission;
import rocvet.survey.files.Sysfs;

/**
 * Reads files that a card need not have. One that is absent gives null. So does one that fails or
 * makes no sense, and that is noted. Another thread may ask for the notes while a read hangs.
 */
final class CardFiles {
  private final Host host;
  private final List<Unread> unread = new CopyOnWriteArrayList<>();
  private volatile Path latest = Path.of("/sys");

  CardFiles(Host host) {
    this.host = host;
  }

  Host host() {
    return host;
  }

  List<Unread> unread() {
    return List.copyOf(unread);
  }

  /** The file that was asked for last. */
  Path latest() {
    return latest;
  }

  /** The names in a folder. */
  List<String> names(Path folder, boolean decisive) {
    latest = folder;
    try {
      return host.list(folder);
    } catch (IOException e) {
      failed(folder, e, decisive);
      return List.of();
    }
  }

  byte @Nullable [] bytes(Path file, boolean decisive) {
    latest = file;
    try {
      return host.bytes(file);
    } catch (IOException e) {
      failed(file, e, decisive);
      return null;
    }
  }

  /** The parser gives null for a text that it cannot use. */
  <T> @Nullable T parsed(Path file, boolean decisive, Function<String, @Nullable T> parser) {
    byte[] bytes = bytes(file, decisive);
    if (bytes == null) {
      return null;
    }
    String text = new String(bytes, StandardCharsets.ISO_8859_1).trim();
    T value = parser.apply(text);
    if (value == null) {
      String reason =
          text.isEmpty()
              ? "an empty file"
              : text.equals("Query currently inaccessible")
                  ? "the driver cannot ask the card now"
                  : "its text makes no sense";
      unread.add(new Unread(file, reason, decisive));
    }
    return value;
  }

  @Nullable Long number(Path file, boolean decisive) {
    return parsed(file, decisive, CardFiles::number);
  }

  /** A file's word, where nothing is lost without it. */
  String word(Path file) {
    latest = file;
    return host.value(file).orElse("");
  }

  private static @Nullable Long number(String text) {
    boolean negative = text.startsWith("-");
    Long value = Sysfs.parse(negative ? text.substring(1) : text).orElse(null);
    return value == null || !negative ? value : Long.valueOf(-value);
  }

  private void failed(Path file, IOException failure, boolean decisive) {
    if (Permission.of(failure) != Permission.MISSING) {
      String reason = IoErrors.describe(failure);
      // The driver shows some files that a healthy card cannot fill.
      boolean unsupported = reason.equals("invalid argument") || reason.endsWith("not supported");
      unread.add(new Unread(file, reason, decisive && !unsupported));
    }
  }
}
