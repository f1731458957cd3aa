package rocvet.snapshot;

/** Replaces what is private in the values of a snapshot. */
interface ValueRewriter {
  String text(String text);

  /** The name of a user or a group. */
  default String account(String name) {
    return text(name);
  }

  default long gpuId(long id) {
    return id;
  }
}
