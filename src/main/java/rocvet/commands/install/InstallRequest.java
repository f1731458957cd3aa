package rocvet.commands.install;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.causes.remedies.Reinstall;
import rocvet.cli.Invocation;
import rocvet.facts.PythonPackage;
import rocvet.facts.PythonSetup;
import rocvet.facts.Secrets;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.text.BadInputException;
import rocvet.text.Shell;

/**
 * What the user asks of an install. What they left out is null.
 *
 * @param asked the companions that were named, Triton among them
 * @param torch a series, a release or a whole version
 * @param files the requirements files, as they were named
 * @param pin whether later installs are to be held to this one
 */
public record InstallRequest(
    List<String> asked,
    @Nullable String torch,
    boolean nightly,
    @Nullable PackageIndex index,
    @Nullable Path venv,
    List<String> files,
    boolean pin) {

  /** From those of the options that the command has. */
  public static InstallRequest of(Invocation call, List<String> packages) {
    Host host = call.host();
    return new InstallRequest(
        packages.stream()
            .map(InstallRequest::companion)
            .filter(name -> !name.equals("torch"))
            .distinct()
            .toList(),
        call.value("--torch").map(InstallRequest::version).orElse(null),
        call.has("--nightly"),
        call.value("--index-url").map(text -> PackageIndex.named(host, text)).orElse(null),
        call.value("--venv").map(text -> folder(host, "--venv", text)).orElse(null),
        call.values("--requirement"),
        !call.has("--no-pin"));
  }

  InstallRequest asking(List<String> more) {
    List<String> all = Stream.concat(asked.stream(), more.stream()).distinct().toList();
    return new InstallRequest(all, torch, nightly, index, venv, files, pin);
  }

  /** The same, but with the choice of build left to rocvet. */
  InstallRequest ofAnyBuild() {
    return new InstallRequest(asked, null, false, null, venv, files, pin);
  }

  /** The command that asks for it again. */
  String command(CauseContext context) {
    return withoutVenv(context) + (venv == null ? "" : " --venv " + Shell.quote(venv));
  }

  /** Likewise in a new environment. */
  String inNewVenv(CauseContext context) {
    return withoutVenv(context) + " --venv " + Reinstall.NEW_VENV;
  }

  private String withoutVenv(CauseContext context) {
    List<String> words = new ArrayList<>(asked);
    files.forEach(file -> words.addAll(List.of("-r", Secrets.cut(file))));
    words.addAll(torch == null ? List.of() : List.of("--torch", torch));
    words.addAll(nightly ? List.of("--nightly") : List.of());
    words.addAll(index == null ? List.of() : List.of("--index-url", index.toString()));
    words.addAll(pin ? List.of() : List.of("--no-pin"));
    return context.command("install")
        + words.stream().map(word -> " " + Shell.quote(word)).collect(Collectors.joining());
  }

  /** Whether that whole version of torch is one that --torch and --nightly allow. */
  boolean allows(String version) {
    String release = Version.parse(version).map(Version::toString).orElse("");
    return (!nightly || OfferedBuilds.isNightly(version))
        && (torch == null
            || torch.equals(version)
            || torch.equals(PythonPackage.publicPart(version))
            || (release + ".").startsWith(torch + "."));
  }

  /** A shell leaves the ~ of --venv=~/x as it is. */
  static Path folder(Host host, String option, String text) {
    if (text.isBlank()) {
      throw new BadInputException(option + " needs a value, and was given an empty one");
    }
    return host.expanded(text).normalize();
  }

  private static String version(String text) {
    String version = text.strip().replaceFirst("^(torch)?==|^v", "").replaceFirst("\\.\\*$", "");
    if (!version.matches("[0-9]+(\\.\\w+){0,5}(\\+[\\w.]+)?")) {
      throw new BadInputException("--torch " + text + ": not a version such as 2.9 or 2.9.1");
    }
    // The release of a CUDA build, as it stands in a requirements file, means the same release.
    return version.replaceFirst("\\+(cu[0-9]+|cpu)$", "");
  }

  private static String companion(String text) {
    String name = PythonPackage.normalName(text);
    if (PythonSetup.TRITONS.contains(name)) {
      return "triton";
    }
    if (!name.equals("torch") && !PythonSetup.COMPANIONS.contains(name)) {
      throw new BadInputException(
          Secrets.cut(text)
              + ": install takes only the names torchvision, torchaudio and triton; choose torch's"
              + " version with --torch, and list other packages in a file for -r");
    }
    return name;
  }
}
