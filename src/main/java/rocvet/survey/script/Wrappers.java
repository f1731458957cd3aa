package rocvet.survey.script;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import rocvet.facts.NoGpuMask;
import rocvet.facts.Variables;
import rocvet.host.IoErrors;
import rocvet.shell.eval.Call;
import rocvet.shell.eval.FileView;
import rocvet.shell.eval.Place;
import rocvet.shell.eval.State;
import rocvet.shell.eval.Truth;
import rocvet.shell.eval.Unknown;
import rocvet.shell.eval.Variable;
import rocvet.survey.script.Launch.Rank;

/** The programs that start another, and what they change on the way. */
record Wrappers(Launches launches) {
  private static final Pattern TRANSPARENT =
      Pattern.compile(
          "nohup|time|nice|ionice|chrt|numactl|taskset|timeout|stdbuf|unbuffer|setsid|gamemoderun"
              + "|screen|flock|strace|(roc)?gdb|mangohud|gnome-terminal|konsole|xterm"
              + "|systemd-inhibit|xvfb-run|mpirun|mpiexec(\\.hydra)?|aprun|jsrun|rocprof(v[23])?");
  private static final Pattern ASSIGNMENT = Pattern.compile("(?s)[A-Za-z_]\\w*=.*");
  private static final String SECURE_PATH =
      "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

  /** The status; empty if it is none of them. */
  Optional<Truth> run(Call call) {
    String program = call.program();
    if (!program.matches("env|sudo|srun|salloc|(ba|da|z|k)?sh")
        && !TRANSPARENT.matcher(program).matches()) {
      return Optional.empty();
    }
    return Optional.of(
        call.shell()
            .subshell(
                () ->
                    switch (program) {
                      case "env" -> env(call);
                      case "sudo" -> sudo(call);
                      case "srun", "salloc" -> step(call);
                      case "sh", "bash", "dash", "zsh", "ksh" -> shell(call);
                      default -> transparent(call);
                    }));
  }

  /** Starts the command that a wrapper was given, if it was given one. */
  static Truth start(Call wrapper, List<String> command) {
    if (command.isEmpty()) {
      wrapper.state().print(Unknown.TEXT);
      return Truth.UNKNOWN;
    }
    return wrapper.shell().start(wrapper.with(command));
  }

  /** Exports NAME=value. Returns false for a word of another form. */
  static boolean export(Call call, String word) {
    if (!ASSIGNMENT.matcher(word).matches()) {
      return false;
    }
    String name = word.substring(0, word.indexOf('='));
    call.state().export(name, word.substring(name.length() + 1), call.placeOf(name + "="));
    return true;
  }

  static void moveTo(State state, String folder) {
    state.moveTo(
        FileView.resolve(state, folder)
            .map(path -> path.normalize().toString())
            .orElse(Unknown.TEXT));
  }

  /** What sbatch and srun do with --chdir and --export, and with this shell's choice of GPUs. */
  static void enterJob(Call call, Flags flags) {
    State state = call.state();
    flags.value("--chdir", "-D").ifPresent(folder -> moveTo(state, folder));
    List<String> exports = List.of(flags.value("--export").orElse("ALL").split(",", -1));
    if (exports.stream().noneMatch("ALL"::equalsIgnoreCase)) {
      List<Variable> kept = exports.stream().map(state::get).toList();
      state.skipAnything(
          call.doubt(1, "with this --export, the job's variables are not this shell's"));
      for (int i = 0; i < kept.size(); i++) {
        state.put(exports.get(i), kept.get(i));
      }
    }
    exports.forEach(word -> export(call, word));
    for (String name : NoGpuMask.NAMES) {
      if (state.get(name).place() == null) {
        state.put(name, Variable.exported(Unknown.TEXT, null));
      }
    }
    replaceMasks(state);
  }

  /** Slurm sets or removes these in every step, unless the site's gres.conf says otherwise. */
  private static void replaceMasks(State state) {
    for (String name : List.of(Variables.ROCR_VISIBLE, Variables.CUDA_VISIBLE)) {
      Place line = state.get(name).place();
      if (line != null && state.get(name).passedOn() != null) {
        state.put(name, Variable.exported(Unknown.TEXT, line));
      }
    }
  }

