package rocvet.causes.loading;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.LoadFailure;
import rocvet.causes.Outcome;
import rocvet.causes.remedies.Installer;
import rocvet.facts.NativeCode;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.PythonSetup;
import rocvet.facts.RocmStack;
import rocvet.facts.Torch;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.tables.LibraryNames;
import rocvet.text.Shell;
import rocvet.text.Words;

public final class AmdsmiMismatch implements Cause {
  private static final String VLLM_FAILS =
      "vLLM will find no GPU, and stop with \"Failed to infer device type\".";

  @Override
  public Outcome judge(CauseContext context) {
    NativeCode code = context.facts().python().nativeCode();
    Torch torch = context.facts().python().torch();
    if (torch == null || torch.backend() != Torch.Backend.ROCM) {
      return context.withoutRocmTorch();
    }
    List<Finding> findings = new ArrayList<>();
    if (code != null && code.nvmlWithoutAmdsmi()) {
      findings.add(mistakenForNvml(context, torch));
    }
    NativeCode.AmdSmiSupply supply =
        Objects.requireNonNullElse(
            code == null ? null : code.amdsmiSupply(),
            new NativeCode.AmdSmiSupply(true, null, null, false, null));
    // Under WSL the library does not start, so torch asks HIP and vLLM cannot use the package.
    boolean wsl = context.facts().platform().wsl() != null;
    boolean needed = supply.vllm() != null && !wsl && !isVllmForCuda(context);
    NativeCode.AmdSmi amdsmi = code == null ? null : code.amdsmi();
    Finding.Builder finding = null;
    if (needed && !supply.installed()) {
      finding =
          error("vLLM needs the amdsmi package, which is not installed")
              .effect(VLLM_FAILS)
              .seen("vLLM finds AMD GPUs through amdsmi", String.valueOf(supply.vllm()));
    } else if (amdsmi != null && amdsmi.library() == null) {
      finding = withoutLibrary(torch, amdsmi, needed);
    } else if (amdsmi != null && !amdsmi.lacking().isEmpty()) {
      finding = outOfStep(torch, amdsmi);
    } else if (amdsmi != null && amdsmi.rival() != null && !wsl && torch.atLeast(2, 4)) {
      finding = withRival(torch, amdsmi, amdsmi.rival(), needed);
    }
    if (finding != null) {
      findings.add(finding.pkg("amdsmi").fix(remedies(context, supply, needed)));
    }
    return LoadingCause.outcome(
        context,
        findings,
        "the amdsmi package matches its library, or is not installed and not needed");
  }

  private Finding mistakenForNvml(CauseContext context, Torch torch) {
    return error("PyTorch " + torch.version() + " mistakes NVIDIA's pynvml package for amdsmi")
        .effect("torch.cuda.device_count() will fail with \"name 'amdsmi' is not defined\".")
        .pkg("pynvml")
        .seen(
            "pynvml is installed, and amdsmi is not", torch.path().resolveSibling(".").normalize())
        .fix(
            Installer.of(context.facts().python())
                .removal(
                    "Remove NVIDIA's packages. An AMD GPU does not need them.",
                    List.of("pynvml", "nvidia-ml-py")));
  }

  /** torch imports the package from 2.4 on, and survives a missing library from 2.14 on. */
  private Finding.Builder withoutLibrary(Torch torch, NativeCode.AmdSmi amdsmi, boolean needed) {
    boolean fatal = torch.atLeast(2, 4) && !torch.atLeast(2, 14) && !amdsmi.tolerant();
    return finding(
            fatal || needed ? Severity.ERROR : Severity.NOTE,
            "the amdsmi package cannot find its library, libamd_smi.so")
        .effect(
            fatal
                ? "import torch will fail with \"KeyError: 'libamd_smi.so'\"."
                : needed
                    ? VLLM_FAILS
                    : "PyTorch works without it. Programs that use it to watch the GPU will fail.")
        .seen("libamd_smi.so is in none of the folders where it looks", amdsmi.wrapper());
  }

  private Finding.Builder outOfStep(Torch torch, NativeCode.AmdSmi amdsmi) {
    boolean imported = torch.atLeast(2, 4);
    return finding(
            imported ? Severity.ERROR : Severity.WARNING,
            "the amdsmi package and its library come from different ROCm versions")
        .effect(
            (imported ? "import torch" : "import amdsmi")
                + " will fail with \"undefined symbol: "
                + amdsmi.lacking().getFirst()
                + "\".")
        .seen("the package needs " + amdsmi.lacking().getFirst(), amdsmi.wrapper())
        .seen(
            "the library is missing "
                + Words.count(amdsmi.lacking().size(), "function")
                + " that the package needs",
            String.valueOf(amdsmi.library()));
  }

