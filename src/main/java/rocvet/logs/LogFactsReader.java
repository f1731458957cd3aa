package rocvet.logs;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.facts.GfxTarget;
import rocvet.facts.Secrets;
import rocvet.facts.Torch.Backend;
import rocvet.logs.LogFacts.WantedSymbol;
import rocvet.tables.GpuProduct;

/** Picks out of a log's lines what they tell of the machine that wrote them. */
final class LogFactsReader {
  private static final int MOST = 16;
  private static final Pattern TARGET = Pattern.compile("gfx[1-9][0-9]{1,2}[0-9a-f](?![0-9X])");
  private static final Pattern TARGET_LIST =
      Pattern.compile("^'?\\S*TensileLibrary|Performing Test");
  private static final Pattern PRODUCT =
      Pattern.compile(
          "\\bRX ?([0-9]{3,4})|\\b([5-9][0-9]{2}0) ?(?:XT|GRE)|\\b(MI[0-9]{2,3})(?![0-9+])");
  private static final Pattern TORCH =
      Pattern.compile(
          "(?i)(?<![\\w-])(?:py)?torch(?:\\.__version__| version)?(?: ?[:=]=? ?|-| )'?"
              + "([12]\\.\\d{1,2}\\.\\d[\\w.]{0,30}(?:(?:\\+|%2B)[\\w.]{1,80})?)");
  private static final Pattern NOT_INSTALLED =
      Pattern.compile(
          "(?i)uninstall|existing installation|requires|requirement torch|pip3? install|built"
              + " for|\\.whl is not");
  private static final Pattern VARIABLE =
      Pattern.compile(
          "(?<![\\w-])((?:HSA|HIP|ROCR|ROCM|ROCBLAS|MIOPEN|PYTORCH|NCCL|TORCH_BLAS|TORCH_ROCM)_[A-Z0-9_]{2,40}"
              + "|CUDA_VISIBLE_DEVICES|GPU_DEVICE_ORDINAL|LD_LIBRARY_PATH|LD_PRELOAD)='?([^\\s']{0,300})");
  private static final Pattern ADVICE =
      Pattern.compile(
          "(?i)consider|passing|try |setting|please|missing|without|\\bset |you can|enable it");
  private static final Pattern BUILT_WITH =
      Pattern.compile("(CUDA|ROCM) used to build PyTorch ?: (.{1,200})");
  private static final Pattern LIBRARY =
      Pattern.compile(
          "([\\w+.-]{1,100}\\.so[\\d.]{0,20})(?:: ?cannot ?open ?shared| => not found)");
  private static final Pattern SYMBOL =
      Pattern.compile(
          "(?:([^\\s':(]{1,300}): ?)?undefined ?(?:symbol: ?([\\w@.$:]+)|reference ?to"
              + " ?'?([^']+))");

  private final Set<GfxTarget> targets = new LinkedHashSet<>();
  private final Map<String, List<GfxTarget>> products = new LinkedHashMap<>();
  private final Set<String> libraries = new LinkedHashSet<>();
  private final Set<WantedSymbol> symbols = new LinkedHashSet<>();
  private final Map<String, String> variables = new HashMap<>();
  private final Map<String, String> builtWith = new HashMap<>();
  private @Nullable String torch;

  void read(JoinedLine message) {
    String line = message.text().substring(0, message.ownLength());
    if (line.contains("gfx") && !TARGET_LIST.matcher(line).find()) {
      readTargets(line);
    }
    if (line.contains("RX") || line.contains("XT") || line.contains("GRE") || line.contains("MI")) {
      for (Matcher name = PRODUCT.matcher(line); name.find() && products.size() < MOST; ) {
        String family = name.group(3) == null ? "RX" : "Instinct";
        products.computeIfAbsent(
            name.group(name.group(1) != null ? 1 : name.group(2) != null ? 2 : 3),
            model -> GpuProduct.targetsOf(family, model));
      }
    }
    if (line.contains("orch")) {
      Matcher version = TORCH.matcher(line);
      if (version.find() && !NOT_INSTALLED.matcher(line).find()) {
        String found = version.group(1).replace("%2B", "+").replaceFirst("\\.(dist)?$", "");
        // pip leaves out the local part in places, which says less than the full version did.
        torch = torch != null && torch.startsWith(found) ? torch : found;
      }
    }
    if (line.indexOf('=') > 0 && line.indexOf('_') > 0) {
      Matcher variable = VARIABLE.matcher(line);
      while (variable.find() && variables.size() < 4 * MOST) {
        if (!ADVICE.matcher(line).region(0, variable.start()).find()) {
          variables.put(variable.group(1), Secrets.cut(variable.group(2)));
        }
      }
    }
    Matcher field = BUILT_WITH.matcher(line);
    if (field.matches()) {
      builtWith.put(field.group(1), field.group(2));
    }
  }

  /** Reads the names in a failure, given where its signature matched. */
  void readFailure(JoinedLine message, int start, int end) {
    String text = message.spaced();
    String near = text.substring(Math.max(0, start - 300), Math.min(text.length(), end + 300));
    if (libraries.size() < MOST && near.contains(".so")) {
      Matcher library = LIBRARY.matcher(near);
      if (library.find()) {
        libraries.add(library.group(1));
      }
    }
    if (symbols.size() < MOST && near.contains("undefined")) {
      Matcher symbol = SYMBOL.matcher(near);
      if (symbol.find()) {
        String name = symbol.group(2) != null ? symbol.group(2) : symbol.group(3);
        Optional<String> file = Optional.ofNullable(symbol.group(1));
        symbols.add(new WantedSymbol(name, file.filter(path -> path.matches(".*[./].*"))));
      }
    }
  }

  /** A line with many targets lists what was built, not what the machine has. */
  private void readTargets(String line) {
    Set<GfxTarget> named = new LinkedHashSet<>();
    Matcher target = TARGET.matcher(line);
    while (target.find()) {
      GfxTarget.parse(target.group()).ifPresent(named::add);
    }
    if (named.size() <= 2 && targets.size() < MOST) {
      targets.addAll(named);
    }
  }

  LogFacts result(boolean windows) {
    return new LogFacts(
        List.copyOf(targets),
        products.values().stream().flatMap(List::stream).distinct().toList(),
        Optional.ofNullable(torch),
        backend(),
        List.copyOf(libraries),
        List.copyOf(symbols),
        Collections.unmodifiableMap(new TreeMap<>(variables)),
        windows);
  }

  private Optional<Backend> backend() {
    String rocm = builtWith.getOrDefault("ROCM", "");
    String cuda = builtWith.getOrDefault("CUDA", "");
    String version = torch == null ? "" : torch;
    if (rocm.matches("\\d.*") || version.contains("+rocm")) {
      return Optional.of(Backend.ROCM);
    }
    if (cuda.matches("\\d.*") || version.contains("+cu")) {
      return Optional.of(Backend.CUDA);
    }
    boolean neither = rocm.equals("N/A") && cuda.equals("None");
    return neither || version.contains("+cpu") ? Optional.of(Backend.CPU) : Optional.empty();
  }
}
