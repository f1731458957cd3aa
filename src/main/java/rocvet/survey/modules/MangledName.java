package rocvet.survey.modules;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The start of a symbol's name, which says whose it is.
 *
 * @param scopes its namespaces and classes, and its own name; empty for a C symbol
 * @param start the mangled text up to their end, which its overloads share
 */
record MangledName(String symbol, List<String> scopes, String start) {
  private static final Pattern OPENING = Pattern.compile("_Z(?:T[VISTHW]|GV)?(?:N[rVK]*[RO]?)?");
  private static final Pattern LENGTH = Pattern.compile("[1-9][0-9]{0,3}");
  private static final Pattern CUDA =
      Pattern.compile("(__cuda|cuda|cublas|cudnn|cufft|curand|cusparse|cusolver|nvrtc|cu)[A-Z].*");
  private static final Set<String> TORCH = Set.of("c10", "at", "torch", "caffe2", "c10d");

  static MangledName of(String symbol) {
    Matcher opening = OPENING.matcher(symbol);
    if (!opening.lookingAt()) {
      return new MangledName(symbol, List.of(), symbol);
    }
    boolean nested = opening.group().contains("N");
    List<String> scopes = new ArrayList<>();
    int at = opening.end();
    Matcher length = LENGTH.matcher(symbol);
    while ((nested || scopes.isEmpty()) && length.region(at, symbol.length()).lookingAt()) {
      at = Math.min(symbol.length(), length.end() + Integer.parseInt(length.group()));
      scopes.add(symbol.substring(length.end(), at));
    }
    return new MangledName(symbol, scopes, symbol.substring(0, at));
  }

  /** The outermost namespace as it is mangled, or a C name's first word; null if it has none. */
  @Nullable String family() {
    if (scopes.isEmpty()) {
      int end = symbol.indexOf('_', 1);
      return symbol.startsWith("_") || end < 0 ? null : symbol.substring(0, end + 1);
    }
    return isGlobalFunction() ? null : "_ZN" + scopes.getFirst().length() + scopes.getFirst();
  }

  /** A C++ function in no namespace, which no library of repute exports. */
  boolean isGlobalFunction() {
    return scopes.size() == 1 && Character.isDigit(symbol.charAt(2));
  }

  boolean isTorchs() {
    if (scopes.isEmpty()) {
      return Stream.of("aoti_torch_", "torch_", "THP").anyMatch(symbol::startsWith);
    }
    String first = scopes.getFirst();
    return (TORCH.contains(first) && !isGlobalFunction())
        || first.startsWith("THP")
        || (first.equals("pybind11") && (symbol.contains("N2at") || symbol.contains("N3c10")));
  }

  /** torch's CUDA half, which some ROCm builds have too. */
  boolean isTorchsCuda() {
    return isTorchs() && scopes.size() > 1 && scopes.get(1).equals("cuda");
  }

  boolean isCudas() {
    return CUDA.matcher(symbol).matches();
  }

  static boolean isPythons(String symbol) {
    return symbol.startsWith("Py") || symbol.startsWith("_Py");
  }

  /** A demangled name as it reads under either ABI of std::string. */
  static String withoutAbi(String readable) {
    return readable
        .replace("__cxx11::", "")
        .replace("[abi:cxx11]", "")
        .replace(" ", "")
        .replace(
            "std::basic_string<char,std::char_traits<char>,std::allocator<char>>", "std::string");
  }
}
