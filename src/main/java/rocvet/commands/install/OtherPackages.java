package rocvet.commands.install;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.commands.install.RequirementsFile.Form;
import rocvet.commands.install.RequirementsFile.Wanted;
import rocvet.facts.PythonPackage;
import rocvet.facts.PythonSetup;
import rocvet.facts.Requirement;
import rocvet.facts.Secrets;
import rocvet.host.Disk;
import rocvet.host.FileTree;
import rocvet.host.Host;
import rocvet.repair.Distribution;
import rocvet.repair.InstallFolder;
import rocvet.text.JsonReader;
import rocvet.text.Shell;

/**
 * Has the installer resolve a project's requirements around the ROCm stack, from the user's own
 * indexes, and fetch them to where that stack is. So they come with it, or nothing does.
 */
final class OtherPackages {
  /** What uv says that it would install. */
  private static final Pattern PLANNED = Pattern.compile(" \\+ ([\\w.-]+)(==\\S+| @ \\S+).*");

  /** Ubuntu 22.04 has such a pip. */
  private static final String TOO_OLD = "no such option: --(dry-run|report)";

  private final Requirements wanted;
  private final Installed installed;
  private final PackageTool tool;
  private final InstallFolder folder;
  private final Host host;
  private final Secrets secrets = new Secrets();
  private final List<String> options = new ArrayList<>();
  private PackageTool resolver;
  private int files;

  OtherPackages(
      Requirements wanted, Plan plan, Installed installed, PackageTool tool, InstallFolder folder) {
    this.wanted = wanted;
    this.installed = installed;
    this.tool = tool;
    resolver = tool;
    this.folder = folder;
    host = folder.host();
    wanted.options().forEach(option -> options.add(option.toString()));
    if (!plan.index().wheels().isEmpty()) {
      options.add("--find-links " + plan.index().url());
    }
    options.forEach(secrets::learn);
    wanted.others().forEach(each -> secrets.learn(each.text()));
  }

  /**
   * The plan with the companions that these packages need. A conflict shows here, before gigabytes
   * have been fetched.
   */
  Plan complete(Plan plan) throws IOException {
    Map<String, String> needed = resolve(plan, List.of());
    List<Requirement> pins = new ArrayList<>(plan.pins());
    plan.offered().stream().filter(pin -> needed.containsKey(pin.name())).forEach(pins::add);
    for (String name : PythonSetup.COMPANIONS) {
      if (needed.containsKey(name)
          && pins.stream().noneMatch(pin -> pin.name().equals(name))
          && (installed.find(name).isEmpty() || plan.dropped().contains(name))) {
        throw Refusal.because(
            wanted.label()
                + " needs "
                + name
                + ", and this torch's index has none. Choose another torch with --torch.");
      }
    }
    return plan.with(pins);
  }

  /** Fetches them, and all that the fetched stack needs from outside its own index. */
  void fetch(Plan plan, List<Distribution> stack) throws IOException {
    Map<String, String> needed = resolve(plan, stack);
    needed.keySet().removeIf(Fetcher::isOnlyOnItsIndex);
    List<String> plain = new ArrayList<>();
    List<String> hashed = new ArrayList<>();
    List<String> paths = new ArrayList<>();
    for (Wanted each : wanted.others()) {
      String name = each.requirement().name();
      String line = each.form() == Form.INDEX ? needed.get(name) : each.text();
      if (each.form() != Form.INDEX && !each.constraint()) {
        Distribution there = Requirements.installedFrom(host, installed, each).orElse(null);
        needed.remove(there == null ? name : there.name());
        if (there == null && each.form() == Form.URL) {
          (each.options().contains("--hash") ? hashed : plain).add(line + " " + each.options());
        } else if (there == null) {
          paths.addAll(arguments(each));
        }
      } else if (each.form() == Form.INDEX && line != null && !each.options().isEmpty()) {
        needed.remove(name);
        (each.options().contains("--hash") ? hashed : plain).add(line + " " + each.options());
      }
    }
    needed.values().stream().filter(line -> !line.contains(" @ ")).forEach(plain::add);
    stage(plain, paths);
    // One hash makes pip ask for that of every package in the same run.
    stage(hashed, List.of());
    // What is left is at a URL that only another package names.
    folder.staged().forEach(each -> needed.remove(each.name()));
    stage(List.copyOf(needed.values()), List.of());
  }

  private void stage(List<String> lines, List<String> paths) throws IOException {
    if (!lines.isEmpty() || !paths.isEmpty()) {
      List<String> words = new ArrayList<>(List.of("-r", write(options, lines)));
      words.addAll(paths);
      tool.fetch(wanted.label(), words, folder, secrets::hide);
    }
  }

