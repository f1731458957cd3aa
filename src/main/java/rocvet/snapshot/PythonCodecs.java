package rocvet.snapshot;

import static rocvet.snapshot.Codecs.FILE;
import static rocvet.snapshot.Codecs.FLAG;
import static rocvet.snapshot.Codecs.PATH;
import static rocvet.snapshot.Codecs.PATHS;
import static rocvet.snapshot.Codecs.TARGET;
import static rocvet.snapshot.Codecs.TARGETS;
import static rocvet.snapshot.Codecs.TERM;
import static rocvet.snapshot.Codecs.TEXT;
import static rocvet.snapshot.Codecs.TEXTS;
import static rocvet.snapshot.Codecs.VERSION;
import static rocvet.snapshot.Codecs.choice;
import static rocvet.snapshot.Codecs.dictionary;
import static rocvet.snapshot.Codecs.list;
import static rocvet.snapshot.Codecs.matching;
import static rocvet.snapshot.Codecs.set;
import static rocvet.snapshot.Codecs.sourced;
import static rocvet.snapshot.RecordFields.record;

import java.util.List;
import java.util.Set;
import rocvet.facts.KernelFiles;
import rocvet.facts.PipGuard;
import rocvet.facts.ProjectLock;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.PythonPackage;
import rocvet.facts.PythonSetup;
import rocvet.facts.RocmStack;
import rocvet.facts.Torch;
import rocvet.facts.Version;

/** The keys for the Python environment, its torch, and the ROCm that torch loads. */
final class PythonCodecs {
  static final Codec<String> PACKAGE_NAME = matching("\\w[\\w.-]*");

  /** A version that starts with a number, whatever follows. */
  private static final Codec<String> RELEASE = TEXT.where(text -> Version.parse(text).isPresent());

  private static final Codec<PythonEnvironment.Kind> KIND =
      choice(
          PythonEnvironment.Kind.values(),
          kind ->
              switch (kind) {
                case VENV -> "venv";
                case UV -> "uv";
                case CONDA -> "conda";
                case PYENV -> "pyenv";
                case SYSTEM -> "system";
              });

  private static final Codec<PythonEnvironment.ProjectTool> TOOL =
      choice(
          PythonEnvironment.ProjectTool.values(),
          tool ->
              switch (tool) {
                case POETRY -> "poetry";
                case PIXI -> "pixi";
              });

  /** It starts the commands that change a conda environment. */
  private static final Codec<String> CONDA =
      TERM.where(Set.of("conda", "mamba", "micromamba")::contains);

  private static final Codec<PythonEnvironment.Kernel> KERNEL =
      record(
          f ->
              new PythonEnvironment.Kernel(
                  f.orNone("file", FILE, PythonEnvironment.Kernel::file),
                  f.need("writable", FLAG, PythonEnvironment.Kernel::writable),
                  f.need("running", FLAG, PythonEnvironment.Kernel::running)));

  private static final Codec<PipGuard> GUARD =
      record(
          f ->
              new PipGuard(
                  f.need("config", FILE, PipGuard::config),
                  f.need("file", PATH, PipGuard::file),
                  f.need("own", FLAG, PipGuard::own),
                  f.orNone("missing", PATH, PipGuard::missing),
                  f.need("pins", TEXTS, PipGuard::pins),
                  f.need("writable", FLAG, PipGuard::writable)));

  private static final Codec<ProjectLock> LOCKED =
      record(
          f ->
              new ProjectLock(
                  f.need("file", FILE, ProjectLock::file),
                  f.need("pins", TEXTS, ProjectLock::pins),
                  f.need("sourced", FLAG, ProjectLock::sourced)));

