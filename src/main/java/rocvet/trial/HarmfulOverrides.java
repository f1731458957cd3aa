package rocvet.trial;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Facts;
import rocvet.facts.Variables;
import rocvet.findings.Finding;
import rocvet.runtime.Device;
import rocvet.runtime.GfxOverride;

/**
 * The overrides that check calls errors, under which a kernel can hang the machine.
 *
 * @param values by variable
 * @param findings what check says of them
 * @param without the diagnosis of the machine once they are gone
 */
record HarmfulOverrides(Map<String, String> values, List<Finding> findings, Diagnosis without) {
  private static final List<Catalog> CAUSES =
      List.of(Catalog.MALFORMED_GFX_OVERRIDE, Catalog.WRONG_GFX_OVERRIDE);

  static HarmfulOverrides none(Facts facts) {
    return new HarmfulOverrides(Map.of(), List.of(), Diagnosis.of(facts, IgnoredCauses.NOTHING));
  }

  /** Removing one GPU's override can uncover the general one, so this asks until none is left. */
  static HarmfulOverrides of(Facts facts) {
    Map<String, String> values = new TreeMap<>();
    List<Finding> findings = new ArrayList<>();
    Diagnosis check = Diagnosis.of(facts, IgnoredCauses.NOTHING);
    while (true) {
      Variables before = check.facts().variables();
      Variables after = before;
      for (Finding error : errors(check)) {
        findings.add(error);
        for (String name : variablesOf(error, check)) {
          before.get(name).ifPresent(value -> values.put(name, value));
          after = after.with(name, null);
        }
      }
      if (after.values().equals(before.values())) {
        return new HarmfulOverrides(values, List.copyOf(findings), check);
      }
      check = Diagnosis.of(facts.with(after), IgnoredCauses.NOTHING);
    }
  }

  /** Those that a root cause hides count too. */
  private static List<Finding> errors(Diagnosis check) {
    List<Finding> errors = new ArrayList<>();
    for (Catalog cause : CAUSES) {
      List<Finding> shown = check.findings().stream().filter(cause::is).toList();
      for (Finding found : Objects.requireNonNull(check.outcomes().get(cause)).findings()) {
        // The remedy of a finding that is shown has been tried.
        errors.add(
            shown.stream()
                .filter(each -> each.summary().equals(found.summary()))
                .filter(each -> each.gpus().equals(found.gpus()))
                .findFirst()
                .orElse(found));
      }
    }
    return errors.stream().filter(Finding::isError).toList();
  }

  private static List<String> variablesOf(Finding error, Diagnosis check) {
    Stream<Device> devices = check.prediction().devices().stream();
    Stream<GfxOverride> overrides =
        Catalog.MALFORMED_GFX_OVERRIDE.is(error)
            ? Stream.concat(
                    devices.flatMap(device -> Stream.ofNullable(device.override())),
                    check.facts().variables().get(Variables.OVERRIDE).stream()
                        .map(value -> GfxOverride.parse(Variables.OVERRIDE, value)))
                .filter(GfxOverride::isMalformed)
            : devices
                .filter(device -> error.gpus().isEmpty() || error.gpus().contains(device.number()))
                .flatMap(device -> Stream.ofNullable(device.override()));
    return overrides.map(GfxOverride::variable).toList();
  }
}
