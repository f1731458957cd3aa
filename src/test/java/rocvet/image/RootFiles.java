package rocvet.image;

import java.nio.file.Path;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.StandInTorch;
import rocvet.testing.Tree;

/** The files of a small, real image: this system's bash, glibc and Python, and a stand-in torch. */
final class RootFiles {
  private static final String COPY =
      """
      set -e
      mkdir -p usr/bin usr/lib usr/lib64 etc tmp var/tmp proc sys dev opt/venv/bin
      ln -s usr/bin usr/lib usr/lib64 .
      python=$(readlink -f /usr/bin/python3) library=/usr/lib/${python##*/}
      cp /usr/bin/bash /usr/bin/env "$python" usr/bin
      cp -L /usr/bin/sh usr/bin/sh
      cp -L /etc/os-release /etc/passwd /etc/group etc
      for needed in $(ldd usr/bin/* "$1/lib/server/libjvm.so" "$1/bin/java" | grep -o ' /lib[^ ]*\\|\\s/lib64/[^ ]*' | sort -u); do
        mkdir -p ".${needed%/*}"
        cp -L "$needed" ".$needed"
      done
      mkdir ".$library"
      cp -rL "$library"/*.py "$library"/{collections,encodings,importlib,re} ".$library"
      ln -s "$python" usr/bin/python3
      ln -s /usr/bin/python3 opt/venv/bin/python
      ln -s python opt/venv/bin/python3
      echo 'home = /usr/bin' >opt/venv/pyvenv.cfg
      echo "/opt/venv/lib/${python##*/}/site-packages"
      """;

  private RootFiles() {}

  /** The folder of the built rocvet, which holds its own Java and so can be mounted in an image. */
  static Path rocvet() {
    var folder = Needs.launcher().getParent().getParent();
    Needs.file(folder.resolve("lib/modules"));
    return folder;
  }

  /** Fills the folder. Its torch has kernels for gfx1030 and gfx1100. */
  static Tree in(Path folder) {
    Needs.file(Path.of("/usr/bin/python3"));
    var files = new Tree(folder).folder("/");
    var site = Run.of("bash", "-c", COPY, "copy", rocvet()).in(folder).output().strip();
    var wheels = new StandInTorch(files, site);
    wheels.wheel("2.8.0+rocm6.4", "gfx1030", "gfx1100");
    wheels.dist("pip", "25.3");
    return files;
  }
}
