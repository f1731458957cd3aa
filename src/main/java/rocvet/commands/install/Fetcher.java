package rocvet.commands.install;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Requirement;
import rocvet.repair.Distribution;
import rocvet.repair.InstallFolder;
import rocvet.text.Words;

/**
 * Has the installer fetch a plan's pins, and then, level by level, what they require and the
 * environment lacks. So an installed numpy is neither fetched again nor replaced.
 */
final class Fetcher {
  private final Plan plan;
  private final Installed installed;
  private final Requirements rest;
  private final Map<String, Distribution> staged = new HashMap<>();

  /** What each package was last fetched for. It only narrows, so the fetching comes to an end. */
  private final Map<String, Requirement> fetchedFor = new HashMap<>();

  private Fetcher(Plan plan, Installed installed, Requirements rest) {
    this.plan = plan;
    this.installed = installed;
    this.rest = rest;
  }

  /** Whether a package must come from the ROCm index, whoever else asks for it. */
  static boolean isOnlyOnItsIndex(String name) {
    return Distribution.isOfTheStack(name) || name.equals("rocm-bootstrap");
  }

  /** Returns what now lies in the folder, which agrees with the packages that stay. */
  static List<Distribution> fetch(
      Plan plan, Requirements rest, Installed installed, PackageTool tool, InstallFolder folder)
      throws IOException {
    Fetcher fetcher = new Fetcher(plan, installed, rest);
    for (List<Requirement> wanted = fetcher.unmet(); !wanted.isEmpty(); wanted = fetcher.unmet()) {
      List<Requirement> got = fetcher.get(wanted, tool, folder);
      folder.staged().forEach(each -> fetcher.staged.put(each.name(), each));
      for (Requirement each : got) {
        if (!fetcher.staged.containsKey(each.name())) {
          throw Refusal.failed(
              tool.name()
                  + " did not put "
                  + each.name()
                  + " where it was told to. Look for a target or a root in its configuration.");
        }
      }
      fetcher.refuseConflicts();
    }
    return List.copyOf(fetcher.staged.values());
  }

  /** Likewise once a project's packages have joined them. */
  static List<Distribution> all(
      Plan plan, Requirements rest, Installed installed, InstallFolder folder) {
    Fetcher fetcher = new Fetcher(plan, installed, rest);
    folder.staged().forEach(each -> fetcher.staged.put(each.name(), each));
    fetcher.refuseConflicts();
    return List.copyOf(fetcher.staged.values());
  }

  /**
   * Returns those that it has fetched. A ROCm index has only copies of some releases of numpy and
   * its like, and a folder may have none, so these may come from the user's own indexes.
   */
  private List<Requirement> get(List<Requirement> wanted, PackageTool tool, InstallFolder folder)
      throws IOException {
    for (Requirement each : wanted) {
      fetchedFor.put(each.name(), each);
      Distribution unfit = staged.remove(each.name());
      if (unfit != null) {
        folder.unstage(unfit);
      }
    }
    try {
      tool.fetch(plan.index(), wanted, folder);
      return wanted;
    } catch (Refusal failure) {
      List<Requirement> common =
          wanted.stream().filter(each -> !isOnlyOnItsIndex(each.name())).toList();
      if (common.isEmpty()) {
        throw failure;
      }
      for (Requirement each : common) {
        boolean got =
            wanted.size() > 1
                && isWhole(folder)
                && succeeds(() -> tool.fetch(plan.index(), List.of(each), folder));
        if (!got && !(isWhole(folder) && succeeds(() -> tool.fetchAsUsual(each, folder)))) {
          throw failure;
        }
        folder.staged().stream()
            .filter(found -> found.name().equals(each.name()))
            .forEach(found -> staged.put(found.name(), found));
      }
      return common;
    }
  }

  /** An installer that failed as it unpacked may have left a package in part. */
  private boolean isWhole(InstallFolder folder) {
    return folder.staged().size() == staged.size();
  }

  private static boolean succeeds(Runnable fetch) {
    try {
      fetch.run();
      return true;
    } catch (Refusal e) {
      return false;
    }
  }

