package rocvet.snapshot;

import static rocvet.snapshot.Codecs.COUNT;
import static rocvet.snapshot.Codecs.FILE;
import static rocvet.snapshot.Codecs.FLAG;
import static rocvet.snapshot.Codecs.PATH;
import static rocvet.snapshot.Codecs.SIZE;
import static rocvet.snapshot.Codecs.TERM;
import static rocvet.snapshot.Codecs.TEXT;
import static rocvet.snapshot.Codecs.TEXTS;
import static rocvet.snapshot.Codecs.VERSION;
import static rocvet.snapshot.Codecs.choice;
import static rocvet.snapshot.Codecs.dictionary;
import static rocvet.snapshot.Codecs.list;
import static rocvet.snapshot.Codecs.matching;
import static rocvet.snapshot.Codecs.sourced;
import static rocvet.snapshot.Codecs.termMatching;
import static rocvet.snapshot.RecordFields.record;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import rocvet.facts.Driver;
import rocvet.facts.Hook;
import rocvet.facts.Origin;
import rocvet.facts.Platform;
import rocvet.facts.RocmInstall;
import rocvet.facts.Sourced;
import rocvet.facts.Variables;

/** The keys for the operating system, the driver, the variables and the ROCm installs. */
final class SystemCodecs {
  /** A misspelled name may have any character in it. */
  private static final Codec<String> ANY_VARIABLE = termMatching("[^=\\x00-][^=\\x00]*");

  static final Codec<String> VARIABLE = termMatching("\\w+");

  static final Codec<String> CAUSE = termMatching("[a-z0-9][a-z0-9-]*");

  private static final Codec<Sourced<String>> SOURCED_TEXT = sourced(TEXT);

  private static final Codec<Platform.Distribution> DISTRIBUTION =
      record(
          f ->
              new Platform.Distribution(
                  f.need("name", TEXT, Platform.Distribution::name),
                  f.need("ids", list(TERM), Platform.Distribution::ids)));

  private static final Codec<Platform.Wsl> WSL =
      record(
          f ->
              new Platform.Wsl(
                  f.need("dxg", FLAG, Platform.Wsl::dxg),
                  f.orNone("dxcore", FILE, Platform.Wsl::dxcore),
                  f.orNone("rocdxg", FILE, Platform.Wsl::rocdxg)));

  private static final Codec<String> KERNEL = matching("[\\w.+~-]+");

  private static final Codec<Origin.Engine> ENGINE =
      Codecs.choice(Origin.Engine.values(), Origin.Engine::toString);

  private static final Codec<Origin.Image> IMAGE =
      record(
          f ->
              new Origin.Image(
                  f.need("name", TEXT, Origin.Image::name),
                  f.need("engine", ENGINE, Origin.Image::engine)));

  private static final Codec<Origin> ORIGIN =
      record(
          f ->
              new Origin(
                  f.orNone("image", IMAGE, Origin::image),
                  f.orNone("node_file", TEXT, Origin::nodeFile),
                  f.orNone("site", TEXT, Origin::site)));

  static final Codec<Platform> PLATFORM =
      record(
          f ->
              new Platform(
                  f.orUnknown("kernel", KERNEL, Platform::kernel),
                  f.or("architecture", TERM, Platform::architecture, ""),
                  f.orUnknown("distribution", DISTRIBUTION, Platform::distribution),
                  f.orUnknown("libc", TERM, Platform::libc),
                  f.orUnknown("glibc", VERSION, Platform::glibc),
                  f.orNone("container", SOURCED_TEXT, Platform::container),
                  f.orNone("wsl", WSL, Platform::wsl),
                  f.orNone("slurm_job", TEXT, Platform::slurmJob),
                  f.orUnknown("modules", TEXTS, Platform::modules),
                  f.orUnknown("shared_memory_bytes", SIZE, Platform::sharedMemoryBytes),
                  f.orUnknown("memory_bytes", SIZE, Platform::memoryBytes),
                  f.added("origin", ORIGIN, Platform::origin, Origin.HERE)));

  private static final Codec<Driver.Blocker> BLOCKER =
      record(
          f ->
              new Driver.Blocker(
                  f.need("text", TEXT, Driver.Blocker::text),
                  f.need("file", FILE, Driver.Blocker::file),
                  f.need("line", COUNT, Driver.Blocker::line)));

  private static final Codec<Driver.Dkms> DKMS =
      record(
          f ->
              new Driver.Dkms(
                  f.need("version", TEXT, Driver.Dkms::version),
                  f.need("folder", FILE, Driver.Dkms::folder),
                  f.orNone("module", FILE, Driver.Dkms::module),
                  f.orUnknown("first_error", SOURCED_TEXT, Driver.Dkms::firstError),
                  f.need("headers", FLAG, Driver.Dkms::headers),
                  f.orUnknown("key", FILE, Driver.Dkms::key),
                  f.orUnknown("key_enrolled", FLAG, Driver.Dkms::keyEnrolled)));

  static final Codec<Driver> DRIVER =
      record(
          f ->
              new Driver(
                  f.orUnknown("loaded", FLAG, Driver::loaded),
                  f.orUnknown("version", TEXT, Driver::version),
                  f.need("out_of_tree", FLAG, Driver::outOfTree),
                  f.orUnknown("on_disk", FLAG, Driver::onDisk),
                  f.or("blockers", list(BLOCKER), Driver::blockers, List.of()),
                  f.orUnknown("dkms", DKMS, Driver::dkms),
                  f.orUnknown("signature_enforced", SOURCED_TEXT, Driver::signatureEnforced)));

