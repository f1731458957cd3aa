package rocvet.commands.install;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import rocvet.fuzz.FuzzTarget;
import rocvet.repair.Edit;
import rocvet.survey.python.UvLock;
import rocvet.text.Toml;

/** TOML: a uv.lock if the input begins with a v, and else a pyproject.toml. */
class ProjectFuzzTest extends FuzzTarget {
  @Override
  protected List<byte[]> seeds() throws IOException {
    return List.of(
        Edit.bytes(PyprojectEditTest.PROJECT),
        Edit.bytes(PyprojectEdit.apply(PyprojectEditTest.PROJECT, PyprojectEditTest.ROCM)),
        Edit.bytes(
            """
            version = 1
            [[package]]
            name = "a"
            source = { virtual = "." }
            dependencies = [{ name = "torch", extra = ["b"], marker = "os_name != 'nt'" }]
            [[package]]
            name = "torch"
            version = "2.9.1"
            [package.optional-dependencies]
            b = [{ name = "a" }]
            """));
  }

  @Override
  protected Object parse(byte[] input) throws IOException {
    var text = new String(input, StandardCharsets.ISO_8859_1);
    return text.startsWith("v")
        ? UvLock.synced(text, Toml.parse(""), null)
        : PyprojectEdit.apply(text, PyprojectEditTest.ROCM);
  }
}