  private static final Codec<PythonEnvironment> ENVIRONMENT =
      record(
          f ->
              new PythonEnvironment(
                  f.need("interpreter", FILE, PythonEnvironment::interpreter),
                  f.need("prefix", PATH, PythonEnvironment::prefix),
                  f.or("chosen_by", TEXT, PythonEnvironment::chosenBy, "the snapshot"),
                  f.need("kind", KIND, PythonEnvironment::kind),
                  f.orUnknown("version", VERSION, PythonEnvironment::version),
                  f.or("search_path", PATHS, PythonEnvironment::searchPath, List.of()),
                  f.orUnknown("site", PATH, PythonEnvironment::site),
                  f.or("writable", FLAG, PythonEnvironment::writable, true),
                  f.or("managed", FLAG, PythonEnvironment::managed, false),
                  f.orUnknown("conda", CONDA, PythonEnvironment::conda),
                  f.orUnknown("lock_file", FILE, PythonEnvironment::lockFile),
                  f.added("kernel", KERNEL, PythonEnvironment::kernel),
                  f.added("unfinished_install", PATH, PythonEnvironment::unfinishedInstall),
                  f.added("pip_guard", GUARD, PythonEnvironment::guard),
                  f.added("locked", LOCKED, PythonEnvironment::locked),
                  f.added("project_tool", TOOL, PythonEnvironment::tool),
                  f.added("site_outside", FLAG, PythonEnvironment::siteOutside, false)));

  private static final Codec<PythonPackage> PACKAGE =
      record(
          f ->
              new PythonPackage(
                  f.need("name", PACKAGE_NAME, PythonPackage::name),
                  f.need("version", RELEASE, PythonPackage::version),
                  f.need("metadata", FILE, PythonPackage::metadata),
                  f.orUnknown("installer", TEXT, PythonPackage::installer),
                  f.or("requires", TEXTS, PythonPackage::requires, List.of())));

  private static final Codec<KernelFiles.Flaw.Kind> FLAW_KIND =
      choice(
          KernelFiles.Flaw.Kind.values(),
          kind ->
              switch (kind) {
                case EMPTY_SUBFOLDER -> "empty-subfolder";
                case EMPTY_FILE -> "empty-file";
                case NO_CODE -> "no-code";
              });

  private static final Codec<KernelFiles.Flaw> FLAW =
      record(
          f ->
              new KernelFiles.Flaw(
                  f.need("target", TARGET, KernelFiles.Flaw::target),
                  f.need("kind", FLAW_KIND, KernelFiles.Flaw::kind),
                  f.need("path", PATH, KernelFiles.Flaw::path)));

  private static final Codec<KernelFiles.Folder> KERNEL_FOLDER =
      record(
          f ->
              new KernelFiles.Folder(
                  f.need("path", PATH, KernelFiles.Folder::path),
                  f.need("targets", TARGETS, KernelFiles.Folder::targets),
                  f.added("flaws", list(FLAW), KernelFiles.Folder::flaws, List.of())));

  private static final Codec<KernelFiles> KERNEL_FILES =
      record(
          f ->
              new KernelFiles(
                  f.need("own", KERNEL_FOLDER, KernelFiles::own),
                  f.orNone("variable", SystemCodecs.VARIABLE, KernelFiles::variable),
                  f.orUnknown("redirected", KERNEL_FOLDER, KernelFiles::redirected)));

  private static final Codec<RocmStack.Library> LIBRARY =
      record(
          f ->
              new RocmStack.Library(
                  f.need("path", FILE, RocmStack.Library::path),
                  f.need("via", TEXT, RocmStack.Library::via)));

  private static final Codec<RocmStack.Sdk> SDK =
      record(
          f ->
              new RocmStack.Sdk(
                  f.need("multi_arch", FLAG, RocmStack.Sdk::multiArch),
                  f.orUnknown("wanted", sourced(TEXT), RocmStack.Sdk::wanted),
                  f.need("folders", TEXTS, RocmStack.Sdk::folders),
                  f.need("device_targets", set(TARGET), RocmStack.Sdk::deviceTargets)));