  private static final Codec<Variables.Assignment> ASSIGNMENT =
      record(
          f ->
              new Variables.Assignment(
                  f.need("name", ANY_VARIABLE, Variables.Assignment::name),
                  f.need("value", TEXT, Variables.Assignment::value),
                  f.need("file", FILE, Variables.Assignment::file),
                  f.need("line", COUNT, Variables.Assignment::line)));

  private static final Codec<Variables.Folder> FOLDER =
      record(
          f ->
              new Variables.Folder(
                  f.need("missing", FLAG, Variables.Folder::missing),
                  f.orUnknown("rocm", VERSION, Variables.Folder::rocm)));

  private static final Codec<Hook.Scope> SCOPE =
      choice(
          Hook.Scope.values(),
          scope ->
              switch (scope) {
                case ANY -> "any";
                case USER -> "user";
                case FOLDER -> "folder";
                case KINDS -> "kinds";
                case ORDER -> "order";
                case PROGRAM -> "program";
              });

  private static final Codec<Hook.TorchBuild> TORCH_BUILD =
      record(
          f ->
              new Hook.TorchBuild(
                  f.need("version", TEXT, Hook.TorchBuild::version),
                  f.need("fingerprint", TERM, Hook.TorchBuild::fingerprint),
                  f.orNone("folder", PATH, Hook.TorchBuild::folder)));

  private static final Codec<Hook.Mask> MASK =
      record(
          f ->
              new Hook.Mask(
                  f.need("visible", list(TERM), Hook.Mask::visible),
                  f.need("beside", list(TERM), Hook.Mask::beside)));

  private static final Codec<Hook.Setting> SETTING =
      record(
          f ->
              new Hook.Setting(
                  f.need("name", VARIABLE, Hook.Setting::name),
                  f.need("value", TEXT, Hook.Setting::value),
                  f.need("scope", SCOPE, Hook.Setting::scope),
                  f.need("terms", list(TERM), Hook.Setting::terms),
                  f.need("cause", CAUSE, Hook.Setting::cause),
                  f.added("torch", TORCH_BUILD, Hook.Setting::torch),
                  f.added("mask", MASK, Hook.Setting::mask)));

  private static final Codec<Hook.State> HOOK_STATE =
      choice(
          Hook.State.values(),
          state ->
              switch (state) {
                case APPLIED -> "applied";
                case OVERRULED -> "overruled";
                case ELSEWHERE -> "elsewhere";
                case OFF -> "off";
                case LAPSED -> "lapsed";
                case OTHER_GPUS -> "other_gpus";
                case IGNORED -> "ignored";
              });

  private static final Codec<Hook.Entry> HOOK_ENTRY =
      record(
          f ->
              new Hook.Entry(
                  f.need("setting", SETTING, Hook.Entry::setting),
                  f.need("file", FILE, Hook.Entry::file),
                  f.need("state", HOOK_STATE, Hook.Entry::state),
                  f.added("outdated", FLAG, Hook.Entry::outdated, false)));

  private static final Codec<Hook> HOOK =
      record(
          f ->
              new Hook(
                  f.need("entries", list(HOOK_ENTRY), Hook::entries),
                  f.need("inherited", list(VARIABLE), Hook::inherited),
                  f.need("off", FLAG, Hook::off)));

  private static final Codec<String> VALUE = TEXT.where(value -> value.indexOf(0) < 0);

  /** Findings come in this order, which a tool that rewrites JSON may not keep. */
  private static final Codec<Map<String, String>> VALUES =
      dictionary(ANY_VARIABLE, VALUE)
          .as(values -> Collections.unmodifiableMap(new TreeMap<>(values)), values -> values);

  static final Codec<Variables> VARIABLES =
      record(
          f ->
              new Variables(
                  f.need("values", VALUES, Variables::values),
                  f.or("profiles", list(ASSIGNMENT), Variables::profiles, List.of()),
                  f.or("scripts", list(ASSIGNMENT), Variables::scripts, List.of()),
                  f.or("folders", dictionary(TEXT, FOLDER), Variables::folders, Map.of()),
                  f.or("hook", HOOK, Variables::hook, Hook.NONE)));

  private static final Codec<RocmInstall.Layout> LAYOUT =
      choice(
          RocmInstall.Layout.values(),
          layout ->
              switch (layout) {
                case AMD_PACKAGES -> "amd-packages";
                case THEROCK_PACKAGES -> "therock-packages";
                case THEROCK_TARBALL -> "therock-tarball";
                case THEROCK_WHEELS -> "therock-wheels";
                case DISTRIBUTION -> "distribution";
                case CONDA -> "conda";
                case SPACK -> "spack";
                case OTHER -> "other";
              });

  static final Codec<RocmInstall> INSTALL =
      record(
          f ->
              new RocmInstall(
                  f.need("root", PATH, RocmInstall::root),
                  f.or("layout", LAYOUT, RocmInstall::layout, RocmInstall.Layout.OTHER),
                  f.orUnknown("version", sourced(VERSION), RocmInstall::version)));

  private SystemCodecs() {}
}
