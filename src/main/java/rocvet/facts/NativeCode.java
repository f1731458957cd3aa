package rocvet.facts;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the loader will make of an environment's compiled code and commands.
 *
 * @param packages torch first, if it is there
 * @param stackAllowed whether the interpreter starts with an executable stack, so that a library
 *     may ask for one under any glibc
 * @param rocm the ROCm libraries that importing torch loads
 * @param bitsandbytes null unless it is installed beside a ROCm torch; likewise amdsmi
 * @param nvmlWithoutAmdsmi whether torch will import pynvml, and then take amdsmi to be there
 * @param amdsmiSupply null unless amdsmi is at fault, or vLLM needs it
 * @param triton null unless it is installed beside a ROCm torch
 * @param movedFrom the folder, now gone, whose Python one of its commands starts; null if none does
 */
public record NativeCode(
    List<NativePackage> packages,
    boolean stackAllowed,
    List<RocmLibrary> rocm,
    @Nullable Bitsandbytes bitsandbytes,
    @Nullable AmdSmi amdsmi,
    boolean nvmlWithoutAmdsmi,
    @Nullable AmdSmiSupply amdsmiSupply,
    @Nullable Triton triton,
    @Nullable Sourced<Path> movedFrom) {

  /**
   * One of ROCm's libraries in a process.
   *
   * @param via the loader's rule that found it
   * @param release that of the ROCm that it belongs to; null if it is not known
   */
  public record RocmLibrary(Path path, String via, @Nullable Version release) {}

  /**
   * bitsandbytes picks one of its libraries by torch's ROCm version.
   *
   * @param wanted the file that it asks for
   * @param override the value of BNB_ROCM_VERSION, if this release reads it and it is set
   * @param shipped the names of its libraries for ROCm
   */
  public record Bitsandbytes(
      Path wanted, boolean found, @Nullable String override, List<String> shipped) {}

  /**
   * The amdsmi package, which binds its library's functions as it is imported.
   *
   * @param library null if none is found
   * @param lacking the functions that the wrapper binds and the library does not have
   * @param tolerant whether the wrapper or this torch is seen to survive the lack of a library
   * @param rival null if the library has the process to itself
   */
  public record AmdSmi(
      Path wrapper,
      @Nullable Path library,
      List<String> lacking,
      boolean tolerant,
      @Nullable Rival rival) {

    public boolean works() {
      return library != null && lacking.isEmpty() && rival == null;
    }
  }

  /**
   * A library that torch has loaded, and that has functions or data of amdsmi's library too.
   *
   * @param global whether the loader is sure to bind amdsmi's library to it
   */
  public record Rival(Path file, boolean global) {}

  /**
   * Who needs the amdsmi package, and where a fitting one is.
   *
   * @param vllm the file or folder of a vLLM that finds AMD GPUs through it; null if there is none
   * @param offered the folder in which a ROCm here keeps its own; null if none has one that works
   * @param importFirst whether that one works only if it is imported before torch
   * @param vllmAsksTorch whether that vLLM asks torch where amdsmi fails; null if it is not known
   */
  public record AmdSmiSupply(
      boolean installed,
      @Nullable Path vllm,
      @Nullable Path offered,
      boolean importFirst,
      @Nullable Boolean vllmAsksTorch) {}

  /**
   * The files in the folder that every distribution of Triton writes to.
   *
   * @param version the one that they state; null if they are gone, though pip has a record of them
   * @param strays the back ends that it loads, and that another Triton left there
   */
  public record Triton(Path file, @Nullable String version, List<Path> strays) {}
}
