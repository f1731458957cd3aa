package rocvet.tables;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import rocvet.facts.GfxTarget;
import rocvet.facts.Version;

/** One release series of PyTorch's own wheels that bundle ROCm. */
public record TorchRelease(
    Version series,
    Set<GfxTarget> targets,
    Version oldestPython,
    Version newestPython,
    Version glibc,
    Version torchvision,
    Version torchaudio) {

  /** Oldest first. */
  public static final List<TorchRelease> ALL = read();

  public static Optional<TorchRelease> of(Version torch) {
    return ALL.stream().filter(release -> release.series.equals(torch.series())).findFirst();
  }

  /** The series of torchvision or torchaudio that goes with it. */
  public Version companion(String name) {
    return name.equals("torchvision") ? torchvision : torchaudio;
  }

  private static List<TorchRelease> read() {
    List<TorchRelease> releases = new ArrayList<>();
    Set<GfxTarget> targets = new TreeSet<>();
    for (TsvRow row : TsvRow.all("wheels")) {
      row.list(1).forEach(name -> targets.add(GfxTarget.of(name)));
      releases.add(
          new TorchRelease(
              row.version(0),
              Set.copyOf(targets),
              row.version(2),
              row.version(3),
              row.version(4),
              row.version(5),
              row.version(6)));
    }
    return List.copyOf(releases);
  }
}
