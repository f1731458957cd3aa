package rocvet.commands.install;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.facts.GfxTarget;
import rocvet.facts.PythonSetup;
import rocvet.facts.Requirement;
import rocvet.findings.Action;
import rocvet.repair.Distribution;
import rocvet.tables.TorchBuild;

/**
 * What an install will do.
 *
 * @param pins what is fetched, with whatever it requires and the environment lacks
 * @param offered the companions that its index has besides, should another package need one
 * @param targets the GPUs that the new torch must serve
 * @param layout where that torch's ROCm comes from
 * @param brought what it requires and only its index has, as far as that is known
 * @param dropped companions that the new torch's index lacks, and that cannot load with it
 * @param spare packages of the old torch, which go unless something needs them
 * @param settings those that the build is known to need; a check of its files has the last word
 * @param notes what else the user should know before they agree
 */
record Plan(
    PackageIndex index,
    List<Requirement> pins,
    List<Requirement> offered,
    List<GfxTarget> targets,
    TorchBuild.Layout layout,
    List<String> brought,
    List<String> dropped,
    List<Distribution> spare,
    List<Action> settings,
    List<String> notes) {
  private static final long GIB = 1L << 30;

  /** With those as its pins, some of which it has only offered so far. */
  Plan with(List<Requirement> all) {
    List<Requirement> rest = offered.stream().filter(pin -> !all.contains(pin)).toList();
    return new Plan(index, all, rest, targets, layout, brought, dropped, spare, settings, notes);
  }

  Optional<String> torch() {
    return pins.stream()
        .filter(pin -> pin.name().equals("torch"))
        .flatMap(pin -> pin.pinned().stream())
        .findFirst();
  }

  /** The names of the packages whose installed versions go in any case. */
  List<String> replaced() {
    return Stream.concat(pins.stream().map(Requirement::name), dropped.stream()).toList();
  }

  /**
   * The installed packages that are moved aside when these arrive. With none, those that are known
   * before the fetch.
   */
  List<Distribution> leaving(Installed installed, List<Distribution> arriving) {
    List<String> names = new ArrayList<>(replaced());
    arriving.forEach(each -> names.add(each.name()));
    // All Tritons write the same files.
    if (names.stream().anyMatch(PythonSetup.TRITONS::contains)
        || (arriving.isEmpty() && torch().isPresent())) {
      names.addAll(PythonSetup.TRITONS);
    }
    List<Distribution> unneeded = installed.unneeded(spare, names, arriving);
    return installed.own().stream()
        .filter(each -> names.contains(each.name()) || unneeded.contains(each))
        .toList();
  }

  /** The most that users report for one GPU's build, as no installer tells it beforehand. */
  long download() {
    return pins.isEmpty()
        ? 0
        : torch().isEmpty() ? GIB / 2 : layout == TorchBuild.Layout.AMD ? 3 * GIB : 7 * GIB;
  }

  /** Likewise for the download and its unpacked files together. */
  long room() {
    return 4 * download();
  }
}
