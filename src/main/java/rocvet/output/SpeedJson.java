package rocvet.output;

import rocvet.facts.Speed;
import rocvet.facts.Speed.Figure;
import rocvet.facts.Speed.OfGpu;
import rocvet.facts.Speed.Rates;

/** The keys for the figures of {@code --speed}. */
public final class SpeedJson {
  private SpeedJson() {}

  public static void write(Json json, Speed speed) {
    json.put("runtime", speed.runtime())
        .put("problem", speed.problem())
        .objects("gpus", speed.gpus(), SpeedJson::gpu);
  }

  private static void gpu(Json json, OfGpu gpu) {
    json.put("gpu", gpu.gpu())
        .put("name", gpu.name())
        .object("rates", gpu.rates(), SpeedJson::rates)
        .object("peak", gpu.peak(), SpeedJson::rates)
        .put("skipped", gpu.skipped())
        .put("failed", gpu.failed());
  }

  private static void rates(Json json, Rates rates) {
    for (Figure figure : Figure.values()) {
      json.put(figure.key(), rates.get(figure));
    }
  }
}
