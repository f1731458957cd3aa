package rocvet.snapshot;

import static rocvet.snapshot.Codecs.COUNT;
import static rocvet.snapshot.Codecs.FLAG;
import static rocvet.snapshot.Codecs.PATH;
import static rocvet.snapshot.Codecs.PATHS;
import static rocvet.snapshot.Codecs.TARGET;
import static rocvet.snapshot.Codecs.TERM;
import static rocvet.snapshot.Codecs.TEXT;
import static rocvet.snapshot.Codecs.TEXTS;
import static rocvet.snapshot.Codecs.choice;
import static rocvet.snapshot.Codecs.dictionary;
import static rocvet.snapshot.Codecs.list;
import static rocvet.snapshot.Codecs.matching;
import static rocvet.snapshot.RecordFields.record;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.BuildSetup;
import rocvet.facts.DeviceAccess;
import rocvet.facts.Driver;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.Hardware;
import rocvet.facts.Inventory;
import rocvet.facts.PythonSetup;
import rocvet.facts.TargetId;
import rocvet.facts.Variables;
import rocvet.findings.Severity;
import rocvet.findings.Verdict;
import rocvet.text.BadInputException;

/** The top of the format. Its keys, here and in the other codecs, are permanent. */
final class SnapshotCodec {
  /** The first key, which marks a snapshot and holds the format's version. */
  static final String MARK = "rocvet_snapshot";

  static final long NUMBER = 1;

  /** The one command that a survey suggests. No other is printed on a stranger's word. */
  private static final Codec<String> COMMAND =
      matching(
          "(?:apptainer|singularity) exec --rocm --bind(?:"
              + " (?:[\\w@%+=:,./-]++|'[^']*+'|\\\\')++){3} check");

  private static final Codec<Gap> GAP =
      record(
          f ->
              new Gap(
                  f.need("what", TEXT, Gap::what),
                  f.need("reason", TEXT, Gap::reason),
                  f.orUnknown("source", TEXT, Gap::source),
                  f.need("decisive", FLAG, Gap::decisive),
                  f.orUnknown("command", COMMAND, Gap::command)));

  private static final Codec<List<TargetId>> ASSUMED =
      list(TARGET.where(target -> target.gfx().isPresent()));

  /** Without the variables, say, sound facts would look like a fault, so nothing is judged. */
  private static final Codec<Facts> FACTS =
      record(
          f ->
              new Facts(
                  f.need("platform", SystemCodecs.PLATFORM, Facts::platform),
                  f.or("driver", SystemCodecs.DRIVER, Facts::driver, Driver.UNKNOWN),
                  f.or("hardware", DeviceCodecs.HARDWARE, Facts::hardware, Hardware.UNKNOWN),
                  f.or("access", DeviceCodecs.ACCESS, Facts::access, DeviceAccess.UNKNOWN),
                  f.need("variables", SystemCodecs.VARIABLES, Facts::variables),
                  f.or("installs", list(SystemCodecs.INSTALL), Facts::installs, List.of()),
                  f.or("python", PythonCodecs.PYTHON, Facts::python, PythonSetup.UNKNOWN),
                  f.need("assumed", ASSUMED, Facts::assumed),
                  f.need("gaps", list(GAP), Facts::gaps),
                  f.or("build", BuildCodecs.BUILD, Facts::build, BuildSetup.NONE)));

  private static final Facts NOTHING =
      Facts.ofDevices(Hardware.UNKNOWN, DeviceAccess.UNKNOWN, Variables.of(Map.of()), List.of());

  private static final Codec<Inventory> INVENTORY =
      record(
          f ->
              new Inventory(
                  f.added("taken", TERM, Inventory::taken),
                  f.orUnknown("cpu", TERM, Inventory::cpu),
                  f.orUnknown("cpu_threads", COUNT, Inventory::cpuThreads),
                  f.orUnknown("gcc", TEXT, Inventory::gcc),
                  f.orUnknown("clang", TEXT, Inventory::clang),
                  f.orUnknown("cmake", TEXT, Inventory::cmake),
                  f.orUnknown("miopen", TEXT, Inventory::miopen),
                  f.orUnknown("torch_debug", FLAG, Inventory::torchDebug),
                  f.orUnknown("torch_commit", TEXT, Inventory::torchCommit),
                  f.or("packages", dictionary(TEXT, TEXT), Inventory::packages, Map.of())));

