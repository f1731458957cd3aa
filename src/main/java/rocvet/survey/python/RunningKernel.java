package rocvet.survey.python;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.host.Host;
import rocvet.survey.files.Sysfs;
import rocvet.survey.system.AccessReader;
import rocvet.text.BadInputException;
import rocvet.text.JsonReader;

/** A Jupyter kernel that is running, such as the one in whose notebook {@code !rocvet} stands. */
public final class RunningKernel {
  private static final int MOST_ANCESTORS = 64;
  private static final Pattern LAUNCHER =
      Pattern.compile(
          "\0-m\0(?:ipykernel|xpython_launcher|spyder_kernels|colab_kernel_launcher)"
              + "|/ipykernel_launcher\\.py\0|/ipython3?\0kernel\0");

  private RunningKernel() {}

  /** The nearest among rocvet's ancestors, if it is this user's and shares its files. */
  public static Optional<PythonChoice> ancestor(Host host) {
    // Whoever names an image means its Python.
    long pid = host.runsPrograms() ? parent(host, AccessReader.SELF) : 0;
    for (int step = 0; step < MOST_ANCESTORS && pid > 0; step++) {
      Path folder = Path.of("/proc", Long.toString(pid));
      if (isKernel(host, folder)) {
        return choice(host, pid);
      }
      pid = parent(host, folder);
    }
    return Optional.empty();
  }

  /** Nothing if that program is no kernel. */
  public static Optional<Notebook> of(RunningProgram program) {
    Host host = program.host();
    Path interpreter = program.interpreter();
    if (interpreter == null || !isKernel(host, program.folder())) {
      return Optional.empty();
    }
    Optional<String> name = startedAs(host, program.folder());
    List<Path> files = new ArrayList<>(JupyterKernels.files(host));
    files.addAll(JupyterKernels.filesOf(host, interpreter.resolve("../..").normalize()));
    List<KernelSpec> fitting = new ArrayList<>();
    for (Path file : files) {
      try {
        if (name.isEmpty() || name.get().equalsIgnoreCase(KernelSpec.nameOf(file))) {
          fitting.add(KernelSpec.read(host, file));
        }
      } catch (IOException e) {
        // Jupyter could not have started that one either.
      }
    }
    fitting.removeIf(
        spec ->
            !JupyterKernels.interpreter(host, spec)
                .map(other -> PythonChoice.isSameEnvironment(host, interpreter, other))
                .orElse(name.isPresent()));
    KernelSpec spec =
        name.isPresent()
            ? fitting.stream().findFirst().orElse(null)
            : fitting.stream()
                .filter(each -> !each.env().isEmpty() && isInForce(host, each))
                .max(Comparator.comparingInt(each -> each.env().size()))
                .orElse(null);
    return Optional.of(new Notebook(spec, true));
  }

  private static Optional<PythonChoice> choice(Host host, long pid) {
    RunningProgram program;
    try {
      program = RunningProgram.find(host, pid);
    } catch (BadInputException e) {
      return Optional.empty();
    }
    // Apptainer shows the host's processes, but whoever enters an image means its Python.
    boolean sameFiles =
        Stream.of("APPTAINER_CONTAINER", "SINGULARITY_CONTAINER")
            .allMatch(name -> host.variable(name).equals(program.host().variable(name)));
    Path interpreter = program.interpreter();
    if (interpreter == null || !program.ours() || !sameFiles || !host.exists(interpreter)) {
      return Optional.empty();
    }
    return of(program)
        .map(
            notebook ->
                new PythonChoice(
                    interpreter, "this notebook's kernel", PythonChoice.Trust.CHOSEN, notebook));
  }

  private static boolean isInForce(Host host, KernelSpec spec) {
    return spec.env().values().stream()
        .allMatch(
            line ->
                line.value().contains("$")
                    || line.value().equals(host.variables().get(line.name())));
  }

  /** Jupyter writes the kernel's name into the connection file that follows -f. */
  private static Optional<String> startedAs(Host host, Path process) {
    return Stream.of(host.value(process.resolve("cmdline")).orElse("").split("\0", -1))
        .filter(word -> word.endsWith(".json"))
        .map(word -> host.absolute(word.replaceFirst("^--?f=", "")))
        .flatMap(file -> host.value(file).flatMap(JsonReader.FILES::tryRead).stream())
        .flatMap(tree -> JsonReader.at(tree, String.class, "kernel_name").stream())
        .filter(name -> !name.isEmpty())
        .findFirst();
  }

  private static boolean isKernel(Host host, Path process) {
    return LAUNCHER.matcher(host.value(process.resolve("cmdline")).orElse("") + "\0").find();
  }

  /** 0 if there is none, or it cannot be read. */
  private static long parent(Host host, Path process) {
    String status = host.value(process.resolve("status")).orElse("");
    for (String line : status.split("\n", -1)) {
      if (line.startsWith("PPid:")) {
        return Sysfs.parse(line.substring("PPid:".length()).strip()).orElse(0L);
      }
    }
    return 0;
  }
}
