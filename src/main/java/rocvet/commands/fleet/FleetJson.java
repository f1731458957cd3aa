package rocvet.commands.fleet;

import rocvet.commands.fleet.slurm.HostList;
import rocvet.output.FindingsJson;
import rocvet.output.Json;
import rocvet.output.SpeedJson;

/** The object of {@code rocvet fleet --json}. */
final class FleetJson {
  private FleetJson() {}

  static void write(Json json, Fleet fleet, boolean strict) {
    json.put("verdict", fleet.verdict())
        .objects("groups", fleet.groups(), FleetJson::group)
        .objects(
            "unreachable",
            fleet.unreachable(),
            (each, node) -> each.put("node", node.node()).put("reason", node.reason()))
        .objects(
            "speed",
            fleet.speed().byNode().entrySet(),
            (each, node) -> SpeedJson.write(each.put("node", node.getKey()), node.getValue()))
        .put("exclude", HostList.fold(fleet.badNodes(strict)));
  }

  private static void group(Json json, NodeGroup group) {
    json.put("nodes", group.nodes()).put("range", group.range()).put("summary", group.outline());
    FindingsJson.verdict(json, group.verdict(), group.unknown());
    json.objects("findings", group.findings(), FindingsJson::finding)
        .objects(
            "steps",
            group.steps(),
            (each, step) ->
                each.put("name", step.name())
                    .put("device", step.device())
                    .put("package", step.pkg())
                    .put("result", step.result())
                    .put("detail", step.detail()))
        .objects(
            "differences",
            group.differences(),
            (each, difference) ->
                each.put("topic", difference.topic())
                    .put("subject", difference.subject())
                    .put("value", difference.second())
                    .put("largest", difference.first()));
  }
}
