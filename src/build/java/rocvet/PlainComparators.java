package rocvet;

import java.util.Comparator;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/**
 * What the image calls in place of Comparator's methods of these names. Theirs return serializable
 * lambdas, which no archive holds, so that each would generate a class at its first use.
 */
public final class PlainComparators {
  private PlainComparators() {}

  public static <T, K> Comparator<T> comparing(Function<T, K> key, Comparator<K> order) {
    return (one, other) -> order.compare(key.apply(one), key.apply(other));
  }

  public static <T, K extends Comparable<K>> Comparator<T> comparing(Function<T, K> key) {
    return (one, other) -> key.apply(one).compareTo(key.apply(other));
  }

  public static <T> Comparator<T> comparingInt(ToIntFunction<T> key) {
    return (one, other) -> Integer.compare(key.applyAsInt(one), key.applyAsInt(other));
  }

  public static <T> Comparator<T> comparingLong(ToLongFunction<T> key) {
    return (one, other) -> Long.compare(key.applyAsLong(one), key.applyAsLong(other));
  }

  public static <T> Comparator<T> thenComparing(Comparator<T> first, Comparator<T> second) {
    return (one, other) -> {
      int order = first.compare(one, other);
      return order != 0 ? order : second.compare(one, other);
    };
  }

  public static <T, K> Comparator<T> thenComparing(
      Comparator<T> first, Function<T, K> key, Comparator<K> order) {
    return thenComparing(first, comparing(key, order));
  }

  public static <T, K extends Comparable<K>> Comparator<T> thenComparing(
      Comparator<T> first, Function<T, K> key) {
    return thenComparing(first, comparing(key));
  }

  public static <T> Comparator<T> thenComparingInt(Comparator<T> first, ToIntFunction<T> key) {
    return thenComparing(first, comparingInt(key));
  }

  public static <T> Comparator<T> thenComparingLong(Comparator<T> first, ToLongFunction<T> key) {
    return thenComparing(first, comparingLong(key));
  }
}
