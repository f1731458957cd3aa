package rocvet.commands.install;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.causes.remedies.BuildSettings;
import rocvet.causes.remedies.CompanionInstall;
import rocvet.causes.remedies.Reinstall;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.PythonSetup;
import rocvet.facts.Requirement;
import rocvet.facts.Torch;
import rocvet.findings.Finding;
import rocvet.findings.Install;
import rocvet.findings.Install.Kind;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.repair.Distribution;
import rocvet.runtime.InstallPlan;
import rocvet.runtime.WheelChoice;
import rocvet.runtime.WheelFit;
import rocvet.tables.TorchBuild;
import rocvet.text.Words;

/**
 * Chooses what to install: what {@code check} advises, within what the user and the index allow.
 */
final class Planner {
  private final CauseContext context;
  private final Facts facts;
  private final List<Finding> findings;
  private final Installed installed;
  private final InstallRequest request;
  private final Requirements wanted;

  /** A project's own versions of torch, which are kept if that can be done. */
  private final List<Requirement> wishes;

  private final List<String> projectsCuda;
  private final Supplier<PackageTool> tool;
  private final List<GfxTarget> targets;

  Planner(
      Facts facts,
      List<Finding> findings,
      Installed installed,
      InstallRequest request,
      Requirements wanted,
      @Nullable UvProject project,
      Supplier<PackageTool> tool) {
    this.facts = facts;
    this.findings = findings;
    this.installed = installed;
    this.request =
        request
            .asking(project == null ? List.of() : project.companions(installed.python()))
            .asking(wanted.companions());
    this.wanted = wanted;
    wishes = project == null ? List.of() : project.caps();
    projectsCuda = project == null ? List.of() : PyprojectEdit.cudaPackages(project.project());
    this.tool = tool;
    context = CauseContext.of(facts);
    targets = context.wantedTargets();
  }

  /** It has no pins if all of the stack is there. */
  Plan plan() {
    Torch torch = facts.torch().filter(found -> found.backend() == Torch.Backend.ROCM).orElse(null);
    Install other = advised(Kind.OTHER_TORCH, false).findFirst().orElse(null);
    if (torch == null || other != null || !request.allows(torch.version()) || !suits(torch)) {
      return otherTorch(other, torch != null && other != null);
    }
    Optional<Install> same = advised(Kind.SAME_TORCH, request.torch() != null).findFirst();
    Map<String, Requirement> pins = new LinkedHashMap<>();
    same.ifPresent(again -> again.requirements().forEach(pin -> pins.put(pin.name(), pin)));
    companions(torch).forEach(pin -> pins.putIfAbsent(pin.name(), pin));
    boolean withSdk = torch.stack() != null && torch.stack().sdk() != null;
    return new Plan(
        Optional.ofNullable(request.index())
            .or(() -> same.flatMap(Install::index).map(PackageIndex::at))
            .or(() -> WheelChoice.indexOf(torch).map(PackageIndex::at))
            .or(() -> Optional.of(PackageIndex.at("")).filter(_ -> pins.isEmpty()))
            .orElseThrow(
                () ->
                    Refusal.because(
                        "rocvet does not know where this torch came from. Name that index with"
                            + " --index-url.")),
        List.copyOf(pins.values()),
        PythonSetup.COMPANIONS.stream()
            .filter(name -> !pins.containsKey(name) && installed.find(name).isEmpty())
            .map(name -> CompanionInstall.remedy(context, torch, name).install())
            .filter(install -> install != null && install.index().isPresent())
            .map(install -> install.requirements().getFirst())
            .toList(),
        targets,
        torch.isAmds()
            ? TorchBuild.Layout.AMD
            : withSdk ? TorchBuild.Layout.SPLIT : TorchBuild.Layout.BUNDLED,
        List.of(),
        List.of(),
        same.isEmpty() ? List.of() : spare(withSdk),
        List.of(),
        List.of());
  }

