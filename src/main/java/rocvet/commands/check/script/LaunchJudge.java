package rocvet.commands.check.script;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.DeviceAccess;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.Gpu;
import rocvet.facts.Hardware;
import rocvet.facts.NoGpuMask;
import rocvet.facts.TargetId;
import rocvet.facts.Variables;
import rocvet.findings.Finding;
import rocvet.host.Host;
import rocvet.survey.script.JobRequest;
import rocvet.survey.script.Launch;
import rocvet.survey.script.Script;
import rocvet.survey.system.SiteGpus;

/** Puts one command of a script before the catalog, on this machine or on a job's node. */
record LaunchJudge(Host host, Script script, Launch launch, IgnoredCauses ignored) {
  private static final int MOST_GPUS = 64;

  Diagnosis judge(Facts here) {
    JobRequest job = here.origin().nodeFile() == null ? launch.job() : null;
    boolean given = !here.assumed().isEmpty() && here.origin().site() == null;
    if (job != null && job.isForNvidia() && !given) {
      Facts elsewhere = here.withoutAssumed().on(Hardware.UNKNOWN, DeviceAccess.UNKNOWN);
      Gap gap =
          Gap.decisive(
              "the job's GPU",
              job.type() + " is NVIDIA's, and rocvet judges only AMD's",
              job.place());
      return Diagnosis.of(elsewhere, ignored).with(List.of(), List.of(gap));
    }
    Facts facts = job == null ? here : onTheNode(here, job, given);
    Diagnosis whole = Diagnosis.of(facts, ignored);
    List<Finding> all = new ArrayList<>(job == null ? List.of() : masks(here, job));
    all.addAll(ScriptImage.findings(whole, launch, ignored));
    all.sort(Comparator.comparing(Finding::severity));

    Doubts doubts =
        new Doubts(host, script, launch, facts, job != null && here.hardware().gpus().isEmpty());
    List<Gap> unknown = new ArrayList<>(doubts.gaps());
    if (job != null && facts.assumed().isEmpty()) {
      unknown.add(doubts.ofTheGpu());
    }
    whole.unknown().stream()
        .filter(gap -> job == null || !gap.what().equals("whether there is an AMD GPU"))
        .forEach(unknown::add);
    List<Finding> findings = new ArrayList<>();
    ScriptRemedies remedies = new ScriptRemedies(host, launch, facts);
    for (Finding finding : all) {
      String why = doubts.about(finding);
      if (why == null) {
        findings.add(remedies.reword(finding));
      } else {
        doubts.inPlaceOf(finding, why).ifPresent(unknown::add);
      }
    }
    return whole.with(findings, unknown);
  }

  /**
   * Of the node, only the kind of GPU can be told. This machine's driver is none of its business.
   */
  private static Facts onTheNode(Facts here, JobRequest job, boolean given) {
    Optional<TargetId> asked = Optional.ofNullable(job.type()).flatMap(SiteGpus::target);
    Facts facts = here;
    if (!given && asked.isPresent()) {
      facts =
          here.assuming(List.of(asked.get())).with(here.origin().withSite("the script's GPU type"));
    } else if (here.assumed().isEmpty() && !cards(here).isEmpty()) {
      List<TargetId> own =
          cards(here).stream()
              .flatMap(gpu -> gpu.target().stream())
              .map(target -> new TargetId(target.toString()))
              .distinct()
              .toList();
      facts = here.assuming(own).with(here.origin().withSite("this machine's GPUs"));
    }
    boolean listed = !facts.assumed().isEmpty() && !here.hardware().gpus().isEmpty();
    DeviceAccess access =
        facts.access().leftOut().isPresent() ? facts.access() : DeviceAccess.UNKNOWN;
    return facts.on(listed ? here.hardware() : Hardware.UNKNOWN, access);
  }

  private static List<Gpu> cards(Facts facts) {
    List<Gpu> working = facts.hardware().gpus().stream().filter(gpu -> gpu.node() != null).toList();
    List<Gpu> cards = working.stream().filter(gpu -> !gpu.isIntegrated()).toList();
    return cards.isEmpty() ? working : cards;
  }

  /** The visibility variables count the job's GPUs, so they are judged on that many. */
  private List<Finding> masks(Facts here, JobRequest job) {
    List<String> set = NoGpuMask.NAMES.stream().filter(here.variables()::has).toList();
    Integer known = count(here, job, set);
    // ROCR's list says how many GPUs the second list counts, whatever the node has.
    boolean stacked = here.variables().get(Variables.ROCR_VISIBLE).orElse("").matches("[0-9,]+");
    if ((known == null && !stacked)
        || set.isEmpty()
        || set.stream()
            .anyMatch(name -> here.variables().get(name).orElseThrow().contains("GPU-"))) {
      return List.of();
    }
    int count = known == null ? MOST_GPUS : known;
    Facts facts = here.withoutAssumed().on(Hardware.ofUnnamedGpus(count), DeviceAccess.UNKNOWN);
    String asks = "the job gets at most " + count + (count == 1 ? " GPU" : " GPUs") + " on a node";
    return Diagnosis.of(facts, ignored).findings().stream()
        .filter(Catalog.VISIBLE_DEVICES_CONFLICT::is)
        .filter(
            finding ->
                known != null
                    || (finding.isError() && !Variables.ROCR_VISIBLE.equals(finding.variable())))
        .map(
            finding ->
                job.most() == null ? finding : ScriptRemedies.with(finding, asks, job.place()))
        .toList();
  }

  /** A login node with one GPU says nothing of how many the others have. */
  private static @Nullable Integer count(Facts here, JobRequest job, List<String> masks) {
    if (job.most() != null) {
      return Math.min(job.most(), MOST_GPUS);
    }
    if (cards(here).size() > 1) {
      return cards(here).size();
    }
    return masks.stream().anyMatch(name -> NoGpuMask.is(here.variables(), name)) ? MOST_GPUS : null;
  }
}
