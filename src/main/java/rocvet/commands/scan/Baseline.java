package rocvet.commands.scan;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.commands.scan.rules.Hit;
import rocvet.commands.scan.syntax.JsonFile;
import rocvet.commands.scan.syntax.Origin;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.facts.Secrets;
import rocvet.findings.Evidence;
import rocvet.host.Host;
import rocvet.host.NamedInput;
import rocvet.host.TextInput;
import rocvet.text.JsonReader;
import rocvet.text.Words;

/**
 * The findings of an earlier {@code scan --json}. One is known by its cause, its file and the text
 * of its line, since numbers move and wording changes between releases.
 */
record Baseline(Map<Key, List<Known>> known) {
  /** The name is the file's, without its folders. */
  record Key(String id, String name, String code) {}

  /** The place is what follows the file's name, such as ":3". */
  record Known(String file, String place, String summary) {}

  private static final int LARGEST = 64 << 20;

  /** Evidence quotes a fixed length, so the end of a long line changes with its indentation. */
  private static final int COMPARED = 80;

  private static final Pattern PLACE = Pattern.compile("(?::cell \\d{1,9})?:\\d{1,9}$");

  static Baseline read(Host host, Path file) throws IOException {
    try (InputStream in = NamedInput.open(host, file)) {
      byte[] bytes = in.readNBytes(LARGEST + 1);
      if (bytes.length > LARGEST) {
        throw new IOException("larger than " + Words.size(LARGEST));
      }
      return parse(TextInput.decode(bytes));
    }
  }

  static Baseline parse(String text) throws IOException {
    Object tree = JsonFile.parse(text);
    Map<Key, List<Known>> known = new HashMap<>();
    for (Object finding : field(tree, List.class, "findings")) {
      String file = field(finding, String.class, "file");
      for (Object evidence : field(finding, List.class, "evidence")) {
        String source = field(evidence, String.class, "source");
        // A folded finding has its other places, which may be in other files, as evidence.
        Matcher place = PLACE.matcher(source);
        boolean quoted = place.find();
        Known one =
            new Known(
                quoted ? source.substring(0, place.start()) : SourceFile.printable(file),
                quoted ? place.group() : "",
                field(finding, String.class, "summary"));
        String fact = quoted ? field(evidence, String.class, "fact") : source;
        Key key = key(field(finding, String.class, "id"), one.file(), fact);
        known.computeIfAbsent(key, _ -> new ArrayList<>()).add(one);
      }
    }
    return new Baseline(known);
  }

  /** The hits that it lacks. Each of its findings answers for one, so a second copy is new. */
  List<Hit> fresh(Host host, List<Hit> hits) {
    Map<Key, List<Known>> unused = new HashMap<>();
    known.forEach((key, all) -> unused.put(key, new ArrayList<>(all)));
    List<BiPredicate<Hit, Known>> surestFirst =
        List.of(
            (hit, old) -> isIn(hit, old) && saysSame(hit, old) && hit.place().endsWith(old.place()),
            (hit, old) -> isIn(hit, old) && saysSame(hit, old),
            Baseline::isIn,
            (hit, old) -> isFromAnotherFolder(host, hit.origin(), old.file()));
    List<Hit> fresh = hits;
    for (BiPredicate<Hit, Known> matches : surestFirst) {
      List<Hit> left = new ArrayList<>();
      for (Hit hit : fresh) {
        List<Known> alike = unused.getOrDefault(key(hit), new ArrayList<>());
        alike.stream()
            .filter(old -> matches.test(hit, old))
            .findFirst()
            .ifPresentOrElse(alike::remove, () -> left.add(hit));
      }
      fresh = left;
    }
    return fresh;
  }

  private static boolean isIn(Hit hit, Known old) {
    return old.file().equals(SourceFile.printable(hit.file()))
        || old.file().equals(hit.origin().inRepository());
  }

  private static boolean saysSame(Hit hit, Known old) {
    return old.summary().startsWith(hit.finding().summary());
  }

  /** Whether the earlier scan named the same file from a folder above or below. */
  private static boolean isFromAnotherFolder(Host host, Origin origin, String file) {
    try {
      return (origin.repository().resolve(origin.inRepository()).endsWith(file)
              || file.endsWith("/" + origin.inRepository()))
          && !host.exists(origin.repository().resolve(file));
    } catch (InvalidPathException e) {
      return false;
    }
  }

  /** Evidence that quotes no line names what the finding is about, such as an omitted source. */
  private static Key key(Hit hit) {
    Evidence first = hit.finding().evidence().getFirst();
    String fact = PLACE.matcher(first.source()).find() ? first.fact() : first.source();
    return key(hit.finding().id(), SourceFile.printable(hit.file()), fact);
  }

  private static Key key(String id, String file, String fact) {
    // rocvet 0.1.0 left credentials in what it quoted.
    String code = Secrets.cut(fact).replaceAll("\\s+", "");
    return new Key(
        id,
        file.substring(file.lastIndexOf('/') + 1),
        code.substring(0, Math.min(code.length(), COMPARED)));
  }

  private static <T> T field(@Nullable Object tree, Class<T> type, String key) throws IOException {
    return JsonReader.at(tree, type, key)
        .orElseThrow(() -> new IOException("not the output of `rocvet scan --json`"));
  }
}
