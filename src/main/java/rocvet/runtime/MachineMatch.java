package rocvet.runtime;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.Torch;
import rocvet.facts.Variables;
import rocvet.facts.Version;
import rocvet.tables.KnownBad;

/** Holds known-bad.tsv's conditions on a machine against one. An unknown fact meets none. */
public record MachineMatch(Facts facts, Collection<GfxTarget> targets) {
  /** The rows that hold for that build on any of these GPUs, or whatever the GPU is. */
  public List<KnownBad> rows(BuildMatch build) {
    return KnownBad.ALL.stream().filter(row -> build.holds(row) && holds(row)).toList();
  }

  public boolean holds(KnownBad row) {
    return row.conditions().stream()
        .allMatch(term -> !(term instanceof KnownBad.OfMachine own) || holds(own));
  }

  /** The variable that makes the condition hold. */
  public static Optional<String> trigger(Variables variables, KnownBad.Has has) {
    return has.variables().stream()
        .filter(variables::has)
        .findFirst()
        .filter(name -> items(variables, name).anyMatch(item -> isItem(item, has)));
  }

  /** The variable's value less the item. */
  public static String without(Variables variables, String name, KnownBad.Has has) {
    return items(variables, name)
        .filter(item -> !isItem(item, has))
        .collect(Collectors.joining(","));
  }

  private static Stream<String> items(Variables variables, String name) {
    return Stream.of(variables.get(name).orElse("").split(",", -1));
  }

  /** torch's parser of allocator options skips blanks. */
  private static boolean isItem(String item, KnownBad.Has has) {
    return item.replace(" ", "").equals(has.item());
  }

  private boolean holds(KnownBad.OfMachine condition) {
    return switch (condition) {
      case KnownBad.OnGpu on ->
          targets.stream().anyMatch(target -> on.targets().contains(target.toString()));
      case KnownBad.LinuxIn in ->
          kernel().flatMap(Version::parse).filter(in.range()::contains).isPresent();
      case KnownBad.KernelIs is -> kernel().equals(Optional.of(is.release()));
      case KnownBad.OnWsl _ -> facts.platform().wsl() != null;
      case KnownBad.SeveralGpus _ ->
          Prediction.of(facts).visible().stream().filter(gpu -> !gpu.gpu().isIntegrated()).count()
              > 1;
      case KnownBad.SpaceInPath _ -> home().toString().contains(" ");
      case KnownBad.Has has -> trigger(facts.variables(), has).isPresent();
      case KnownBad.IsSet is -> facts.variables().has(is.variable()) == is.set();
      case KnownBad.Unless unless -> !facts.variables().is(unless.variable(), unless.value());
      case KnownBad.Installed installed ->
          facts.python().installed(installed.names()).stream()
              .anyMatch(found -> installed.range().contains(Version.of(found.version())));
    };
  }

  /** Where torch is, or would be installed. */
  private Path home() {
    return facts
        .torch()
        .filter(installed -> installed.placement() == Torch.Placement.ENVIRONMENT)
        .map(Torch::realPath)
        .or(() -> Optional.ofNullable(facts.python().environment()).map(PythonEnvironment::prefix))
        .orElse(Path.of(""));
  }

  /** AMD's own driver replaces the kernel's, and an assumed GPU is on another machine. */
  private Optional<String> kernel() {
    return Optional.ofNullable(facts.platform().kernel())
        .filter(
            _ ->
                facts.assumed().isEmpty()
                    && facts.platform().wsl() == null
                    && !facts.driver().outOfTree());
  }
}
