package rocvet.survey;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import rocvet.facts.DeviceAccess;
import rocvet.facts.Driver;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.Hardware;
import rocvet.facts.Platform;
import rocvet.host.BackgroundTask;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.survey.files.Gaps;
import rocvet.survey.health.HealthReader;
import rocvet.survey.rocm.InstallsReader;
import rocvet.survey.system.AccessReader;
import rocvet.survey.system.DriverReader;
import rocvet.survey.system.HardwareReader;
import rocvet.survey.system.PlatformReader;
import rocvet.survey.variables.VariablesReader;

/** Reads a node alone: its GPUs and their health, the driver and access, and no Python. */
public final class HealthSurvey {
  /** Below the five seconds that schedulers give. */
  private static final Duration LIMIT = Duration.ofSeconds(4);

  private final Gaps gaps = new Gaps();
  private final Consumer<IOException> onFailure;

  private HealthSurvey(Consumer<IOException> onFailure) {
    this.onFailure = onFailure;
  }

  /** The consumer hears of readers that crashed or hung, which the facts show only as gaps. */
  public static Facts take(Host host, Consumer<IOException> onFailure) {
    return new HealthSurvey(onFailure).read(host);
  }

  /** With what a program that runs on the node needs to know too: the variables, and its ROCm. */
  public static Facts withSoftware(Host host, Facts node) {
    return node.with(
        VariablesReader.values(host),
        InstallsReader.read(host, new Gaps(), List.of()),
        node.python());
  }

  private Facts read(Host host) {
    BackgroundTask<Platform> platform = new BackgroundTask<>(() -> PlatformReader.read(host, gaps));
    BackgroundTask<Driver> driver = new BackgroundTask<>(() -> new DriverReader(host, gaps).read());
    Hardware gpus =
        await(
            new BackgroundTask<>(() -> HardwareReader.read(host, gaps)),
            Hardware.UNKNOWN,
            "the GPUs");
    BackgroundTask<DeviceAccess> access =
        new BackgroundTask<>(() -> AccessReader.read(host, gpus, AccessReader.SELF));
    BackgroundTask<Supplier<Hardware>> health =
        new BackgroundTask<>(() -> HealthReader.prepare(host, gpus));
    // A limit around the firmware's own could end first, and cost the cards that did answer.
    Hardware withHealth = await(health, () -> gpus, "the health of the GPUs").get();
    return Facts.ofNode(
        await(platform, Platform.UNKNOWN, "the operating system"),
        await(driver, Driver.UNKNOWN, "the driver"),
        withHealth,
        await(access, DeviceAccess.UNKNOWN, "access to the GPUs"),
        gaps.all());
  }

  private <T> T await(BackgroundTask<T> reader, T unknown, String what) {
    try {
      return reader.await(LIMIT);
    } catch (IOException e) {
      onFailure.accept(e);
      gaps.add(Gap.decisive(what, IoErrors.describe(e), null));
      return unknown;
    }
  }
}
