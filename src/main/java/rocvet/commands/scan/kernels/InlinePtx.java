package rocvet.commands.scan.kernels;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import rocvet.commands.scan.rules.Hits;
import rocvet.commands.scan.rules.Message;
import rocvet.commands.scan.rules.Rule;
import rocvet.commands.scan.syntax.Brackets;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.syntax.Span;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Severity;

/** Assembly in PTX, NVIDIA's instruction set, which hipify copies as it is. */
public record InlinePtx(CompiledCode compiled) implements Rule {

  private static final Pattern ASM =
      Pattern.compile("(?<![A-Za-z\\d])asm(?:__)?(?:\\s+(?:volatile|__volatile__|inline))?\\s*\\(");
  private static final Pattern TRITON = Pattern.compile("\\binline_asm_elementwise\\s*\\(");

  /** A typed instruction, a special register or a barrier. ARM's typed ones start with a v. */
  private static final Pattern PTX =
      Pattern.compile(
          "(?<![\\w.])(?!v(?!ote))[a-z][\\w.:]{0,120}\\.(?:[usbf](?:8|16|32|64|128)|bf16"
              + "|pred)(?:x2)?\\b|(?:\\.[us]32){3}"
              + "|%(?:laneid|warpid|smid|clock|globaltimer|lanemask)"
              + "|\\b(?:bar|barrier|membar|fence|cp\\.async|mbarrier|wgmma|mma|[ls][dt]matrix"
              + "|prefetch|griddepcontrol|setmaxnreg|tcgen05|elect)\\.[a-z]|^\\s*(?:trap|exit);");

  @Override
  public List<String> triggers(Language language) {
    return switch (language) {
      case C -> List.of("asm(", "asm (", "asm v", "asm _", "asm\n", "asm\r", "__asm");
      case PYTHON -> List.of("inline_asm_elementwise");
      default -> List.of();
    };
  }

  @Override
  public void check(SourceFile file, Hits hits) {
    boolean triton = file.language == Language.PYTHON;
    for (MatchResult match :
        triton ? file.startingWith("inline_asm", TRITON) : file.startingWith("asm", ASM)) {
      List<Span> strings = file.stringsIn(Brackets.inside(file.bare, match.end() - 1));
      boolean ptx =
          strings.stream()
              .anyMatch(
                  string -> PTX.matcher(string.of(file.code).replaceAll("\\\\[nt]", " ")).find());
      if (ptx && compiled.includes(file, match.start())) {
        hits.add(file, match.start(), Message.of(Catalog.INLINE_PTX, "", Severity.ERROR));
      }
    }
  }
}
