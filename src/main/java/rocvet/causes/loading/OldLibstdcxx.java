package rocvet.causes.loading;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import rocvet.causes.CauseContext;
import rocvet.causes.FailingPackage;
import rocvet.causes.LoadFailure;
import rocvet.facts.MissingVersion;
import rocvet.facts.NativeModule;
import rocvet.facts.PythonEnvironment;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.text.Shell;

public final class OldLibstdcxx extends LoadingCause {
  public OldLibstdcxx() {
    super(LoadFailure.OLD_LIBSTDCXX, "the C++ library (libstdc++) is new enough");
  }

  @Override
  Finding describe(CauseContext context, FailingPackage failing) {
    NativeModule.Outdated outdated = highestMissing(failing, LoadFailure::isLibstdcxx);
    MissingVersion need = outdated.need();
    Finding.Builder finding = about(failing, "needs a newer C++ library (libstdc++)", need);
    List<Remedy> remedies = new ArrayList<>();
    PythonEnvironment environment = context.facts().python().environment();
    if (environment != null
        && environment.conda() != null
        && environment.writable()
        && need.path().startsWith(environment.prefix())) {
      remedies.add(
          Remedy.of(
              "Update only that library in your conda environment.",
              environment.conda()
                  + " install -y -p "
                  + Shell.quote(environment.prefix())
                  + " -c conda-forge "
                  + Shell.quote("libstdcxx-ng>=" + gcc(need.version()))));
    }
    Path better = outdated.better();
    if (better != null) {
      finding.seenAbout("another copy has it", better);
      remedies.add(
          Remedy.of(
              "Make the newer copy load first. Set this before Python starts:",
              PackageRemedies.prepend("LD_PRELOAD", better)));
    }
    if (remedies.isEmpty()) {
      remedies.add(
          Remedy.of(
              "It needs the libstdc++ of GCC "
                  + gcc(need.version())
                  + " or later. Use a Python from conda-forge, which comes with its own. On a"
                  + " cluster, load a newer GCC module."));
    }
    return finding.fix(remedies);
  }

  /** The first GCC whose library has a version, from the ABI chapter of libstdc++'s manual. */
  private static int gcc(String version) {
    int step = number(version).part(2);
    if (version.startsWith("CXXABI")) {
      return step >= 14 ? step - 1 : step == 13 ? 11 : 9;
    }
    return step >= 32 ? step - 19 : step >= 29 ? step - 18 : 10;
  }
}
