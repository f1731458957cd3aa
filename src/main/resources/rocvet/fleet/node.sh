# The task that srun starts on each node: sh -c THIS sh TAG ROCVET ARG...
# It prints ROCVET's output in the frames that rocvet.commands.fleet.slurm.SrunOutput reads. Slurm cuts lines at 1,024 bytes and
# mixes the nodes' lines, so each frame is one short line that names its node. It ends with status 0, since a site may
# have srun kill every task when one fails.
# Its tools start in /, where a relative entry of PATH cannot find a program of the current folder.
exec 2>&1
mark="@$1@ ${SLURMD_NODENAME:-$(cd / && uname -n)}"
shift
# The first newline ends whatever a banner left unfinished.
say() { printf '\n%s %s\n' "$mark" "$*"; }
nodes=${SLURM_STEP_NODELIST:-}
[ ${#nodes} -lt 700 ] || nodes=
say begin "$nodes"
if [ ! -x "$1" ]; then
  say missing
  exit 0
fi
output=$("$@" </dev/null)
status=$?
number=0
printf %s "$output" | (cd / && base64 -w 720) | while read -r piece; do
  say data "$number" "$piece"
  number=$((number + 1))
done
say end "$status"
