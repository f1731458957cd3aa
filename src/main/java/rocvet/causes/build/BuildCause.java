package rocvet.causes.build;

import rocvet.causes.Cause;
import rocvet.findings.Finding;
import rocvet.findings.Severity;

/** A cause that keeps extensions from compiling, and does not keep torch from running. */
interface BuildCause extends Cause {
  @Override
  default Finding.Builder finding(Severity severity, String summary) {
    return Cause.super.finding(severity, summary).aboutBuilds();
  }
}
