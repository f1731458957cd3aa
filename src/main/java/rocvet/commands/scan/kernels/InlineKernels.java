package rocvet.commands.scan.kernels;

import java.util.List;
import rocvet.commands.scan.rules.Guards;
import rocvet.commands.scan.rules.Hits;
import rocvet.commands.scan.rules.Rule;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;

/** Applies the rules for CUDA sources to the strings that torch's load_inline compiles. */
public record InlineKernels(List<Rule> rules) implements Rule {

  @Override
  public List<String> triggers(Language language) {
    return language == Language.PYTHON ? List.of("load_inline(") : List.of();
  }

  @Override
  public void check(SourceFile file, Hits hits) {
    boolean hasKernels = file.code.contains("__global__") || file.code.contains("__device__");
    if (hasKernels && !Guards.of(file).namesAmd(file.all())) {
      SourceFile kernels = file.kernels();
      rules.forEach(rule -> rule.check(kernels, hits));
    }
  }
}
