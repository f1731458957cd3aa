package rocvet.snapshot;

import static rocvet.snapshot.Codecs.COUNT;
import static rocvet.snapshot.Codecs.FILE;
import static rocvet.snapshot.Codecs.FLAG;
import static rocvet.snapshot.Codecs.PATH;
import static rocvet.snapshot.Codecs.PATHS;
import static rocvet.snapshot.Codecs.TARGETS;
import static rocvet.snapshot.Codecs.TEXT;
import static rocvet.snapshot.Codecs.TEXTS;
import static rocvet.snapshot.Codecs.VERSION;
import static rocvet.snapshot.Codecs.choice;
import static rocvet.snapshot.Codecs.list;
import static rocvet.snapshot.Codecs.pairs;
import static rocvet.snapshot.Codecs.sourced;
import static rocvet.snapshot.RecordFields.record;

import java.util.List;
import java.util.Map;
import rocvet.facts.DeviceCode;
import rocvet.facts.Lookup;
import rocvet.facts.MissingVersion;
import rocvet.facts.NativeCode;
import rocvet.facts.NativeModule;
import rocvet.facts.NativePackage;
import rocvet.facts.TargetId;
import rocvet.facts.TracedSymbol;
import rocvet.facts.UndefinedSymbol;

/** The keys for what the loader will make of an environment's compiled code. */
final class NativeCodecs {
  private static final Codec<Map<List<TargetId>, Integer>> UNITS =
      pairs("targets", TARGETS, "count", COUNT);

  static final Codec<DeviceCode> DEVICE_CODE =
      record(
          f ->
              new DeviceCode(
                  f.need("source", FILE, DeviceCode::source),
                  f.need("units", UNITS, DeviceCode::units),
                  f.need("packed", FLAG, DeviceCode::packed)));

  private static final Codec<Lookup> LOOKUP =
      record(
          f ->
              new Lookup(
                  f.need("name", TEXT, Lookup::name),
                  f.need("needed_by", PATH, Lookup::neededBy),
                  f.orNone("path", PATH, Lookup::path),
                  f.orUnknown("via", TEXT, Lookup::via),
                  f.or("tried", list(sourced(PATH)), Lookup::tried, List.of()),
                  f.orNone("problem", TEXT, Lookup::problem)));

  private static final Codec<NativeModule.Absent> ABSENT =
      record(
          f ->
              new NativeModule.Absent(
                  f.need("lookup", LOOKUP, NativeModule.Absent::lookup),
                  f.or("copies", list(FILE), NativeModule.Absent::copies, List.of())));

  private static final Codec<MissingVersion> NEED =
      record(
          f ->
              new MissingVersion(
                  f.need("version", TEXT, MissingVersion::version),
                  f.need("needed_by", PATH, MissingVersion::neededBy),
                  f.need("library", TEXT, MissingVersion::library),
                  f.need("path", PATH, MissingVersion::path),
                  f.orUnknown("newest", TEXT, MissingVersion::newest)));

  private static final Codec<NativeModule.Outdated> OUTDATED =
      record(
          f ->
              new NativeModule.Outdated(
                  f.need("need", NEED, NativeModule.Outdated::need),
                  f.orUnknown("better", FILE, NativeModule.Outdated::better)));

  private static final Codec<UndefinedSymbol> SYMBOL =
      record(
          f ->
              new UndefinedSymbol(
                  f.need("name", TEXT, UndefinedSymbol::symbol),
                  f.orUnknown("version", TEXT, UndefinedSymbol::version),
                  f.orUnknown("library", TEXT, UndefinedSymbol::library),
                  f.need("needed_by", PATH, UndefinedSymbol::neededBy),
                  f.need("lazy", FLAG, UndefinedSymbol::lazy)));

  private static final Codec<TracedSymbol.Reason> REASON =
      choice(
          TracedSymbol.Reason.values(),
          reason ->
              switch (reason) {
                case NOT_LINKED -> "not-linked";
                case OTHER_ABI -> "other-abi";
                case OTHER_TORCH -> "other-torch";
                case CUDA -> "cuda";
                case OTHER_PYTHON -> "other-python";
                case OTHER_VERSION -> "other-version";
                case NOT_COMPILED -> "not-compiled";
                case FOLLOWS -> "follows";
                case UNKNOWN -> "unknown";
              });

  private static final Codec<TracedSymbol> TRACED_SYMBOL =
      record(
          f ->
              new TracedSymbol(
                  f.need("symbol", SYMBOL, TracedSymbol::symbol),
                  f.need("readable", TEXT, TracedSymbol::readable),
                  f.or("reason", REASON, TracedSymbol::reason, TracedSymbol.Reason.UNKNOWN),
                  f.orNone("related", PATH, TracedSymbol::related),
                  f.orUnknown("twin", TEXT, TracedSymbol::similar)));

  private static final Codec<NativeCode.RocmLibrary> ROCM_LIBRARY =
      record(
          f ->
              new NativeCode.RocmLibrary(
                  f.need("path", PATH, NativeCode.RocmLibrary::path),
                  f.need("via", TEXT, NativeCode.RocmLibrary::via),
                  f.orUnknown("release", VERSION, NativeCode.RocmLibrary::release)));

