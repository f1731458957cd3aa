#!/usr/bin/env bash
# The launcher's half of `rocvet run`. An exec from the JVM would leak its files, signal mask and limits, and
# corrupt arguments that are not UTF-8. So the JVM prints a plan (rocvet.commands.run.LaunchPlan), and this shell becomes
# the command.

# Opens each KFD node's gpu_id. The JVM inherits the descriptors and locks those of the GPUs that it picks. Such a
# lock belongs to the open file, so it outlives the JVM and ends with the command.
rocvet_open_leases() {
  local rocvet_file rocvet_descriptor
  for rocvet_file in /sys/class/kfd/kfd/topology/nodes/*/gpu_id; do
    if [[ -f $rocvet_file ]] && { exec {rocvet_descriptor}<"$rocvet_file"; } 2>/dev/null; then
      rocvet_file=${rocvet_file%/*}
      rocvet_leases[rocvet_descriptor]=${rocvet_file##*/}:$rocvet_descriptor
    fi
  done
}

# Reads the environment that bash would pass on, and prints the arguments with which env(1) turns it back into the
# one that this process was started with. bash rewrites SHLVL, _, PWD, OLDPWD, PS1 and more, and BASH_ENV may set
# anything. Only the differences go on env's command line, which other users can read.
rocvet_differences() {
  { local LC_ALL=C; } 2>/dev/null
  local rocvet_entry
  local -A rocvet_now=()
  while IFS= read -rd '' rocvet_entry; do
    rocvet_now[=${rocvet_entry%%=*}]=$rocvet_entry
  done
  # These two change again at the exec.
  rocvet_now["=SHLVL"]=- rocvet_now["=_"]=-
  while IFS= read -rd '' rocvet_entry; do
    [[ $rocvet_entry != ?*=* || ${rocvet_now[=${rocvet_entry%%=*}]-} == "$rocvet_entry" ]] ||
      printf 'rocvet_set+=(%q)\n' "$rocvet_entry"
    rocvet_now[=${rocvet_entry%%=*}]=
  done <"/proc/$$/environ"
  for rocvet_entry in "${!rocvet_now[@]}"; do
    [[ -z ${rocvet_now[$rocvet_entry]} ]] || printf 'rocvet_unset+=(-u %q)\n' "${rocvet_entry#=}"
  done
}

# rocvet_look_up NAME: sets rocvet_value to what the command would get now.
rocvet_look_up() {
  local rocvet_entry
  rocvet_value=${!1}
  [[ " ${rocvet_unset[*]} " != *" $1 "* ]] || rocvet_value=
  for rocvet_entry in "${rocvet_set[@]}"; do
    [[ $rocvet_entry != "$1="* ]] || rocvet_value=${rocvet_entry#*=}
  done
}

# rocvet_step KIND:TEXT: takes one word of the plan.
rocvet_step() {
  local rocvet_text rocvet_name rocvet_at
  printf -v rocvet_text %b "${1#*:}"
  rocvet_name=${rocvet_text%%=*}
  case $1 in
    set:*) rocvet_set+=("$rocvet_text") ;;
    prepend:*)
      rocvet_look_up "$rocvet_name"
      rocvet_set+=("$rocvet_text${rocvet_value:+:$rocvet_value}")
      ;;
    unset:*)
      rocvet_unset+=(-u "$rocvet_name")
      for rocvet_at in "${!rocvet_set[@]}"; do
        [[ ${rocvet_set[rocvet_at]} != "$rocvet_name="* ]] || unset 'rocvet_set[rocvet_at]'
      done
      ;;
    keep:*) unset 'rocvet_leases[rocvet_text]' ;;
    command:*) rocvet_words=$rocvet_text ;;
  esac
}

rocvet_run() {
  # An exported SHELLOPTS brings the caller's options.
  set +aefu
  local rocvet_leases=() rocvet_set=() rocvet_unset=() rocvet_words=0 rocvet_value
  local rocvet_plan rocvet_status rocvet_word
  [[ " $*" != *" --gpus"* && " $*" != *" --min-free"* ]] || rocvet_open_leases

  rocvet_plan=$(ROCVET_LEASE_FILES=${rocvet_leases[*]} rocvet_java "$@")
  rocvet_status=$?
  # 100 is LaunchPlan.READY. With any other status there is nothing to run, and the output is the user's.
  if ((rocvet_status != 100)); then
    [[ -z $rocvet_plan ]] || printf '%s\n' "$rocvet_plan"
    exit $((rocvet_status == 0 ? 0 : 125))
  fi

  [[ ! -r /proc/$$/environ ]] || eval "$(/usr/bin/env -0 | rocvet_differences)"
  set -f
  for rocvet_word in $rocvet_plan; do
    rocvet_step "$rocvet_word"
  done
  for rocvet_word in "${!rocvet_leases[@]}"; do
    exec {rocvet_word}<&-
  done
  shift $(($# - rocvet_words))

  rocvet_look_up PATH
  if [[ $1 == */* ]]; then
    [[ -e $1 || (-d ${1%/*}/ && ! -x ${1%/*}/) ]]
  else
    PATH=${rocvet_value:-/usr/bin:/bin} type -P -- "$1" >/dev/null
  fi || {
    printf 'rocvet: %q: command not found\n' "$1" >&2
    exit 127
  }
  # env would take a command such as lr=0.1/train.sh for an assignment, and - for an option.
  [[ $1 != *=* && $1 != - ]] || set -- "$(command -pv nice)" -n 0 -- "$@"
  exec /usr/bin/env "${rocvet_unset[@]}" -- "${rocvet_set[@]}" "$@"
}
