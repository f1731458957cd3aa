package rocvet.diagnosis;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import rocvet.causes.CauseContext;
import rocvet.facts.PythonEnvironment;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.VariableLine;
import rocvet.text.Shell;

/**
 * A notebook's kernel does not get what is exported in a shell. So the lines of a remedy that
 * change variables become an edit of its kernel.json.
 */
public final class NotebookRemedies {
  /** Takes the file, then NAME=VALUE to set and NAME to remove. */
  private static final String EDIT =
      "import json, sys; f, *a = sys.argv[1:]; k = json.load(open(f, \"rb\"));"
          + " e = k.setdefault(\"env\", dict());"
          + " [e.update([x.split(\"=\", 1)]) if \"=\" in x else e.pop(x, 0) for x in a];"
          + " json.dump(k, open(f, \"w\"), indent=1)";

  private static final String AT_THE_START =
      " in the terminal from which you start Jupyter or your editor, and start that again.";

  private final CauseContext context;

  public NotebookRemedies(CauseContext context) {
    this.context = context;
  }

  /** A finding that has been through here already stays as it is. */
  public Finding adapt(Finding finding) {
    PythonEnvironment environment = context.facts().python().environment();
    PythonEnvironment.Kernel kernel = environment == null ? null : environment.kernel();
    // Extensions are built in a shell.
    if (environment == null || kernel == null || finding.aboutBuilds()) {
      return finding;
    }
    return finding.withRemedies(
        finding.remedies().stream()
            .map(remedy -> adapt(remedy, kernel, environment.interpreter()))
            .toList());
  }

  private Remedy adapt(Remedy remedy, PythonEnvironment.Kernel kernel, Path python) {
    if (remedy.text().contains(AT_THE_START)) {
      return remedy;
    }
    Path file = kernel.file();
    String text = remedy.text();
    List<String> commands = new ArrayList<>();
    List<String> edits = new ArrayList<>();
    List<String> inShell = new ArrayList<>();
    for (String command : remedy.commands()) {
      VariableLine change = VariableLine.of(command).orElse(null);
      if (change == null) {
        commands.add(command);
        continue;
      }
      String value = change.word();
      String name = change.name();
      // kernel.json can set a variable, but cannot remove one that the kernel inherits.
      if (file == null || (value == null && !isSetIn(file, name))) {
        commands.add(command);
        inShell.add(name);
      } else {
        text = text.replace(context.whereSet(name), "");
        if (kernel.running() && context.variables().has(name) && !isSetIn(file, name)) {
          text += " If the notebook itself sets " + name + ", change it there.";
        }
        edits.add(value == null ? name : name + "=" + forKernel(name, value));
      }
    }
    if (file != null && !edits.isEmpty()) {
      Path edited = kernel.writable() ? file : ownCopy(file, commands);
      text +=
          " The kernel takes that from \"env\" in "
              + file
              + (kernel.writable()
                  ? ", so edit that file"
                  : ", which is read-only, so edit a copy of your own")
              + " and restart the kernel.";
      commands.add(
          String.join(
              " ",
              Shell.quote(python),
              "-I -c",
              Shell.quote(EDIT),
              kernel.writable() ? Shell.quote(edited) : "~/" + Shell.quote(edited),
              String.join(" ", edits)));
    }
    if (!inShell.isEmpty()) {
      text += " Unless the notebook itself sets it, change " + inShell.getFirst() + AT_THE_START;
    }
    return edits.isEmpty() && inShell.isEmpty()
        ? remedy
        : remedy.withText(text).withCommands(commands);
  }

  /** A user's kernel hides the system's one of that name. The path is from the home folder. */
  private static Path ownCopy(Path file, List<String> commands) {
    Path folder = file.resolveSibling("");
    Path kernels = Path.of(".local/share/jupyter/kernels");
    commands.add("mkdir -p ~/" + kernels);
    commands.add("cp -rL --no-preserve=mode " + Shell.quote(folder) + " ~/" + kernels);
    return kernels.resolve(String.valueOf(folder.getFileName())).resolve("kernel.json");
  }

  /** A word that extends a variable must extend the kernel's value, and not the shell's. */
  private String forKernel(String name, String word) {
    String now = context.variables().nonEmpty(name).orElse("");
    return word.replace(
        "\"${" + name + ":+:$" + name + "}\"", now.isEmpty() ? "" : Shell.quote(":" + now));
  }

  /** Whether an edit of the user's own kernel.json has the action's effect. */
  boolean fileCanMake(Action action) {
    PythonEnvironment environment = context.facts().python().environment();
    PythonEnvironment.Kernel kernel = environment == null ? null : environment.kernel();
    if (kernel == null || !kernel.writable() || !(action instanceof Action.VariableChange change)) {
      return false;
    }
    // A running notebook may have set the variable itself, and would do so again.
    boolean wins =
        change instanceof Action.SetVariable
            && !(kernel.running() && context.variables().has(change.name()));
    return kernel.file() != null && (wins || isSetIn(kernel.file(), change.name()));
  }

  private boolean isSetIn(Path file, String name) {
    return context.variables().origins(name).stream().anyMatch(line -> line.file().equals(file));
  }
}