  private static final Codec<RocmStack> STACK =
      record(
          f ->
              new RocmStack(
                  f.orUnknown("runtime", sourced(VERSION), RocmStack::runtime),
                  f.need("bundled", FLAG, RocmStack::bundled),
                  f.need("libraries", dictionary(TERM, LIBRARY), RocmStack::libraries),
                  f.orUnknown("kernels", NativeCodecs.DEVICE_CODE, RocmStack::kernels),
                  f.orUnknown("rocblas", KERNEL_FILES, RocmStack::rocblas),
                  f.orUnknown("hipblaslt", KERNEL_FILES, RocmStack::hipblaslt),
                  f.orUnknown("aotriton", KERNEL_FILES, RocmStack::aotriton),
                  f.orNone("sdk", SDK, RocmStack::sdk),
                  f.orUnknown("hsa_for_wsl", FLAG, RocmStack::hsaForWsl)));

  private static final Codec<Torch.Backend> BACKEND =
      choice(
          Torch.Backend.values(),
          backend ->
              switch (backend) {
                case ROCM -> "rocm";
                case CUDA -> "cuda";
                case CPU -> "cpu";
              });

  private static final Codec<Torch.Flavour> FLAVOUR =
      choice(
          Torch.Flavour.values(),
          flavour ->
              switch (flavour) {
                case PYTORCH_ORG -> "pytorch.org";
                case RADEON -> "radeon";
                case THEROCK_FAMILY -> "therock-family";
                case THEROCK_MULTI_ARCH -> "therock-multi-arch";
                case CONDA -> "conda";
                case DISTRIBUTION -> "distribution";
                case OTHER -> "other";
              });

  private static final Codec<Torch.Placement> PLACEMENT =
      choice(
          Torch.Placement.values(),
          placement ->
              switch (placement) {
                case ENVIRONMENT -> "environment";
                case USER_SITE -> "user-site";
                case PYTHONPATH -> "pythonpath";
                case EDITABLE -> "editable";
                case INHERITED -> "inherited";
              });

  private static final Codec<Torch.CacheFolder> CACHE =
      record(
          f ->
              new Torch.CacheFolder(
                  f.need("path", PATH, Torch.CacheFolder::path),
                  f.need("variable", SystemCodecs.VARIABLE, Torch.CacheFolder::variable),
                  f.orNone("set_to", TEXT, Torch.CacheFolder::setTo),
                  f.orUnknown("obstacle", PATH, Torch.CacheFolder::obstacle)));

  private static final Codec<Torch> TORCH =
      record(
          f ->
              new Torch(
                  f.need("path", FILE, Torch::path),
                  f.need("real_path", FILE, Torch::realPath),
                  f.need("version", RELEASE, Torch::version),
                  f.need("backend", BACKEND, Torch::backend),
                  f.orUnknown("toolkit", TEXT, Torch::toolkit),
                  f.or("flavour", FLAVOUR, Torch::flavour, Torch.Flavour.OTHER),
                  f.or("placement", PLACEMENT, Torch::placement, Torch.Placement.ENVIRONMENT),
                  f.or("writable", FLAG, Torch::writable, true),
                  f.or("built_for", list(VERSION), Torch::builtFor, List.of()),
                  f.or("conda_packages", list(PACKAGE_NAME), Torch::condaPackages, List.of()),
                  f.orNone("stack", STACK, Torch::stack),
                  f.or("miopen", list(CACHE), Torch::miopen, List.of())));

  private static final Codec<PythonSetup.Nearby> NEARBY =
      record(
          f ->
              new PythonSetup.Nearby(
                  f.need("prefix", PATH, PythonSetup.Nearby::prefix),
                  f.need("version", TEXT, PythonSetup.Nearby::version)));

  static final Codec<PythonSetup> PYTHON =
      record(
          f ->
              new PythonSetup(
                  f.orNone("environment", ENVIRONMENT, PythonSetup::environment),
                  f.need("packages", dictionary(PACKAGE_NAME, PACKAGE), PythonSetup::packages),
                  f.orUnknown("torch", TORCH, PythonSetup::torch),
                  f.need("torch_absent", FLAG, PythonSetup::torchAbsent),
                  f.or("nearby", list(NEARBY), PythonSetup::nearby, List.of()),
                  f.orUnknown("native_code", NativeCodecs.NATIVE_CODE, PythonSetup::nativeCode)));

  private PythonCodecs() {}
}
