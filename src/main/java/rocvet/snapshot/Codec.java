package rocvet.snapshot;

import java.util.function.Function;
import java.util.function.Predicate;

/**
 * How one type of value stands in a snapshot. A tree is JSON as maps, lists, strings, longs and
 * booleans.
 */
interface Codec<T> {
  Object write(T value);

  /** Throws {@link JsonPath.Unusable} if the tree does not say enough to make a value. */
  T read(Object tree, JsonPath at);

  /** A copy with whatever can be private put through the rewrite. */
  default T map(T value, ValueRewriter rewrite) {
    return value;
  }

  /** The same JSON, for another type. */
  default <U> Codec<U> as(Function<T, U> from, Function<U, T> to) {
    Codec<T> base = this;
    return new Codec<>() {
      @Override
      public Object write(U value) {
        return base.write(to.apply(value));
      }

      @Override
      public U read(Object tree, JsonPath at) {
        return from.apply(base.read(tree, at));
      }

      @Override
      public U map(U value, ValueRewriter rewrite) {
        return from.apply(base.map(to.apply(value), rewrite));
      }
    };
  }

  /** Only the values that a survey can give, which are those that causes are written for. */
  default Codec<T> where(Predicate<T> possible) {
    Codec<T> base = this;
    return new Codec<>() {
      @Override
      public Object write(T value) {
        return base.write(value);
      }

      @Override
      public T read(Object tree, JsonPath at) {
        T value = base.read(tree, at);
        if (!possible.test(value)) {
          throw at.impossible();
        }
        return value;
      }

      @Override
      public T map(T value, ValueRewriter rewrite) {
        return base.map(value, rewrite);
      }
    };
  }
}
