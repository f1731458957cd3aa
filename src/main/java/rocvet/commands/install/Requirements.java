package rocvet.commands.install;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.commands.install.RequirementsFile.Form;
import rocvet.commands.install.RequirementsFile.Option;
import rocvet.commands.install.RequirementsFile.Wanted;
import rocvet.facts.PythonSetup;
import rocvet.facts.Requirement;
import rocvet.facts.Secrets;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.repair.Distribution;
import rocvet.text.JsonReader;

/**
 * A project's requirements, parted into what they ask of torch, what only CUDA needs, and the rest.
 *
 * @param label the files, as the user named them
 * @param caps the versions of torch and its companions that they allow
 * @param companions those that they ask for
 * @param others what the installer is to resolve, constraints included
 * @param setAside what is not followed, in the words of the screen
 */
record Requirements(
    String label,
    List<Requirement> caps,
    List<String> companions,
    List<Wanted> others,
    List<Option> options,
    List<String> setAside) {
  static final List<String> STACK = List.of("torch", "torchvision", "torchaudio");

  private static final Pattern CUDA_PART =
      Pattern.compile("(?i)\\+[\\w.]{0,30}?cu(?:da)?[0-9][\\w.]*+");

  /** Every one of pytorch.org's is for one build of torch, and rocvet chooses that. */
  private static final Pattern CUDA_INDEX =
      Pattern.compile(
          "(?i)download\\.pytorch\\.org/|pypi\\.(?:ngc\\.)?nvidia\\.com|torch_stable\\.html"
              + "|(?:[/+_-]|%2B)cu(?:da)?[-_]?[0-9]{2,3}(?![0-9a-z])");

  /** With a release that the user has named, the files' versions of torch give way. */
  static Requirements read(Host host, InstallRequest request, @Nullable Version python) {
    Requirements all =
        new Requirements(
            Secrets.cut(String.join(", ", request.files())),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>());
    boolean overruled = request.torch() != null || request.nightly();
    for (RequirementsFile.Entry entry :
        new LinkedHashSet<>(RequirementsFile.read(host, request.files()))) {
      switch (entry) {
        case Option option -> all.add(option);
        case Wanted wanted when !wanted.requirement().applies(python, List.of()) -> {}
        case Wanted wanted when STACK.contains(wanted.requirement().name()) ->
            all.addOfTheStack(wanted, overruled);
        case Wanted wanted -> all.add(wanted);
      }
    }
    return all;
  }

  /** AMD numbers its companions 0.29.0a0 and 2.11.0.3, for PyTorch's 0.29.0 and 2.11.0. */
  static boolean admits(Requirement cap, String version) {
    return cap.admits(version)
        || cap.admits(version.replaceFirst("^([0-9]+\\.[0-9]+\\.[0-9]+)[^+]*", "$1"));
  }

  /** Whether files were named and ask for nothing, as after an export that failed. */
  boolean isBlank() {
    return !label.isEmpty()
        && Stream.of(caps, companions, others, setAside).allMatch(List::isEmpty);
  }

  /** Those that are to be installed. */
  List<Wanted> packages() {
    return others.stream().filter(each -> !each.constraint()).toList();
  }

  /** Likewise as the plan shows them. */
  List<String> shown() {
    return packages().stream()
        .map(each -> each.form() == Form.INDEX ? each.requirement().toString() : each.text())
        .map(Secrets::cut)
        .distinct()
        .toList();
  }

  /** The installed packages that must give way to another version, so that their caps lapse. */
  List<String> replacing(Installed installed) {
    return packages().stream()
        .map(Wanted::requirement)
        .filter(
            each ->
                installed.find(each.name()).filter(now -> !each.admits(now.version())).isPresent())
        .map(Requirement::name)
        .toList();
  }

  /** Whether all the rest is there already, with all that it requires. */
  boolean isMetBy(Host host, Installed installed) {
    Deque<Requirement> open = new ArrayDeque<>();
    for (Wanted each : packages()) {
      Requirement wanted = each.requirement();
      if (each.form() != Form.INDEX) {
        Optional<Distribution> found = installedFrom(host, installed, each);
        if (found.isEmpty()) {
          return false;
        }
        String extras = each.text().endsWith("]") ? each.text().replaceFirst(".*\\[", "[") : "";
        Requirement.parse(found.get().name() + extras).ifPresent(open::add);
      }
      if (!wanted.name().isEmpty()) {
        open.add(wanted);
      }
    }
    Map<String, Requirement> limits = new HashMap<>();
    others.forEach(
        each -> limits.merge(each.requirement().name(), each.requirement(), Requirement::and));
    for (Set<Requirement> seen = new HashSet<>(open); !open.isEmpty(); ) {
      Requirement next = open.poll();
      Distribution found = installed.find(next.name()).orElse(null);
      if (PythonSetup.TRITONS.contains(next.name())
          || (found != null && STACK.contains(found.name()))) {
        continue;
      }
      if (found == null
          || !next.and(limits.getOrDefault(next.name(), next)).admits(found.version())) {
        return false;
      }
      found.requires().stream()
          .filter(each -> each.applies(installed.python(), next.extras()) && seen.add(each))
          .forEach(open::add);
    }
    return true;
  }

  /** The package whose installer has noted that very URL or path. */
  static Optional<Distribution> installedFrom(Host host, Installed installed, Wanted wanted) {
    String asked = plain(wanted.text().replaceFirst("^[\\w.\\[\\], -]++@ *", ""));
    return installed.visible().values().stream()
        .filter(
            each ->
                host.value(each.info().resolve("direct_url.json"))
                    .flatMap(JsonReader.FILES::tryRead)
                    .filter(origin -> asked.equals(plain(address(origin))))
                    .filter(
                        origin ->
                            !wanted.text().startsWith("/")
                                || (wanted.form() == Form.EDITABLE)
                                    == JsonReader.at(origin, Boolean.class, "dir_info", "editable")
                                        .orElse(false))
                    .isPresent())
        .findFirst();
  }

  /** As an installer takes it, of what PEP 610 calls a direct URL. */
  static String address(Object origin) {
    return JsonReader.at(origin, String.class, "vcs_info", "vcs").map(vcs -> vcs + "+").orElse("")
        + JsonReader.at(origin, String.class, "url").orElse("")
        + JsonReader.at(origin, String.class, "vcs_info", "requested_revision")
            .map(revision -> "@" + revision)
            .orElse("")
        + JsonReader.at(origin, String.class, "subdirectory")
            .map(folder -> "#subdirectory=" + folder)
            .orElse("");
  }

  /** Without the extras, the login, and whatever else an installer spells in its own way. */
  private static String plain(String address) {
    String url =
        address.startsWith("/")
            ? Path.of(address.replaceFirst("\\[[^]]*]$", "")).toUri().toString()
            : address;
    return url.replaceAll("(?<=://)[^/]*@|[#&](?!subdirectory=)[^&]*|\\.git(?=[@#&]|$)", "")
        .replaceAll("%2[Bb]", "+")
        .replace("&subdirectory=", "#subdirectory=")
        .replaceFirst("/$", "");
  }

  private void add(Option option) {
    if (option.name().matches(".*(index-url|find-links)")
        && CUDA_INDEX.matcher(option.value()).find()) {
      setAside.add(Secrets.cut(option.toString()));
    } else if (!option.name().equals("--require-hashes")) {
      // Each hash is still checked. But that option would ask for one of torch's too.
      options.add(option);
    }
  }

  private void addOfTheStack(Wanted wanted, boolean overruled) {
    Requirement asked = wanted.requirement();
    List<String> clauses =
        asked.clauses().stream()
            .map(
                clause ->
                    clause.replaceFirst("^===", "==").replaceFirst("\\+(?!rocm[0-9.a]+$).*", ""))
            .toList();
    if (overruled && !clauses.isEmpty()) {
      setAside.add("the version of " + asked + ", as you chose the release");
    } else {
      if (wanted.form() != Form.INDEX) {
        setAside.add("the address of " + asked.name());
      } else if (!clauses.equals(asked.clauses()) && asked.toString().contains("+")) {
        setAside.add(asked.toString().replaceFirst(".*\\+", "+") + " of " + asked.name());
      }
      caps.add(new Requirement(asked.name(), List.of(), clauses, ""));
    }
    if (!wanted.constraint() && !asked.name().equals("torch")) {
      companions.add(asked.name());
    }
  }

  private void add(Wanted wanted) {
    Requirement asked = wanted.requirement();
    String name = asked.name();
    if (name.matches(Installed.CUDA_LIBRARY + "|cuda-(toolkit|bindings|pathfinder)|triton-windows")
        || Distribution.isOfTheStack(name)) {
      if (!wanted.constraint()) {
        setAside.add(name);
      }
    } else if (wanted.form() == Form.INDEX && CUDA_PART.matcher(wanted.text()).find()) {
      setAside.add(asked.toString().replaceFirst(".*\\+", "+") + " of " + name);
      String text = CUDA_PART.matcher(wanted.text()).replaceAll("");
      others.add(
          wanted.spelled(text, Requirement.parse(text + ";" + asked.marker()).orElse(asked)));
    } else if (wanted.form() == Form.EDITABLE && !wanted.text().startsWith("/")) {
      // pip would leave a checkout in the environment, which no undo could take back.
      setAside.add("the -e of " + Secrets.cut(wanted.text()));
      others.add(new Wanted(asked, Form.URL, wanted.text(), "", wanted.constraint()));
    } else {
      others.add(wanted);
    }
  }
}
