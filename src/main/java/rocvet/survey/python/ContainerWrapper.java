package rocvet.survey.python;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Gap;
import rocvet.host.BinaryFile;
import rocvet.host.Host;
import rocvet.text.Shell;

/** A {@code python} that is a script around a container, whose files cannot be seen from here. */
public final class ContainerWrapper {
  private static final Pattern ENGINE =
      Pattern.compile("(?m)^[^#\\n]*\\b(apptainer|singularity)\\b.*\\b(exec|run)\\b");
  private static final Pattern IMAGE =
      Pattern.compile("(?<![\\w$}])/[\\w./+@:-]+\\.(?:sif|simg)\\b");

  /** A larger script is not examined for a container. */
  private static final int LONGEST_SCRIPT = 1 << 16;

  private ContainerWrapper() {}

  /** The answer is null if the interpreter gave none. */
  public static Optional<Gap> detect(Host host, PythonChoice choice, @Nullable SearchPath answer) {
    String script = script(host, choice.interpreter());
    boolean elsewhere =
        answer != null
            && (host.isAbsent(answer.prefix())
                || (answer.torch() != null && host.isAbsent(answer.torch())));
    // A wrapper may run its interpreter directly once it is inside the container.
    boolean seenHere = answer != null && answer.torch() != null && !elsewhere;
    Matcher engine = ENGINE.matcher(script);
    boolean namesEngine = engine.find();
    if (!elsewhere && (!namesEngine || seenHere)) {
      return Optional.empty();
    }
    Matcher image = IMAGE.matcher(script);
    String file =
        image.find()
            ? image.group()
            : Stream.of("SIF", "SIFPYTORCH", "SING_IMAGE", "APPTAINER_IMAGE")
                .flatMap(name -> host.variable(name).stream())
                .findFirst()
                .orElse("IMAGE.sif");
    String command =
        (namesEngine && host.which("apptainer").isEmpty() ? engine.group(1) : "apptainer")
            + " exec --rocm --bind "
            + Shell.quote(host.installation())
            + " "
            + Shell.quote(file)
            + " "
            + Shell.quote(host.installation().resolve("bin/rocvet"))
            + " check";
    return Optional.of(
        Gap.decisive(
                "torch",
                "this Python starts a container, and its files are inside it",
                choice.interpreter())
            .tryInstead(command));
  }

  private static String script(Host host, Path interpreter) {
    try (BinaryFile file = host.open(interpreter)) {
      return file.size() <= LONGEST_SCRIPT && file.read(0, 1).get(0) == '#'
          ? host.text(interpreter)
          : "";
    } catch (IOException e) {
      return "";
    }
  }
}
