package rocvet.snapshot;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one record. A record's codec is one call of its constructor, with a call of this
 * class for each argument. That one declaration reads, writes and redacts, so the three cannot
 * disagree.
 */
abstract class RecordFields<R> {
  /** A value without which the record means nothing. */
  final <V> V need(String key, Codec<V> codec, Function<R, V> part) {
    return Objects.requireNonNull(field(key, codec, part::apply, Absence.NEVER));
  }

  /** A value whose null says that there is none, which a missing key does not say. */
  final <V> @Nullable V orNone(String key, Codec<V> codec, Part<R, V> part) {
    return field(key, codec, part, Absence.NONE);
  }

  /** A value whose null says that it is not known. */
  final <V> @Nullable V orUnknown(String key, Codec<V> codec, Part<R, V> part) {
    return field(key, codec, part, Absence.UNKNOWN);
  }

  /** A value with a stand-in for unknown, from which no cause infers a fault. */
  final <V> V or(String key, Codec<V> codec, Function<R, V> part, V unknown) {
    V value = field(key, codec, part::apply, Absence.STAND_IN);
    return value == null ? unknown : value;
  }

  /** A key that earlier versions did not write. Their snapshots get the stand-in, and no gap. */
  final <V> V added(String key, Codec<V> codec, Function<R, V> part, V absent) {
    V value = added(key, codec, part::apply);
    return value == null ? absent : value;
  }

  /** The same, for a value that may be null. */
  final <V> @Nullable V added(String key, Codec<V> codec, Part<R, V> part) {
    return field(key, codec, part, Absence.OLDER_WRITER);
  }

  /** A record's accessor that may return null. */
  interface Part<R, V> {
    @Nullable V of(R whole);
  }

  /** What a null means. */
  enum Absence {
    NEVER,
    NONE,
    UNKNOWN,
    STAND_IN,
    OLDER_WRITER
  }

  abstract <V> @Nullable V field(String key, Codec<V> codec, Part<R, V> part, Absence absence);

  static <R> Codec<R> record(Function<RecordFields<R>, R> declaration) {
    return new Codec<>(
        value -> {
          Writing<R> fields = new Writing<>(value);
          R _ = declaration.apply(fields);
          return fields.tree;
        },
        (tree, at) -> declaration.apply(new Reading<>(at.expect(tree, Map.class, "an object"), at)),
        (rewrite, value) -> declaration.apply(new Redacting<>(value, rewrite)));
  }

  private static final class Writing<R> extends RecordFields<R> {
    private final Map<String, @Nullable Object> tree = new LinkedHashMap<>();
    private final R whole;

    Writing(R whole) {
      this.whole = whole;
    }

    @Override
    <V> @Nullable V field(String key, Codec<V> codec, Part<R, V> part, Absence absence) {
      V value = part.of(whole);
      tree.put(key, value == null ? null : codec.write(value));
      return value;
    }
  }

  private static final class Redacting<R> extends RecordFields<R> {
    private final R whole;
    private final ValueRewriter rewrite;

    Redacting(R whole, ValueRewriter rewrite) {
      this.whole = whole;
      this.rewrite = rewrite;
    }

    @Override
    <V> @Nullable V field(String key, Codec<V> codec, Part<R, V> part, Absence absence) {
      V value = part.of(whole);
      return value == null ? null : codec.redact(value, rewrite);
    }
  }

  private static final class Reading<R> extends RecordFields<R> {
    private final Map<?, ?> tree;
    private final JsonPath place;

    Reading(Map<?, ?> tree, JsonPath place) {
      this.tree = tree;
      this.place = place;
    }

    @Override
    <V> @Nullable V field(String key, Codec<V> codec, Part<R, V> part, Absence absence) {
      JsonPath at = place.at(key);
      try {
        Object value = tree.get(key);
        if (value != null) {
          return codec.read(value, at);
        }
        if (absence == Absence.OLDER_WRITER) {
          return null;
        }
        if (absence == Absence.NEVER || absence == Absence.STAND_IN || !tree.containsKey(key)) {
          throw at.missing();
        }
        return null;
      } catch (JsonPath.Unusable e) {
        if (absence == Absence.NEVER || absence == Absence.NONE) {
          throw e;
        }
        at.giveUp(e);
        return null;
      }
    }
  }
}
