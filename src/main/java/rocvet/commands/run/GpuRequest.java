package rocvet.commands.run;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.text.BadInputException;

/** How many GPUs a command wants, and the bytes that must be free on each. */
record GpuRequest(int count, long minFree) {

  /** From the values of --gpus and --min-free. */
  static GpuRequest parse(String count, String size) {
    if (!count.matches("[1-9][0-9]{0,3}")) {
      throw new BadInputException("--gpus " + count + ": not a number of GPUs such as 1 or 4");
    }
    // A bare number could mean bytes, MiB or GiB, and a wrong guess would pass without a sign.
    Matcher match =
        Pattern.compile("(?i)([0-9]{1,12}(?:\\.[0-9]{1,9})?) ?([KMGT])(?:i?B)?|0").matcher(size);
    if (!match.matches()) {
      throw new BadInputException("--min-free " + size + ": not a size such as 8G or 512M");
    }
    double bytes =
        match.group(1) == null
            ? 0
            : Math.scalb(
                Double.parseDouble(match.group(1)),
                10 * (1 + "KMGT".indexOf(match.group(2).toUpperCase(Locale.ROOT))));
    return new GpuRequest(Integer.parseInt(count), (long) bytes);
  }
}
