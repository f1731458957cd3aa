#!/usr/bin/env bash
# shellcheck disable=SC2154 # scripts/bench exports rocvet and work

# Just over 1 GB of a training run's output, with the one line that matters in the middle.
awk 'BEGIN {
  for (i = 0; i < 100000; i++) {
    printf "[rank%d]: 2025-03-01 12:%02d:%02d INFO step %d | loss %.4f | lr %.2e | %d tokens/s | memory %.1f GiB\n",
      i % 8, i / 60 % 60, i % 60, i, rand() * 4, rand() / 1000, rand() * 90000, rand() * 64
    if (i % 500 == 0) printf "train.py:%d: UserWarning: the checkpoint at step %d took longer than usual\n", i % 90, i
  }
}' >"$work/part"
parts() { for ((n = 0; n < $1; n++)); do cat "$work/part"; done; }
# The banner makes explain judge the machine that it describes, too.
banner() { printf 'pytorch version: 2.8.0+rocm6.4\nAMD arch: gfx1031\n'; }
log() { banner; parts "$1"; echo '[rank3]: RuntimeError: HIP error: invalid device function'; parts "$1"; }

row() {
  if [[ $("$rocvet" explain --log-only "$work/log") != *'error[torch-kernels-missing]'* ]]; then
    echo "explain missed the error in: $1" >&2
    exit 1
  fi
  compare "explain, 1 GB, $1 / grep -c -F" 4 150 \
    "'$rocvet' explain --log-only '$work/log'" "grep -c -F 'HIP error' '$work/log'"
  rm "$work/log"
}

log 49 >"$work/log"
row "plain"
log 49 | tr '\n' ' ' >"$work/log"
row "no line ends"
iconv -t UTF-16LE "$work/part" >"$work/wide"
mv "$work/wide" "$work/part"
{ parts 25; printf 'RuntimeError: HIP error: invalid device function\n' | iconv -t UTF-16LE; parts 24; } >"$work/log"
row "UTF-16"