  private List<Requirement> unmet() {
    Map<String, Requirement> unmet = new LinkedHashMap<>();
    Map<String, Requirement> asked = new HashMap<>(fetchedFor);
    Set<Requirement> seen = new HashSet<>(plan.pins());
    for (Deque<Requirement> open = new ArrayDeque<>(plan.pins()); !open.isEmpty(); ) {
      Requirement next = open.poll();
      asked.merge(next.name(), next, Requirement::and);
      Distribution fetched = staged.get(next.name());
      Distribution found = fetched == null ? kept(next) : fetched;
      if (fetched != null && !next.admits(fetched.version())) {
        requireAnotherVersion(next, fetched);
        unmet.put(next.name(), next);
      } else if (found == null && next.name().equals("torch") && plan.torch().isEmpty()) {
        throw conflict("the new packages need " + next + ", which is not the installed torch");
      } else if (found == null) {
        unmet.put(next.name(), next);
      } else {
        // What an installed package lacks of its own needs is not this install's to mend.
        found.requires().stream()
            .filter(each -> each.applies(installed.python(), next.extras()))
            .filter(each -> fetched != null || !each.applies(installed.python(), List.of()))
            // A project has a say in the versions of the others, so they are resolved with its own.
            .filter(each -> rest.others().isEmpty() || isOnlyOnItsIndex(each.name()))
            .filter(seen::add)
            .forEach(open::add);
      }
    }
    return unmet.values().stream()
        .map(each -> withCaps(asked.getOrDefault(each.name(), each)))
        .toList();
  }

  /** A package that is fetched later may ask for more than those did for which this one was. */
  private void requireAnotherVersion(Requirement wanted, Distribution fetched) {
    Requirement before = fetchedFor.get(wanted.name());
    if (before == null
        || before.pinned().isPresent()
        || before.clauses().containsAll(wanted.clauses())
        || isApart(wanted, before)
        || isApart(before, wanted)) {
      throw conflict("the new packages need " + wanted + ", and also " + fetched);
    }
  }

  /** The installed package that meets it. A new torch gets all its own packages anew. */
  private @Nullable Distribution kept(Requirement requirement) {
    String name = requirement.name();
    return plan.replaced().contains(name)
            || (plan.torch().isPresent() && Distribution.isOfTheStack(name))
        ? null
        : installed.find(name).filter(each -> requirement.admits(each.version())).orElse(null);
  }

  /** So that the installer picks a version that suits the other packages too. */
  private Requirement withCaps(Requirement wanted) {
    Requirement capped = wanted;
    for (Installed.Cap cap : installed.capsOn(wanted.name(), replaced())) {
      Requirement limit = cap.requirement();
      if (isApart(wanted, limit) || isApart(limit, wanted)) {
        throw conflict("the new packages need " + wanted + ", but " + cap);
      }
      capped = capped.and(limit);
    }
    return capped;
  }

  /** Whether the other forbids even the lowest version that one allows, and all above that. */
  private static boolean isApart(Requirement one, Requirement other) {
    Requirement ceiling =
        new Requirement(
            other.name(),
            List.of(),
            other.clauses().stream()
                .filter(clause -> clause.matches("<.*|==[^*+]*"))
                .map(clause -> clause.replace("==", "<="))
                .toList(),
            "");
    return one.pinned()
            .filter(version -> version.contains("+") && !other.admits(version))
            .isPresent()
        || one.clauses().stream()
            .filter(clause -> clause.matches("[>=~]=[0-9][^*]*"))
            .anyMatch(clause -> !ceiling.admits(clause.substring(2)));
  }

  private void refuseConflicts() {
    List<String> broken = new ArrayList<>();
    for (Distribution each : staged.values()) {
      installed.capsOn(each.name(), replaced()).stream()
          .filter(cap -> !cap.requirement().admits(each.version()))
          .forEach(cap -> broken.add(cap + ", and not " + each.version()));
    }
    if (!broken.isEmpty()) {
      throw conflict(Words.and(broken));
    }
  }

  private List<String> replaced() {
    List<String> names = new ArrayList<>(plan.replaced());
    names.addAll(staged.keySet());
    names.addAll(rest.replacing(installed));
    return names;
  }

  private static Refusal conflict(String what) {
    return Refusal.because(
        "Two packages conflict: "
            + what
            + ". Upgrade or remove the one that stands in the way, choose another torch with"
            + " --torch, or make a new environment with --venv.");
  }
}
