package rocvet.commands.health;

import rocvet.causes.health.Card;
import rocvet.diagnosis.Diagnosis;
import rocvet.facts.CardHealth;
import rocvet.facts.CardHealth.Link;
import rocvet.facts.CardHealth.Pcie;
import rocvet.output.FindingsJson;
import rocvet.output.GpuJson;
import rocvet.output.Json;
import rocvet.output.SpeedJson;

/** The object of {@code rocvet health --json}. */
final class HealthJson {
  private HealthJson() {}

  static void write(Json json, Diagnosis diagnosis) {
    FindingsJson.verdict(json, diagnosis.verdict(), diagnosis.unknown());
    json.objects("findings", diagnosis.findings(), FindingsJson::finding)
        .objects(
            "gpus",
            diagnosis.prediction().devices(),
            (each, device) -> GpuJson.write(each, diagnosis.prediction(), device))
        .objects("cards", Card.all(diagnosis.facts().hardware()), HealthJson::card)
        .object("speed", diagnosis.facts().hardware().health().speed(), SpeedJson::write);
  }

  private static void card(Json json, Card card) {
    CardHealth health = card.health();
    json.put("pci", health.pci())
        .put("gpus", card.numbers())
        .put("asleep", health.asleep())
        .objects(
            "errors",
            health.errors().blocks(),
            (each, block) ->
                each.put("block", block.name())
                    .put("uncorrectable", block.uncorrectable())
                    .put("corrected", block.corrected())
                    .put("deferred", block.deferred()))
        .object(
            "bad_pages",
            health.errors().badPages(),
            (each, pages) ->
                each.put("retired", pages.retired())
                    .put("pending", pages.pending())
                    .put("failed", pages.failed()))
        .object("pcie", health.pcie(), HealthJson::pcie)
        .objects(
            "temperatures",
            health.readings().temperatures(),
            (each, sensor) ->
                each.put("sensor", sensor.sensor())
                    .put("celsius", sensor.celsius())
                    .put("limit_celsius", sensor.limit(card.gpu())));
  }

  private static void pcie(Json json, Pcie pcie) {
    json.object("link", pcie.link(), HealthJson::link)
        .object("best", pcie.best(), HealthJson::link)
        .put("fatal", pcie.fatal())
        .put("non_fatal", pcie.nonFatal())
        .put("corrected", pcie.corrected())
        .put("replays", pcie.replays());
  }

  private static void link(Json json, Link link) {
    json.put("generation", link.generation()).put("lanes", link.lanes());
  }
}
