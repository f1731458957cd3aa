package rocvet.survey.system;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.Hardware;
import rocvet.facts.TargetId;
import rocvet.host.Host;
import rocvet.host.process.CapturedProcess;
import rocvet.tables.ProductName;
import rocvet.text.Words;

/** The GPUs that a cluster says its jobs get, for a login node that has none. */
public record SiteGpus(List<TargetId> targets, String source) {
  private static final String CRAY = "CRAY_ACCEL_TARGET";

  /** sinfo waits far longer for a controller that is down. */
  private static final Duration LIMIT = Duration.ofSeconds(3);

  private static final Pattern TYPE =
      Pattern.compile("(?m)(?:^|,)gpu:(?!no_consume)([\\w.+-]{1,60}):(?=[0-9n])");
  private static final Pattern TARGET = Pattern.compile("gfx[0-9a-f]{3,4}(?![0-9a-z])");

  /** The facts for those GPUs, where the machine has none and none are assumed yet. */
  public static Facts assume(Host host, Facts facts) {
    Hardware hardware = facts.hardware();
    boolean none =
        hardware.cardsKnown()
            && hardware.nodesKnown()
            && hardware.gpus().isEmpty()
            && hardware.withheldNodes().isEmpty()
            && facts.platform().wsl() == null;
    // In a job, no GPU is a fault of the job or of its node.
    if (!none || !facts.assumed().isEmpty() || host.variable("SLURMD_NODENAME").isPresent()) {
      return facts;
    }
    return ofCray(host)
        .or(() -> ofSlurm(sinfo(host, "-o", "%G")))
        .filter(_ -> !shouldHaveGpus(host))
        .map(site -> facts.assuming(site.targets).with(facts.origin().withSite(site.source)))
        .orElse(facts);
  }

  /** The module craype-accel-amd-gfx90a sets it to amd_gfx90a. */
  private static Optional<SiteGpus> ofCray(Host host) {
    return host.variable(CRAY)
        .flatMap(SiteGpus::target)
        .map(target -> new SiteGpus(List.of(target), CRAY));
  }

  /** From lines such as "gpu:mi250x:8(S:0-1),nvme:3500". */
  static Optional<SiteGpus> ofSlurm(String resources) {
    Map<String, TargetId> types = new LinkedHashMap<>();
    TYPE.matcher(resources)
        .results()
        .map(match -> match.group(1))
        .distinct()
        .forEach(type -> target(type).ifPresent(target -> types.put(type, target)));
    return types.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new SiteGpus(
                types.values().stream().distinct().sorted().toList(),
                "Slurm's GPU type" + (types.size() > 1 ? "s " : " ") + Words.and(types.keySet())));
  }

  /** Of a GPU type, as a site names it. */
  public static Optional<TargetId> target(String name) {
    return TARGET
        .matcher(name.toLowerCase(Locale.ROOT))
        .results()
        .findFirst()
        .flatMap(match -> GfxTarget.parse(match.group()))
        // A bare number is as likely to be another maker's model.
        .or(() -> name.matches("[0-9]+") ? Optional.empty() : ProductName.targetOf(name))
        .map(target -> new TargetId(target.toString()));
  }

  /** A compute node that has lost its GPUs must not pass for a login node. */
  private static boolean shouldHaveGpus(Host host) {
    return host.value(Path.of("/proc/sys/kernel/hostname"))
        .map(name -> name.replaceFirst("\\..*", ""))
        .filter(
            node ->
                sinfo(host, "-N", "--nodes=" + node, "-o", "%N %G")
                    .lines()
                    .anyMatch(line -> line.startsWith(node + " ") && line.contains("gpu:")))
        .isPresent();
  }

  /** Empty if Slurm is not set up here, or does not answer. */
  private static String sinfo(Host host, String... arguments) {
    Path program = host.which("sinfo").orElse(null);
    if (program == null || !isSetUp(host, program)) {
      return "";
    }
    Map<String, String> variables = new HashMap<>(host.variables());
    variables.keySet().removeIf(name -> name.startsWith("SINFO_"));
    try {
      return CapturedProcess.run(
              host.as(variables, host.workingDirectory()),
              program,
              Stream.concat(Stream.of("-h"), Stream.of(arguments)).toList(),
              LIMIT)
          .output();
    } catch (IOException e) {
      return "";
    }
  }

  /** A distribution's client with no configuration would search the network for a controller. */
  private static boolean isSetUp(Host host, Path sinfo) {
    return !host.real(sinfo).startsWith("/usr/bin")
        || Stream.of("SLURM_CONF", "SLURM_CONF_SERVER").anyMatch(host.variables()::containsKey)
        || Stream.of("/etc/slurm", "/etc/slurm-llnl", "/run/slurm/conf")
            .anyMatch(folder -> host.exists(Path.of(folder, "slurm.conf")));
  }
}
