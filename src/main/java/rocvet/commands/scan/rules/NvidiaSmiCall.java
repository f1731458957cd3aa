package rocvet.commands.scan.rules;

import java.util.List;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.text.Shell;

/** Calls of nvidia-smi, and its presence taken for that of a GPU. */
public final class NvidiaSmiCall implements Rule {

  @Override
  public List<String> triggers(Language language) {
    return switch (language) {
      case PYTHON, C, SHELL, MAKE, DOCKER, CMAKE -> List.of("nvidia-smi");
      default -> List.of();
    };
  }

  @Override
  public void check(SourceFile file, Hits hits) {
    for (ProgramUses.Use use : ProgramUses.find(file, "nvidia-smi")) {
      Finding.Builder finding =
          switch (use.effect()) {
            case CRASHES ->
                Catalog.NVIDIA_SMI_MISSING
                    .finding(Severity.ERROR, "nvidia-smi is called, which AMD machines do not have")
                    .effect("The call fails, and the program stops here.");
            case NO_OUTPUT ->
                Catalog.NVIDIA_SMI_MISSING
                    .finding(
                        Severity.WARNING, "nvidia-smi is called, which AMD machines do not have")
                    .effect("The shell says \"command not found\", and the caller gets no output.");
            case NO_GPU ->
                Catalog.NVIDIA_SMI_MISSING
                    .finding(Severity.WARNING, "nvidia-smi is used as the test for a GPU")
                    .effect("On an AMD machine the program concludes that there is no GPU.");
            case REFUSES ->
                Catalog.NVIDIA_SMI_MISSING
                    .finding(
                        Severity.ERROR, "nvidia-smi is required, which AMD machines do not have")
                    .effect("The program refuses to go on without it.");
          };
      hits.add(file, use.offset(), finding, remedy(file, use.effect()));
    }
  }

  private static Remedy remedy(SourceFile file, ProgramUses.Effect effect) {
    if (effect == ProgramUses.Effect.NO_GPU) {
      // The stand-in is not offered: it would make an installer pick CUDA wheels.
      return Remedy.of(
          "Ask torch.cuda.is_available(), which is True on ROCm too, or also look for /dev/kfd.");
    }
    String change =
        file.language == Language.PYTHON
            ? "Ask torch instead: torch.cuda.mem_get_info(), device_count() and get_device_name()"
                + " work on both."
            : "Call it only where `command -v nvidia-smi` finds it, and amd-smi otherwise.";
    String command =
        file.language == Language.SHELL
                && !file.isInNotebook()
                && !file.origin.shown().startsWith("-")
            ? "bash " + Shell.quote(SourceFile.printable(file.origin.shown()))
            : "COMMAND";
    return Remedy.of(
        change + " To run the code unchanged, give it rocvet's stand-in:",
        "rocvet run --smi -- " + command);
  }
}
