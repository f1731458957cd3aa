package rocvet.snapshot;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import rocvet.facts.Sourced;
import rocvet.facts.TargetId;
import rocvet.facts.Version;
import rocvet.text.BadInputException;

/** The codecs of plain values, and of collections. */
final class Codecs {
  /** Some causes compare each item with every other. */
  static final int MOST_ITEMS = 10_000;

  /** Text from a public vocabulary, such as a GPU's model, which redaction leaves alone. */
  static final Codec<String> TERM = plain(String.class, "a string");

  /** Text that may hold a name, and so is redacted. */
  static final Codec<String> TEXT = TERM.redactedBy(ValueRewriter::text);

  static final Codec<Boolean> FLAG = plain(Boolean.class, "true or false");
  static final Codec<Long> LONG = plain(Long.class, "a whole number");
  static final Codec<Long> SIZE = LONG.where(number -> number >= 0);
  static final Codec<Integer> COUNT =
      LONG.where(number -> number >= 0 && number < 1 << 30).as(Long::intValue, Integer::longValue);

  /** A leading hyphen would make an option of it in a command. */
  static final Codec<Path> PATH =
      TEXT.where(text -> !text.startsWith("-") && isPath(text)).as(Path::of, Path::toString);

  /** The path of something inside a folder. */
  static final Codec<Path> FILE = PATH.where(path -> path.getParent() != null);

  static final Codec<Version> VERSION = spelled(Version::parse);
  static final Codec<TargetId> TARGET =
      termMatching("\\w[\\w.:+-]*").as(TargetId::new, TargetId::spelling);
  static final Codec<List<String>> TEXTS = list(TEXT);
  static final Codec<List<Path>> PATHS = list(PATH);
  static final Codec<List<TargetId>> TARGETS = list(TARGET);

  private Codecs() {}

  /** Text that a survey has matched against a pattern, so that commands hold it unquoted. */
  static Codec<String> matching(String pattern) {
    return TEXT.where(Pattern.compile(pattern).asMatchPredicate());
  }

  static Codec<String> termMatching(String pattern) {
    return TERM.where(Pattern.compile(pattern).asMatchPredicate());
  }

  /** A value that is written as its own text. */
  static <T> Codec<T> spelled(Function<String, Optional<T>> parse) {
    return new Codec<>(
        Object::toString,
        (tree, at) -> parse.apply(TERM.read(tree, at)).orElseThrow(at::impossible));
  }

  /** An enum. The switch that names its constants fails to compile when one is added. */
  static <E extends Enum<E>> Codec<E> choice(E[] constants, Function<E, String> name) {
    Map<String, E> byName = new HashMap<>();
    for (E constant : constants) {
      byName.put(name.apply(constant), constant);
    }
    return TERM.where(byName::containsKey)
        .as(word -> Objects.requireNonNull(byName.get(word)), name);
  }

  static <T> Codec<Sourced<T>> sourced(Codec<T> codec) {
    return RecordFields.record(
        f ->
            new Sourced<>(
                f.need("value", codec, Sourced::value),
                f.or("source", TEXT, Sourced::source, "the snapshot")));
  }

  static <T> Codec<Set<T>> set(Codec<T> item) {
    return list(item)
        .as(items -> Collections.unmodifiableSet(new LinkedHashSet<>(items)), List::copyOf);
  }

  static <T> Codec<List<T>> list(Codec<T> item) {
    return new Codec<>(
        values -> values.stream().map(item::write).toList(),
        (tree, at) -> {
          List<T> values = new ArrayList<>();
          List<?> items = at.expect(tree, List.class, "an array");
          limit(items.size(), at);
          for (Object each : items) {
            JsonPath place = at.at(values.size());
            values.add(item.read(place.require(each), place));
          }
          return List.copyOf(values);
        },
        (rewrite, values) -> values.stream().map(value -> item.redact(value, rewrite)).toList());
  }

  /** A map, as an object whose keys are data. */
  static <V> Codec<Map<String, V>> dictionary(Codec<String> key, Codec<V> item) {
    return new Codec<>(
        values -> mapOf(values.entrySet(), Map.Entry::getKey, each -> item.write(each.getValue())),
        (tree, at) -> {
          Map<String, V> values = new LinkedHashMap<>();
          Map<?, ?> items = at.expect(tree, Map.class, "an object");
          limit(items.size(), at);
          for (Map.Entry<?, ?> each : items.entrySet()) {
            JsonPath place = at.at(each.getKey());
            Object value = place.require(each.getValue());
            values.put(key.read(each.getKey(), place), item.read(value, place));
          }
          return Collections.unmodifiableMap(values);
        },
        (rewrite, values) ->
            mapOf(
                values.entrySet(),
                each -> key.redact(each.getKey(), rewrite),
                each -> item.redact(each.getValue(), rewrite)));
  }

  /** A map whose keys are not text, as an array of objects with two keys. */
  static <K, V> Codec<Map<K, V>> pairs(
      String keyName, Codec<K> key, String valueName, Codec<V> value) {
    Codec<Map.Entry<K, V>> pair =
        RecordFields.record(
            f ->
                Map.entry(
                    f.need(keyName, key, Map.Entry::getKey),
                    f.need(valueName, value, Map.Entry::getValue)));
    return list(pair)
        .as(
            entries -> mapOf(entries, Map.Entry::getKey, Map.Entry::getValue),
            map -> List.copyOf(map.entrySet()));
  }

  /** In the items' order. Of two equal keys, the last counts. */
  private static <T, K, V> Map<K, V> mapOf(
      Collection<T> items, Function<T, K> key, Function<T, V> value) {
    Map<K, V> map = new LinkedHashMap<>();
    items.forEach(item -> map.put(key.apply(item), value.apply(item)));
    return Collections.unmodifiableMap(map);
  }

  private static <T> Codec<T> plain(Class<T> type, String what) {
    return new Codec<>(value -> value, (tree, at) -> at.expect(tree, type, what));
  }

  private static void limit(int items, JsonPath at) {
    if (items > MOST_ITEMS) {
      throw new BadInputException(
          "the snapshot is too large: " + at + " has more than " + MOST_ITEMS + " items");
    }
  }

  private static boolean isPath(String text) {
    try {
      Path _ = Path.of(text);
      return true;
    } catch (InvalidPathException e) {
      return false;
    }
  }
}
