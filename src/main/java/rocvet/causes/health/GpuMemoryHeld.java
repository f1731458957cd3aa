package rocvet.causes.health;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import rocvet.facts.CardHealth.Holder;
import rocvet.facts.Health;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.text.Words;

/** Only the user knows that a node should be empty, so this needs --idle. */
public final class GpuMemoryHeld extends CardCause {
  private static final int MOST_NAMED = 5;
  private static final String PROCESSES = "/sys/class/kfd/kfd/proc";

  @Override
  Optional<Finding> judge(Card card, Health health) {
    List<Holder> all = card.health().holders();
    if (!health.idle() || all == null) {
      return Optional.empty();
    }
    List<Holder> holders = all.stream().filter(holder -> holder.bytes() > 0).toList();
    long held = holders.stream().mapToLong(Holder::bytes).sum();
    long unowned = card.health().unownedBytes(card.gpu(), held);
    boolean programs =
        held >= Holder.LEAST_OF_A_PROGRAM || holders.stream().anyMatch(Holder::zombie);
    if (!programs && unowned == 0) {
      return Optional.empty();
    }
    String by =
        !programs
            ? "no process"
            : holders.size() == 1
                ? "pid " + holders.getFirst().pid()
                : holders.size() + " processes";
    Finding.Builder finding =
        about(
                card,
                Severity.WARNING,
                "has " + Words.size(programs ? held : unowned) + " held by " + by)
            .effect("The node should be empty. The next job may run out of memory on this GPU.");
    holders.stream()
        .limit(MOST_NAMED)
        .forEach(holder -> finding.seen(describe(holder), PROCESSES + "/" + holder.pid()));
    if (unowned > 0) {
      finding.seen(
          Words.size(unowned) + " is in use by no process that can be seen from here",
          card.file("mem_info_vram_used"));
    }
    return Optional.of(finding.fix(remedy(programs ? holders : List.of())));
  }

  @Override
  String otherwise() {
    return "no memory is known to be held on a node that should be empty";
  }

  private static String describe(Holder holder) {
    return "pid "
        + holder.pid()
        + (holder.name() == null ? "" : " (" + holder.name() + ")")
        + (holder.zombie() ? " has ended, and still holds " : " holds ")
        + Words.size(holder.bytes());
  }

  private static Remedy remedy(List<Holder> holders) {
    if (holders.isEmpty()) {
      return Remedy.of(
          "An administrator can look for a program that still has the GPU open, and stop it. If"
              + " there is none, only a restart of the machine frees the memory.",
          "sudo fuser -v /dev/kfd /dev/dri/renderD*");
    }
    return Remedy.of(
        "See whose program it is, on the host, and stop it if no job needs it. If it has ended or"
            + " will not stop, only a restart of the machine frees the memory.",
        "ps -o pid,ppid,user,stat,etime,args -p "
            + holders.stream().map(holder -> "" + holder.pid()).collect(Collectors.joining(",")));
  }
}
