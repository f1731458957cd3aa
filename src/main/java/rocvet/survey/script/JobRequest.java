package rocvet.survey.script;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.shell.Tokenizer;
import rocvet.shell.Word;
import rocvet.shell.eval.Place;

/**
 * The GPUs that a job asks its scheduler for.
 *
 * @param type as Slurm names it; null for any
 * @param most the most that it can have on one node; null if that is not known
 * @param place the line that asks; null if none does
 */
public record JobRequest(@Nullable String type, @Nullable Integer most, @Nullable Place place) {
  static final JobRequest UNSPECIFIED = new JobRequest(null, null, null);

  private static final int MOST_DIRECTIVES = 200;
  private static final Pattern DIRECTIVE =
      Pattern.compile("(?m)^#(?:SBATCH|PBS|BSUB|COBALT|PJM|\\$|flux:|FLUX:)[ \\t]+-");
  private static final Pattern COUNT = Pattern.compile("(?:([\\w.+-]+):)?([0-9]{1,4})");
  private static final Pattern GRES =
      Pattern.compile("(?:^|,)(?:gres[:/])?gpu(?::([\\w.+-]+?))??(?::([0-9]{1,4}))?(?=,|$)");
  private static final Pattern SWITCHES =
      Pattern.compile(
          "-[EHIkKlOQsuvVWXZ]|--(exclusive|exact|overlap|label|unbuffered|pty|quiet|verbose|hold"
              + "|kill-on-bad-exit|no-kill|overcommit|oversubscribe|preserve-env|contiguous|immediate"
              + "|multi-prog|nice|propagate|(no-)?requeue|spread-job|test-only|use-min-nodes|x11"
              + "|whole|interactive|parsable|get-user-env|reboot|compress|bcast|disable-status"
              + "|quit-on-interrupt|(no-)?container-(mount-home|remap-root|writable|readonly))");

  private static final Pattern NVIDIAS =
      Pattern.compile(
          "(?i).*(nvidia|tesla|quadro|geforce|[gr]tx).*|(g?[ahbpv][1-3]00|a[134]0|a[456]000|l40?s?|t4)([_.-].*)?");

  /** Whether it asks for another maker's GPU, on a cluster that has both. */
  public boolean isForNvidia() {
    return type != null && NVIDIAS.matcher(type).matches();
  }

  /** The options of srun or sbatch. */
  static Flags flags(List<String> words) {
    return Flags.of(words, name -> !SWITCHES.matcher(name).matches());
  }

  static boolean isJob(Path file, String text) {
    return file.toString().matches(".*\\.(sbatch|slurm)") || DIRECTIVE.matcher(text).find();
  }

  /** A script's #SBATCH options, and the line that asks for GPUs if one does. */
  record Directives(Flags flags, @Nullable Place gpus) {}

  /** sbatch reads no directive that follows a command. */
  static Directives directives(Path file, String text) {
    List<String> words = new ArrayList<>();
    Place gpus = null;
    int number = 0;
    for (String line : text.split("\n", -1)) {
      number++;
      if ((!line.isBlank() && !line.strip().startsWith("#")) || words.size() > MOST_DIRECTIVES) {
        break;
      }
      if (line.startsWith("#SBATCH")) {
        List<String> own =
            Tokenizer.ofLine(line.substring("#SBATCH".length())).stream()
                .takeWhile(Word.class::isInstance)
                .map(token -> ((Word) token).unquoted())
                .toList();
        Flags flags = flags(own);
        gpus = of(flags, new Place(file, number)).place() == null ? gpus : new Place(file, number);
        words.addAll(own.subList(0, own.size() - flags.rest().size()));
      }
    }
    return new Directives(flags(words), gpus);
  }

  static JobRequest of(Flags flags, @Nullable Place place) {
    Optional<Matcher> perTask =
        flags.value("--gpus-per-task").map(COUNT::matcher).filter(Matcher::matches);
    Optional<Matcher> asked =
        Stream.of(
                flags.value("--gres").map(GRES::matcher).filter(Matcher::find),
                flags.value("--gpus-per-node").map(COUNT::matcher).filter(Matcher::matches),
                flags.value("--gpus", "-G").map(COUNT::matcher).filter(Matcher::matches))
            .flatMap(Optional::stream)
            .findFirst();
    Matcher match = asked.or(() -> perTask).orElse(null);
    if (match == null) {
      return UNSPECIFIED;
    }
    int count = match.group(2) == null ? 1 : Integer.parseInt(match.group(2));
    Integer most =
        asked.isPresent()
            ? Integer.valueOf(count)
            : flags
                .value("--ntasks-per-node", "--tasks-per-node")
                .or(() -> flags.value("--ntasks", "-n"))
                .filter(tasks -> tasks.matches("[0-9]{1,4}"))
                .map(tasks -> count * Integer.parseInt(tasks))
                .orElse(null);
    // A job that has its nodes to itself has all their GPUs.
    boolean bounded = flags.whole() && !flags.has("--exclusive") && count > 0;
    return new JobRequest(match.group(1), bounded ? most : null, place);
  }

  /** A step's request within this job's. */
  JobRequest narrowedBy(JobRequest step) {
    return step.place == null
        ? this
        : new JobRequest(
            step.type == null ? type : step.type, step.most == null ? most : step.most, step.place);
  }
}
