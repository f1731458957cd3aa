package rocvet.commands.scan.rules;

import java.util.List;
import java.util.Locale;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.diagnosis.Catalog;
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
    String shown = SourceFile.printable(file.origin.shown());
    boolean script =
        file.language == Language.SHELL && !file.isInNotebook() && !shown.startsWith("-");
    String command = script ? "bash " + Shell.quote(shown) : "COMMAND";
    for (ProgramUses.Use use : ProgramUses.find(file, "nvidia-smi")) {
      Severity severity =
          switch (use.effect()) {
            case CRASHES, REFUSES -> Severity.ERROR;
            case NO_OUTPUT, NO_GPU -> Severity.WARNING;
          };
      String variant = use.effect().name().toLowerCase(Locale.ROOT);
      hits.add(
          file, use.offset(), Message.of(Catalog.NVIDIA_SMI_MISSING, variant, severity, command));
    }
  }
}
