package rocvet.survey;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.facts.Facts;
import rocvet.facts.Gap;

/**
 * Puts the kernel, driver and GPUs of {@link Survey#ofMachine} under software that was read
 * elsewhere.
 */
public final class MachineSurvey {
  /** By what a gap is about, or where it was met. */
  private static final Pattern OF_THE_MACHINE =
      Pattern.compile(
          "^(the GPUs|the driver|the operating system|a"
              + " modprobe|facts\\.(hardware|access|driver|platform))|\\n"
              + "/(sys|dev|var/lib/dkms)/");

  private MachineSurvey() {}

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
}
