package rocvet.causes.kernels;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.Outcome;
import rocvet.causes.remedies.Reinstall;
import rocvet.causes.remedies.SdkCompletion;
import rocvet.facts.GfxTarget;
import rocvet.facts.KernelFiles;
import rocvet.facts.PythonSetup;
import rocvet.facts.TargetId;
import rocvet.facts.Torch;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.runtime.InstallPlan;
import rocvet.tables.FusedAttention;

public final class FusedAttentionUnavailable implements Cause {
  private static final String EXPERIMENTAL = "TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL";

  @Override
  public Outcome judge(CauseContext context) {
    Torch torch = context.facts().python().torch();
    if (torch == null || torch.stack() == null) {
      return context.withoutRocmTorch();
    }
    KernelFiles images = torch.stack().aotriton();
    List<Finding> findings = new ArrayList<>();
    for (GpuGroup group : context.groups()) {
      GfxTarget target = group.first().target().orElse(null);
      if (target == null) {
        continue;
      }
      FusedAttention listed =
          torch.release().flatMap(release -> FusedAttention.of(release, target)).orElse(null);
      boolean noImages =
          images != null && images.own().targets().stream().noneMatch(id -> covers(id, target));
      boolean on =
          listed == FusedAttention.ON
              || (listed == FusedAttention.EXPERIMENTAL
                  && context.variables().is(EXPERIMENTAL, "1"));
      Optional<String> lacking = lackingPackage(context, torch, target, noImages);
      // An Instinct's images are in its own device package, whose absence is another cause's.
      if (on && torch.isAmds() && target.major() == 9) {
        continue;
      }
      if (lacking.isPresent() || (noImages && on)) {
        findings.add(fails(context, group, torch, lacking, on));
        continue;
      }
      // AMD's own builds pin other AOTriton releases than the table's, so their files decide.
      boolean unlisted =
          listed == FusedAttention.OFF
              && (images == null || torch.flavour() == Torch.Flavour.PYTORCH_ORG);
      Finding.Builder finding =
          finding(group, Severity.NOTE, "attention will be slow on " + group.product())
              .effect(
                  "scaled_dot_product_attention will work, but it will take more time and memory.");
      if (images != null && noImages) {
        finding.seen("AOTriton " + KernelRemedies.has(images.own().targets()), images.own().path());
      }
      if (noImages || unlisted) {
        finding.seen(
            "torch " + torch.version() + " has no fast (fused) attention for " + target,
            torch.versionFile());
        String why =
            target.major() == 10
                ? "Fast attention (AOTriton) does not support this generation of GPU"
                : "A newer PyTorch may have fast attention";
        findings.add(finding.fix(Remedy.of(why + ". You do not need to do anything.")));
      } else if (listed == FusedAttention.EXPERIMENTAL && !on) {
        findings.add(
            finding
                .seen(
                    "in torch " + torch.version() + " fast attention is experimental for " + target,
                    torch.versionFile())
                .fix(Remedy.of("To try fast attention:", "export " + EXPERIMENTAL + "=1")));
      }
    }
    return Outcome.of(findings, "fast attention is not known to be off on any GPU in use");
  }

  /** The family package, in which AMD's torch has the images for Radeon GPUs. */
  private static Optional<String> lackingPackage(
      CauseContext context, Torch torch, GfxTarget target, boolean noImages) {
    PythonSetup python = context.facts().python();
    KernelFiles images = Objects.requireNonNull(torch.stack()).aotriton();
    if (torch.flavour() != Torch.Flavour.THEROCK_MULTI_ARCH || (images != null && !noImages)) {
      return Optional.empty();
    }
    // Its name has changed between releases, so torch's own word counts.
    List<String> required =
        python.find("torch").map(own -> own.requiredBy("device-" + target)).orElse(List.of());
    if (required.isEmpty()) {
      return InstallPlan.familyPackage(target)
          .filter(name -> noImages && python.find(name).isEmpty());
    }
    return required.stream()
        .filter(name -> name.startsWith("amd-torch-device-") && !name.endsWith("-" + target))
        .filter(name -> python.find(name).isEmpty())
        .findFirst();
  }

  /**
   * torch chooses the fused kernels by the GPU, and does not look whether their images are there.
   */
  private Finding fails(
      CauseContext context, GpuGroup group, Torch torch, Optional<String> lacking, boolean on) {
    KernelFiles images = Objects.requireNonNull(torch.stack()).aotriton();
    return finding(
            group,
            on && lacking.isPresent() ? Severity.ERROR : Severity.WARNING,
            "the attention code for " + group.product() + " is not installed")
        .effect(
            "scaled_dot_product_attention, which most models use, "
                + (on ? "will" : "can")
                + " fail with hipErrorInvalidValue.")
        .seen(
            lacking
                .map(name -> name + " is not installed")
                .orElse("AOTriton, PyTorch's attention library, has no code for it"),
            images == null ? torch.path().resolve("lib/aotriton.images") : images.own().path())
        .fix(
            lacking.isPresent()
                ? SdkCompletion.remedy(context, List.of())
                : Reinstall.forGpus(context),
            Remedy.of(
                "Call torch.backends.cuda.enable_flash_sdp(False) and"
                    + " enable_mem_efficient_sdp(False) first. Attention then works, but takes more"
                    + " time and memory."));
  }

  /** A folder is named for a target, or for a family with x for any digit. */
  private static boolean covers(TargetId folder, GfxTarget target) {
    String name = folder.processor();
    return name.matches("gfx[0-9a-fx]+")
        && target.toString().matches("gfx" + name.substring(3).replace('x', '.'));
  }
}
