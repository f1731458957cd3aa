package rocvet.pastes;

import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.facts.GfxTarget;
import rocvet.tables.ProductName;

/** Finds the names of AMD's GPUs in running text. */
final class GpuNames {
  private static final String MODEL = "(?: ?(?:XTX|XT|GRE)|[MS](?: ?XT)?)";
  private static final Pattern PRODUCT =
      Pattern.compile(
          "(?i)(?:(?<![\\w./])|(?<=\\dx))(?:RX[ -]?(?:[5679]\\d[05-7]0|[45]\\d0)"
              + MODEL
              + "?|(?<!Ryzen [3579] )(?<!Ryzen )(?!5[89]00)[5679]\\d[05-7]0"
              + " ?(?:XTX|XT|GRE)|W[5-7]\\d00[XM]?|R9[67]00|(?<=Pro"
              + " )V\\d{3}|MI-?(?:[1-4]\\d[058]|[256][05])[AX]?|(?<=Radeon |Radeon\\(TM\\) |Pro"
              + " )VII|Vega ?(?:56|64)|80[456]0S|(?<=Radeon |Radeon\\(TM\\) |AMD"
              + " )[678]\\d0M|[78][689]0M(?= i?GPU| Graphics))(?!\\w)");

  /** No digit of a shorter one may be missing, as where the text is cut in a name. */
  private static final Pattern TARGET =
      Pattern.compile("(?i)(?<![\\w/])gfx(1[0-3]\\d[0-9a-f]|[89]\\d[0-9a-f])(?![\\w/])");

  private GpuNames() {}

  /** The target is null for a name that the tables lack, or that several chips share. */
  record Product(String name, @Nullable GfxTarget target) {}

  static List<Product> in(String text) {
    return PRODUCT.matcher(text).results().limit(8).map(GpuNames::product).toList();
  }

  static List<GfxTarget> targetsIn(String text) {
    return TARGET
        .matcher(text)
        .results()
        .map(name -> GfxTarget.of(name.group().toLowerCase(Locale.ROOT)))
        .distinct()
        .toList();
  }

  private static Product product(MatchResult found) {
    String name =
        found
            .group()
            .toUpperCase(Locale.ROOT)
            .replaceFirst("^RX[ -]?", "RX ")
            .replaceFirst("^MI-", "MI")
            .replaceFirst("(?<=[\\dM])(?=XT|GRE)", " ")
            .replaceFirst("^VEGA ?", "Vega ");
    return new Product(
        (name.startsWith("MI") ? "Instinct " : "Radeon ") + name,
        ProductName.targetOf(name).orElse(null));
  }
}
