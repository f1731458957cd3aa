package rocvet.survey.script;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import rocvet.fuzz.FuzzTarget;

class ScriptFuzzTest extends FuzzTarget {
  @Override
  protected List<byte[]> seeds() {
    files.write("/venv/pyvenv.cfg", "").write("/m/a/1.lua", "setenv(\"A\", \"1\")");
    return Stream.of(
            new ScriptGenerator(1).script(),
            new ScriptGenerator(2).script(),
            "#SBATCH --gres=gpu:mi210:2\n"
                + "module use /m\n"
                + "ml a\n"
                + ". venv/bin/activate\n"
                + "srun -n2 torchrun a.py",
            "sudo docker run -it -e A=1 --device=/dev/kfd i bash -c 'B=2 python a.py'\n",
            "export $(echo 'A=\"1\" B=2' | grep -vE '^\\s*#|^$' | xargs); cp a /m; python a.py",
            "conda activate x; apptainer exec -C --env A=1,B=2 i.sif uv run --no-sync a.py")
        .map(text -> text.getBytes(StandardCharsets.UTF_8))
        .toList();
  }

  @Override
  protected Object parse(byte[] input) throws IOException {
    files.write("/run.sh", input);
    return ScriptReader.read(host, Path.of("/run.sh"));
  }
}
