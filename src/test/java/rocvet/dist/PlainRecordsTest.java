package rocvet.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rocvet.testing.Run;
import rocvet.testing.Slow;

/** The image's records are rewritten, and the other tests run on javac's: they must agree. */
@Slow
class PlainRecordsTest {
  private static final String PROGRAM =
      """
      public class Sample {
        record Empty() {}
        record Own(int a) { public int hashCode() { return 7; } }
        record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String o) {}

        public static void main(String[] arguments) {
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
  void equalsAndHashCodeAreUnchanged() throws Exception {
    var bin = Path.of(System.getProperty("java.home"), "bin");
    var classes = folder.resolve("classes");
    Run.of(
            bin.resolve("javac"),
            "-d",
            classes,
            Files.writeString(folder.resolve("Sample.java"), PROGRAM))
        .output();
    var sample = Run.of(bin.resolve("java"), "-cp", classes, "Sample");
    var before = sample.output();
    var jar =
        Path.of(
            picocli.CommandLine.class.getProtectionDomain().getCodeSource().getLocation().toURI());

    Run.of(
            bin.resolve("java"),
            "src/build/java/PrepareArchive.java",
            Files.copy(jar, folder.resolve("picocli.jar")),
            classes)
        .output();

    assertThat(classes.resolve("Sample$All.class"))
        .content(StandardCharsets.ISO_8859_1)
        .contains("java/util/Objects");
    assertThat(sample.output()).isEqualTo(before);
  }
}
