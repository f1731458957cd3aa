import org.jspecify.annotations.NullMarked;

/** rocvet is a command, not a library: it exports nothing. */
@NullMarked
module rocvet {
  requires static org.jspecify;
  requires com.github.luben.zstd_jni;
  requires info.picocli;
  requires jdk.unsupported;
  requires org.apache.commons.io;
  requires tools.jackson.core;
  requires tools.jackson.jr.ob;
}