  private List<Distribution> spare(boolean withSdk) {
    return installed.ofTheOldTorch(withSdk, facts.hardware().nvidia()).stream()
        .filter(each -> !projectsCuda.contains(each.name()))
        .toList();
  }

  /** Whether the requirements allow that torch, and the companions that go with it. */
  private boolean suits(Torch torch) {
    return wanted.caps().stream()
        .allMatch(
            cap ->
                TorchBuild.of(torch.version())
                    .map(build -> build.versions().get(cap.name()))
                    .or(() -> installed.find(cap.name()).map(Distribution::version))
                    .filter(version -> !Requirements.admits(cap, version))
                    .isEmpty());
  }

  /** What the best remedies of errors and warnings install, or with lesser what any remedy does. */
  private Stream<Install> advised(Kind kind, boolean lesser) {
    return findings.stream()
        .filter(finding -> lesser || finding.severity() != Severity.NOTE)
        .flatMap(finding -> finding.remedies().stream().limit(lesser ? Long.MAX_VALUE : 1))
        .filter(remedy -> remedy.installs(kind))
        .map(remedy -> Objects.requireNonNull(remedy.install()));
  }

  /** Those that do not go with this torch, and those that were asked for and are missing. */
  private List<Requirement> companions(Torch torch) {
    List<Requirement> pins = new ArrayList<>();
    advised(Kind.COMPANION, false).forEach(each -> pins.addAll(each.requirements()));
    advised(Kind.COMPANION, true)
        .flatMap(each -> each.requirements().stream())
        .filter(pin -> request.asked().stream().anyMatch(pin.name()::contains))
        .forEach(pins::add);
    for (String name : request.asked()) {
      if (name.equals("triton")) {
        installed.find("torch").stream()
            .flatMap(own -> own.requires().stream())
            .filter(each -> PythonSetup.TRITONS.contains(each.name()))
            .filter(each -> each.applies(installed.python(), List.of()))
            .filter(each -> installed.find(each.name()).isEmpty())
            .forEach(pins::add);
      } else if (facts.python().find(name).isEmpty()) {
        Remedy remedy = CompanionInstall.remedy(context, torch, name);
        if (remedy.install() == null || remedy.install().index().isEmpty()) {
          throw Refusal.because(remedy.text(), remedy.commands());
        }
        pins.addAll(remedy.install().requirements());
      }
    }
    pins.removeIf(pin -> pin.name().equals("torch"));
    return pins;
  }

  private Plan otherTorch(@Nullable Install advised, boolean installedFails) {
    List<String> companions =
        PythonSetup.COMPANIONS.stream()
            .filter(name -> request.asked().contains(name) || facts.python().find(name).isPresent())
            .toList();
    PackageIndex named =
        request.index() != null
            ? request.index()
            : request.nightly() ? PackageIndex.at(TorchBuild.AMD_NIGHTLY_INDEX) : null;
    List<TorchBuild> builds =
        allowed(named, wanted.packages().isEmpty() ? companions : PythonSetup.COMPANIONS);
    if (installedFails) {
      String failing = facts.torch().orElseThrow().version();
      builds = builds.stream().filter(build -> !build.torch().equals(failing)).toList();
    }
    WheelFit.Build fit = choose(builds, named, companions, advised, installedFails);
    InstallPlan plan = InstallPlan.of(fit, facts.python(), companions);
    TorchBuild.Layout layout = fit.build().layout();
    return new Plan(
        named == null ? PackageIndex.at(plan.index()) : named,
        plan.requirements().stream().flatMap(pin -> Requirement.parse(pin).stream()).toList(),
        InstallPlan.of(fit, facts.python(), PythonSetup.COMPANIONS).pins().stream()
            .filter(pin -> PythonSetup.COMPANIONS.contains(pin.name()))
            .filter(pin -> !companions.contains(pin.name()))
            .flatMap(pin -> Requirement.parse(pin.toString()).stream())
            .toList(),
        fit.served(),
        layout,
        InstallPlan.brought(fit, companions.contains("torchvision")),
        plan.unavailable(),
        spare(layout != TorchBuild.Layout.BUNDLED),
        BuildSettings.of(context, fit),
        notes(fit, plan));
  }

