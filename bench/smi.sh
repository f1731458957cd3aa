#!/usr/bin/env bash
# shellcheck disable=SC2154 # scripts/bench exports rocvet, cache and work

# queries LABEL MOST-RATIO
queries() {
  local stand_in peer="/usr/bin/python3 '$cache/rocm-smi/bin/rocm-smi'"
  stand_in=$("$rocvet" run --smi -- bash -c 'command -v nvidia-smi' 2>/dev/null)
  "$stand_in" -L >/dev/null
  compare "nvidia-smi memory, $1 / rocm-smi" "$2" 100 \
    "'$stand_in' --query-gpu=memory.used --format=csv,nounits,noheader" "$peer --showmeminfo vram --json"
  compare "nvidia-smi name and load, $1 / rocm-smi" "$2" 100 \
    "'$stand_in' --query-gpu=name,utilization.gpu --format=csv" "$peer --showproductname --showuse --json"
  compare "nvidia-smi processes, $1 / rocm-smi" "$2" 100 \
    "'$stand_in' --query-compute-apps=pid,name,used_memory --format=csv" "$peer --showpids --json"
}
smi_on_gpus() { queries "8 GPUs" 0.5; }
smi_on_partitions() { queries "63 partitions" 0.166; }
export -f queries smi_on_gpus smi_on_partitions

if [[ -x $cache/rocm-smi/bin/rocm-smi ]]; then
  on_machine instinct-mi210-x8 smi_on_gpus
  on_machine instinct-mi300x-x8-cpx smi_on_partitions
else
  skip "nvidia-smi queries" "rocm-smi is not installed"
fi
