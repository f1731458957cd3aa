package rocvet.commands.scan.rules;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.commands.scan.syntax.Block;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.syntax.Span;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Severity;

/** HSA_OVERRIDE_GFX_VERSION set to one value, whatever the GPU is. */
public final class HardcodedGfxOverride implements Rule {

  private static final String VARIABLE = "HSA_OVERRIDE_GFX_VERSION";
  private static final Pattern SET =
      Pattern.compile(
          VARIABLE
              + "(?:_\\d+)?[\"'\\]}]{0,2}\\s*(:-|:=|\\?=|[=:,]"
              + "|\\s)\\s*[\"']?(\\d+\\.\\d+\\.\\d+"
              + "|(?<![\"'])[A-Za-z_]\\w*+(?![.(\\[])|\\$\\{?+(?!HSA_)\\w+)");
  private static final Pattern LITERAL =
      Pattern.compile("\\w+ *= *[\"']?(\\d+\\.\\d+\\.\\d+)[\"']?\\s*");
  private static final Pattern INTO_PROFILE =
      Pattern.compile(">> *\\S*(?:bashrc|zshrc|profile|/etc/environment|activate)");
  private static final Pattern LOOKS_AT_GPU =
      Pattern.compile(
          "(?i)gfx(?!_version)|navi|rdna|radeon|vega|(?<!se)arch|lspci|(?<!-v |which"
              + " |which\\(.)rocminfo|gpu_?(?:info|name|model|id)|device_name|\\brx"
              + " ?\\d|args\\.(?!(?:use_)?(?:amd|rocm|hip)\\b)|\\$\\{?1");

  @Override
  public List<String> triggers(Language language) {
    return List.of(VARIABLE);
  }

  @Override
  public void check(SourceFile file, Hits hits) {
    for (MatchResult match : file.inCode(SET)) {
      int offset = match.start();
      String value = value(file, match);
      if (value == null) {
        continue;
      }
      String before = file.before(offset);
      List<Block> around = file.around(offset);
      boolean onlyReads =
          before.matches("(?s).*(?:\\.get|getenv|\\.pop|monkeypatch\\.setenv|patch\\.dict)\\(.*");
      boolean chosen =
          around.stream()
                  .filter(block -> block.kind != Block.Kind.CLASS)
                  .flatMap(block -> block.arms.stream())
                  .anyMatch(arm -> LOOKS_AT_GPU.matcher(arm.head).find())
              || (before.contains("&&") && LOOKS_AT_GPU.matcher(before).find());
      Span string = file.stringAt(offset);
      boolean prose =
          string != null
              && file.code
                  .substring(string.start(), offset)
                  .matches("(?s).*\\b(?!export|env)[A-Za-z]+ `?");
      boolean compared = before.matches("(?s).*\\$\\{?") && !match.group(1).startsWith(":");
      boolean shown =
          DisplayOnlyText.holds(file, offset) && !INTO_PROFILE.matcher(file.after(offset)).find();
      if (onlyReads || compared || chosen || prose || shown) {
        continue;
      }
      boolean isDefault =
          before.matches("(?s).*(?:setdefault\\(\\s*[\"']|\\$\\{|\\bARG +)")
              || match.group(1).equals("?=")
              || before.contains(VARIABLE)
              || around.stream().anyMatch(block -> block.head.contains(VARIABLE));
      Severity severity = isDefault ? Severity.NOTE : Severity.WARNING;
      String variant = isDefault ? "default" : "";
      hits.add(file, offset, Message.of(Catalog.HARDCODED_GFX_OVERRIDE, variant, severity, value));
    }
  }

  /** The version that is set, as it stands or through a constant; null if it can vary. */
  private static @Nullable String value(SourceFile file, MatchResult match) {
    String value = match.group(2);
    if (Character.isDigit(value.charAt(0))) {
      return value;
    }
    List<Integer> set = file.assignments(value.replaceFirst("^\\$\\{?", ""), file.all());
    if (set.size() != 1
        || !file.around(set.getFirst()).isEmpty()
        || file.before(set.getFirst()).contains("ARG")) {
      return null;
    }
    Matcher literal = LITERAL.matcher(file.after(set.getFirst()));
    return literal.matches() ? literal.group(1) : null;
  }
}