  private Finding.Builder withRival(
      Torch torch, NativeCode.AmdSmi amdsmi, NativeCode.Rival rival, boolean needed) {
    // Up to 2.14 torch is known to trust a count of 0.
    boolean certain = rival.global() && (needed || !torch.atLeast(2, 15));
    boolean copy = LibraryNames.of(rival.file()).startsWith("libamd_smi");
    return finding(
            certain ? Severity.ERROR : Severity.WARNING,
            copy
                ? "the amdsmi package loads a second copy of libamd_smi.so"
                : "the amdsmi package conflicts with a library that PyTorch loads")
        .effect(
            "After import torch, amdsmi "
                + (certain ? "will" : "may")
                + " find no GPU. torch.cuda.device_count() is then 0, and cuda:0 fails with"
                + " \"Invalid device id\"."
                + (needed ? " vLLM then finds no GPU either." : ""))
        .seenAbout("PyTorch loads this first", rival.file())
        .seenAbout(
            "amdsmi loads this, which has functions of the same names",
            String.valueOf(amdsmi.library()));
  }

  private static List<Remedy> remedies(
      CauseContext context, NativeCode.AmdSmiSupply supply, boolean needed) {
    if (needed) {
      return List.of(
          supply.offered() == null
              ? obtain(context)
              : useOwn(context, supply, supply.offered(), "Use"));
    }
    Remedy removal = removal(context);
    return supply.offered() == null
        ? List.of(removal)
        : List.of(removal, useOwn(context, supply, supply.offered(), "If a program needs it, use"));
  }

  /** An installer can remove only what it has a record of, in a place that it may change. */
  private static Remedy removal(CauseContext context) {
    PythonSetup python = context.facts().python();
    NativeCode.AmdSmi amdsmi = python.nativeCode() == null ? null : python.nativeCode().amdsmi();
    String text = "Remove the package. PyTorch works without it.";
    if (amdsmi != null && amdsmi.wrapper().toString().contains("/share/amd_smi/")) {
      return Remedy.of(
          "Remove "
              + amdsmi.wrapper().resolveSibling("..").normalize()
              + " from PYTHONPATH, or from the .pth file that names it. PyTorch works without it.");
    }
    return amdsmi != null && !PackageRemedies.canChange(context.facts())
        ? Remedy.of(text + " It is " + amdsmi.wrapper().getParent() + ".")
        : Installer.of(python).removal(text, List.of("amdsmi"));
  }

  /** In place, since a copy of the package no longer finds the library that belongs to it. */
  private static Remedy useOwn(
      CauseContext context, NativeCode.AmdSmiSupply supply, Path folder, String verb) {
    String text = verb + " the amdsmi package that comes with ROCm, in " + folder + ".";
    PythonEnvironment environment = context.facts().python().environment();
    if (environment == null
        || environment.site() == null
        || !PackageRemedies.canChange(context.facts())) {
      return Remedy.of(
          text + (supply.importFirst() ? " Your program must import it before torch." : ""),
          PackageRemedies.prepend("PYTHONPATH", folder));
    }
    String link =
        "printf '%s\\n' "
            + Shell.quote(folder)
            + (supply.importFirst() ? " 'import amdsmi'" : "")
            + " > "
            + Shell.quote(environment.site().resolve("amdsmi.pth"));
    text += supply.importFirst() ? " This also imports it before torch, which is needed." : "";
    PythonSetup python = context.facts().python();
    return python.find("amdsmi").isPresent()
        ? Installer.of(python).removal(text, List.of("amdsmi")).after(List.of(link))
        : Remedy.of(text, link);
  }

  private static Remedy obtain(CauseContext context) {
    return Remedy.of(
        (context.facts().stack().map(RocmStack::sdk).isPresent()
                ? "Install the amdsmi package of "
                    + context.rocmName()
                    + ". rocm-sdk-core should have it in _rocm_sdk_core/share/amd_smi, so install"
                    + " rocm-sdk-core again from where PyTorch came from."
                : "Install AMD's system package amd-smi-lib of "
                    + context.rocmName()
                    + ". On a cluster, load that ROCm's module. It has the amdsmi package in"
                    + " share/amd_smi.")
            + " The amdsmi on PyPI may be for another ROCm version.");
  }

  /** Such a build has to go, whatever is installed beside it. */
  private static boolean isVllmForCuda(CauseContext context) {
    return LoadFailure.CUDA_ONLY_EXTENSION.in(context.facts()).stream()
        .anyMatch(failing -> failing.pkg().name().equals("vllm"));
  }
}
