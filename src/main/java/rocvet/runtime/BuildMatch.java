package rocvet.runtime;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rocvet.facts.DeviceCode;
import rocvet.facts.Facts;
import rocvet.facts.TargetId;
import rocvet.facts.Torch;
import rocvet.facts.Version;
import rocvet.tables.KnownBad;
import rocvet.tables.TorchBuild;

/**
 * Holds known-bad.tsv's conditions on a build against one, installed or only considered.
 *
 * @param version torch's, whole
 * @param code the targets of its kernels; empty if they are not known
 * @param rocm null if it is not known
 * @param maker pytorch.org, amd or radeon; empty for any other
 */
public record BuildMatch(
    String version, Version release, List<TargetId> code, @Nullable Version rocm, String maker) {
  public static BuildMatch of(TorchBuild build) {
    return new BuildMatch(
        build.torch(),
        build.release(),
        List.of(),
        build.rocm(),
        build.layout() == TorchBuild.Layout.AMD ? "amd" : "pytorch.org");
  }

  public static BuildMatch of(Facts facts, Torch torch) {
    return new BuildMatch(
        torch.version(),
        torch.release().orElseThrow(),
        facts.kernels().map(DeviceCode::targets).orElse(List.of()),
        facts.runtime().orElse(null),
        switch (torch.flavour()) {
          case PYTORCH_ORG -> "pytorch.org";
          case THEROCK_FAMILY, THEROCK_MULTI_ARCH -> "amd";
          case RADEON -> "radeon";
          case CONDA, DISTRIBUTION, OTHER -> "";
        });
  }

  boolean holds(KnownBad row) {
    return row.conditions().stream()
        .allMatch(term -> !(term instanceof KnownBad.OfBuild own) || holds(own));
  }

  private boolean holds(KnownBad.OfBuild condition) {
    return switch (condition) {
      case KnownBad.TorchIn in -> in.range().contains(release);
      case KnownBad.NightIn in ->
          TorchBuild.night(version).filter(in.range()::contains).isPresent();
      case KnownBad.HasCodeFor has ->
          code.stream().anyMatch(id -> has.targets().contains(id.spelling()));
      case KnownBad.RocmIn in -> rocm != null && in.range().contains(rocm);
      case KnownBad.From from -> from.makers().contains(maker);
    };
  }
}
