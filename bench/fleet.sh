#!/usr/bin/env bash
# shellcheck disable=SC2154 # scripts/bench exports rocvet, cache and work

# snapshots FOLDER COUNT EVERY: that many nodes like this machine, of which one in EVERY has a kernel of its own.
snapshots() {
  mkdir "$1"
  python3 - "$work/node.json" "$@" <<'PYTHON'
import json, sys

source, folder, count, every = sys.argv[1:]
with open(source) as file:
    snapshot = json.load(file)
platform = snapshot["facts"]["platform"]
kernel = platform["kernel"]
for number in range(1, int(count) + 1):
    snapshot["node"] = f"gpu{number:05}"
    platform["kernel"] = kernel if number % int(every) else f"{kernel}-{number}"
    with open(f"{folder}/gpu{number:05}.json", "w") as file:
        file.write(json.dumps(snapshot))
PYTHON
}

# merge LABEL EVERY MOST-RATIO. The peer only parses the files.
merge() {
  snapshots "$work/many" 10000 "$2"
  # A run that refused the files would be quick too.
  "$rocvet" fleet --json "$work"/many/gpu000*.json 2>/dev/null | grep -F '"unreachable": []' >/dev/null
  ROUNDS=${ROUNDS:-3} compare "$1" "$3" 512 "'$rocvet' fleet '$work/many'" "python3 '$work/parse.py' '$work/many'"
  rm -r "$work/many"
}

fleet_of_snapshots() {
  "$rocvet" report --format json --no-redact --python "$cache/pip-cpu" >"$work/node.json" || (($? == 1))
  cat >"$work/parse.py" <<'PYTHON'
import json, pathlib, sys

for file in pathlib.Path(sys.argv[1]).iterdir():
    json.loads(file.read_bytes())
PYTHON
  merge "fleet, 10,000 snapshots, 1% odd / json.loads" 100 8.5
  merge "fleet, 10,000 snapshots, no two alike / json.loads" 1 17
}
export -f snapshots merge fleet_of_snapshots
on_machine instinct-mi210-x8 fleet_of_snapshots
