package rocvet.survey.script;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import rocvet.fuzz.FuzzTarget;

class ModuleFileFuzzTest extends FuzzTarget {
  @Override
  protected List<byte[]> seeds() {
    return Stream.of(ModulesTest.LUA, ModulesTest.TCL)
        .map(text -> text.getBytes(StandardCharsets.UTF_8))
        .toList();
  }

  @Override
  protected Object parse(byte[] input) throws IOException {
    var text = new String(input, StandardCharsets.UTF_8);
    return ModuleFile.read(text, !text.startsWith("#"), "rocm/6.4", name -> name);
  }
}
