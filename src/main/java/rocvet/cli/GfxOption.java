package rocvet.cli;

import java.util.List;
import java.util.Locale;
import rocvet.facts.TargetId;
import rocvet.tables.ProductName;
import rocvet.text.BadInputException;
import rocvet.text.Words;

/** The value of --gfx: a target, or a product's name. */
final class GfxOption {
  /** Any chip of a family that exists, or of one of the next generations. */
  private static final String POSSIBLE_TARGET =
      "gfx([67]0|8[01]|9[0-6]|10[0-3]|1[1-9][0-9])[0-9a-f]";

  private GfxOption() {}

  static TargetId parse(String text) {
    String name = text.strip().toLowerCase(Locale.ROOT);
    TargetId id = new TargetId(name.startsWith("gfx") ? name : "gfx" + name);
    if (id.processor().matches(POSSIBLE_TARGET)
        && id.spelling().matches("\\w+(:sramecc[+-])?(:xnack[+-])?")) {
      return id;
    }
    return ProductName.targetOf(text)
        .map(target -> new TargetId(target.toString()))
        .orElseThrow(() -> new BadInputException("--gfx " + text + ": " + advice(name)));
  }

  private static String advice(String name) {
    List<ProductName> near = ProductName.near(name);
    return near.isEmpty()
        ? "not a GPU target such as gfx90a or gfx1100, nor an AMD GPU's name such as MI250X or"
            + " 'RX 6700 XT'"
        : "not a GPU target, nor the name of one GPU. Did you mean one of these? "
            + Words.list(near);
  }
}
