package rocvet.survey.modules;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Binding;
import rocvet.facts.Gap;
import rocvet.facts.Lookup;
import rocvet.facts.NativeCode;
import rocvet.facts.NativeModule;
import rocvet.facts.NativePackage;
import rocvet.host.BackgroundTask;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.survey.files.Gaps;
import rocvet.survey.python.ImportContext;
import rocvet.survey.python.Launchers;
import rocvet.tables.LibraryNames;

/** Works out what the loader will make of torch and of every other package with compiled code. */
public final class NativeReader {
  private static final Duration LIMIT = Duration.ofSeconds(20);

  private final ImportContext context;
  private final Gaps own = new Gaps();
  private final BackgroundTask<NativeCode> work;

  /** Starts reading, on threads of its own. */
  public NativeReader(Host host, ImportContext context) {
    this.context = context;
    BackgroundTask<List<PackageFiles>> walk =
        new BackgroundTask<>(() -> PackageFiles.find(host, own, context));
    work = new BackgroundTask<>(() -> read(host, context, own, walk));
  }

  public boolean isFor(ImportContext other) {
    return context.equals(other);
  }

  /** Null if it failed, which a gap then says. */
  public @Nullable NativeCode await(Gaps gaps) {
    try {
      NativeCode code = work.await(LIMIT);
      own.all().forEach(gaps::add);
      return code;
    } catch (IOException e) {
      gaps.add(
          Gap.decisive(
              "whether PyTorch and its add-ons will load", IoErrors.describe(e), context.prefix()));
      return null;
    }
  }

  private static NativeCode read(
      Host host, ImportContext context, Gaps gaps, BackgroundTask<List<PackageFiles>> walk)
      throws IOException {
    TorchProcess process = new TorchProcess(host, context);
    List<PackageFiles> found = walk.await(LIMIT);
    LibraryPool pool = new LibraryPool(host, process, () -> found);
    ModuleLoader loader = new ModuleLoader(host, process, pool);
    ModuleFaults faults = new ModuleFaults(host, gaps, process, pool);
    AddOnReader addOns = new AddOnReader(host, gaps, process, loader, faults);
    Map<String, NativePackage> packages = new LinkedHashMap<>();
    if (context.torch() != null) {
      packages.put("torch", torch(process, context.torch(), loader, faults));
    }
    NativeCode.Bitsandbytes bitsandbytes = null;
    for (PackageFiles files : found) {
      PackageFiles loaded = files;
      if (files.name().equals("bitsandbytes")) {
        bitsandbytes = BitsandbytesReader.read(host, process, files);
        List<Path> chosen =
            bitsandbytes != null && bitsandbytes.found()
                ? List.of(bitsandbytes.wanted())
                : List.of();
        loaded = new PackageFiles(files.top(), chosen);
      }
      // amdsmi's library is only one of those that its wrapper may take.
      NativePackage read =
          files.isSupply() || files.name().equals("amdsmi") ? null : addOns.read(loaded);
      if (read != null) {
        packages.merge(read.name(), read, NativeReader::merge);
      }
    }
    AmdSmiReader amdsmi = new AmdSmiReader(host, process);
    NativeCode.AmdSmi installed = amdsmi.read();
    return new NativeCode(
        List.copyOf(packages.values()),
        allowsStack(host, process),
        rocm(process, faults),
        bitsandbytes,
        installed,
        amdsmi.isMistakenForNvml(),
        amdsmi.supply(installed),
        process.hip().isEmpty() ? null : TritonReader.read(host, context.roots()),
        context.prefix() == null
            ? null
            : Launchers.formerPrefix(host, context.prefix()).orElse(null));
  }

  private static NativePackage torch(
      TorchProcess process, Path folder, ModuleLoader loader, ModuleFaults faults) {
    List<NativeModule> troubled = new ArrayList<>();
    for (Binding step : process.steps()) {
      NativeModule module = faults.ofTorch(loader.tidy(step));
      if (!module.isSound()) {
        troubled.add(module);
      }
    }
    return new NativePackage(
        "torch",
        process.version().orElse(null),
        null,
        folder,
        true,
        process.steps().size(),
        List.copyOf(troubled),
        List.of(),
        null);
  }

  private static List<NativeCode.RocmLibrary> rocm(TorchProcess process, ModuleFaults faults) {
    if (process.hip().isEmpty()) {
      return List.of();
    }
    Map<Path, NativeCode.RocmLibrary> libraries = new LinkedHashMap<>();
    for (Lookup lookup :
        Stream.concat(process.map().preloaded().stream(), process.lookups().stream()).toList()) {
      Path file = lookup.path();
      if (file != null && lookup.loads() && LibraryNames.isRocmCore(LibraryNames.of(file))) {
        libraries.computeIfAbsent(
            file, _ -> faults.rocmLibrary(file, String.valueOf(lookup.via())));
      }
    }
    return List.copyOf(libraries.values());
  }

  public static boolean allowsStack(Host host, TorchProcess process) {
    return host.variable("GLIBC_TUNABLES").orElse("").contains("glibc.rtld.execstack=2")
        || process.map().startsWithExecutableStack();
  }

  /** One distribution can have several top-level names. */
  private static NativePackage merge(NativePackage one, NativePackage other) {
    return new NativePackage(
        one.name(),
        one.version(),
        one.origin() == null ? other.origin() : one.origin(),
        one.folder(),
        one.related() || other.related(),
        one.modules() + other.modules(),
        Stream.concat(one.troubled().stream(), other.troubled().stream()).toList(),
        Stream.concat(one.kernels().stream(), other.kernels().stream()).toList(),
        one.nvidiaCode() == null ? other.nvidiaCode() : one.nvidiaCode());
  }
}
