package rocvet.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static rocvet.testing.Gcc.rpath;
import static rocvet.testing.Gcc.runpath;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.facts.Binding;
import rocvet.facts.Lookup;
import rocvet.facts.Sourced;
import rocvet.host.Host;

/** One tiny fixture for each rule of the search, each checked against the real loader too. */
class SearchTest extends Fixture {

  @Test
  void rpathBeatsTheVariableWhichBeatsRunpath() throws IOException {
    var a = gcc.library("own/liba.so", "");
    copy(a, "variable/liba.so");
    var old = gcc.module("old.so", "", a, rpath("$ORIGIN/own"));
    var modern = gcc.module("modern.so", "", a, runpath("${ORIGIN}/own"));
    var host = host("LD_LIBRARY_PATH", folder + "/variable");

    assertThat(found(host, old)).containsExactly("liba.so own/liba.so RPATH");
    assertThat(found(host, modern)).containsExactly("liba.so variable/liba.so LD_LIBRARY_PATH");
    assertThat(found(host(), modern)).containsExactly("liba.so own/liba.so RUNPATH");
  }

  @Test
  void rpathIsInheritedButRunpathIsNot() throws IOException {
    var a = gcc.library("libs/liba.so", "", gcc.library("libs/libb.so", ""));

    assertThat(found(host(), gcc.module("old.so", "", a, rpath("$ORIGIN/libs"))))
        .containsExactly("liba.so libs/liba.so RPATH", "libb.so libs/libb.so RPATH");
    assertThat(found(host(), gcc.module("modern.so", "", a, runpath("$ORIGIN/libs"))))
        .containsExactly("liba.so libs/liba.so RUNPATH", "libb.so missing");
  }

  @Test
  void aRunpathVoidsInheritedRpathsForItsOwnerOnly() throws IOException {
    var deep = gcc.library("libs/libdeep.so", "");
    var b = gcc.library("other/libb.so", "", deep);
    var a =
        gcc.library(
            "libs/liba.so", "", b, gcc.library("libs/libx.so", ""), runpath("$ORIGIN/../other"));

    assertThat(found(host(), gcc.module("m.so", "", a, rpath("$ORIGIN/libs"))))
        .endsWith(
            "libb.so other/libb.so RUNPATH", "libx.so missing", "libdeep.so libs/libdeep.so RPATH");
  }

  @Test
  void modulesInheritTheRpathOfTheProgramBehindALink() throws IOException {
    var a = gcc.library("conda/lib/liba.so", "");
    var python =
        Files.createSymbolicLink(
            folder.resolve("python"), opener("conda/bin/python", rpath("$ORIGIN/../lib")));
    var plain = gcc.module("plain.so", "", a);
    var modern = gcc.module("modern.so", "", a, runpath("/nowhere"));
    var process = new LinkMap(host(), python);

    assertThat(shown(process.fork().open(plain, false)))
        .containsExactly("liba.so conda/lib/liba.so RPATH");
    assertThat(dlopen(host(), python, plain)).contains("/conda/bin/../lib/liba.so");
    assertThat(shown(process.fork().open(modern, false))).containsExactly("liba.so missing");
    assertThat(dlopen(host(), python, modern)).startsWith("failed: liba.so: cannot open");
  }

  @Test
  void theOriginOfALibraryIsWhereItsLinkIs() throws IOException {
    var b = gcc.library("real/libb.so", "");
    var a = gcc.library("real/liba.so", "", b, rpath("$ORIGIN"));

    assertThat(found(host(), Files.createSymbolicLink(folder.resolve("liba.so"), a)))
        .containsExactly("libb.so missing");
  }

