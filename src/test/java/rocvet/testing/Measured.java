package rocvet.testing;

import java.util.ArrayList;
import java.util.List;
import rocvet.facts.CardHealth;
import rocvet.facts.Facts;
import rocvet.facts.Speed;
import rocvet.facts.Speed.OfGpu;
import rocvet.facts.Speed.Rates;
import rocvet.survey.HealthSurvey;
import rocvet.survey.health.SetupReader;

/** A test machine's facts with figures that are given, in place of a run of --speed. */
public final class Measured {
  private Measured() {}

  public static Rates teraflops(int matmul) {
    return new Rates(matmul * 1_000_000_000_000L, 1_200_000_000_000L, 25_000_000_000L, null);
  }

  public static Facts of(Machine machine, String runtime, Rates... rates) {
    var facts = HealthSurvey.take(machine.host(), _ -> {});
    var gpus = new ArrayList<OfGpu>();
    for (var each : rates) {
      var gpu = facts.hardware().gpus().get(gpus.size());
      var pcie =
          facts.hardware().health().of(gpu).map(CardHealth::pcie).orElse(CardHealth.Pcie.UNKNOWN);
      var setup = SetupReader.read(machine.host(), gpu, pcie);
      gpus.add(
          new OfGpu(gpus.size(), gpu.name(), setup, each, Rates.NONE, null, false, Rates.NONE));
    }
    return new Speed(runtime, List.copyOf(gpus), null).addedTo(facts);
  }
}