  /** The builds that the index has, or else the table, and that --torch and --nightly allow. */
  private List<TorchBuild> allowed(@Nullable PackageIndex index, List<String> companions) {
    List<TorchBuild> all =
        index != null
            ? offered(index, companions)
            : TorchBuild.ALL.stream()
                .filter(
                    build -> build.pythons() != null || request.torch() != null || isPinned(build))
                .map(OfferedBuilds::allowed)
                .toList();
    List<TorchBuild> builds = all.stream().filter(build -> request.allows(build.torch())).toList();
    if (builds.isEmpty()) {
      throw Refusal.because(
          (index == null ? "rocvet knows of no" : index + " has no")
              + (request.nightly() ? " nightly" : "")
              + " ROCm build of torch"
              + (request.torch() == null ? "" : " " + request.torch())
              + ". Its releases are "
              + releases(all)
              + "."
              + (index == null ? " For a newer one, name its index with --index-url." : ""));
    }
    List<TorchBuild> stable =
        builds.stream().filter(build -> !OfferedBuilds.isNightly(build.torch())).toList();
    return stable.isEmpty() ? builds : stable;
  }

  private boolean isPinned(TorchBuild build) {
    return wanted.caps().stream()
        .anyMatch(
            cap ->
                cap.name().equals("torch")
                    && cap.pinned().isPresent()
                    && cap.admits(build.torch()));
  }

  private List<TorchBuild> offered(PackageIndex index, List<String> companions) {
    Map<String, List<String>> versions = new HashMap<>();
    PackageTool asker = tool.get();
    versions.put("torch", asker.versions(index, "torch"));
    if (OfferedBuilds.of(versions, targets).isEmpty()) {
      throw Refusal.failed(
          asker.name()
              + " found no ROCm build of torch for this Python at "
              + index
              + ". Check the address, and the login if it needs one. A mirror of PyPI has no ROCm"
              + " builds.");
    }
    companions.forEach(name -> versions.put(name, asker.versions(index, name)));
    return OfferedBuilds.of(versions, targets);
  }

  private WheelFit.Build choose(
      List<TorchBuild> builds,
      @Nullable PackageIndex index,
      List<String> companions,
      @Nullable Install advised,
      boolean installedFails) {
    WheelFit any = WheelChoice.among(facts, targets, builds, installedFails);
    if (!(any instanceof WheelFit.Build best)) {
      throw noBuild(any, builds, index);
    }
    Predicate<TorchBuild> possible = build -> obstacles(build).isEmpty();
    Predicate<TorchBuild> whole =
        possible.and(build -> build.versions().keySet().containsAll(companions));
    List<String> pins =
        advised == null
            ? List.of()
            : advised.requirements().stream()
                .flatMap(pin -> pin.pinned().stream())
                .limit(1)
                .toList();
    Predicate<TorchBuild> advice = build -> pins.contains(build.torch());
    Predicate<TorchBuild> wished = whole.and(build -> broken(wishes, build).isEmpty());
    for (Predicate<TorchBuild> wish :
        List.of(wished.and(advice), wished, whole.and(advice), whole, possible)) {
      List<TorchBuild> some = builds.stream().filter(wish).toList();
      if (WheelChoice.among(facts, targets, some, installedFails) instanceof WheelFit.Build fit
          && fit.leftOut().size() <= best.leftOut().size()) {
        return fit;
      }
    }
    List<Requirement> caps = broken(wanted.caps(), best.build());
    if (!caps.isEmpty()) {
      throw Refusal.because(
          wanted.label()
              + " asks for "
              + Words.and(wanted.caps().stream().filter(cap -> !cap.clauses().isEmpty()).toList())
              + ", and no such ROCm build fits your GPU, this Python and the other packages. torch "
              + best.build().torch()
              + " fits your GPU. To take that in its place, add --torch "
              + best.build().release()
              + ".");
    }
    throw Refusal.because(
        "torch "
            + best.build().torch()
            + " fits your GPU, but "
            + Words.and(obstacles(best.build()))
            + ", and no other build will do. Upgrade or remove what stands in the way, or use a new"
            + " environment.",
        request.inNewVenv(context));
  }

