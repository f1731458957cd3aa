#!/usr/bin/env bash
# shellcheck disable=SC2154 # scripts/bench exports rocvet, cache, shared and work

# The capture has no counters or sensors, so each card gets the files of a healthy MI210.
furnish() {
  local card block sensor
  for card in "$1"/sys/class/drm/renderD*/device; do
    mkdir -p "$card/ras" "$card/hwmon/hwmon0"
    for block in umc gfx sdma mmhub hdp pcie_bif xgmi_wafl; do
      printf 'ue: 0\nce: 0\n' >"$card/ras/${block}_err_count"
    done
    : >"$card/ras/gpu_vram_bad_pages"
    for sensor in 1:edge 2:junction 3:mem; do
      echo "${sensor#*:}" >"$card/hwmon/hwmon0/temp${sensor%:*}_label"
      echo 45000 >"$card/hwmon/hwmon0/temp${sensor%:*}_input"
      echo 100000 >"$card/hwmon/hwmon0/temp${sensor%:*}_crit"
      echo 105000 >"$card/hwmon/hwmon0/temp${sensor%:*}_emergency"
    done
    echo amdgpu >"$card/hwmon/hwmon0/name"
    echo 0 >"$card/gpu_busy_percent"
    echo '16.0 GT/s PCIe' | tee "$card"/{,../}{current,max}_link_speed >/dev/null
    echo 16 | tee "$card"/{,../}{current,max}_link_width >/dev/null
    echo 'TOTAL_ERR_FATAL 0' >"$card/aer_dev_fatal"
  done
}

health_on_gpus() {
  compare "health, 8 GPUs / rocm-smi -a" 1 100 "'$rocvet' health" "/usr/bin/python3 '$cache/rocm-smi/bin/rocm-smi' -a"
}
export -f health_on_gpus

capture=$shared/machines/instinct-mi210-x8.tar.gz
if [[ -x $cache/rocm-smi/bin/rocm-smi && -f $capture ]]; then
  tar -xzf "$capture" -C "$work"
  furnish "$work/instinct-mi210-x8"
  on_machine "$work/instinct-mi210-x8" health_on_gpus
else
  skip "health" "it needs rocm-smi and ../shared"
fi
