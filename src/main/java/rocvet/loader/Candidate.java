package rocvet.loader;

/** What the loader makes of one path that it tries: a usable object, or one of these. */
sealed interface Candidate
    permits SharedObject, Candidate.Absent, Candidate.Skipped, Candidate.Broken {
  /** Nothing is there. */
  record Absent() implements Candidate {}

  /** Something is there that the loader passes over, to search on. */
  record Skipped(String reason) implements Candidate {}

  /** A file on which the loader gives up, though a sound one may come later in the path. */
  record Broken(String reason) implements Candidate {}
}
