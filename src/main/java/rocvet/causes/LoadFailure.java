package rocvet.causes;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Facts;
import rocvet.facts.NativeModule;
import rocvet.facts.PythonSetup;
import rocvet.facts.TracedSymbol;
import rocvet.tables.LibraryNames;

/** The one classifier of loader failures: each module that does not load gets exactly one. */
public enum LoadFailure {
  NOEXEC_MOUNT,
  CUDA_ONLY_EXTENSION,
  ROCM_LIBRARY_MISSING,
  LIBRARY_MISSING,
  GLIBC_TOO_OLD,
  OLD_LIBSTDCXX,
  CXX11_ABI_MISMATCH,
  TORCH_COMPANION_MISMATCH,
  EXTENSION_TORCH_MISMATCH,
  UNDEFINED_SYMBOL;

  /** The id of its cause. */
  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /**
   * Empty if the module binds.
   *
   * @param pkg the package that it is in; null if none
   * @param cudaExpected whether CUDA's libraries ought to be there, so that their absence is a
   *     fault of the machine and not of the module
   */
  public static Optional<LoadFailure> of(
      NativeModule module, @Nullable String pkg, boolean cudaExpected) {
    if (module.binds()) {
      return Optional.empty();
    }
    boolean addOn = !"torch".equals(pkg);
    // Whatever else is missing, no torch without CUDA has torch's own CUDA libraries.
    boolean forCuda =
        lacks(
                module,
                name -> LibraryNames.isCuda(name) && (!cudaExpected || LibraryNames.isTorch(name)))
            || (!cudaExpected && has(module, TracedSymbol.Reason.CUDA));
    if (module.noexec() != null) {
      return Optional.of(NOEXEC_MOUNT);
    } else if (addOn && forCuda) {
      return Optional.of(CUDA_ONLY_EXTENSION);
    } else if (lacks(module, LibraryNames::isRocm)) {
      return Optional.of(ROCM_LIBRARY_MISSING);
    } else if (!module.missing().isEmpty()) {
      return Optional.of(LIBRARY_MISSING);
    } else if (module.outdated().stream().anyMatch(LoadFailure::isGlibc)) {
      return Optional.of(GLIBC_TOO_OLD);
    } else if (module.outdated().stream().anyMatch(LoadFailure::isLibstdcxx)) {
      return Optional.of(OLD_LIBSTDCXX);
    } else if (has(module, TracedSymbol.Reason.OTHER_ABI)) {
      return Optional.of(CXX11_ABI_MISMATCH);
    } else if (addOn && has(module, TracedSymbol.Reason.OTHER_TORCH)) {
      return Optional.of(
          pkg != null && PythonSetup.COMPANIONS.contains(pkg)
              ? TORCH_COMPANION_MISMATCH
              : EXTENSION_TORCH_MISMATCH);
    }
    return Optional.of(UNDEFINED_SYMBOL);
  }

  public static boolean isGlibc(NativeModule.Outdated outdated) {
    return outdated.need().version().startsWith("GLIBC_");
  }

  public static boolean isLibstdcxx(NativeModule.Outdated outdated) {
    return outdated.need().library().startsWith("libstdc++");
  }

  /** Each package with a module that fails in this way. */
  public List<FailingPackage> in(Facts facts) {
    boolean cudaExpected =
        facts.hardware().nvidia() && facts.stack().isEmpty() && facts.assumed().isEmpty();
    return FailingPackage.where(
        facts, (found, module) -> of(module, found.name(), cudaExpected).equals(Optional.of(this)));
  }

  private static boolean lacks(NativeModule module, Predicate<String> library) {
    return module.missing().stream().anyMatch(absent -> library.test(absent.lookup().name()));
  }

  private static boolean has(NativeModule module, TracedSymbol.Reason reason) {
    return module.undefined().stream().anyMatch(symbol -> symbol.reason() == reason);
  }
}
