package rocvet.survey.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.host.Host;
import rocvet.testing.Tree;

class ModulesTest {
  static final String LUA =
      """
      help([==[ Sets up ROCm (see "the guide") ]==])
      local root = "/sw/" .. myModuleName() -- where it is
      if not ( isloaded("base") ) then load("base") end
      setenv("ROCM_PATH", root)
      prepend_path("LD_LIBRARY_PATH", pathJoin(root, "lib"))
      """;
  static final String TCL =
      """
      #%Module1.0
      proc ModulesHelp { } { puts stderr {Sets up ROCm} }
      set root /sw/rocm; if { ![ is-loaded base ] } { module load base }
      setenv ROCM_PATH $root
      prepend-path LD_LIBRARY_PATH "${root}/lib"
      """;

  private final Tree files =
      Tree.temporary()
          .write("/m/base.lua", "setenv('HSA_XNACK', 1)")
          .write("/m/rocm/5.7.lua", "setenv('HSA_ENABLE_SDMA', '0')")
          .folder("/sw/rocm");
  private final Map<String, String> variables = new HashMap<>(Map.of("MODULEPATH", "/m"));

  @ParameterizedTest
  @ValueSource(strings = {"6.4.lua", "6.4"})
  void followsAPlainModuleAndWhatItLoads(String name) throws IOException {
    files.write("/m/rocm/" + name, name.endsWith(".lua") ? LUA : TCL);
    var launch = after("module load rocm");
    assertThat(launch.unread()).isNull();
    assertThat(launch.value("ROCM_PATH")).isEqualTo("/sw/rocm");
    assertThat(launch.placeOf("ROCM_PATH").orElseThrow()).hasToString("/m/rocm/" + name + ":4");
    assertThat(launch.value("LD_LIBRARY_PATH")).isEqualTo("/sw/rocm/lib");
    assertThat(launch.value("HSA_XNACK")).isEqualTo("1");
    assertThat(after("ml rocm/6.4; ml -rocm").value("ROCM_PATH")).isNull();
  }

  @Test
  void takesTheMarkedDefaultAndSwapsVersions() throws IOException {
    files.write("/m/rocm/6.4.lua", LUA).link("/m/rocm/default", "/m/rocm/5.7.lua");
    assertThat(after("module load rocm").value("HSA_ENABLE_SDMA")).isEqualTo("0");
    assertThat(after("module load rocm rocm/6.4").value("HSA_ENABLE_SDMA")).isNull();
  }

  @Test
  void purgingTakesBackWhatThisShellHasLoaded() throws IOException {
    variables.putAll(Map.of("LOADEDMODULES", "rocm/5.7", "HSA_ENABLE_SDMA", "0"));
    assertThat(after("true").value("HSA_ENABLE_SDMA")).isEqualTo("0");
    assertThat(after("module purge").value("HSA_ENABLE_SDMA")).isNull();
  }

  @Test
  void modulesThatShareWhatTheyLoadAreReadOnce() throws IOException {
    var loads = new StringBuilder("#%Module\nmodule load base\n");
    for (int n = 0; n < 20; n++) {
      files.write("/m/lib" + n, loads.toString());
      loads.append("module load lib" + n + "\n");
    }

    var launch = after("module load lib19 lib19");

    assertThat(launch.unread()).isNull();
    assertThat(launch.value("HSA_XNACK")).isEqualTo("1");
  }

  @Test
  void aModuleWithLogicOfItsOwnIsUnknown() throws IOException {
    files.write("/m/odd.lua", "if os.getenv('A') then setenv('HSA_XNACK', '1') end");
    var launch = after("export HSA_ENABLE_SDMA=0; module load odd");
    assertThat(launch.mayBeAnything("HSA_XNACK")).isTrue();
    assertThat(launch.value("HSA_ENABLE_SDMA")).isEqualTo("0");
  }

  private Launch after(String commands) throws IOException {
    files.write("/run.sh", commands + "\npython a.py\n");
    var host = new Host(files.root(), variables, Path.of("/"));
    return ScriptReader.read(host, Path.of("/run.sh")).launches().getFirst();
  }
}
