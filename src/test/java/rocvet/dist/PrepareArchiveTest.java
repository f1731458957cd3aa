package rocvet.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rocvet.testing.Run;
import rocvet.testing.Slow;

/** The image's classes are rewritten, and the other tests run on javac's: they must agree. */
@Slow
class PrepareArchiveTest {
  private static final String PROGRAM =
      """
      import java.util.*;
      import java.util.function.*;

      public class Sample {
        record Empty() {}
        record Own(int a) { public int hashCode() { return 7; } }
        record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String o) {}

        interface Wide { double of(byte b, char c, Character boxed, Integer n); }
        interface Named {
          private String own() { return "named"; }
          default Supplier<String> later() { return () -> own() + toString().isEmpty(); }
        }
        static class Inner implements Named {
          private final long number;
          private Inner(long number) { this.number = number; }
          private long twice() { return 2 * number; }
          Supplier<Boolean> outer() { return () -> super.equals(this); }
        }
        static double sum(long b, int c, int boxed, double n) { return b + c + boxed + n; }
        static void show(Object... all) { System.out.println(Arrays.deepToString(all)); }
        static <T, R> R call(Function<T, R> function, T value) { return function.apply(value); }

        @SuppressWarnings("unchecked")
        static void lambdas(long j, double d, boolean z, char c, byte b, float f, String o) {
          Supplier<String> captures = () -> "" + j + d + z + c + b + f + o;
          Wide widens = Sample::sum;
          ToLongFunction<List<Integer>> unboxes = List::getFirst;
          Predicate<List<Boolean>> tests = List::getFirst;
          LongFunction<Inner> makes = Inner::new;
          IntFunction<String[]> array = String[]::new;
          LongConsumer dropsResult = Math::abs;
          Consumer<String> bound = System.out::println;
          dropsResult.accept(j);
          bound.accept(captures.get());
          Inner inner = makes.apply(j);
          show(widens.of(b, c, c, 4), unboxes.applyAsLong(List.of(-3)), tests.test(List.of(z)),
              array.apply(1), call(Inner::twice, inner), Sample.<Integer, Inner>call(Inner::new, 5).number,
              call(List::of, o), call(String::length, o), call(x -> call(y -> x + y + j, 1), 2),
              inner.later().get(), inner.outer().get());
          try {
            ((Function<Object, ?>) (Object) (Function<String, ?>) text -> "taken").apply(1);
          } catch (ClassCastException e) {
            show("refused");
          }
        }

        static String kind(Object value) {
          return "a " + switch (value) {
            case null -> "null";
            case String text when text.isEmpty() -> "blank";
            case Own(int a) when a > 1 -> "large";
            case CharSequence _, int[] _ -> "sequence";
            case Own(int a) -> "small";
            default -> "thing";
          };
        }

        static void orders() {
          Function<String, Character> last = word -> word.charAt(word.length() - 1);
          Comparator<String> length = Comparator.comparingInt(String::length);
          for (Comparator<String> order : List.of(length, Comparator.comparing(last),
              Comparator.comparing(last, Comparator.reverseOrder()).reversed(),
              Comparator.<String>comparingLong(word -> -word.length()),
              length.thenComparing(last), length.thenComparing(last, Comparator.reverseOrder()),
              length.thenComparing(Comparator.naturalOrder()),
              length.thenComparingInt(word -> -word.charAt(0)), length.thenComparingLong(String::hashCode))) {
            show(List.of("bc", "ca", "z", "ab", "aaa", "b").stream().sorted(order).toList());
          }
        }

        public static void main(String[] arguments) {
          lambdas(1L << 40, 0.5, true, 'x', (byte) -1, 2.5f, "text");
          show(kind(null), kind(""), kind("x"), kind(new int[0]), kind(new Own(1)),
              kind(new Own(2)), kind(1));
          orders();
          var values = new java.util.ArrayList<Object>();
          for (int n = 0; n < 20; n++) {
            int k = n / 2;
            values.add(new All(k == 1, (byte) (k == 2 ? -1 : 0), k == 3 ? 'x' : 'y',
                (short) (k == 4 ? -1 : 0), k == 5 ? -1 : 0, k == 6 ? 1L << 40 : 0,
                k == 7 ? Float.NaN : 0, k == 8 ? -0.0 : 0, k == 9 ? null : new String("a")));
          }
          values.addAll(java.util.List.of(new Empty(), new Empty(), new Own(1), new Own(2)));
          for (var value : values) {
            System.out.println(value + " " + value.hashCode() + " " + value.equals(null) + " "
                + values.stream().map(value::equals).toList());
          }
        }
      }
      """;

  @TempDir Path folder;

  @Test
  void recordsLambdasSwitchesAndComparatorsAreUnchanged() throws Exception {
    var bin = Path.of(System.getProperty("java.home"), "bin");
    var classes = folder.resolve("classes");
    Run.of(
            bin.resolve("javac"),
            "-d",
            classes,
            "src/build/java/rocvet/PlainComparators.java",
            Files.writeString(folder.resolve("Sample.java"), PROGRAM))
        .output();
    var sample = Run.of(bin.resolve("java"), "-cp", classes, "Sample");
    var before = sample.output();
    var jar =
        Path.of(
            picocli.CommandLine.class.getProtectionDomain().getCodeSource().getLocation().toURI());

    Run.of(
            bin.resolve("java"),
            "-cp",
            classes,
            "src/build/java/PrepareArchive.java",
            Files.copy(jar, folder.resolve("picocli.jar")),
            classes)
        .output();

    assertThat(classes.resolve("Sample$All.class"))
        .content(StandardCharsets.ISO_8859_1)
        .contains("java/util/Objects");
    assertThat(classes.resolve("Sample.class"))
        .content(StandardCharsets.ISO_8859_1)
        .contains("Sample$$Lambdas", "PlainComparators")
        .doesNotContain("metafactory", "typeSwitch");
    assertThat(sample.output()).isEqualTo(before);
  }
}
