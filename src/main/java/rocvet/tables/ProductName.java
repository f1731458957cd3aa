package rocvet.tables;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rocvet.facts.GfxTarget;
import rocvet.text.Typos;

/** A name by which people know a GPU, such as MI250X or RX 6700 XT. */
public record ProductName(String name, GfxTarget target) {
  private static final int MOST_NEAR = 4;
  private static final Pattern SEPARATOR = Pattern.compile("\\((?:tm|r)\\)|[^a-z0-9]+");
  private static final Pattern LINE = Pattern.compile("^(?:rx|aipro|pro|ryzen(?:ai)?)");
  private static final Pattern MEMORY = Pattern.compile("(?i)[ _-][0-9]{1,3} ?G(?:i?B)?\\s*+$");
  private static final Set<String> FILLERS =
      Set.of(
          "",
          "amd",
          "radeon",
          "instinct",
          "graphics",
          "gpu",
          "apu",
          "oam",
          "oem",
          "vf",
          "hf",
          "mxgpu");

  private static final List<ProductName> ALL =
      TsvRow.all("products").stream()
          .flatMap(
              row ->
                  row.list(1).stream()
                      .map(name -> new ProductName(name, GfxTarget.of(row.cell(0)))))
          .toList();

  /**
   * The target of the product that the whole text names, in any case and spacing: "AMD Radeon RX
   * 6700 XT", "6700xt" or "amd_instinct_mi210". Empty if it names none, or chips of two targets.
   */
  public static Optional<GfxTarget> targetOf(String text) {
    for (String typed : List.of(text, MEMORY.matcher(text).replaceFirst(""))) {
      // The line may be left out, but counts where it is given: RX 5600M is not Pro 5600M.
      for (UnaryOperator<String> form :
          List.<UnaryOperator<String>>of(ProductName::key, ProductName::model)) {
        String key = key(typed);
        List<GfxTarget> found =
            ALL.stream()
                .filter(product -> form.apply(product.name).equals(key))
                .map(ProductName::target)
                .distinct()
                .toList();
        if (!found.isEmpty()) {
          return Optional.of(found.getFirst()).filter(_ -> found.size() == 1);
        }
      }
    }
    return Optional.empty();
  }

  /** The products that the text comes nearest to, the nearest first; none if it is far from all. */
  public static List<ProductName> near(String text) {
    String typed = model(text);
    int best = ALL.stream().mapToInt(product -> product.distance(typed)).min().orElseThrow();
    return best > (typed.length() > 5 ? 2 : typed.length() > 3 ? 1 : 0)
        ? List.of()
        : ALL.stream()
            .filter(product -> product.distance(typed) == best)
            .sorted(Comparator.comparingInt(product -> -product.sharedStart(typed)))
            .limit(MOST_NEAR)
            .toList();
  }

  @Override
  public String toString() {
    return name + " (" + target + ")";
  }

  /** A name that was cut short, or that stands in a board maker's longer one, counts as right. */
  private int distance(String typed) {
    String own = model(name);
    return (typed.length() > 2 && own.startsWith(typed))
            || (own.length() > 4 && typed.contains(own))
        ? 0
        : Typos.distance(typed, own);
  }

  private int sharedStart(String typed) {
    String own = model(name);
    int length = 0;
    while (length < own.length() && typed.startsWith(own.substring(0, length + 1))) {
      length++;
    }
    return length;
  }

  private static String key(String text) {
    return Stream.of(SEPARATOR.split(text.toLowerCase(Locale.ROOT), -1))
        .filter(word -> !FILLERS.contains(word))
        .collect(Collectors.joining());
  }

  private static String model(String text) {
    return LINE.matcher(key(text)).replaceFirst("");
  }
}
