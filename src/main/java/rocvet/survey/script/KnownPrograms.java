package rocvet.survey.script;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.shell.eval.Call;
import rocvet.shell.eval.FileView;
import rocvet.shell.eval.Programs;
import rocvet.shell.eval.Truth;
import rocvet.shell.eval.Unknown;
import rocvet.survey.script.Launch.Rank;
import rocvet.tables.KnownVariable;

/** Tells the programs of a launch script apart, and hands each to the code that knows it. */
final class KnownPrograms implements Programs {
  private static final Pattern ONLY_LOOKS =
      Pattern.compile(
          "id|whoami|getconf|getent|e?grep|lspci|lscpu|lsmod|hostname|date|cat|head|tail|awk|sed|cut"
              + "|tr|wc|sort|uniq|xargs|nproc|ls|df|du|free|ps|pgrep|pkill|killall|printenv|tput|ldd"
              + "|ldconfig|find|stat|expr|bc|logger|scontrol|squeue|sinfo|rocminfo|hipconfig"
              + "|(rocm|amd|nvidia)-smi|xdg-open|notify-send|lsb_release|arch|tee");
  private static final Pattern CHANGES_FILES =
      Pattern.compile("mkdir|touch|rm|rmdir|cp|mv|ln|chmod");
  private static final Pattern ACTIVATES =
      Pattern.compile("pyenv (activate|shell) |spack (load |env activate)|spacktivate ");
  private static final Pattern PACKAGING = Pattern.compile("pip[0-9.]*|venv|virtualenv|ensurepip");
  private static final Pattern SET_BY_LAUNCHERS =
      Pattern.compile("(SLURMD?|PBS|LSB|SGE|FLUX|OMPI|PMIX?|PALS|MPI)_.*|(LOCAL_)?RANK|WORLD_SIZE");
  private static final Pattern SETS_UP_MODULES =
      Pattern.compile(".*/(profile\\.d/[\\w-]*(mod(ules)?)\\.sh|(?i:l?mod\\w*)/.*init/(ba|z)?sh)");

  private static final Pattern CHORE =
      Pattern.compile(
          "cd|pushd|source|\\.|git|pip[0-9.]*|uv|poetry|pixi|conda|(micro)?mamba|c?make|ninja|npm|wget|curl|rsync|scp|tar|unzip|apt(-get)?|dnf");
  private static final Pattern QUESTION =
      Pattern.compile("(?i) -c |check|detect|probe|test|gpu|\\b(is|has)[_-]");

  private final Launches launches;
  private final Environments environments;
  private final Answers answers;
  private final Submissions submissions;
  private final Modules modules = new Modules();

  KnownPrograms(Launches launches) {
    this.launches = launches;
    environments = new Environments(launches);
    answers = new Answers(launches);
    submissions = new Submissions(launches);
  }

  @Override
  public Truth run(Call call) {
    String program = call.program();
    if (Pythons.isPython(program)) {
      return python(call);
    }
    switch (program) {
      case "module", "ml" -> modules.run(call);
      case "conda", "mamba", "micromamba" -> {
        return environments.conda(call);
      }
      case "uv", "poetry", "pipenv", "pdm", "pixi" -> {
        return new Projects(launches).run(call);
      }
      case "docker", "podman", "nerdctl", "apptainer", "singularity" -> {
        return new Containers(launches).run(call);
      }
      case "sbatch" -> {
        return submissions.run(call);
      }
      case "workon" -> Environments.workOn(call);
      case "sleep", "clear" -> {}
      default -> {
        return new Wrappers(launches).run(call).orElseGet(() -> other(call));
      }
    }
    return Truth.TRUE;
  }

  @Override
  public boolean replaces(String function) {
    return List.of("module", "ml", "conda", "mamba", "micromamba", "workon", "spack")
        .contains(function);
  }

  @Override
  public boolean source(Path file, Call call) {
    return SETS_UP_MODULES.matcher(file.toString()).matches()
        || file.toString().matches(".*/(virtualenvwrapper(_lazy)?|spack/setup-env)\\.sh")
        || environments.source(file, call);
  }

  @Override
  public boolean isStep(List<String> words, boolean hasAlternative) {
    String program = words.getFirst().replaceFirst("(?s).*/(?=.)", "");
    // The user's own programs may be there to tell one GPU from another.
    boolean own = Pythons.isPython(program) || program.matches("(ba)?sh|.*\\.(sh|py)");
    String start = String.join(" ", words.subList(0, Math.min(words.size(), 2))) + " ";
    return own
        ? !hasAlternative && !QUESTION.matcher(start).find()
        : CHORE.matcher(program).matches() && !words.contains("show");
  }

  @Override
  public int launches() {
    return launches.started();
  }

  @Override
  public boolean maySet(String name) {
    return SET_BY_LAUNCHERS.matcher(name).matches();
  }

  /** A site's prolog sets such names as LOCAL_SCRATCH, and sbatch --export any. */
  @Override
  public boolean presumesSet(String name) {
    return launches.inJob()
        && !name.endsWith("PATH")
        && KnownVariable.named(name).filter(_ -> !name.equals("TMPDIR")).isEmpty();
  }