  private static final Codec<TestRecord.Ran> STEP =
      record(
          f ->
              new TestRecord.Ran(
                  f.need("name", TERM, TestRecord.Ran::name),
                  f.orUnknown("device", TERM, TestRecord.Ran::device),
                  f.orUnknown("package", TEXT, TestRecord.Ran::pkg),
                  f.need("result", TERM, TestRecord.Ran::result),
                  f.or("detail", TEXT, TestRecord.Ran::detail, "")));

  private static final Codec<Severity> SEVERITY = choice(Severity.values(), Severity::toString);
  private static final Codec<Verdict> VERDICT = choice(Verdict.values(), Verdict::toString);

  private static final Codec<TestRecord.Fault> FAULT =
      record(
          f ->
              new TestRecord.Fault(
                  f.need("id", SystemCodecs.CAUSE, TestRecord.Fault::id),
                  f.need("severity", SEVERITY, TestRecord.Fault::severity),
                  f.need("summary", TEXT, TestRecord.Fault::summary)));

  private static final Codec<TestRecord> TESTED =
      record(
          f ->
              new TestRecord(
                  f.need("verdict", VERDICT, TestRecord::verdict),
                  f.need("steps", list(STEP), TestRecord::steps),
                  f.need("findings", list(FAULT), TestRecord::faults)));

  private static final Codec<MachineNames> ALIASES =
      record(
          f ->
              new MachineNames(
                  f.need("hosts", TEXTS, MachineNames::hosts),
                  f.need("users", TEXTS, MachineNames::users),
                  f.need("homes", PATHS, MachineNames::homes)));

  static final Codec<Snapshot> SNAPSHOT =
      record(
          f -> {
            String writer = f.orUnknown("rocvet", TERM, Snapshot::writer);
            String node = f.orUnknown("node", TEXT, Snapshot::node);
            boolean redacted = f.or("redacted", FLAG, Snapshot::redacted, false);
            Path home = f.orUnknown("home", PATH, Snapshot::home);
            return new Snapshot(
                f.or("facts", FACTS, Snapshot::facts, NOTHING),
                node,
                redacted,
                home,
                writer,
                f.or("inventory", INVENTORY, Snapshot::inventory, Inventory.UNKNOWN),
                f.orUnknown("test", TESTED, Snapshot::tested),
                f.added("known_as", ALIASES, Snapshot::aliases));
          });

  private SnapshotCodec() {}

  static Map<Object, Object> write(Snapshot snapshot) {
    Map<Object, Object> tree = new LinkedHashMap<>(Map.of(MARK, NUMBER));
    tree.putAll((Map<?, ?>) SNAPSHOT.write(snapshot));
    return tree;
  }

  static Snapshot read(@Nullable Object tree) {
    if (!(tree instanceof Map<?, ?> top && top.containsKey(MARK))) {
      throw new BadInputException(MissingSnapshotReason.FOREIGN);
    }
    if (!(top.get(MARK) instanceof Long number && number >= 1)) {
      throw new BadInputException(
          "the snapshot is damaged: " + MARK + " is not the number of a format");
    }
    if (number > NUMBER) {
      throw new BadInputException(
          "the snapshot has format "
              + number
              + ", and this rocvet reads up to format "
              + NUMBER
              + "; upgrade rocvet");
    }
    JsonPath place = JsonPath.top();
    Snapshot snapshot = SNAPSHOT.read(top, place);
    Facts facts = snapshot.facts();
    List<Gap> gaps = Stream.concat(facts.gaps().stream(), place.gaps().stream()).toList();
    return snapshot.with(facts.with(facts.build(), gaps));
  }
}
