package rocvet.commands.libs;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.binary.DeviceCodeReader;
import rocvet.binary.DynamicSection;
import rocvet.facts.Binding;
import rocvet.facts.DeviceCode;
import rocvet.facts.NativeModule;
import rocvet.facts.PythonPackage;
import rocvet.facts.TargetId;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.host.LibraryWalk;
import rocvet.loader.Exports;
import rocvet.loader.LinkMap;
import rocvet.survey.files.Gaps;
import rocvet.survey.modules.LibraryPool;
import rocvet.survey.modules.ModuleFaults;
import rocvet.survey.modules.ModuleLoader;
import rocvet.survey.modules.NativeReader;
import rocvet.survey.modules.PackageFiles;
import rocvet.survey.modules.TorchProcess;
import rocvet.survey.python.ImportContext;
import rocvet.survey.system.PlatformReader;
import rocvet.tables.LibraryNames;

/** Examines files in one context, sharing what has been read. */
final class LibraryInspector {
  private final Host host;
  private final TorchProcess process;
  private final LibraryPool pool;
  private final ModuleLoader loader;
  private final ModuleFaults faults;

  LibraryInspector(Host host, ImportContext context) {
    this.host = host;
    process = new TorchProcess(host, context);
    pool = new LibraryPool(host, process, () -> PackageFiles.find(host, new Gaps(), context));
    loader = new ModuleLoader(host, process, pool);
    faults = new ModuleFaults(host, new Gaps(), process, pool);
  }

  /** The others are the files of the same folder or wheel, if it came in one. */
  LibraryReport of(Path file, List<Path> others, List<Map.Entry<Path, Path>> aliases)
      throws IOException {
    Path top = top(file);
    Binding binding = loader.tidy(process.map().inspect(file));
    if (!binding.binds() && top != null) {
      List<Path> siblings =
          pool.packages().stream()
              .filter(found -> found.top().equals(top))
              .flatMap(found -> found.files().stream())
              .toList();
      binding = loader.load(file, top, siblings);
    }
    if (!binding.binds()) {
      binding = asDependency(file, others).orElse(binding);
    }
    List<Path> nearby = new ArrayList<>(others);
    if (!binding.undefined().isEmpty()) {
      nearby.addAll(
          host.children(file.resolveSibling(".").normalize(), LibraryWalk::isLibraryName));
    }
    nearby.removeIf(other -> !LibraryNames.of(other).startsWith("lib"));
    NativeModule module = faults.whole(binding, nearby, !aliases.isEmpty());
    List<TargetId> targets = null;
    String problem = null;
    try {
      targets = DeviceCodeReader.read(host, file).map(DeviceCode::targets).orElse(List.of());
    } catch (IOException e) {
      problem = IoErrors.describe(e);
    }
    return new LibraryReport(
        module,
        process.context().prefix(),
        process.isCuda(),
        top == null ? null : PythonPackage.normalName(new PackageFiles(top, List.of()).name()),
        binding.libraries(),
        binding.objects().stream().filter(object -> object.problem() != null).toList(),
        isStackRefused(module),
        targets,
        problem,
        aliases);
  }

  /** A library may rely on the RPATH and the symbols of the file that loads it. */
  private Optional<Binding> asDependency(Path file, List<Path> others) {
    Exports exports = process.map().exports();
    DynamicSection own = exports.dynamic(file);
    if (own == null || own.soname() == null || own.isProgram()) {
      return Optional.empty();
    }
    Path real = host.real(file);
    for (Path other : others) {
      try {
        LinkMap map = process.map().fork();
        boolean loadsIt =
            !other.equals(file)
                && map.open(other, false).stream()
                    .anyMatch(
                        lookup ->
                            lookup.path() != null
                                && lookup.name().equals(own.soname())
                                && host.real(lookup.path()).equals(real));
        Binding binding = loadsIt ? loader.tidy(map.bind(file, false)) : null;
        if (binding != null && binding.binds()) {
          return Optional.of(binding);
        }
      } catch (IOException e) {
        // It is reported when its own turn comes.
      }
    }
    return Optional.empty();
  }

  /** Only dlopen refuses one, so only in Python is it sure to. */
  private boolean isStackRefused(NativeModule module) {
    if (module.executableStack().isEmpty()
        || process.context().interpreter() == null
        || NativeReader.allowsStack(host, process)) {
      return false;
    }
    Version glibc = PlatformReader.read(host, new Gaps()).glibc();
    return glibc != null && glibc.atLeast(2, 41);
  }

  private @Nullable Path top(Path file) {
    for (Path root : process.context().roots()) {
      if (file.startsWith(root) && !file.equals(root)) {
        return root.resolve(root.relativize(file).getName(0));
      }
    }
    return null;
  }
}
