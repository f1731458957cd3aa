package rocvet.host.process;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import rocvet.host.Host;

/** Runs a program that writes to the user's terminal itself, and so can draw its progress there. */
public final class AttachedProcess {
  private AttachedProcess() {}

  /** All its output goes to stderr. It does not outlive this process. Returns its exit status. */
  public static int run(Host host, Path program, List<String> arguments) throws IOException {
    ProcessBuilder builder =
        ChildProcess.builder(host, host.physical(program), arguments)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(new File("/dev/stderr")))
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    try (ChildProcess child = ChildProcess.start(builder, ChildProcess.Stop.ASK_FIRST, () -> {})) {
      child.process.getOutputStream().close();
      return child.process.waitFor();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted", e);
    }
  }
}
