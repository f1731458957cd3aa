package rocvet.repair;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.diagnosis.Catalog;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.Hook;
import rocvet.facts.RocmStack;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.host.Host;
import rocvet.runtime.Device;
import rocvet.runtime.GfxOverride;
import rocvet.survey.variables.HookGpus;
import rocvet.survey.variables.HookReader;
import rocvet.tables.KnownVariable;
import rocvet.tables.OverrideRule;

/** Makes the hook's settings, each tied to the machine, the torch and the GPUs that it is for. */
final class HookSettings {
  private final Host host;
  private final Facts facts;
  private final CauseContext context;
  private final HookGpus gpus;
  private final Optional<Hook.TorchBuild> torch;

  HookSettings(Host host, Facts facts) {
    this.host = host;
    this.facts = facts;
    context = CauseContext.of(facts);
    gpus = HookGpus.read(host, facts.assumed());
    torch = HookReader.torch(host, facts);
  }

  /** HIP_VISIBLE_DEVICES would override a user's CUDA one, and make torch raise under Slurm's. */
  Hook.Setting of(String cause, Action.SetVariable set) throws IOException {
    String name = Hook.VISIBILITY.contains(set.name()) ? Variables.CUDA_VISIBLE : set.name();
    Hook.Scope scope = scope(name);
    List<String> terms =
        switch (scope) {
          case ANY, FOLDER, PROGRAM -> List.of();
          case USER -> HookReader.user(facts);
          case KINDS -> gpus.targets().stream().distinct().toList();
          case ORDER -> gpus.targets();
        };
    if (terms.isEmpty() && (scope == Hook.Scope.KINDS || scope == Hook.Scope.ORDER)) {
      throw new IOException(
          name + " is set for one kind of GPU, and none was found here; name one with --gfx");
    }

    Hook.Setting setting = new Hook.Setting(name, set.value(), scope, terms, cause);
    return isForTorch(setting) ? tie(setting, targets(context.inUse())) : setting;
  }

  /**
   * A setting of format 1, which names no torch and no mask, tied to this torch and to the GPUs
   * that can bear it. Empty if this torch has no use for it.
   */
  Optional<Hook.Setting> renewed(Hook.Setting old) {
    if (!isForTorch(old)) {
      return Optional.of(old);
    }
    if (facts.stack().isEmpty()) {
      return Optional.empty();
    }
    GfxTarget overrideTarget =
        isOverride(old.name()) ? GfxOverride.parse(old.name(), old.value()).target() : null;
    if (overrideTarget == null) {
      return Optional.of(tie(old, old.terms()));
    }
    boolean lacking =
        facts
            .stack()
            .map(RocmStack::kernels)
            .filter(code -> code.unitsWith(id -> id.gfx().equals(Optional.of(overrideTarget))) == 0)
            .isPresent();
    List<String> able =
        old.terms().stream().filter(target -> canOverride(target, overrideTarget)).toList();
    return lacking || able.isEmpty() ? Optional.empty() : Optional.of(tie(old, able));
  }

  /** Whether a change to the variable here and now takes this setting's place. */
  boolean isReplaced(Hook.Setting setting) {
    Hook.TorchBuild build = setting.torch();
    Hook.Mask mask = setting.mask();
    Set<String> visible = gpus.visible(facts.variables().values());
    boolean lapsed =
        build != null
            && !torch.map(Hook.TorchBuild::fingerprint).equals(Optional.of(build.fingerprint()));
    return lapsed
        || setting.scope() == Hook.Scope.PROGRAM
        || (HookReader.holdsOn(host, setting, facts, gpus)
            && (mask == null || mask.visible().stream().anyMatch(visible::contains)));
  }

  private Hook.Setting tie(Hook.Setting setting, List<String> meant) {
    return setting.tiedTo(torch.orElse(null), mask(setting, meant));
  }

  /** An override harms a GPU that it was not made for. Other settings only have no use there. */
  private Hook.@Nullable Mask mask(Hook.Setting setting, List<String> meant) {
    if (setting.scope() != Hook.Scope.KINDS
        || meant.isEmpty()
        || meant.containsAll(setting.terms())) {
      return null;
    }
    // An iGPU that only the hook hides comes back with any mask of the user's.
    CauseContext unhidden =
        facts.variables().hook().owns(Variables.CUDA_VISIBLE)
            ? CauseContext.of(facts.with(facts.variables().with(Variables.CUDA_VISIBLE, null)))
            : context;
    List<String> spare =
        targets(
            unhidden.prediction().visible().stream()
                .filter(device -> !unhidden.inUse().contains(device))
                .toList());
    return new Hook.Mask(
        meant,
        setting.terms().stream()
            .filter(target -> !meant.contains(target))
            .filter(target -> !isOverride(setting.name()) || spare.contains(target))
            .toList());
  }

  private List<String> targets(List<Device> devices) {
    return gpus.all().stream()
        .filter(
            seen ->
                devices.stream()
                    .map(device -> device.gpu().node())
                    .anyMatch(node -> node != null && node.index() == seen.node()))
        .map(HookGpus.HookGpu::target)
        .distinct()
        .toList();
  }

  private Hook.Scope scope(String name) {
    if (name.equals("PATH")) {
      return Hook.Scope.PROGRAM;
    }
    if (name.equals(Variables.CUDA_VISIBLE) || KnownVariable.isPerNodeOverride(name)) {
      return Hook.Scope.ORDER;
    }
    if (KnownVariable.named(name).filter(known -> known.role().isPath()).isPresent()) {
      return Hook.Scope.FOLDER;
    }
    if (name.equals("MIOPEN_USER_DB_PATH") || name.equals("MIOPEN_CUSTOM_CACHE_DIR")) {
      return HookReader.user(facts).isEmpty() ? Hook.Scope.ANY : Hook.Scope.USER;
    }
    return Hook.Scope.KINDS;
  }

  /**
   * A folder that the user can write to serves any torch. So does hiding an iGPU that comes first,
   * which a torch with kernels for it would use in place of the card.
   */
  private static boolean isForTorch(Hook.Setting setting) {
    boolean hidesFirst =
        setting.cause().equals(Catalog.IGPU_SELECTED.id())
            && !List.of(setting.value().split(",", -1)).contains("0");
    return !hidesFirst
        && !List.of(Hook.Scope.USER, Hook.Scope.ANY, Hook.Scope.PROGRAM).contains(setting.scope());
  }

  private static boolean isOverride(String name) {
    return name.equals(Variables.OVERRIDE) || KnownVariable.isPerNodeOverride(name);
  }

  private static boolean canOverride(String target, GfxTarget overrideTarget) {
    return GfxTarget.parse(target)
        .filter(
            real -> OverrideRule.of(real, overrideTarget).safety() == OverrideRule.Safety.UNSAFE)
        .isEmpty();
  }
}