  private static final Codec<NativeModule.Noexec> NOEXEC =
      record(
          f ->
              new NativeModule.Noexec(
                  f.need("file", FILE, NativeModule.Noexec::file),
                  f.need("mount", PATH, NativeModule.Noexec::mount)));

  private static final Codec<NativeModule> MODULE =
      record(
          f ->
              new NativeModule(
                  f.need("path", FILE, NativeModule::path),
                  f.need("optional", FLAG, NativeModule::optional),
                  f.need("needs", TEXTS, NativeModule::needs),
                  f.need("missing", list(ABSENT), NativeModule::missing),
                  f.need("outdated", list(OUTDATED), NativeModule::outdated),
                  f.need("undefined", list(TRACED_SYMBOL), NativeModule::undefined),
                  f.need("executable_stack", PATHS, NativeModule::executableStack),
                  f.or("no_stack_header", PATHS, NativeModule::noStackHeader, List.of()),
                  f.need("second_runtimes", list(ROCM_LIBRARY), NativeModule::secondRuntimes),
                  f.added("noexec", NOEXEC, NativeModule::noexec)));

  private static final Codec<NativePackage> PACKAGE =
      record(
          f ->
              new NativePackage(
                  f.need("name", TEXT.where(name -> !name.startsWith("-")), NativePackage::name),
                  f.orUnknown("version", TEXT, NativePackage::version),
                  f.orUnknown("origin", TEXT, NativePackage::origin),
                  f.need("folder", PATH, NativePackage::folder),
                  f.need("related", FLAG, NativePackage::related),
                  f.need("modules", COUNT, NativePackage::modules),
                  f.need("troubled", list(MODULE), NativePackage::troubled),
                  f.need("kernels", list(DEVICE_CODE), NativePackage::kernels),
                  f.added("nvidia_code", FILE, NativePackage::nvidiaCode)));

  private static final Codec<NativeCode.Bitsandbytes> BITSANDBYTES =
      record(
          f ->
              new NativeCode.Bitsandbytes(
                  f.need("wanted", FILE, NativeCode.Bitsandbytes::wanted),
                  f.need("found", FLAG, NativeCode.Bitsandbytes::found),
                  f.orNone("override", TEXT, NativeCode.Bitsandbytes::override),
                  f.need("shipped", TEXTS, NativeCode.Bitsandbytes::shipped)));

  private static final Codec<NativeCode.Rival> RIVAL =
      record(
          f ->
              new NativeCode.Rival(
                  f.need("file", FILE, NativeCode.Rival::file),
                  f.need("global", FLAG, NativeCode.Rival::global)));

  private static final Codec<NativeCode.AmdSmiSupply> AMDSMI_SUPPLY =
      record(
          f ->
              new NativeCode.AmdSmiSupply(
                  f.need("installed", FLAG, NativeCode.AmdSmiSupply::installed),
                  f.orUnknown("vllm", FILE, NativeCode.AmdSmiSupply::vllm),
                  f.orUnknown("offered", FILE, NativeCode.AmdSmiSupply::offered),
                  f.or("import_first", FLAG, NativeCode.AmdSmiSupply::importFirst, false),
                  f.added("vllm_asks_torch", FLAG, NativeCode.AmdSmiSupply::vllmAsksTorch)));

  private static final Codec<NativeCode.Triton> TRITON =
      record(
          f ->
              new NativeCode.Triton(
                  f.need("file", FILE, NativeCode.Triton::file),
                  f.orNone("version", TEXT, NativeCode.Triton::version),
                  f.added("strays", list(PATH), NativeCode.Triton::strays, List.of())));

  private static final Codec<NativeCode.AmdSmi> AMDSMI =
      record(
          f ->
              new NativeCode.AmdSmi(
                  f.need("wrapper", FILE, NativeCode.AmdSmi::wrapper),
                  f.orNone("library", PATH, NativeCode.AmdSmi::library),
                  f.need("lacking", TEXTS, NativeCode.AmdSmi::lacking),
                  f.added("tolerant", FLAG, NativeCode.AmdSmi::tolerant, false),
                  f.added("rival", RIVAL, NativeCode.AmdSmi::rival)));

  static final Codec<NativeCode> NATIVE_CODE =
      record(
          f ->
              new NativeCode(
                  f.need("packages", list(PACKAGE), NativeCode::packages),
                  f.need("stack_allowed", FLAG, NativeCode::stackAllowed),
                  f.need("rocm", list(ROCM_LIBRARY), NativeCode::rocm),
                  f.orUnknown("bitsandbytes", BITSANDBYTES, NativeCode::bitsandbytes),
                  f.orUnknown("amdsmi", AMDSMI, NativeCode::amdsmi),
                  f.or("nvml_without_amdsmi", FLAG, NativeCode::nvmlWithoutAmdsmi, false),
                  f.added("amdsmi_supply", AMDSMI_SUPPLY, NativeCode::amdsmiSupply),
                  f.added("triton", TRITON, NativeCode::triton),
                  f.added("moved_from", sourced(PATH), NativeCode::movedFrom)));

  private NativeCodecs() {}
}
