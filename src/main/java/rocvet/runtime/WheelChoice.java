package rocvet.runtime;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.Platform;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.PythonPackage;
import rocvet.facts.PythonSetup;
import rocvet.facts.Requirement;
import rocvet.facts.Torch;
import rocvet.facts.Version;
import rocvet.tables.Chip;
import rocvet.tables.KnownBad;
import rocvet.tables.OverrideRule;
import rocvet.tables.TorchBuild;
import rocvet.tables.VersionRange;

/**
 * Picks a ROCm build of torch. It keeps within the add-ons' caps, and to the installed release,
 * where a good build allows that, and otherwise takes the newest of PyTorch's bundled wheels, then
 * AMD's, then PyTorch's split ones, which bring every GPU's kernels and are the largest.
 */
public final class WheelChoice {
  /** Add-ons' wheels lag behind Python, so the newest is not advised. */
  private static final int NEWEST_PYTHON_ADVISED = 14;

  private static final int OLDEST_PYTHON = 8;

  private static final List<TorchBuild> ADVISED =
      TorchBuild.ALL.stream().filter(build -> build.pythons() != null).toList();

  private final Facts facts;
  private final List<TorchBuild> offered;
  private final List<GfxTarget> wanted;
  private final @Nullable Torch installed;
  private final boolean installedFails;
  private final boolean preVega;

  private WheelChoice(
      Facts facts,
      Collection<GfxTarget> targets,
      List<TorchBuild> offered,
      boolean installedFails) {
    this.offered = offered;
    this.facts = facts;
    this.installedFails = installedFails;
    wanted = List.copyOf(new TreeSet<>(targets));
    installed = facts.python().torch();
    preVega = hasPreVegaGpu(facts);
  }

  /** The build for these GPUs, which may be the installed one. */
  public static WheelFit forTargets(Facts facts, Collection<GfxTarget> targets) {
    return among(facts, targets, ADVISED, false);
  }

  /**
   * Likewise, where the installed ROCm build has been seen not to serve, whatever the table says.
   */
  public static WheelFit replacing(Facts facts, Collection<GfxTarget> targets) {
    return among(facts, targets, ADVISED, true);
  }

  /**
   * Either of those, from these builds, which must name their Pythons. Of equals the first wins.
   */
  public static WheelFit among(
      Facts facts, Collection<GfxTarget> targets, List<TorchBuild> builds, boolean installedFails) {
    return new WheelChoice(facts, targets, builds, installedFails).choose();
  }

  /** Whether the runtime will meet a GPU from before Vega, hidden or not. */
  public static boolean hasPreVegaGpu(Facts facts) {
    return facts.assumed().isEmpty()
        && facts.hardware().gpus().stream()
            .anyMatch(
                gpu ->
                    gpu.node() != null && gpu.target().filter(gfx -> gfx.major() < 9).isPresent());
  }

  /** The index that an installed torch came from, where its version shows that. */
  public static Optional<String> indexOf(Torch torch) {
    String local = PythonPackage.localPart(torch.version());
    return switch (torch.flavour()) {
      case PYTORCH_ORG ->
          Optional.of(
              TorchBuild.PYTORCH_INDEXES
                  + (torch.version().contains(".dev") ? "nightly/" : "")
                  + local);
      case THEROCK_MULTI_ARCH ->
          Optional.of(local).filter(part -> part.startsWith("rocm")).map(TorchBuild::amdIndex);
      default -> Optional.empty();
    };
  }

  private WheelFit choose() {
    Platform platform = facts.platform();
    if (!platform.architecture().isEmpty() && !platform.architecture().equals("x86_64")) {
      return new WheelFit.OtherPlatform("x86_64", platform.architecture());
    }
    if ("musl".equals(platform.libc())) {
      return new WheelFit.OtherPlatform("glibc", "musl");
    }
    List<WheelFit.Build> forAll = candidates(wanted);
    if (!forAll.isEmpty()) {
      return forThisSystem(forAll);
    }
    // Where no one build serves all the cards, the oldest are left out.
    List<GfxTarget> servable =
        wanted.stream().filter(target -> !candidates(List.of(target)).isEmpty()).toList();
    for (int from = 0; from < servable.size(); from++) {
      List<WheelFit.Build> candidates = candidates(servable.subList(from, servable.size()));
      if (!candidates.isEmpty()) {
        return forThisSystem(candidates);
      }
    }
    boolean newer =
        wanted.stream().anyMatch(target -> target.major() > 10 && Chip.of(target).isEmpty());
    return new WheelFit.NoBuild(wanted, newer);
  }

  private WheelFit forThisSystem(List<WheelFit.Build> candidates) {
    Comparator<WheelFit.Build> best =
        preference(installedFails && tableTrustsInstalled(candidates.getFirst().served()));
    Version glibc = facts.platform().glibc();
    List<WheelFit.Build> runnable =
        candidates.stream()
            .filter(fit -> glibc == null || !glibc.before(fit.build().glibc()))
            .toList();
    if (runnable.isEmpty()) {
      return new WheelFit.OtherPlatform(
          "glibc " + Collections.min(candidates, best).build().glibc(), "glibc " + glibc);
    }
    PythonEnvironment environment = facts.python().environment();
    Version python = environment == null ? null : environment.version();
    if (python == null) {
      return Collections.min(runnable, best);
    }
    List<WheelFit.Build> fitting = forPython(runnable, python);
    if (!fitting.isEmpty()) {
      return Collections.min(fitting, best);
    }
    List<Version> pythons =
        IntStream.rangeClosed(OLDEST_PYTHON, NEWEST_PYTHON_ADVISED)
            .mapToObj(minor -> new Version(List.of(3, minor)))
            .filter(other -> !forPython(runnable, other).isEmpty())
            .toList();
    return new WheelFit.OtherPython(
        pythons.getFirst(),
        pythons.getLast(),
        Collections.min(forPython(runnable, pythons.getLast()), best),
        python.atLeast(3, NEWEST_PYTHON_ADVISED + 1));
  }

