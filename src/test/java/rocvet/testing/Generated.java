package rocvet.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file that a test compares with what the code gives, and that `make generate` rewrites. */
public final class Generated {
  public static final boolean UPDATE = Boolean.getBoolean("rocvet.update");
  public static final String ADVICE = "if that is meant, run `make generate` and review the diff";

  private Generated() {}

  public static void assertHolds(Path file, String text) throws IOException {
    var test = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass();
    assertThat(test).as("`make generate` must find this test").hasAnnotation(Generates.class);
    if (UPDATE) {
      Files.createDirectories(file.getParent());
      Files.writeString(file, text);
    }
    assertThat(file).as("a file is new; %s", ADVICE).exists();
    assertThat(file)
        .as("the text has changed (\"expecting\" is the new one); %s", ADVICE)
        .usingCharset(StandardCharsets.UTF_8)
        .hasContent(text);
  }
}
