package rocvet.logs;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import rocvet.facts.GfxTarget;
import rocvet.facts.Torch;

/**
 * What a log tells of the machine that wrote it.
 *
 * @param targets the gfx targets that it names, first seen first, without lists of what a build has
 * @param byProduct the targets that the products which it names may have
 * @param missingLibraries the libraries that failed to load, without those that are optional
 * @param variables the GPU variables that it shows being set
 * @param windows whether it is from Windows itself, and not from Linux under WSL
 */
public record LogFacts(
    List<GfxTarget> targets,
    List<GfxTarget> byProduct,
    Optional<String> torchVersion,
    Optional<Torch.Backend> backend,
    List<String> missingLibraries,
    List<WantedSymbol> undefinedSymbols,
    Map<String, String> variables,
    boolean windows) {

  LogFacts onWindows() {
    return new LogFacts(
        targets,
        byProduct,
        torchVersion,
        backend,
        missingLibraries,
        undefinedSymbols,
        variables,
        true);
  }

  /** A symbol that nothing defined, as the log spells it, and the file that wants it. */
  public record WantedSymbol(String symbol, Optional<String> file) {}
}