  private static Truth env(Call call) {
    Flags flags = Flags.of(call.arguments(), name -> name.matches("-[uC]|--unset|--chdir"));
    if (flags.has("-i", "--ignore-environment") || call.argument(1).equals("-")) {
      call.state().clearVariables();
      call.state().put("PATH", Variable.exported("/bin:/usr/bin", null));
    }
    flags.values("-u", "--unset").forEach(name -> call.state().unset(name, call.place()));
    flags.value("-C", "--chdir").ifPresent(folder -> moveTo(call.state(), folder));
    return assigning(call, flags);
  }

  private static Truth sudo(Call call) {
    Flags flags = Flags.of(call.arguments(), name -> name.matches("-[ugpCD]|--user|--group"));
    if (!flags.has("-E", "--preserve-env")) {
      call.state().clearVariables();
    }
    call.state().put("PATH", Variable.exported(SECURE_PATH, null));
    return assigning(call, flags);
  }

  private static Truth assigning(Call call, Flags flags) {
    List<String> rest = flags.rest();
    if (!flags.whole()) {
      call.state().skipAnything(call.doubt(1, "its arguments are not known"));
    }
    int at = 0;
    while (at < rest.size() && export(call, rest.get(at))) {
      at++;
    }
    return start(call, rest.subList(at, rest.size()));
  }

  private Truth step(Call call) {
    Flags flags = JobRequest.flags(call.arguments());
    if (call.shell().files().host().variable("SLURMD_NODENAME").isPresent()) {
      flags
          .values("--export")
          .forEach(list -> List.of(list.split(",", -1)).forEach(word -> export(call, word)));
      replaceMasks(call.state());
      return start(call, flags.rest());
    }
    enterJob(call, flags);
    return launches.inStep(
        JobRequest.of(flags, call.place()),
        () ->
            flags.has("--container-image", "--container", "--environment")
                ? new Containers(launches).unknown(call, flags.rest())
                : start(call, flags.rest()));
  }

  private Truth shell(Call call) {
    Flags flags = Flags.of(call.arguments(), name -> name.matches("-[oO]|--rcfile|--init-file"));
    List<String> rest = flags.rest();
    if (rest.isEmpty()) {
      return Truth.UNKNOWN;
    }
    String first = rest.getFirst();
    if (flags.has("-c")) {
      List<String> arguments = rest.subList(Math.min(2, rest.size()), rest.size());
      return call.shell().shell(call, null, first, arguments);
    }
    Path file = FileView.resolve(call.state(), first).map(Path::normalize).orElse(null);
    String why = "the file's name is not known";
    if (file != null) {
      try {
        String text = call.shell().files().read(file);
        return call.shell().shell(call, file, text, rest.subList(1, rest.size()));
      } catch (IOException e) {
        why = IoErrors.describe(e);
      }
    }
    call.state().skipAnything(call.doubt(2, why));
    launches.add(call, Rank.OTHER);
    call.shell().files().makeAny();
    return Truth.UNKNOWN;
  }

  /**
   * Their options are too many to know, so the command starts at the first word that can be one.
   */
  private static Truth transparent(Call call) {
    List<String> words = call.words();
    for (int at = 1; at < words.size(); at++) {
      String word = words.get(at);
      boolean command =
          Pythons.isPython(word)
              || word.matches(
                  "(.*/)?(env|srun|(ba)?sh|uv|conda|docker|apptainer|singularity|\\./.+)")
              || word.matches("[^-].*\\.(sh|py)");
      if (words.get(at - 1).equals("-x")) {
        export(call, word);
      } else if (command && !words.get(at - 1).matches("-o|--output|--hostfile")) {
        return start(
            call,
            words.subList(
                word.endsWith(".py") && Unknown.isIn(words.get(at - 1)) ? at - 1 : at,
                words.size()));
      }
    }
    call.shell().files().makeAny();
    return start(call, List.of());
  }
}
