package rocvet.testing;

/** Adds environments and Jupyter kernels to a machine, and activates none of them. */
public record Environments(Machine machine) {
  public static final String KERNELS = Machine.HOME + "/.local/share/jupyter/kernels/";

  /** On a machine that has no environment of its own. */
  public static Environments on(Card... cards) {
    return new Environments(Machine.with(cards).without(Machine.VENV).env("VIRTUAL_ENV", null));
  }

  /** Returns its packages, to which a torch can be added. */
  public StandInTorch venv(String prefix) {
    machine.file(prefix + "/pyvenv.cfg", "version = 3.12.3\n");
    return python(prefix);
  }

  public StandInTorch conda(String prefix) {
    machine.file(prefix + "/conda-meta/python-3.12.3-h0_0.json", "{}");
    return python(prefix);
  }

  public StandInTorch python(String prefix) {
    var packages =
        new StandInTorch(
            machine.file(prefix + "/bin/python", "").files(),
            prefix + "/lib/python3.12/site-packages");
    packages.dist("pip", "25.3");
    return packages;
  }

  /** Returns its kernel.json, whose "env" holds that text, on line 5. */
  public String kernel(String name, String prefix, String env) {
    var file = KERNELS + name + "/kernel.json";
    machine.file(file, kernelJson(prefix, env));
    return file;
  }

  public static String kernelJson(String prefix, String env) {
    return """
    {
     "argv": ["%s/bin/python", "-m", "ipykernel_launcher", "-f", "{connection_file}"],
     "display_name": "Übung 学习", "language": "python",
     "env": {
      %s
     }
    }
    """
        .formatted(prefix, env);
  }
}
