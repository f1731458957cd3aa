package rocvet.snapshot;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Words that identify nobody. */
final class CommonWords {
  /** Paths and messages need these for their own meaning, so they stay even as the user's name. */
  private static final Set<String> NAMES =
      words(
          "root user users admin host localhost localdomain local home ubuntu debian fedora arch"
              + " archlinux centos rocky linux nobody docker amd amdgpu radeon rocm hip cuda gpu"
              + " cpu torch pytorch python python3 conda miniconda anaconda venv env lib lib64 bin"
              + " dev opt usr sys etc tmp var run proc mnt render video kernel library module"
              + " system site packages triton default runtime device");

  /** Storage, software and its layout, and what redaction itself writes. */
  private static final Set<String> FOLDERS =
      words(
          "afs app apps beegfs cache caches ceph cluster cvmfs data dataset datasets disk export"
              + " exports fs fsx global gpfs group groups homes hpc job jobs lscratch lus lustre"
              + " media net nfs nfshome nvme people pool proj project projects public raid scratch"
              + " share shared slurm software srv ssd storage sw temp tools vol volume work"
              + " workspace workspaces desktop documents downloads code src source build builds"
              + " dist install installs current latest stable nightly release releases old new test"
              + " tests config envs venvs virtualenvs pyenv versions shims uv pixi pip pkgs mamba"
              + " micromamba miniforge mambaforge condabin spack easybuild modules modulefiles"
              + " linuxbrew cellar gcc clang llvm cmake mpi openmpi mpich cray pe intel nvidia"
              + " therock sdk core devel libraries hsa hipcc amdgcn bitcode gfx rocblas hipblas"
              + " hipblaslt miopen rccl aotriton torchvision torchaudio vllm comfyui stable"
              + " diffusion webui models wsl wslg drivers py x whl wheels simple pypi api v cu git"
              + " repo index artifactory repository info version folder script name redacted");

  private static final Pattern NO_LETTERS = Pattern.compile("\\P{L}+");

  private CommonWords() {}

  static boolean isName(String word) {
    return NAMES.contains(word.toLowerCase(Locale.ROOT));
  }

  /** Such as rocm-6.4.1, miniconda3 or the letter of a drive. x1234 may be an account. */
  static boolean isFolder(String name) {
    return name.length() == 1
        || (name.chars().noneMatch(Character::isWhitespace)
            && !name.matches("\\p{L}[0-9]{3,}")
            && NO_LETTERS
                .splitAsStream(name.toLowerCase(Locale.ROOT))
                .allMatch(
                    word -> word.isEmpty() || NAMES.contains(word) || FOLDERS.contains(word)));
  }

  private static Set<String> words(String text) {
    return Set.copyOf(List.of(text.split(" ", -1)));
  }
}