  /** By name, a requirement for each package that the installer would put in. */
  private Map<String, String> resolve(Plan plan, List<Distribution> stack) throws IOException {
    Path stubs = folder.scratch().resolve("stubs-" + ++files);
    new FileTree(host).makeFolders(stubs);
    List<String> lines = new ArrayList<>();
    List<String> limits = new ArrayList<>();
    for (StubWheel stub : present(plan, stack)) {
      // Named first, and in its own spelling, for the sake of pip 23.0.
      stub.requires().forEach(each -> lines.addFirst(PackageTool.spelled(each)));
      lines.add(stub.write(host, stubs));
    }
    for (Requirement pin : plan.offered()) {
      limits.add(
          new StubWheel(pin.name(), pin.pinned().orElseThrow(), List.of()).write(host, stubs));
    }
    List<String> words = new ArrayList<>();
    for (Wanted each : wanted.others()) {
      if (each.form() == Form.INDEX || each.form() == Form.URL) {
        (each.constraint() ? limits : lines).add(each.line());
      } else if (!each.constraint()) {
        words.addAll(arguments(each));
      }
    }
    words.addAll(List.of("-r", write(options, lines), "-c", write(List.of(), limits)));
    Path report = stubs.resolve("report.json");
    if (tool.uv() == null) {
      words.addAll(List.of("--report", host.physical(report).toString()));
    }
    PackageTool.Answer answer = resolver.dryRun(words, folder);
    if (answer.says(TOO_OLD)) {
      resolver = tool.withNewerPip(folder).orElse(tool);
      answer = resolver.dryRun(words, folder);
    }
    if (answer.failed()) {
      throw refusal(answer, plan);
    }
    return tool.uv() == null ? reported(host.text(report)) : listed(answer.lines());
  }

  /**
   * The stack as it will be. Of a package that is still to be fetched, only the version is known.
   */
  private List<StubWheel> present(Plan plan, List<Distribution> fetched) {
    Map<String, StubWheel> stubs = new LinkedHashMap<>();
    List<Distribution> staying =
        installed.visible().values().stream()
            .filter(each -> plan.torch().isEmpty() && Fetcher.isOnlyOnItsIndex(each.name()))
            .toList();
    staying.forEach(each -> stubs.put(each.name(), stub(each.name(), each.version(), List.of())));
    for (Requirement pin : plan.pins()) {
      pin.pinned().ifPresent(at -> stubs.put(pin.name(), stub(pin.name(), at, List.of())));
    }
    fetched.forEach(
        each -> stubs.put(each.name(), stub(each.name(), each.version(), each.requires())));
    // What requires Triton works with ROCm's, whose files PyPI's would write over.
    PythonSetup.TRITONS.stream()
        .flatMap(name -> Stream.ofNullable(stubs.get(name)))
        .findFirst()
        .ifPresent(own -> stubs.putIfAbsent("triton", stub("triton", own.version(), List.of())));
    return List.copyOf(stubs.values());
  }

  private StubWheel stub(String name, String version, List<Requirement> requires) {
    return new StubWheel(
        name,
        version,
        requires.stream()
            .filter(each -> !Fetcher.isOnlyOnItsIndex(each.name()))
            .filter(each -> each.applies(installed.python(), List.of()))
            .toList());
  }

  private List<String> arguments(Wanted local) {
    if (local.form() != Form.EDITABLE) {
      return List.of(local.text());
    }
    // Without it, an old pip runs `setup.py develop`, which writes outside the staging folder.
    return tool.uv() == null
        ? List.of("--use-pep517", "-e", local.text())
        : List.of("-e", local.text());
  }

  private static Map<String, String> reported(String report) {
    Map<String, String> needed = new LinkedHashMap<>();
    List<?> all =
        JsonReader.at(JsonReader.FILES.read(report), List.class, "install").orElse(List.of());
    for (Object each : all) {
      String name = JsonReader.at(each, String.class, "metadata", "name").orElse("");
      String version = JsonReader.at(each, String.class, "metadata", "version").orElse("");
      String source =
          JsonReader.at(each, Object.class, "download_info")
              .filter(_ -> JsonReader.at(each, Boolean.class, "is_direct").orElse(false))
              .map(origin -> " @ " + Requirements.address(origin))
              .orElse("==" + version);
      needed.put(PythonPackage.normalName(name), name + source);
    }
    return needed;
  }

  private static Map<String, String> listed(List<String> lines) {
    Map<String, String> needed = new LinkedHashMap<>();
    for (String line : lines) {
      Matcher match = PLANNED.matcher(line);
      if (match.matches()) {
        needed.put(PythonPackage.normalName(match.group(1)), match.group(1) + match.group(2));
      }
    }
    return needed;
  }

  private Refusal refusal(PackageTool.Answer answer, Plan plan) {
    if (answer.says(TOO_OLD)) {
      return Refusal.failed(
          "-r needs pip 22.2 or later, and none could be fetched. Upgrade pip, and run this again.",
          Shell.quote(tool.python()) + " -m pip install --upgrade pip");
    }
    tool.show(answer, secrets::hide);
    String torch =
        plan.torch().or(() -> installed.find("torch").map(Distribution::version)).orElse("");
    String start = tool.name() + " could not ";
    String above = "; its own message is above. ";
    if (answer.lacksAccess()) {
      return Refusal.failed(
          start + "fetch what " + wanted.label() + " needs" + above + "Check the network.");
    }
    return answer.says("No module named 'torch'")
        ? Refusal.because(
            "A package is built against torch, which must be there first"
                + above
                + "Take its line out, run this again, and then install it with"
                + " --no-build-isolation.")
        : Refusal.because(
            start
                + "fit "
                + wanted.label()
                + " to torch "
                + torch
                + above
                + "Change the line that it names, or choose another torch with --torch.");
  }

  /** A line may hold a login, which no other user may read, as they could in an argument. */
  private String write(List<String> first, List<String> lines) throws IOException {
    Path file = folder.scratch().resolve("requirements-" + ++files + ".txt");
    String text = String.join("\n", Stream.concat(first.stream(), lines.stream()).toList()) + "\n";
    new Disk(host).create(file, text.getBytes(StandardCharsets.UTF_8), 0600);
    return host.physical(file).toString();
  }
}
