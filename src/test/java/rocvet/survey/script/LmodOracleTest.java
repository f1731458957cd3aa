package rocvet.survey.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.host.Host;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.Tree;

/** Real Lmod runs each command, on modulefiles in the styles of Spack, EasyBuild and Cray. */
class LmodOracleTest {
  private static final List<String> NAMES =
      List.of("PATH", "LD_LIBRARY_PATH", "ROCM", "BASE", "CC", "SITE");

  private final Tree files =
      Tree.temporary()
          .write("/m/base/1.lua", "setenv('BASE', '1')")
          .write("/m/rocm/5.7.1.lua", "setenv('ROCM', myModuleVersion())")
          .write("/m/rocm/6.2.4.lua", "setenv('ROCM', myModuleVersion())")
          .write("/m/rocm/6.10.0.lua", "setenv('ROCM', myModuleVersion())")
          .write("/m/rocm/7.0.0.lua", "setenv('ROCM', myModuleVersion())")
          .write("/m/.modulerc.lua", "module_version('rocm/5.7.1', 'default')\n")
          .write(
              "/site.lua",
              "-- module_version('rocm/5.7.1', 'default')\n"
                  + "module_version(\"rocm/6.2.4\", \"default\")\n")
          .write(
              "/m/spack/1.lua",
              """
              whatis([[Name : spack]])
              depends_on("base/1")
              prepend_path("PATH", "/sw/spack/bin", ":")
              prepend_path("LD_LIBRARY_PATH", "/sw/spack/lib", ":")
              append_path("MANPATH", "", ":")
              """)
          .write(
              "/m/tcl/1",
              """
              #%Module1.0
              module load base
              prepend-path --delim {:} PATH {/sw/tcl/bin}
              prepend-path -d " " CFLAGS -O2
              """)
          .write("/m/easy/1.lua", "if not ( isloaded(\"base/1\") ) then\n  load(\"base/1\")\nend\n")
          .write(
              "/m/gnu/1.lua", "family('PrgEnv')\nsetenv('CC', 'gcc')\nprepend_path('PATH', '/gnu')")
          .write("/m/amd/1.lua", "setenv('CC', 'amdclang')\nfamily('PrgEnv')\n")
          .write("/m/site/1.lua", "add_property('lmod', 'sticky')\nsetenv('SITE', '1')");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "module load spack tcl rocm",
        "module load rocm/6 gnu amd",
        "export LMOD_MODULERCFILE=$HOME/site.lua; ml rocm",
        "ml spack; ml -spack",
        "ml base spack; ml -spack",
        "ml tcl; ml -tcl",
        "ml easy; ml -easy",
        "ml gnu spack gnu",
        "module load site rocm/7.0.0; module purge",
        "module load site; module --force purge",
        "module load rocm; module reset"
      })
  void predictsWhatLmodSets(String commands) throws IOException {
    var init = Needs.file(Path.of("/usr/share/lmod/lmod/init/bash"));
    var home = files.root().toRealPath();
    var given =
        Map.of(
            "HOME",
            home.toString(),
            "PATH",
            "/usr/bin:/bin",
            "MODULEPATH",
            home + "/m",
            "LMOD_SYSTEM_DEFAULT_MODULES",
            "gnu:base");
    var script =
        Files.writeString(
            home.resolve("run.sh"), "source " + init + "\n" + commands + "\nprintenv\n");
    var run = Run.of(Needs.program("bash"), script).in(home).bare();
    given.forEach(run::env);
    var real = run.output().lines().toList();

    var launch =
        ScriptReader.read(new Host(Path.of("/"), given, home), script).launches().getFirst();

    assertThat(launch.unread()).isNull();
    assertThat(
            NAMES.stream()
                .filter(name -> launch.value(name) != null)
                .map(name -> name + "=" + launch.value(name)))
        .containsExactlyInAnyOrderElementsOf(
            real.stream().filter(line -> NAMES.contains(line.split("=", 2)[0])).toList());
  }
}
