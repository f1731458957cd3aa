package rocvet.findings;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One fault.
 *
 * @param id the cause's
 * @param effect what the user will see of it
 * @param gpus the GPUs that it is about, by their place in the machine's list; empty if none
 * @param pkg the Python package that it is about; null if none
 * @param variable the environment variable whose value is at fault; null if none
 * @param remedies best first
 * @param aboutBuilds whether it concerns compiling extensions, and not running torch
 */
public record Finding(
    String id,
    Severity severity,
    String summary,
    String effect,
    List<Integer> gpus,
    @Nullable String pkg,
    @Nullable String variable,
    List<Evidence> evidence,
    List<Remedy> remedies,
    boolean aboutBuilds) {
  public static Builder of(String id, Severity severity, String summary) {
    return new Builder(id, severity, summary);
  }

  public Remedy remedy() {
    return remedies.getFirst();
  }

  public boolean isError() {
    return severity == Severity.ERROR;
  }

  /** Whether it is of the other's cause, at least as bad, and about all of the other's GPUs. */
  public boolean includes(Finding other) {
    return id.equals(other.id)
        && severity.compareTo(other.severity) <= 0
        && gpus.containsAll(other.gpus);
  }

  public Finding withRemedies(List<Remedy> others) {
    return new Finding(
        id,
        severity,
        summary,
        effect,
        gpus,
        pkg,
        variable,
        evidence,
        List.copyOf(others),
        aboutBuilds);
  }

  public Finding withEvidence(List<Evidence> others) {
    return new Finding(
        id,
        severity,
        summary,
        effect,
        gpus,
        pkg,
        variable,
        List.copyOf(others),
        remedies,
        aboutBuilds);
  }

  public Finding withSeverity(Severity other) {
    return new Finding(
        id, other, summary, effect, gpus, pkg, variable, evidence, remedies, aboutBuilds);
  }

  public Finding withText(String newSummary, String newEffect) {
    return new Finding(
        id, severity, newSummary, newEffect, gpus, pkg, variable, evidence, remedies, aboutBuilds);
  }

  public Finding withSubject(List<Integer> numbers, @Nullable String name) {
    return new Finding(
        id, severity, summary, effect, numbers, name, variable, evidence, remedies, aboutBuilds);
  }

  /** Collects the parts. A finding is finished by giving it its remedies, so none lacks one. */
  public static final class Builder {
    private final String id;
    private final Severity severity;
    private final String summary;
    private final List<Evidence> evidence = new ArrayList<>();
    private String effect = "";
    private List<Integer> gpus = List.of();
    private @Nullable String pkg;
    private @Nullable String variable;
    private boolean aboutBuilds;

    private Builder(String id, Severity severity, String summary) {
      this.id = id;
      this.severity = severity;
      this.summary = summary;
    }

    public Builder effect(String text) {
      effect = text;
      return this;
    }

    public Builder gpus(List<Integer> numbers) {
      gpus = List.copyOf(numbers);
      return this;
    }

    public Builder pkg(String name) {
      pkg = name;
      return this;
    }

    public Builder variable(String name) {
      variable = name;
      return this;
    }

    public Builder aboutBuilds() {
      aboutBuilds = true;
      return this;
    }

    public Builder seen(String fact, Object source) {
      return seen(new Evidence(fact, source.toString()));
    }

    /** A fact that makes no sense without the place that it is about. */
    public Builder seenAbout(String fact, Object place) {
      return seen(Evidence.about(fact, place));
    }

    public Builder seen(Evidence more) {
      evidence.add(more);
      return this;
    }

    public Builder seen(List<Evidence> more) {
      evidence.addAll(more);
      return this;
    }

    public Finding fix(Remedy... remedies) {
      return fix(List.of(remedies));
    }

    public Finding fix(List<Remedy> remedies) {
      if (remedies.isEmpty() || evidence.isEmpty()) {
        throw new IllegalStateException(id + " needs evidence and a remedy");
      }
      return new Finding(
          id,
          severity,
          summary,
          effect,
          gpus,
          pkg,
          variable,
          List.copyOf(evidence),
          List.copyOf(remedies),
          aboutBuilds);
    }
  }
}
