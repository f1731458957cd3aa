package rocvet.snapshot;

import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * How one type of value stands in a snapshot. A tree is JSON as maps, lists, strings, longs and
 * booleans.
 *
 * @param reader throws {@link JsonPath.Unusable} if the tree does not say enough to make a value
 * @param redactor copies a value, with whatever can be private put through the rewrite
 */
record Codec<T>(
    Function<T, Object> writer,
    BiFunction<Object, JsonPath, T> reader,
    BiFunction<ValueRewriter, T, T> redactor) {
  /** For a value that holds nothing private. */
  Codec(Function<T, Object> writer, BiFunction<Object, JsonPath, T> reader) {
    this(writer, reader, (_, value) -> value);
  }

  Object write(T value) {
    return writer.apply(value);
  }

  T read(Object tree, JsonPath at) {
    return reader.apply(tree, at);
  }

  T redact(T value, ValueRewriter rewrite) {
    return redactor.apply(rewrite, value);
  }

  Codec<T> redactedBy(BiFunction<ValueRewriter, T, T> other) {
    return new Codec<>(writer, reader, other);
  }

  /** The same JSON, for another type. */
  <U> Codec<U> as(Function<T, U> from, Function<U, T> to) {
    return new Codec<>(
        to.andThen(writer),
        reader.andThen(from),
        (rewrite, value) -> from.apply(redact(to.apply(value), rewrite)));
  }

  /** Only the values that a survey can give, which are those that causes are written for. */
  Codec<T> where(Predicate<T> possible) {
    return new Codec<>(
        writer,
        (tree, at) -> Optional.of(read(tree, at)).filter(possible).orElseThrow(at::impossible),
        redactor);
  }
}
