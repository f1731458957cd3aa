package rocvet.survey.script;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.host.Host;
import rocvet.shell.eval.Call;
import rocvet.shell.eval.FileView;
import rocvet.shell.eval.State;
import rocvet.shell.eval.Truth;
import rocvet.shell.eval.Unknown;
import rocvet.shell.eval.Variable;
import rocvet.survey.script.Launch.Rank;
import rocvet.tables.KnownVariable;

/** The command lines of Docker, Podman and Apptainer: which devices and variables get in. */
record Containers(Launches launches) {
  private static final Pattern ENGINE_VALUED =
      Pattern.compile(
          "-H|--(host|context|config|log-level|(run)?root|tmpdir|storage-(opt|driver)|runtime"
              + "|cgroup-manager|events-backend|connection|url|namespace)");
  private static final Pattern DOCKER_SWITCHES =
      Pattern.compile(
          "-[ditPq]|--(rmi?|privileged|init|interactive|tty|detach|read-only(-tmpfs)?|sig-proxy|help"
              + "|publish-all|no-healthcheck|no-hosts|oom-kill-disable|quiet|replace|env-host"
              + "|http-proxy|use-api-socket|rootfs|unsetenv-all|tls-verify)");
  private static final Pattern APPTAINER_VALUED =
      Pattern.compile(
          "-[BHoWS]|--(bind|mount|home|overlay|env|env-file|pwd|cwd|workdir|scratch|no-mount|app"
              + "|hostname|network|network-args|dns|security|(add|drop)-caps|fusemount|device"
              + "|cpus|memory|apply-cgroups|pem-path|config)");
  private static final Pattern FOR_GPUS =
      Pattern.compile("(?i)rocm|torch|vllm|comfy|diffusion|sglang");
  private static final Pattern RENDER_NODE = Pattern.compile("/dev/dri/renderD([0-9]{1,6})\\b");
  private static final Pattern ALWAYS_ROCM = Pattern.compile("(?m)^ *always use rocm *= *yes");

  Truth run(Call call) {
    boolean docker = !call.program().matches("apptainer|singularity");
    List<String> words =
        Flags.of(call.arguments(), ENGINE_VALUED).rest().stream()
            .dropWhile(word -> word.equals("container"))
            .toList();
    String verb = words.isEmpty() ? "" : words.getFirst();
    if (verb.equals("start")
        || (verb.equals("compose") && words.stream().anyMatch(word -> word.matches("up|run")))) {
      return call.shell()
          .subshell(
              () -> {
                call.state().clearVariables();
                return enter(call, unread(call), List.of(), false);
              });
    }
    if (!verb.matches(docker ? "run|exec" : "run|exec|shell")) {
      call.shell().files().makeAny();
      return Wrappers.start(call, List.of());
    }
    List<String> rest = words.subList(1, words.size());
    return call.shell().subshell(() -> docker ? docker(call, verb, rest) : apptainer(call, rest));
  }

  /** One whose engine's options say nothing that is understood. */
  Truth unknown(Call call, List<String> command) {
    return enter(call, unread(call), command, true);
  }

  private static Container unread(Call call) {
    return new Container("a container", null, call.place(), null, Set.of(), Set.of());
  }

  private Truth docker(Call call, String verb, List<String> words) {
    Flags flags = Flags.of(words, name -> !DOCKER_SWITCHES.matcher(name).matches());
    State state = call.state();
    List<String> given = flags.values("-e", "--env");
    Map<String, Variable> passed = new HashMap<>();
    given.stream()
        .filter(name -> !name.contains("=") && state.get(name).passedOn() != null)
        .forEach(name -> passed.put(name, state.get(name)));
    state.clearVariables();
    flags.values("--env-file").forEach(name -> VariablesFile.DOCKER.read(call, name));
    passed.forEach(state::put);
    given.forEach(word -> Wrappers.export(call, word));
    state.moveTo(Unknown.TEXT);

    String image = image(flags);
    String devices = String.join(" ", flags.values("--device"));
    String lacks = verb.equals("run") ? dockerLacks(call, flags, devices) : null;
    Set<Integer> nodes =
        !flags.whole()
                || flags.has("--privileged")
                || Unknown.isIn(devices)
                || devices.matches(".*/dev/dri/?([: ].*)?")
            ? Set.of()
            : RENDER_NODE
                .matcher(devices)
                .results()
                .map(node -> Integer.valueOf(node.group(1)))
                .collect(Collectors.toSet());
    List<String> command = new ArrayList<>(flags.values("--entrypoint"));
    flags.rest().stream().skip(1).forEach(command::add);
    String engine = call.program().equals("podman") ? "podman" : "docker";
    Container container =
        new Container(
            engine, verb.equals("run") ? image : null, call.place(), lacks, nodes, Set.of());
    return enter(
        call, container, command, flags.has("--gpus") || devices.matches(".*/dev/(kfd|dri).*"));
  }

