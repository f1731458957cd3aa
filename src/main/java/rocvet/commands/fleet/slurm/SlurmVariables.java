package rocvet.commands.fleet.slurm;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import rocvet.host.Host;

/** srun reads many variables as options (src/srun/opt.c). Those meant for other tasks stay out. */
final class SlurmVariables {
  /** How many tasks there are, what they are bound to, what they run, and where they print. */
  private static final Pattern OF_TASKS =
      Pattern.compile(
          "SLURM_(NTASKS.*|NPROCS|(CPU|GPU|MEM|TRES)_BIND.*|DISTRIBUTION|DIST_PLANESIZE|HOSTFILE"
              + "|ARBITRARY_NODELIST|BCAST|SEND_LIBS|SRUN_MULTI|EXTERNAL_LAUNCHER|TEST_EXEC"
              + "|UNBUFFEREDIO|STD(IN|OUT|ERR)MODE|DEBUG)|SRUN_(INPUT|OUTPUT|ERROR|DEBUG)");

  /** Outside a job these are the user's request. Inside, they would cut our step's share of it. */
  private static final Pattern OF_STEPS =
      Pattern.compile(
          "SLURM_(GPUS|GPUS_PER_.*|GPU_FREQ|GRES|GRES_FLAGS|STEP_GRES|TRES_PER_TASK|CPUS_PER_.*"
              + "|CPU_FREQ_REQ|MEM_PER_.*|HINT|THREADS_PER_CORE|NCORES_PER_SOCKET|NSOCKETS_PER_NODE"
              + "|EXACT|EXCLUSIVE|OVERCOMMIT|IMMEDIATE|RESV_PORTS|TIMELIMIT)|SRUN_CPUS_PER_TASK");

  private SlurmVariables() {}

  static Map<String, String> forSrun(Host host, SrunOptions user) {
    Map<String, String> variables = new HashMap<>(host.variables());
    boolean inside = NodeSelection.isInsideJob(host, user);
    variables.keySet().removeIf(name -> isForOthers(name, inside));
    if (inside && !user.hasAny("exclusive")) {
      // Share the CPUs with the job's running steps. An srun too old for --overlap ignores this.
      variables.put("SLURM_OVERLAP", "1");
    }
    return variables;
  }

  private static boolean isForOthers(String variable, boolean insideJob) {
    String name = variable.replaceFirst("_(HET|PACK)_GROUP_[0-9]+$", "");
    return OF_TASKS.matcher(name).matches() || (insideJob && OF_STEPS.matcher(name).matches());
  }
}
