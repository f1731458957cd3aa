package rocvet.tables;

import java.util.List;
import rocvet.facts.GfxTarget;
import rocvet.facts.Version;

/** How a torch release treats hipBLASLt on one GPU, from least to most. */
public enum HipblasltUse {
  NEVER,
  SUPPORTED,
  DEFAULT;

  private static final List<TsvRow> ROWS = TsvRow.all("hipblaslt");

  public static HipblasltUse of(Version torch, Version rocm, GfxTarget target) {
    HipblasltUse use = NEVER;
    for (TsvRow row : ROWS) {
      if (!torch.before(row.version(0)) && !rocm.before(row.version(1)) && row.lists(3, target)) {
        use = row.cell(2).equals("default") || use == DEFAULT ? DEFAULT : SUPPORTED;
      }
    }
    return use;
  }

  /** From 2.6 to 2.10, linear layers go to it wherever torch knows it, whatever is preferred. */
  public boolean servesLinearLayers(Version torch) {
    return this != NEVER && torch.atLeast(2, 6) && !torch.atLeast(2, 11);
  }
}
