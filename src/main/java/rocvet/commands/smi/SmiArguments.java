package rocvet.commands.smi;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * nvidia-smi's command line. It is parsed by hand: programs poll, and picocli would double the
 * time.
 *
 * @param fields of a query, as they were written
 * @param ids the GPUs that were named; empty for all
 * @param sections of -q; empty for all
 * @param interval null to answer once
 */
record SmiArguments(
    Mode mode,
    List<String> fields,
    boolean header,
    boolean units,
    List<String> ids,
    List<String> sections,
    @Nullable Duration interval) {

  /** What is asked for. */
  enum Mode {
    TABLE,
    LIST,
    GPUS,
    APPS,
    REPORT,
    XML,
    FIELDS,
    VERSION
  }

  /** Real options and subcommands that change a GPU, or ask what only NVIDIA's driver knows. */
  private static final String REFUSED =
      " -pm --persistence-mode -e --ecc-config -p --reset-ecc-errors -c --compute-mode -r"
          + " --gpu-reset -ac --applications-clocks -rac --reset-applications-clocks -lgc"
          + " --lock-gpu-clocks -rgc --reset-gpu-clocks -lmc --lock-memory-clocks -rmc"
          + " --reset-memory-clocks -pl --power-limit -mig --multi-instance-gpu -am"
          + " --accounting-mode -caa --clear-accounted-apps -acp --auto-boost-default"
          + " --auto-boost-permission --gom -cc --cuda-clocks -gtt -u --unit --dtd"
          + " --query-supported-clocks --query-accounted-apps --query-retired-pages"
          + " --query-remapped-rows topo dmon pmon daemon replay nvlink c2c mig vgpu drain stats"
          + " clocks conf-compute pci ";

  static SmiArguments parse(List<String> arguments) {
    Parser parser = new Parser(new ArrayDeque<>(arguments));
    while (!parser.rest.isEmpty()) {
      parser.next();
    }
    return parser.request();
  }

  private static SmiException bad(String message) {
    return new SmiException(SmiException.BAD_ARGUMENT, message + "; see `rocvet smi --help`");
  }

  private static final class Parser {
    private final Deque<String> rest;
    private Mode mode = Mode.TABLE;
    private List<String> fields = List.of();
    private List<String> format = List.of();
    private List<String> ids = List.of();
    private List<String> sections = List.of();
    private boolean xml;
    private @Nullable Duration interval;

    Parser(Deque<String> rest) {
      this.rest = rest;
    }

    void next() {
      String[] parts = rest.removeFirst().split("=", 2);
      String flag = parts[0];
      String attached = parts.length > 1 ? parts[1] : null;
      switch (flag) {
        case "--query-gpu", "--query-compute-apps" -> {
          choose(flag.equals("--query-gpu") ? Mode.GPUS : Mode.APPS, flag);
          fields = list(flag, attached);
        }
        case "--format" -> format = list(flag, attached);
        case "-i", "--id" -> ids = list(flag, attached);
        case "-d", "--display" -> sections = list(flag, attached);
        case "-L", "--list-gpus" -> choose(Mode.LIST, flag);
        case "-q", "--query", "-a" -> choose(Mode.REPORT, flag);
        case "-x", "--xml-format" -> xml = true;
        case "--help-query-gpu", "--help-query-compute-apps" -> choose(Mode.FIELDS, flag);
        case "--version" -> choose(Mode.VERSION, flag);
        case "-l", "--loop" -> interval = Duration.ofSeconds(period(flag, attached, 5));
        case "-lms", "--loop-ms" -> interval = Duration.ofMillis(period(flag, attached, 100));
        case "-f", "--filename" ->
            throw new SmiException(
                SmiException.NOT_AVAILABLE,
                "the nvidia-smi stand-in writes no file: redirect its output");
        default ->
            throw !flag.contains(" ") && REFUSED.contains(" " + flag + " ")
                ? new SmiException(
                    SmiException.NOT_AVAILABLE,
                    "the nvidia-smi stand-in cannot do '" + flag + "' on an AMD GPU; amd-smi may")
                : bad("the nvidia-smi stand-in has no option '" + flag + "'");
      }
    }

    SmiArguments request() {
      for (String word : format) {
        if (!List.of("csv", "noheader", "nounits").contains(word)) {
          throw bad("--format takes csv, noheader and nounits, not '" + word + "'");
        }
      }
      if (!format.isEmpty() && mode != Mode.GPUS && mode != Mode.APPS) {
        throw bad("--format needs --query-gpu or --query-compute-apps");
      }
      if ((xml || !sections.isEmpty()) && mode != Mode.REPORT) {
        throw bad("-x and -d need -q");
      }
      return new SmiArguments(
          xml ? Mode.XML : mode,
          fields,
          !format.contains("noheader"),
          !format.contains("nounits"),
          ids,
          sections,
          interval);
    }

    private void choose(Mode chosen, String flag) {
      if (mode != Mode.TABLE && mode != chosen) {
        throw bad(flag + " cannot be combined with another query");
      }
      mode = chosen;
    }

    private List<String> list(String flag, @Nullable String attached) {
      String value = attached == null ? rest.pollFirst() : attached;
      if (value == null || value.isBlank()) {
        throw bad(flag + " needs a value");
      }
      return Stream.of(value.split(",", -1)).map(String::strip).toList();
    }

    private long period(String flag, @Nullable String attached, long usual) {
      if (attached == null && (rest.isEmpty() || rest.getFirst().startsWith("-"))) {
        return usual;
      }
      String value = attached == null ? rest.removeFirst() : attached;
      if (!value.matches("0*[1-9][0-9]{0,8}")) {
        throw bad(flag + " needs a whole number above 0, not '" + value + "'");
      }
      return Long.parseLong(value);
    }
  }
}