  private static @Nullable String dockerLacks(Call call, Flags flags, String devices) {
    Host host = call.shell().files().host();
    // AMD's container toolkit passes the devices by other means.
    boolean toolkit =
        devices.contains("amd.com/")
            || flags.values("--runtime").stream()
                .anyMatch(name -> !name.matches("nvidia|runc|crun"))
            || call.state().variables().containsKey("AMD_VISIBLE_DEVICES")
            || (flags.has("--gpus") && host.which("amd-ctk").isPresent());
    if (toolkit
        || !flags.whole()
        || flags.has("--privileged")
        || Unknown.isIn(devices)
        || devices.contains("/dev/dxg")
        || bindsDevices(flags.values("-v", "--volume", "--mount"))) {
      return null;
    }
    List<String> missing = new ArrayList<>();
    if (!devices.contains("/dev/kfd")) {
      missing.add("--device /dev/kfd");
    }
    if (!devices.matches(".*/dev/dri(/?([: ].*)?|/(renderD|by-path).*)")) {
      missing.add("--device /dev/dri");
    }
    return missing.isEmpty()
        ? null
        : "`" + call.program() + " run` has no " + String.join(" and no ", missing);
  }

  private Truth apptainer(Call call, List<String> words) {
    Flags flags = Flags.of(words, APPTAINER_VALUED);
    State state = call.state();
    Map<String, Variable> outside = new HashMap<>(state.variables());
    boolean all = flags.has("-C", "--containall", "--compat") || isSet(outside, "CONTAINALL");
    boolean contained = all || flags.has("-c", "--contain") || isSet(outside, "CONTAIN");
    List<String> binds = new ArrayList<>(flags.values("-B", "--bind", "--mount"));
    binds.addAll(settings(outside, "BIND(PATH)?|MOUNT"));
    boolean lacks =
        contained
            && flags.whole()
            && !flags.has("--rocm", "--device")
            && settings(outside, "ROCM").isEmpty()
            && !bindsDevices(binds)
            && !alwaysUsesRocm(call.shell().files().host());
    if (all || flags.has("-e", "--cleanenv") || isSet(outside, "CLEANENV")) {
      state.clearVariables();
    }
    for (String prefix : List.of("SINGULARITYENV_", "APPTAINERENV_")) {
      outside.forEach(
          (name, variable) -> {
            if (name.startsWith(prefix) && variable.passedOn() != null) {
              state.put(name.substring(prefix.length()), variable);
            }
          });
    }
    flags.values("--env-file").forEach(name -> VariablesFile.APPTAINER.read(call, name));
    for (String list : flags.values("--env")) {
      Stream.of(list.split(",(?=\\w+=)", -1)).forEach(word -> Wrappers.export(call, word));
    }
    String why = "`" + call.program() + "` has --contain" + (all ? "all" : "") + " and no --rocm";
    Set<String> inherited =
        outside.keySet().stream()
            .filter(name -> KnownVariable.isKept(name, ""))
            .filter(name -> state.get(name).equals(outside.get(name)))
            .collect(Collectors.toSet());
    Container container =
        new Container(
            "apptainer",
            imageFile(call, image(flags)),
            call.place(),
            lacks ? why : null,
            Set.of(),
            inherited);
    return enter(
        call, container, flags.rest().stream().skip(1).toList(), flags.has("--rocm", "--nv"));
  }

  /** By a name that holds in the user's own folder, which the script may have left. */
  private static @Nullable String imageFile(Call call, @Nullable String image) {
    boolean moved =
        !call.state().folder().equals(call.shell().files().host().workingDirectory().toString());
    return image == null || !moved || image.contains("://")
        ? image
        : FileView.resolve(call.state(), image)
            .map(file -> file.normalize().toString())
            .orElse(null);
  }

  /** The values of the variables that stand for an option. */
  private static List<String> settings(Map<String, Variable> variables, String option) {
    Pattern name = Pattern.compile("(APPTAINER|SINGULARITY)_(" + option + ")");
    return variables.entrySet().stream()
        .filter(variable -> name.matcher(variable.getKey()).matches())
        .flatMap(variable -> Stream.ofNullable(variable.getValue().passedOn()))
        .toList();
  }

  private static boolean isSet(Map<String, Variable> variables, String option) {
    return settings(variables, option).stream().anyMatch(value -> value.matches("1|true"));
  }

  private static boolean bindsDevices(List<String> binds) {
    return binds.stream()
        .flatMap(list -> Stream.of(list.split("[,:=]", -1)))
        .anyMatch(path -> path.matches("/dev/?|/dev/(kfd|dri).*|\0\0+"));
  }

  private static boolean alwaysUsesRocm(Host host) {
    return Stream.of("/etc/apptainer/apptainer.conf", "/etc/singularity/singularity.conf")
        .flatMap(file -> host.value(Path.of(file)).stream())
        .anyMatch(ALWAYS_ROCM.asPredicate());
  }

  /** A word that is not known may have been the image, and not more options. */
  private static @Nullable String image(Flags flags) {
    return flags.rest().isEmpty()
            || Unknown.isIn(flags.rest().getFirst())
            || flags.all().stream().anyMatch(flag -> Unknown.isIn(flag.name()))
        ? null
        : flags.rest().getFirst();
  }

  private Truth enter(Call call, Container container, List<String> command, boolean asksForGpus) {
    call.state().skipSetUp(call.doubt(2, "the image has variables of its own"));
    call.state().put("PATH", Variable.exported(Unknown.TEXT, null));
    return launches.inContainer(
        call,
        container,
        () -> {
          int before = launches.started();
          Wrappers.start(call, command);
          if (launches.started() == before) {
            String image = container.image();
            boolean forGpus = asksForGpus || (image != null && FOR_GPUS.matcher(image).find());
            launches.add(call, forGpus ? Rank.MAIN : Rank.MINOR);
          }
          return Truth.UNKNOWN;
        });
  }
}
