package rocvet.survey.script;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.host.IoErrors;
import rocvet.shell.eval.Call;
import rocvet.shell.eval.FileView;
import rocvet.shell.eval.Truth;
import rocvet.shell.eval.Unknown;
import rocvet.shell.eval.Variable;
import rocvet.survey.script.JobRequest.Directives;
import rocvet.survey.script.Launch.Rank;

/** Follows {@code sbatch} into the job that it submits. */
final class Submissions {
  private final Launches launches;

  /** A job may submit itself again, or the script that submitted it. */
  private final Set<Path> submitting = new HashSet<>();

  Submissions(Launches launches) {
    this.launches = launches;
  }

  /** Gives the shell what a job starts with. */
  static void enter(Call call, Flags flags) {
    for (String name : List.of("SLURM_SUBMIT_DIR", "PBS_O_WORKDIR", "SGE_O_WORKDIR", "LS_SUBCWD")) {
      call.state().put(name, Variable.exported(call.state().folder(), null));
    }
    Wrappers.enterJob(call, flags);
  }

  Truth run(Call call) {
    // Unlike srun's, its --wait takes no value.
    Flags flags =
        JobRequest.flags(call.arguments().stream().filter(word -> !word.equals("--wait")).toList());
    if (!flags.has("-V", "--version", "--help", "--usage", "--test-only")) {
      boolean first = submitting.add(call.place().file());
      call.shell().later(() -> submit(call, flags));
      if (first) {
        submitting.remove(call.place().file());
      }
    }
    call.state().print(Unknown.TEXT);
    return Truth.UNKNOWN;
  }

  private void submit(Call call, Flags flags) {
    String wrapped = flags.value("--wrap").orElse(null);
    if (wrapped != null) {
      follow(call, flags, null, wrapped);
      return;
    }
    Path file =
        flags.rest().stream()
            .findFirst()
            .flatMap(name -> FileView.resolve(call.state(), name))
            .map(Path::normalize)
            .orElse(null);
    if (file == null) {
      unknown(call, flags, "the job's file is not known");
    } else if (!submitting.contains(file)) {
      try {
        String text = call.shell().files().read(file);
        if (ScriptReader.isShell(text)) {
          follow(call, flags, file, text);
        } else {
          unknown(call, flags, "the job is not a script for sh or bash");
        }
      } catch (IOException e) {
        unknown(call, flags, file.getFileName() + ": " + IoErrors.describe(e));
      }
    }
  }

  /** An option on the command line overrules the job's own #SBATCH line. */
  private void follow(Call call, Flags given, @Nullable Path file, String text) {
    Directives own = JobRequest.directives(file == null ? call.place().file() : file, text);
    Flags flags =
        new Flags(
            Stream.concat(own.flags().all().stream(), given.all().stream()).toList(),
            given.rest(),
            own.flags().whole() && given.whole());
    JobRequest asked = JobRequest.of(given, call.place());
    JobRequest request = own.request(flags, asked.place() == null ? own.gpus() : call.place());
    List<String> arguments = given.rest().stream().skip(1).toList();
    int before = launches.added();
    enter(call, flags);
    boolean otherNode = call.shell().files().setOtherNode(true);
    // Slurm runs a copy of the script, from a folder of its own.
    launches.inNewJob(request, () -> call.shell().shell(call, file, Unknown.TEXT, text, arguments));
    call.shell().files().setOtherNode(otherNode);
    if (launches.added() == before) {
      unknown(call, flags, "no Python was found in the job");
    }
  }

  /** This shell's Python and GPU say nothing of such a job. */
  private void unknown(Call call, Flags flags, String why) {
    call.state().skipAnything(call.doubt(1, why));
    launches.inNewJob(
        JobRequest.of(flags, call.place()),
        () -> {
          launches.add(call.with(List.of(Unknown.TEXT)), Rank.MINOR);
          return Truth.UNKNOWN;
        });
  }
}
