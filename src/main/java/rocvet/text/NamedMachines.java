package rocvet.text;

import java.util.regex.Pattern;

/** Hides the machines that a job's log names: by address, and as NCCL does. */
public final class NamedMachines {
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?<![\\w.+-]|==|(?i:version|driver|rocm|hip):?"
              + " )(?!127\\.|0\\.)(?:(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)\\.){3}\\d{1,3}(?![\\w+-]|\\.\\d)"
              + "|(?<=\\[)(?:\\p{XDigit}{1,4}:){1,7}(?::?\\p{XDigit}{1,4}){1,6}(?=\\]:\\d)");

  private static final Pattern NCCL_HOST = Pattern.compile("[\\w.-]+(?=:\\d+:\\d+ \\[\\d+\\])");

  private NamedMachines() {}

  public static String withoutAddresses(String line) {
    return ADDRESS.matcher(line).replaceAll("address");
  }

  public static String withoutNodeNames(String line) {
    return NCCL_HOST.matcher(line).replaceAll("host");
  }
}
