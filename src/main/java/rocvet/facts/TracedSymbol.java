package rocvet.facts;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * An undefined symbol, and what was found out about it.
 *
 * @param readable the name demangled
 * @param related the library that the explanation is about; null if it is about none
 * @param similar the like-named symbol that that library has instead, demangled; null if it has
 *     none
 */
public record TracedSymbol(
    UndefinedSymbol symbol,
    String readable,
    Reason reason,
    @Nullable Path related,
    @Nullable String similar) {

  /** Why nothing defines it. */
  public enum Reason {
    /** A library that is not linked defines it. */
    NOT_LINKED,
    /** A library has it, but for the other ABI of std::string. */
    OTHER_ABI,
    /** It belongs to torch, and this torch does not have it. */
    OTHER_TORCH,
    /** It belongs to CUDA. */
    CUDA,
    /** It belongs to Python, and this interpreter does not have it. */
    OTHER_PYTHON,
    /** It belongs to a library that is loaded, in another version than the build saw. */
    OTHER_VERSION,
    /** It is the project's own, so the source that defines it was not compiled. */
    NOT_COMPILED,
    /** A library is missing or unreadable, and may be the one that has it. */
    FOLLOWS,
    UNKNOWN
  }

  public @Nullable Path provider() {
    return reason == Reason.NOT_LINKED ? related : null;
  }

  /** The explanation, as a phrase. */
  public String advice() {
    String library = related == null ? "a library" : String.valueOf(related.getFileName());
    String instead = similar == null ? "" : ": " + library + " has " + similar;
    return switch (reason) {
      case NOT_LINKED -> "link " + library.replaceFirst("\\.so(\\..*)?$", "");
      case OTHER_ABI ->
          "C++ ABI mismatch: "
              + library
              + " has it with _GLIBCXX_USE_CXX11_ABI="
              + (usesNewAbi() ? 0 : 1);
      case OTHER_TORCH -> "built against another torch version" + instead;
      case CUDA -> "it is CUDA's, so this was built for NVIDIA GPUs";
      case OTHER_PYTHON -> "built for another Python version";
      case OTHER_VERSION -> "built against another version of " + library + instead;
      case NOT_COMPILED -> "it is the project's own: the source that defines it was not compiled";
      case FOLLOWS -> "it may be in a library that is missing";
      case UNKNOWN ->
          "no library here defines it: a source was not compiled, or a library is not installed";
    };
  }

  /** Whether the file that wants it was compiled with _GLIBCXX_USE_CXX11_ABI=1. */
  public boolean usesNewAbi() {
    return symbol.symbol().contains("cxx11");
  }
}
