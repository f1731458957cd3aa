#!/usr/bin/env bash
# Sourced by find-jdk, find-maven and test-deps: gets a tool that the machine lacks.

tools=${XDG_CACHE_HOME:-}
[[ $tools == /* ]] || tools=${HOME:-/nonexistent}/.cache
tools+=/rocvet/build-tools

# conda writes an environment's path into its files, so one is made in place, and counts only once it has this mark.
is_whole() { [[ -f $tools/$1/.complete ]]; }

# Often these are shell functions, which a script does not inherit, so their variables and usual folders count too.
conda_programs() {
  local name
  for name in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}" "${HOME:-}"/.local/bin/micromamba \
    "${HOME:-}"/{miniforge3,miniconda3,anaconda3}/bin/conda; do
    type -P "$name"
  done
}

# from_conda NAME TITLE FINDER ARGUMENT...: fills $tools/NAME, unless FINDER succeeds once the lock is ours.
from_conda() {
  local name=$1 title=$2 finder=$3 folder=$tools/$1 conda programs
  local -A tried=()
  shift 3
  mapfile -t programs < <(conda_programs)
  ((${#programs[@]})) || return
  if ! { mkdir -p "$tools" && [[ -w $tools ]]; } 2>/dev/null; then
    problem="$tools cannot be written. Set XDG_CACHE_HOME to a folder of yours"
    return 1
  fi
  problem="conda-forge's could not be installed: $folder.log says why. Fix that, or install $title yourself"
  (
    flock -n 8 || { echo "rocvet: waiting for another run, which is getting $title" && flock 8; } || exit
    "$finder" >/dev/null && exit
    : >"$folder.log"
    for conda in "${programs[@]}"; do
      [[ -z ${tried[$conda]:-} ]] || continue
      tried[$conda]=1
      echo "rocvet: getting $title from conda-forge with ${conda##*/}, into $folder (once)"
      rm -f "$folder/.complete"
      rm -rf "$folder"
      CONDA_REGISTER_ENVS=false "$conda" create -y -p "$folder" --override-channels -c conda-forge "$@" \
        </dev/null >>"$folder.log" 2>&1 && : >"$folder/.complete" && "$finder" >/dev/null && exit
    done
    rm -rf "$folder"
    exit 1
  ) >&2 8>"$tools/$name.lock"
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo -n "$@"; fi
}

apt_install() {
  as_root apt-get update -q && as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "$@"
}

# from_system APT-PACKAGE DNF-PACKAGE
from_system() {
  if type -P apt-get >/dev/null; then
    apt_install "$1"
  else
    type -P dnf >/dev/null && as_root dnf install -qy "$2"
  fi </dev/null >&2
}

# give_up TITLE
give_up() {
  local usual="none was found. Install micromamba (https://mamba.readthedocs.io), with which rocvet gets"
  usual+=" a JDK 25 and Maven itself, or install those two"
  echo "rocvet: building needs $1, and ${problem:-$usual}, then run this again." >&2
  exit 2
}