  private Truth python(Call call) {
    String task = Pythons.isInterpreter(call.program()) ? Pythons.task(call.arguments()) : "a file";
    call.state().print(Unknown.TEXT);
    if (PACKAGING.matcher(task).matches()) {
      return packaging(call);
    }
    if (!task.equals("--version")) {
      boolean minor = task.equals("-c") || call.state().isCaptured();
      launches.add(call, minor ? Rank.MINOR : Rank.MAIN);
      if (!minor) {
        call.shell().files().makeAny();
      }
    }
    return Truth.UNKNOWN;
  }

  private Truth packaging(Call call) {
    if (call.arguments().contains("install")) {
      launches.install(call);
    } else {
      call.shell().files().makeAny();
    }
    return Truth.UNKNOWN;
  }

  private Truth other(Call call) {
    String program = call.program();
    FileView files = call.shell().files();
    if (CHANGES_FILES.matcher(program).matches()) {
      changedBy(call).forEach(name -> files.change(call.state(), name));
      return Truth.TRUE;
    }
    if (program.matches("pyenv|direnv|mise|brew|rbenv") && call.state().isCaptured()) {
      return Environments.printHook(call);
    }
    if (ACTIVATES.matcher(program + " " + call.argument(1) + " " + call.argument(2)).lookingAt()) {
      Environments.enterUnknown(call, 3, "rocvet does not follow that");
      return Truth.TRUE;
    }
    Optional<String> answer = answers.to(call);
    call.state().print(answer.orElse(Unknown.TEXT));
    if (answer.isPresent()) {
      return Truth.TRUE;
    }
    if (ONLY_LOOKS.matcher(program).matches()) {
      return Truth.UNKNOWN;
    }
    return PACKAGING.matcher(program).matches() ? packaging(call) : unknown(call);
  }

  /** A folder that is there already keeps its other files. */
  private static List<String> changedBy(Call call) {
    List<String> named = call.operands();
    if (named.isEmpty() || call.program().equals("chmod")) {
      return List.of();
    }
    if (call.program().matches("mkdir|touch")) {
      return named.stream().filter(name -> !is('e', call, name)).toList();
    }
    if (call.program().startsWith("rm")) {
      return named;
    }
    List<String> sources = named.subList(0, named.size() - 1);
    boolean into =
        !sources.isEmpty()
            && is('d', call, named.getLast())
            && call.arguments().stream()
                .noneMatch(word -> word.matches("-\\w*[nTt]\\w*|--(no-)?t.*"));
    Stream<String> made =
        into
            ? sources.stream()
                .map(name -> named.getLast() + "/" + name.replaceFirst("^.*/(?=.)", ""))
            : Stream.of(named.getLast());
    return Stream.concat(made, call.program().equals("mv") ? sources.stream() : Stream.empty())
        .toList();
  }

  private static boolean is(char kind, Call call, String name) {
    return FileView.resolve(call.state(), name)
        .filter(path -> call.shell().files().test(kind, path) == Truth.TRUE)
        .isPresent();
  }

  /** A file of the user's own, or a program of which nothing is known. */
  private Truth unknown(Call call) {
    String word = call.words().getFirst();
    FileView files = call.shell().files();
    String found = word.contains("/") ? word : files.find(call.state(), word);
    Path file = FileView.resolve(call.state(), found).map(Path::normalize).orElse(null);
    // The system's own scripts are no part of the user's.
    String text =
        file == null || file.toString().matches("(/usr)?/s?bin/.*") ? "" : text(files, file);
    if (file != null && !text.isEmpty() && !word.endsWith(".py") && ScriptReader.isShell(text)) {
      return call.shell().shell(call, file, text, call.arguments());
    }
    List<String> words = call.words();
    if (Pythons.hasShebang(text)
        || word.endsWith(".py")
        || (Unknown.isIn(word) && runsAFile(words, 0))) {
      launches.add(call, word.contains("/") || Unknown.isIn(word) ? Rank.MAIN : Rank.MINOR);
    } else {
      for (int at = 1; at < words.size(); at++) {
        boolean shell =
            words.get(at).matches("(/bin/)?(ba)?sh") && call.argument(at + 1).equals("-c");
        if (shell || (Pythons.isPython(words.get(at)) && runsAFile(words, at))) {
          return behind(call, call.with(words.subList(at, words.size())));
        }
      }
      if (Unknown.isIn(call.program())) {
        launches.add(call, Rank.MINOR);
      } else if (!call.written().isEmpty() && call.written().getFirst().assignment().isPresent()) {
        launches.add(call, Rank.OTHER);
      }
    }
    files.makeAny();
    return Truth.UNKNOWN;
  }

  /** A wrapper that is not known may change anything on the way to its Python. */
  private static Truth behind(Call wrapper, Call python) {
    return wrapper
        .shell()
        .subshell(
            () -> {
              wrapper.state().skipAnything(wrapper.doubt(1, "rocvet does not know that program"));
              return wrapper.shell().start(python);
            });
  }

  private static boolean runsAFile(List<String> words, int at) {
    return words.stream()
        .skip(at + 1L)
        .limit(12)
        .anyMatch(word -> word.endsWith(".py") || word.equals("-m"));
  }

  private static String text(FileView files, Path file) {
    try {
      return files.read(file);
    } catch (IOException e) {
      return "";
    }
  }
}
