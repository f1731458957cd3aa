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
 * @param ignored a line that would ask, but that sbatch does not read; null for none
 */
public record JobRequest(
    @Nullable String type, @Nullable Integer most, @Nullable Place place, @Nullable Place ignored) {
  private static final int MOST_DIRECTIVES = 200;
  private static final Pattern DIRECTIVE =
      Pattern.compile("(?m)^#(?:SBATCH|PBS|BSUB|COBALT|PJM|\\$|flux:|FLUX:)[ \\t]+-");
  private static final Pattern OTHER_REQUEST =
      Pattern.compile(
          "#(PBS|BSUB|PJM|\\$|flux:|FLUX:|SBATCH)[^#]*((?<!per-)gpus?=|gres=gpu|gpus-per|"
              + " -gpu\\b).*");

  /** Sites name features and partitions freely, so only an accelerator's own name counts. */
  private static final Pattern INSTINCT =
      Pattern.compile("(?i)(?:gpu[_-]|amd[_-])?(mi[0-9]{2,3}[ax]?|gfx[0-9a-f]{3,4})");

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

  /**
   * A script's #SBATCH options.
   *
   * @param gpus the line that asks for GPUs, in any scheduler's words; null if none does
   * @param late a line that does so after a command; null for none
   */
  record Directives(Flags flags, @Nullable Place gpus, @Nullable Place late) {
    JobRequest request() {
      return request(flags, gpus);
    }

    /** With the options of sbatch's command line too. */
    JobRequest request(Flags all, @Nullable Place asks) {
      JobRequest request = of(all, asks);
      return new JobRequest(request.type, request.most, asks, asks == null ? late : null);
    }
  }

  /** sbatch reads no directive that follows a command. */
  static Directives directives(Path file, String text) {
    List<String> words = new ArrayList<>();
    Place gpus = null;
    Place late = null;
    Place exclusive = null;
    boolean started = false;
    int number = 0;
    for (String line : text.split("\n", -1)) {
      Place place = new Place(file, ++number);
      boolean command = !line.isBlank() && !line.strip().startsWith("#");
      started |= command;
      // A here-document may be another job's text.
      if ((command && line.contains("<<")) || late != null || words.size() > MOST_DIRECTIVES) {
        break;
      }
      List<String> own = line.startsWith("#SBATCH") ? options(line) : List.of();
      Flags flags = flags(own);
      if (started) {
        late = own.isEmpty() ? null : of(flags, place).place();
      } else {
        boolean asks = of(flags, place).place() != null || OTHER_REQUEST.matcher(line).matches();
        gpus = asks ? place : gpus;
        exclusive = flags.has("--exclusive") ? place : exclusive;
        words.addAll(own.subList(0, own.size() - flags.rest().size()));
      }
    }
    Flags all = flags(words);
    // A job that has its nodes to itself gets their GPUs unasked.
    return new Directives(all, gpus == null && typeOfNodes(all) != null ? exclusive : gpus, late);
  }

  private static List<String> options(String directive) {
    return Tokenizer.ofLine(directive.substring("#SBATCH".length())).stream()
        .takeWhile(Word.class::isInstance)
        .map(token -> ((Word) token).unquoted())
        .toList();
  }

  /** The GPU that a constraint or a partition is named after; null for none, or a choice. */
  private static @Nullable String typeOfNodes(Flags flags) {
    return Stream.of(flags.value("--constraint", "-C"), flags.value("--partition", "-p"))
        .flatMap(Optional::stream)
        .filter(names -> names.matches("[\\w&.-]+"))
        .flatMap(names -> Stream.of(names.split("&", -1)))
        .map(INSTINCT::matcher)
        .filter(Matcher::matches)
        .map(name -> name.group(1))
        .findFirst()
        .orElse(null);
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
      return new JobRequest(typeOfNodes(flags), null, null, null);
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
    return new JobRequest(
        match.group(1) == null ? typeOfNodes(flags) : match.group(1),
        bounded ? most : null,
        place,
        null);
  }

  /** A step's request within this job's. */
  JobRequest narrowedBy(JobRequest step) {
    return step.place == null
        ? this
        : new JobRequest(
            step.type == null ? type : step.type,
            step.most == null ? most : step.most,
            step.place,
            ignored);
  }
}
