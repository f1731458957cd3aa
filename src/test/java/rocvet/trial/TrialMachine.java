package rocvet.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.testing.Gcc;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;
import rocvet.testing.Tree;

/** A test machine whose HIP runtime computes on the CPU, and whose ROCm torch is a real CPU one. */
final class TrialMachine {
  static final String ROCM = "/opt/rocm/lib";
  private static final String PROJECT = Machine.HOME + "/project";
  private static final Map<String, String> LIBRARIES =
      Map.of(
          "libamdhip64.so", "-DRUNTIME", "libhiprtc.so", "-DHIPRTC", "librocblas.so", "-DROCBLAS");
  private static Path built;

  private TrialMachine() {}

  /** A folder with the three libraries. */
  static synchronized Path runtime() {
    Needs.file(Path.of("/usr/include/hip/hip_runtime_api.h"));
    if (built == null) {
      var folder = Tree.temporary().root();
      LIBRARIES.forEach(
          (name, part) ->
              new Gcc(folder).build(name, "c", resource("runtime.c"), List.of("-shared", part)));
      built = folder;
    }
    return built;
  }

  static Machine withRuntime(Machine machine, String folder) {
    LIBRARIES.keySet().forEach(name -> copy(runtime().resolve(name), machine, folder));
    return machine;
  }

  private static void copy(Path file, Machine machine, String folder) {
    try {
      machine.files().write(folder + "/" + file.getFileName(), Files.readAllBytes(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The survey gets no answer from this interpreter, and so reads the machine's stand-in files. */
  static Machine withTorch(Machine machine) {
    var python = Needs.environment("pip-cpu").resolve("bin/python");
    machine.file("/shim/torch.py", resource("torch.py"));
    var shim = machine.files().at("/shim");
    program(
        machine,
        Machine.VENV + "/bin/python",
        "[ \"$2\" = -u ] && PYTHONPATH='" + shim + "' exec '" + python + "' \"$@\"");
    // check follows torch's libraries to the C library, which the machine must therefore have.
    Pattern.compile("/\\S+")
        .matcher(Run.of("ldd", runtime().resolve("libamdhip64.so")).output())
        .results()
        .forEach(file -> copy(Path.of(file.group()), machine, "/usr/lib"));
    return withRuntime(machine, Machine.SITE + "/torch/lib");
  }

  static Machine program(Machine machine, String path, String script) {
    machine.file(path, "#!/bin/sh\n" + script + "\n");
    assertThat(machine.files().at(path).toFile().setExecutable(true)).isTrue();
    return machine;
  }

  /** What the stand-ins wrote down. */
  static List<String> notes(Machine machine) {
    return machine.files().read(PROJECT + "/notes").lines().toList();
  }

  static Tested test(Machine machine, String... options) {
    return Tested.of(
        machine.run(
            Stream.concat(Stream.of("test", "--json"), Stream.of(options)).toArray(String[]::new)));
  }

  /** The result of {@code rocvet test --json}. */
  record Tested(int status, ParsedJson json) {
    static Tested of(Run.Result result) {
      assertThat(result.err()).isEmpty();
      return new Tested(result.status(), ParsedJson.parse(result.out()));
    }

    /** Such as "hip-kernel@0". */
    List<String> steps(String... results) {
      return json.list("steps").stream()
          .filter(step -> List.of(results).contains(step.get("result")))
          .map(Tested::name)
          .toList();
    }

    List<String> failures() {
      return steps("fail", "crash", "timeout").stream()
          .map(name -> name + " " + step(name).get("result"))
          .toList();
    }

    ParsedJson step(String name) {
      return json.list("steps").stream()
          .filter(step -> name(step).equals(name))
          .findFirst()
          .orElseThrow();
    }

    List<Object> causes() {
      return json.each("findings", "id");
    }

    private static String name(ParsedJson step) {
      var subject = step.get("package") == null ? step.get("device") : step.get("package");
      return step.get("name") + (subject == null ? "" : "@" + subject);
    }
  }

  private static String resource(String name) {
    try (var in = TrialMachine.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