  @Test
  void dotsAreFollowedThroughLinksAndMissingFolders() throws IOException {
    var b = gcc.library("real/libb.so", "");
    copy(b, "libb.so");
    gcc.module("real/sub/m.so", "", b, rpath("$ORIGIN/../../gone/..:$ORIGIN/.."));
    var link = Files.createSymbolicLink(folder.resolve("link"), folder.resolve("real/sub"));

    assertThat(found(host(), link.resolve("m.so"))).containsExactly("libb.so real/libb.so RPATH");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/nowhere:", ":/nowhere", "/nowhere;.", "/a;;/b", "./"})
  void theVariableCanMeanTheWorkingDirectory(String value) throws IOException {
    var module = gcc.module("sub/m.so", "", gcc.library("liba.so", ""));

    assertThat(found(host("LD_LIBRARY_PATH", value), module))
        .containsExactly("liba.so liba.so LD_LIBRARY_PATH");
    assertThat(found(host("LD_LIBRARY_PATH", ""), module)).containsExactly("liba.so missing");
  }

  @Test
  void expandsLibAndPlatformAndNothingElse() throws IOException {
    var a = gcc.library("$ORIGINAL/liba.so", "");
    for (var place : List.of("lib", "lib64", "lib/x86_64-linux-gnu", "p/x86_64", "p/haswell")) {
      copy(a, place + "/liba.so");
    }

    for (var path : List.of("$ORIGIN/$LIB", "$ORIGIN/p/${PLATFORM}", "$ORIGIN/$ORIGINAL")) {
      assertThat(Ldd.agreesOn(host(), gcc.module("m.so", "", a, runpath(path))).binds())
          .as(path)
          .isTrue();
    }
  }

  @Test
  void prefersSubfoldersForThisProcessor() throws IOException {
    var a = gcc.library("libs/liba.so", "");
    var module = gcc.module("m.so", "", a, runpath("$ORIGIN/libs"));
    var places =
        "x86_64 avx512_1 haswell tls tls/x86_64 glibc-hwcaps/x86-64-v2 glibc-hwcaps/x86-64-v3"
            + " glibc-hwcaps/x86-64-v4 glibc-hwcaps/x86-64-v9";
    for (var place : places.split(" ", -1)) {
      copy(a, "libs/" + place + "/liba.so");
      Ldd.agreesOn(host(), module);
    }

    assertThat(found(host(), module).getFirst()).containsPattern("glibc-hwcaps/x86-64-v[234]");
  }

  @Test
  void usesTheSystemsLibrariesUnlessToldNotTo() throws IOException {
    assertThat(found(host(), gcc.module("m.so", "", "-lm")).getFirst())
        .endsWith("/libm.so.6 ld.so.cache");
    assertThat(found(host(), gcc.module("n.so", "", "-lm", "-Wl,-z,nodefaultlib")))
        .containsExactly("libm.so.6 missing");
  }

  @Test
  void takesANameWithASlashAsAPath() throws IOException {
    var a = gcc.module("libs/a.so", "", "-Wl,-soname,$ORIGIN/libs/a.so");
    gcc.module("libs/b.so", "");

    assertThat(found(host(), gcc.module("m.so", "", a, "libs/b.so")))
        .containsExactly("$ORIGIN/libs/a.so libs/a.so path", "libs/b.so libs/b.so path");
  }

  @Test
  void reusesALoadedLibraryByItsSoname() throws IOException {
    var sdk = gcc.library("sdk/libhip.so.6", "");
    var bundled = copy(sdk, "torch/libhip.so");
    var module = gcc.module("m.so", "", sdk, rpath("$ORIGIN/sdk"));
    var python = opener("python");
    var process = new LinkMap(host(), python);
    process.open(bundled, false);

    assertThat(shown(process.open(module, false)))
        .containsExactly("libhip.so.6 torch/libhip.so already loaded");
    assertThat(dlopen(host(), python, bundled, module))
        .contains("torch/libhip.so")
        .doesNotContain("sdk/");
  }

  @Test
  void loadsOneFileOnceUnderTwoNames() throws IOException {
    var a = gcc.module("liba.so", "");
    Files.createSymbolicLink(folder.resolve("libalias.so"), a);

    assertThat(found(host(), gcc.module("m.so", "", "-L.", "-la", "-lalias", rpath("$ORIGIN"))))
        .containsExactly("liba.so liba.so RPATH", "libalias.so liba.so already loaded");
  }

  @Test
  void preloadedLibrariesComeFirst() throws IOException {
    var a = gcc.library("own/liba.so", "");
    var other = copy(a, "other/renamed.so");
    var module = gcc.module("m.so", "", a, rpath("$ORIGIN/own"));

    assertThat(found(host("LD_PRELOAD", "gone.so " + other + ":"), module))
        .containsExactly("liba.so other/renamed.so LD_PRELOAD");
  }

  @Test
  void passesOverOtherArchitecturesAndListsEveryPlaceTried() throws IOException {
    var a = gcc.library("good/liba.so", "");
    gcc.library("i386/liba.so", "", "-m32");
    var arm = Files.readAllBytes(a);
    arm[18] = (byte) 183;
    Files.write(copy(a, "arm/liba.so"), arm);
    var module = gcc.module("m.so", "", a, runpath("$ORIGIN/arm"));

    assertThat(found(host("LD_LIBRARY_PATH", "i386:arm:good"), module))
        .containsExactly("liba.so good/liba.so LD_LIBRARY_PATH");
    assertThat(
            Ldd.agreesOn(host("LD_LIBRARY_PATH", "gone:gone"), module)
                .libraries()
                .getFirst()
                .tried())
        .startsWith(
            new Sourced<>(folder.resolve("gone"), "LD_LIBRARY_PATH"),
            new Sourced<>(folder.resolve("arm/liba.so"), "RUNPATH, built for another architecture"),
            new Sourced<>(Path.of("/etc/ld.so.cache"), "ld.so.cache"))
        .last()
        .satisfies(place -> assertThat(place.source()).isEqualTo("default"));
  }

  @Test
  void stopsAtABrokenFileThoughASoundOneFollows() throws IOException {
    var a = gcc.library("good/liba.so", "");
    var module = gcc.module("m.so", "", a, rpath("$ORIGIN/bad:$ORIGIN/good"));
    var python = opener("python");
    var bad = Files.writeString(copy(a, "bad/liba.so"), "INPUT(liba.so.1)");

    assertThat(new LinkMap(host(), python).open(module, false))
        .containsExactly(new Lookup("liba.so", module, bad, "RPATH", List.of(), "not an ELF file"));
    assertThat(dlopen(host(), python, module)).startsWith("failed: " + bad);
  }

  @Test
  void refusesWhatDlopenRefuses() throws IOException {
    var python = opener("python");
    var refused =
        Map.of(
            gcc.program("tool", "int main() {}"), "a program, not a shared library",
            gcc.module("n.so", "", "-Wl,-z,nodlopen"), "it was linked with -z nodlopen",
            gcc.build("a.o", "c", "", List.of("-c")),
                "an ELF file, but neither a shared library nor a program",
            gcc.module("old.so", "", "-m32"), "built for another architecture",
            Files.createSymbolicLink(folder.resolve("link.so"), Path.of("gone")),
                "a broken link to gone",
            folder.resolve("gone.so"), "no such file");

    refused.forEach(
        (file, reason) -> {
          assertThatIOException()
              .isThrownBy(() -> new LinkMap(host(), python).open(file, false))
              .withMessage(reason);
          assertThat(dlopen(host(), python, file)).startsWith("failed");
        });
  }

  @Test
  void cyclesEndAndFormATree() throws IOException {
    var b = gcc.library("libb.so", "", gcc.library("liba.so", ""));
    var a = gcc.library("liba.so", "", b);
    var module = gcc.module("m.so", "", a, rpath("$ORIGIN"));
    var binding = Ldd.agreesOn(host(), module);

    assertThat(shown(childrenOf(binding, module))).containsExactly("liba.so liba.so RPATH");
    assertThat(shown(childrenOf(binding, a))).containsExactly("libb.so libb.so RPATH");
    assertThat(childrenOf(binding, b)).isEmpty();
    assertThat(found(host("LD_LIBRARY_PATH", folder), a))
        .containsExactly("libb.so libb.so LD_LIBRARY_PATH");
  }

  @Test
  void findsWhatALibraryWouldOpenByName() throws IOException {
    gcc.library("libs/libplugin.so", "");
    var source =
        "void *dlopen(char *, int); __attribute__((constructor)) void f() {"
            + " dlopen(\"libplugin.so\", 2); }";
    var a = gcc.library("libs/liba.so", source);
    var module = gcc.module("m.so", "", a, rpath("$ORIGIN/libs"));
    var python = opener("python");
    var process = new LinkMap(host(), python);
    process.open(module, false);

    assertThat(
            shown(List.of(process.find("libplugin.so", a), process.find("libplugin.so", python))))
        .containsExactly("libplugin.so libs/libplugin.so RPATH", "libplugin.so missing");
    assertThat(dlopen(host(), python, module)).contains("libs/libplugin.so");
  }

  private List<String> found(Host host, Path file) throws IOException {
    return shown(Ldd.agreesOn(host, file).libraries());
  }

  private static List<Lookup> childrenOf(Binding binding, Path parent) {
    return binding.libraries().stream().filter(lookup -> lookup.neededBy().equals(parent)).toList();
  }
}