  /** The caps of installed packages that a build breaks, and what was asked for that it lacks. */
  private List<String> obstacles(TorchBuild build) {
    List<String> obstacles = new ArrayList<>();
    broken(wanted.caps(), build).forEach(cap -> obstacles.add(wanted.label() + " needs " + cap));
    List<String> replaced = new ArrayList<>(Requirements.STACK);
    replaced.addAll(wanted.replacing(installed));
    for (String name : Requirements.STACK) {
      String version = build.versions().get(name);
      boolean asked = request.asked().contains(name);
      if (version == null && asked) {
        obstacles.add("its index has no " + name);
      } else if (name.equals("torch") || asked || installed.find(name).isPresent()) {
        installed.capsOn(name, replaced).stream()
            .filter(cap -> version == null || !cap.requirement().admits(version))
            .forEach(cap -> obstacles.add(cap.toString()));
      }
    }
    return obstacles;
  }

  private static List<Requirement> broken(List<Requirement> caps, TorchBuild build) {
    return caps.stream()
        .filter(cap -> !Requirements.admits(cap, build.versions().getOrDefault(cap.name(), "")))
        .toList();
  }

  private Refusal noBuild(WheelFit fit, List<TorchBuild> builds, @Nullable PackageIndex index) {
    WheelFit usual = context.wheel();
    if (!(usual instanceof WheelFit.Build advised)) {
      Remedy remedy = Reinstall.of(context, usual);
      return Refusal.because(remedy.text(), remedy.commands());
    }
    return Refusal.because(
        "No ROCm build of torch "
            + releases(builds)
            + (index == null ? "" : " at " + index)
            + " is good for "
            + (fit instanceof WheelFit.NoBuild
                ? targets.isEmpty() ? "a GPU that --gfx does not name" : Words.and(targets)
                : fit instanceof WheelFit.OtherPython ? "this Python" : "this system")
            + ". "
            + advised.build().torch()
            + " is, from "
            + advised.build().index()
            + ".",
        request.ofAnyBuild().command(context));
  }

  private List<String> notes(WheelFit.Build fit, InstallPlan plan) {
    List<String> notes = new ArrayList<>();
    fit.faults().stream()
        .filter(fault -> fault.settings().isEmpty())
        .forEach(fault -> notes.add(fault.effect() + " " + fault.wayOut()));
    if (targets.isEmpty()) {
      notes.add("No AMD GPU is seen here, so this build is for the usual ones. --gfx names yours.");
    }
    if (!fit.leftOut().isEmpty()) {
      notes.add("No build serves " + Words.and(fit.leftOut()) + " as well.");
    }
    if (!plan.unavailable().isEmpty()) {
      notes.add(
          "This build has no " + Words.and(plan.unavailable()) + ", and yours would not load.");
    }
    if (facts.hardware().nvidia()) {
      notes.add("This PyTorch cannot use your NVIDIA GPU.");
    }
    List<String> bound = Reinstall.boundToTorch(facts);
    if (!bound.isEmpty()) {
      notes.add(Words.and(bound) + " was built for the present torch, and may need a new build.");
    }
    return notes;
  }

  private static String releases(List<TorchBuild> builds) {
    List<String> all =
        builds.stream().map(TorchBuild::release).sorted().map(String::valueOf).distinct().toList();
    return all.size() > 3 ? all.getFirst() + " to " + all.getLast() : Words.and(all);
  }
}
