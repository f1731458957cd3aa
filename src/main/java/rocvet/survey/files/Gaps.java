package rocvet.survey.files;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Gap;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.host.TextInput;

/** Collects what one reader could not read. */
public final class Gaps {
  private final List<Gap> gaps = Collections.synchronizedList(new ArrayList<>());

  public void add(Gap gap) {
    gaps.add(gap);
  }

  public void minor(String what, IOException failure, Path source) {
    add(Gap.minor(what, IoErrors.describe(failure), source));
  }

  public void decisive(String what, IOException failure, Path source) {
    add(Gap.decisive(what, IoErrors.describe(failure), source));
  }

  /** The text of a file that need not exist. One that exists and cannot be read is a gap. */
  public Optional<String> text(Host host, String what, Path file) {
    return bytes(host, what, file).map(TextInput::decodeUtf8);
  }

  public Optional<byte[]> bytes(Host host, String what, Path file) {
    try {
      return Optional.of(host.bytes(file));
    } catch (IOException e) {
      if (host.exists(file) || host.isLink(file)) {
        minor(what, e, file);
      }
      return Optional.empty();
    }
  }

  /** Likewise, for a file that holds one number. */
  public @Nullable Long number(Host host, String what, Path file) {
    Optional<String> text = text(host, what, file).map(String::trim);
    Optional<Long> number = text.flatMap(Sysfs::parse).filter(value -> value >= 0);
    if (text.isPresent() && number.isEmpty()) {
      add(Gap.minor(what, text.get().isEmpty() ? "an empty file" : "not a number", file));
    }
    return number.orElse(null);
  }

  public List<Gap> all() {
    return List.copyOf(gaps);
  }
}