  private static List<WheelFit.Build> forPython(List<WheelFit.Build> candidates, Version python) {
    return candidates.stream()
        .filter(fit -> Objects.requireNonNull(fit.build().pythons()).contains(python))
        .toList();
  }

  /** The builds that serve all these GPUs. */
  private List<WheelFit.Build> candidates(List<GfxTarget> targets) {
    return fits(offered, targets);
  }

  /**
   * Where the installed wheel fails on a GPU that the table gives it, the table says nothing
   * reliable of its maker's other releases, and advising those would go round in a circle.
   */
  private boolean tableTrustsInstalled(List<GfxTarget> targets) {
    return installed != null
        && fits(TorchBuild.of(installed.version()).stream().toList(), targets).stream()
            .anyMatch(fit -> fit.faults().isEmpty());
  }

  private List<WheelFit.Build> fits(List<TorchBuild> builds, List<GfxTarget> targets) {
    MachineMatch here = new MachineMatch(facts, targets);
    List<KnownBad> rows =
        KnownBad.ALL.stream()
            .filter(row -> row.condemns() && here.holds(row) && bearsOnInstalling(row))
            .toList();
    List<GfxTarget> leftOut = wanted.stream().filter(gfx -> !targets.contains(gfx)).toList();
    List<GfxTarget> posed =
        targets.stream().map(gfx -> OverrideRule.sound(gfx).orElse(gfx)).distinct().toList();
    List<WheelFit.Build> fits = new ArrayList<>();
    for (TorchBuild build : builds) {
      boolean direct = build.targets().containsAll(targets);
      // An override hits every GPU, so it will do only if they can all pose as one target.
      if ((!direct && (posed.size() != 1 || !build.targets().containsAll(posed)))
          || (targets.isEmpty() && build.layout() == TorchBuild.Layout.AMD)
          || (preVega && Prediction.failsOnOldGpus(Optional.of(build.rocm())))) {
        continue;
      }
      List<KnownBad> faults = rows.stream().filter(BuildMatch.of(build)::holds).toList();
      if (faults.stream().noneMatch(row -> row.dependsOnBuild() && row.settings().isEmpty())) {
        GfxTarget override = direct ? null : posed.getFirst();
        fits.add(new WheelFit.Build(build, targets, override, leftOut, faults));
      }
    }
    return fits;
  }

  private Comparator<WheelFit.Build> preference(boolean distrusted) {
    String version = installed == null ? "" : installed.version();
    Version release = Version.parse(version).orElse(Version.of("0"));
    VersionRange series = new VersionRange(release.series(), release.series());
    // One maker's packages own files in the other's folders, so it is best not to go back.
    boolean amds = distrusted || (installed != null && installed.isAmds());
    List<Requirement> caps = caps();
    Map<String, Boolean> capped = new HashMap<>();
    return Comparator.<WheelFit.Build>comparingLong(
            fit -> fit.faults().stream().filter(row -> !row.isOfAnOption()).count())
        // That later runtimes start beside a card from before Vega is only reported; ROCm 6 was
        // seen to.
        .thenComparing(fit -> preVega && fit.build().rocm().atLeast(7, 0))
        .thenComparing(
            fit ->
                capped.computeIfAbsent(
                    fit.build().torch(),
                    torch -> !caps.stream().allMatch(cap -> cap.admits(torch))))
        .thenComparing(fit -> amds && fit.build().layout() != TorchBuild.Layout.AMD)
        .thenComparing(fit -> !fit.build().torch().equals(version))
        .thenComparing(fit -> !series.contains(fit.build().release()))
        .thenComparing(fit -> fit.build().layout())
        .thenComparing(fit -> fit.override() != null)
        .thenComparing(fit -> fit.build().release().compareTo(release) != 0)
        .thenComparing(fit -> fit.build().release(), Comparator.reverseOrder())
        .thenComparing(fit -> fit.build().rocm(), Comparator.reverseOrder());
  }

  /** What the add-ons ask of torch, where the installed one gives it. Companions are replaced. */
  private List<Requirement> caps() {
    PythonEnvironment environment = facts.python().environment();
    Version python = environment == null ? null : environment.version();
    return facts.python().packages().values().stream()
        .filter(found -> !PythonSetup.COMPANIONS.contains(found.name()))
        .flatMap(found -> found.requires().stream())
        .filter(line -> line.startsWith("torch"))
        .distinct()
        .flatMap(line -> Requirement.parse(line).stream())
        .filter(cap -> cap.name().equals("torch") && !cap.clauses().isEmpty())
        .filter(cap -> cap.applies(python, List.of()))
        .filter(cap -> installed == null || cap.admits(installed.version()))
        .toList();
  }

  /** A row on the kernel or an add-on alone is no more true of one build than of another. */
  private static boolean bearsOnInstalling(KnownBad row) {
    return row.dependsOnBuild()
        || row.conditions().stream().allMatch(KnownBad.OnGpu.class::isInstance);
  }
}
