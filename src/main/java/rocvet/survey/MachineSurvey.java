package rocvet.survey;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.facts.DeviceAccess;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.Hardware;
import rocvet.facts.TargetId;
import rocvet.facts.Variables;
import rocvet.host.BackgroundTask;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.survey.files.Gaps;
import rocvet.survey.system.AccessReader;
import rocvet.survey.system.DriverReader;
import rocvet.survey.system.HardwareReader;
import rocvet.survey.system.PlatformReader;
import rocvet.survey.system.SiteGpus;

/** The kernel, driver and GPUs alone, under software that was read elsewhere. */
public final class MachineSurvey {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  /** By what a gap is about, or where it was met. */
  private static final Pattern OF_THE_MACHINE =
      Pattern.compile(
          "^(the GPUs|the driver|a modprobe|facts\\.(hardware|access|driver|platform))"
              + "|\\n/(sys|dev|var/lib/dkms)/");

  private MachineSurvey() {}

  /** With the GPUs that the user assumes, or failing that and any real one, the site's. */
  public static Facts take(Host host, List<TargetId> assumed) {
    Facts facts;
    try {
      facts = new BackgroundTask<>(() -> read(host)).await(LIMIT);
    } catch (IOException e) {
      Gap gap = new Gap("the GPUs", IoErrors.describe(e), null, assumed.isEmpty(), null);
      facts =
          Facts.ofDevices(
              Hardware.UNKNOWN, DeviceAccess.UNKNOWN, Variables.of(Map.of()), List.of(gap));
    }
    return SiteGpus.assume(host, facts.assuming(assumed));
  }

  /** The facts of that software, were it run on that machine. */
  public static Facts combine(Facts software, Facts machine) {
    List<Gap> gaps =
        Stream.concat(
                machine.gaps().stream().filter(MachineSurvey::isOfTheMachine),
                software.gaps().stream().filter(gap -> !isOfTheMachine(gap)))
            .toList();
    return software
        .on(software.platform().on(machine.platform()), machine.driver())
        .on(machine.hardware(), machine.access())
        .assuming(machine.assumed())
        .with(software.build(), gaps);
  }

  private static boolean isOfTheMachine(Gap gap) {
    return OF_THE_MACHINE.matcher(gap.what() + "\n" + gap.source()).find();
  }

  private static Facts read(Host host) {
    Gaps gaps = new Gaps();
    Hardware hardware = HardwareReader.read(host, gaps);
    DeviceAccess access = AccessReader.read(host, hardware, AccessReader.SELF);
    Facts facts =
        Facts.ofDevices(hardware, access, Variables.of(Map.of()), List.of())
            .on(PlatformReader.read(host, gaps), new DriverReader(host, gaps).read());
    return facts.with(facts.build(), gaps.all());
  }
}
