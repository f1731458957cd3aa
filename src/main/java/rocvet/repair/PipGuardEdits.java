package rocvet.repair;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.causes.remedies.ProjectToml;
import rocvet.facts.Facts;
import rocvet.facts.PipGuard;
import rocvet.facts.Secrets;
import rocvet.host.Host;
import rocvet.survey.python.PipConfig;

/**
 * Makes and lifts the pip guard: a file of pins, which the environment's pip.conf names. It only
 * adds lines to that file, so lifting it gives the user's own back, whatever they have changed.
 */
public record PipGuardEdits(Host host, Path prefix) {
  private static final String SECTION = "install";

  /** Stands above a header that is rocvet's too. */
  private static final String REMARK =
      "# "
          + PipGuard.FILE
          + " keeps the ROCm PyTorch. To lift that, delete the lines that name it.";

  private static final String HEADING =
      """
      # `rocvet install` wrote this, and pip.conf names it, so that pip keeps the ROCm PyTorch.
      # For another torch, run `rocvet install --torch VERSION`, or delete its line in pip.conf.
      # A package that is built against torch needs pip's --no-build-isolation.
      """;

  /** For these packages; none without a ROCm torch. What torch itself pins needs no pin. */
  public static List<String> pins(List<Distribution> packages) {
    List<String> pins =
        packages.stream()
            .filter(each -> each.name().matches("torch.*|.*triton.*"))
            .filter(each -> ProjectToml.isRocms(each.name(), each.version()))
            .map(each -> each.name() + "==" + each.version())
            .sorted()
            .toList();
    return pins.stream().anyMatch(pin -> pin.startsWith("torch==")) ? pins : List.of();
  }

  public Path file() {
    return host.real(prefix).resolve(PipGuard.FILE);
  }

  public Path config() {
    return Edit.own(host, prefix.resolve(PipConfig.FILE), prefix);
  }

  static boolean isPart(Path path) {
    return path.endsWith(PipGuard.FILE) || path.endsWith(PipConfig.FILE);
  }

  /**
   * The edits after which it holds these pins, or with none is lifted. In their order, pip.conf
   * never names a file that is not there.
   */
  public List<Edit> holding(List<String> pins) throws IOException {
    String config = Edit.read(host, config());
    String users = config == null ? null : without(config);
    List<Edit> edits = new ArrayList<>();
    if (pins.isEmpty()) {
      add(edits, config(), users);
      add(edits, file(), null);
      return edits;
    }
    PipConfig own = PipConfig.parse(Objects.requireNonNullElse(users, ""));
    StringBuilder text = new StringBuilder(HEADING);
    pins.forEach(pin -> text.append(pin).append('\n'));
    // This setting takes the place of one in any other file or section.
    if (own.constraints(SECTION).isEmpty()) {
      for (String other : PipConfig.usersConstraints(host, prefix)) {
        if (!other.matches("/.*|\\w+://.*") || !Secrets.cut(other).equals(other)) {
          throw new IOException("pins would take the place of the constraints that pip has now");
        }
        text.append("-c ").append(other).append('\n');
      }
    }
    add(edits, file(), Edit.bytesOf(text.toString()));
    add(edits, config(), with(own, PipConfig.urlOf(host, file())));
    return edits;
  }

  /** For the packages that are installed now. One that cannot be renewed is lifted. */
  List<Edit> renewing(Facts facts) throws IOException {
    Path site = Objects.requireNonNull(facts.python().environment()).site();
    try {
      return holding(site == null ? List.of() : pins(Distribution.in(host, site)));
    } catch (IOException e) {
      return holding(List.of());
    }
  }

  /** Lifts it if it is dead, or holds a package that this install added and that is now gone. */
  List<Edit> afterUndoing(Manifest install) throws IOException {
    List<String> gone = new ArrayList<>();
    install.added().forEach(each -> gone.add(each.name() + "==" + each.version()));
    install.removed().forEach(each -> gone.remove(each.name() + "==" + each.version()));
    boolean stale = host.isAbsent(file()) || host.text(file()).lines().anyMatch(gone::contains);
    boolean there = host.exists(file()) || PipConfig.guard(host, prefix).isPresent();
    return there && stale ? holding(List.of()) : List.of();
  }

  private void add(List<Edit> edits, Path file, @Nullable String content) throws IOException {
    String now = Edit.read(host, file);
    if (!Objects.equals(now, content)) {
      edits.add(Edit.ofText(host, file, now, content));
    }
  }

  static String with(PipConfig config, String url) throws IOException {
    List<String> lines = new ArrayList<>(config.lines());
    Optional<PipConfig.Setting> header = config.find(SECTION, "");
    Optional<PipConfig.Setting> setting = config.find(SECTION, PipConfig.CONSTRAINT);
    if (setting.isPresent()) {
      String indent = PipConfig.indentOf(lines.get(setting.get().first()));
      lines.add(setting.get().last() + 1, indent + "    " + url);
    } else {
      int at = header.map(found -> found.first() + 1).orElse(0);
      // A line that is indented further would be taken for more of this value.
      String indent =
          config.settings().stream()
              .filter(next -> next.first() >= at)
              .findFirst()
              .map(next -> PipConfig.indentOf(lines.get(next.first())))
              .orElse("");
      lines.add(at, indent + PipConfig.CONSTRAINT + " = " + url);
      if (header.isEmpty()) {
        lines.addAll(0, List.of(REMARK, "[" + SECTION + "]"));
      }
    }
    String text = String.join("\n", lines);
    List<String> expected = new ArrayList<>(config.constraints(SECTION));
    expected.add(url);
    if (!PipConfig.parse(text).constraints(SECTION).equals(expected)
        || config.settings().stream().anyMatch(each -> each.section().isEmpty())) {
      throw new IOException("rocvet cannot make out this environment's " + PipConfig.FILE);
    }
    return text;
  }

  /** Null if nothing else is in it. */
  static @Nullable String without(String text) {
    PipConfig config = PipConfig.parse(text);
    PipConfig.Setting setting = config.find(SECTION, PipConfig.CONSTRAINT).orElse(null);
    if (setting == null || setting.words().stream().noneMatch(PipConfig::isGuard)) {
      return text;
    }
    List<String> lines = new ArrayList<>(config.lines());
    boolean alone = setting.words().stream().allMatch(PipConfig::isGuard);
    for (int at = setting.last(); at >= setting.first(); at--) {
      String line = lines.get(at);
      String rest = line;
      for (String word : PipConfig.words(line.replaceFirst("(?i)^\\s*constraint\\s*[=:]", ""))) {
        rest = PipConfig.isGuard(word) ? rest.replace(word, "") : rest;
      }
      if (!rest.equals(line) && (rest.isBlank() || (alone && at == setting.first()))) {
        lines.remove(at);
      } else {
        lines.set(at, rest);
      }
    }
    int remark = lines.indexOf(REMARK);
    List<PipConfig.Setting> left =
        PipConfig.parse(String.join("\n", lines)).settings().stream()
            .filter(each -> each.section().equals(SECTION))
            .toList();
    if (remark >= 0 && left.size() == 1 && left.getFirst().first() == remark + 1) {
      lines.remove(remark + 1);
    }
    lines.remove(REMARK);
    String rest = String.join("\n", lines);
    return rest.isEmpty() ? null : rest;
  }
}
