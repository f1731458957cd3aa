package rocvet.commands.gpus;

import java.util.List;
import rocvet.monitor.GpuStatus;
import rocvet.output.GpuJson;
import rocvet.output.Json;
import rocvet.runtime.Prediction;

/** The object of {@code rocvet gpus --json}. */
final class GpusJson {
  private GpusJson() {}

  static void write(Json json, Prediction prediction, List<GpuStatus> statuses) {
    json.objects(
        "gpus",
        statuses,
        (each, status) -> {
          GpuJson.write(each, prediction, status.device());
          each.put("memory_free_bytes", status.freeBytes())
              .put("hidden", status.hidden())
              .put("asleep", status.asleep())
              .put("busy_percent", status.busyPercent())
              .put("temperature_celsius", status.celsius())
              .objects(
                  "past_limit",
                  status.pastLimit(),
                  (inner, sensor) ->
                      inner
                          .put("sensor", sensor.sensor())
                          .put("celsius", sensor.celsius())
                          .put("limit_celsius", sensor.limit(status.device().gpu())))
              .put("power_watts", status.watts())
              .objects(
                  "processes",
                  status.processes(),
                  (inner, process) ->
                      inner
                          .put("pid", process.pid())
                          .put("name", process.name())
                          .put("user", status.users().get(process.pid()))
                          .put("memory_used_bytes", process.bytes()));
        });
  }
}
