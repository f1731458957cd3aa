#!/bin/sh
# Stands for a GPU, by answering the steps of `rocvet test` as the HIP and torch workers would.
# FAULTS lists STEP=FAULT or STEP@DEVICE=FAULT, GPUS is the number of GPUs and TARGET their target.
# With CURE, an override of that value ends the faults.

# As the venv's Python, it also answers search_path.py.
if [ "${0##*/}" = python ] && [ "$2" != -u ]; then
  site=lib/python3.12/site-packages
  torch=
  [ -f "${0%/bin/python}/$site/torch/__init__.py" ] && torch=/home/ada/venv/$site/torch/__init__.py
  printf '%s\0' '' rocvet executable=/home/ada/venv/bin/python prefix=/home/ada/venv version=3.12.3 \
    library=/home/ada/venv/lib/python3.12 "path=/home/ada/venv/$site" "site=/home/ada/venv/$site" "torch=$torch" end
  exit 0
fi

report() {
  printf '\n\036rocvet'
  printf '\t%s' "$@"
  printf '\n'
}

# Only --speed needs them.
names() {
  [ -n "$SLOW" ] && [ "$step" = hip-devices ] || return 0
  number=0
  while [ "$number" -lt "$GPUS" ]; do
    report fact device Stand-in "0000:0$((number + 3)):00.0"
    number=$((number + 1))
  done
}

fail() {
  echo "$1"
  report end fail "$1"
}

# SLOW names a GPU whose matrix product is slow.
rate() {
  case $figure@$device in
    "MATMUL@$SLOW") echo 71200000000000 ;;
    MATMUL*) echo 143000000000000 ;;
    MEMORY*) echo 1230000000000 ;;
    *) echo 26100000000 ;;
  esac
}

pass() {
  case $step in
    hip-runtime) report fact version 6.4.43482 && detail='HIP 6.4.43482' ;;
    torch-import) detail='2.8.0+rocm6.4 on Python 3.12' ;;
    hip-speed) report fact rate "$(rate)" && detail= ;;
    hip-devices | torch-devices) report fact count "$GPUS" && names && detail="$GPUS found" ;;
    hip-device) report fact memory 12884901888 && detail='Stand-in' ;;
    torch-device) report fact device Stand-in "$TARGET" 12884901888 && detail="Stand-in $TARGET" ;;
    *) detail= ;;
  esac
  report end pass "$detail"
}

while read -r step device figure _; do
  [ "$step" = torch-exit ] || report start
  fault=
  for entry in $FAULTS; do
    case $entry in "$step="* | "$step@$device="*) fault=${entry#*=} ;; esac
  done
  [ "${HSA_OVERRIDE_GFX_VERSION-unset}" = "$CURE" ] && fault=
  case $fault in
    no-gpu) report fact count 0 && fail 'RuntimeError: No HIP GPUs are available' ;;
    not-rocm) report end fail 'torch is not a ROCm build' ;;
    no-kernels) fail 'RuntimeError: HIP error: invalid device function' ;;
    no-memory) fail 'torch.OutOfMemoryError: HIP out of memory. Tried to allocate 20.00 MiB.' ;;
    no-module) fail "ModuleNotFoundError: No module named 'sympy'" ;;
    no-cuda) fail 'ImportError: libcudart.so.12: cannot open shared object file: No such file or directory' ;;
    odd) fail 'RuntimeError: something new' ;;
    wrong) report end wrong '3 of 4099 values differ; number 7 is nan, not 0.5' ;;
    abort)
      echo 'rocBLAS error: Cannot read /opt/rocm/lib/rocblas/library/TensileLibrary.dat: Illegal seek'
      kill -ABRT $$
      ;;
    segfault) kill -SEGV $$ ;;
    hang) read -r _ ;;
    *) if [ "$step" = torch-exit ]; then exit 0; else pass; fi ;;
  esac
done
