package rocvet.cli;

import java.util.List;
import rocvet.pastes.Paste;
import rocvet.snapshot.NoSnapshotException;
import rocvet.text.BadInputException;

/** What --from means for a text that holds no snapshot. */
public final class PasteOption {
  private PasteOption() {}

  public static Paste read(Invocation call, NoSnapshotException found) {
    // Another command's JSON names GPUs and versions too, some of them only as advice.
    if (found.text().contains("\"schema\"") && found.text().contains("\"verdict\"")) {
      throw found;
    }
    Paste paste = Paste.read(found.text(), call.request().assumed());
    if (paste.isEmpty()) {
      throw new BadInputException(
          found.getMessage()
              + ". It does not name a GPU or a PyTorch either. Add the output of `python -m"
              + " torch.utils.collect_env`");
    }
    call.refuse(List.of("--build", "--python"), "needs a snapshot, and this text has none");
    return paste;
  }
}
