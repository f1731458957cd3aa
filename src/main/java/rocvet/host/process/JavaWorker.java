package rocvet.host.process;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rocvet.host.Host;
import rocvet.host.UserEnvironment;

/** Both ends of a {@link Worker} that is a second JVM from rocvet's own image. */
public final class JavaWorker {
  /** These would stop a JVM from starting. They travel as the launcher passes them. */
  private static final List<String> HELD_BACK =
      List.of(
          "LC_ALL",
          "JAVA_TOOL_OPTIONS",
          "_JAVA_OPTIONS",
          "JDK_JAVA_OPTIONS",
          "_JAVA_LAUNCHER_DEBUG");

  /**
   * Compiled Java code relies on catching SIGSEGV, whose handler LLVM replaces, so all is
   * interpreted. The stack is as large as a C program's, since hiprtc runs clang on it.
   */
  private static final List<String> FLAGS =
      List.of(
          "-Xint",
          "-Xss16m",
          "-Xrs",
          "-Xms8m",
          "-Xmx128m",
          "-XX:+UseSerialGC",
          "-XX:-UsePerfData",
          "-XX:CompressedClassSpaceSize=64m",
          "-XX:ReservedCodeCacheSize=32m",
          "-Xlog:disable",
          "-XX:-CreateCoredumpOnCrash",
          "-XX:ErrorFile=/dev/null");

  private final OutputStream out = new FileOutputStream(FileDescriptor.out);
  private final BufferedReader in =
      new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));

  private JavaWorker() {}

  /** Runs a class's main method, which gets each file as an argument NAME=PATH. */
  public static Worker start(Host host, Class<?> main, List<Map.Entry<String, Path>> files)
      throws IOException {
    List<String> command = new ArrayList<>(FLAGS);
    Path java = host.installation().resolve("bin/java");
    String module = main.getModule().getName();
    command.addAll(
        main.getModule().isNamed()
            ? List.of("--enable-native-access=" + module, "-m", module + "/" + main.getName())
            : List.of("--enable-native-access=ALL-UNNAMED", "-cp", classPath(), main.getName()));
    files.forEach(file -> command.add(file.getKey() + "=" + host.physical(file.getValue())));
    Map<String, String> variables = new HashMap<>(host.variables());
    variables.put("ROCVET_SAVED", String.join(" ", HELD_BACK));
    for (String name : HELD_BACK) {
      variables.compute("ROCVET_SAVED_" + name, (_, _) -> host.variables().get(name));
      variables.remove(name);
    }
    variables.put("LC_ALL", "C.UTF-8");
    return new Worker(
        ChildProcess.builder(host.as(variables, host.workingDirectory()), java, command));
  }

  /** The child's end. From here on, native code sees the user's own variables. */
  public static JavaWorker attach() {
    ProcessCalls.detach();
    Map<String, String> original = UserEnvironment.restore(System.getenv());
    Set<String> names = new HashSet<>(System.getenv().keySet());
    names.addAll(HELD_BACK);
    for (String name : names) {
      if (!Objects.equals(original.get(name), System.getenv(name))) {
        ProcessCalls.setVariable(name, original.get(name));
      }
    }
    return new JavaWorker();
  }

  /** Empty once rocvet has gone. */
  public Optional<List<String>> request() throws IOException {
    return Optional.ofNullable(in.readLine()).map(line -> List.of(line.split("\t", -1)));
  }

  public void report(Object... fields) throws IOException {
    StringJoiner line = new StringJoiner("\t", Worker.MARK, "");
    for (Object field : fields) {
      String text = field.toString().replace('\t', ' ').replace('\n', ' ');
      line.add(text.substring(0, Math.min(text.length(), 600)));
    }
    print(line.toString());
  }

  /** One write, which a pipe never mixes with another thread's if it is short. */
  public void print(String text) throws IOException {
    out.write(("\n" + text + "\n").getBytes(StandardCharsets.UTF_8));
  }

  /** The child starts in the user's folder, so its entries must be absolute. */
  private static String classPath() {
    return Stream.of(System.getProperty("java.class.path", "").split(":", -1))
        .map(entry -> Path.of(entry).toAbsolutePath().toString())
        .collect(Collectors.joining(":"));
  }
}
