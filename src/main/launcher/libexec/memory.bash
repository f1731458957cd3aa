#!/usr/bin/env bash
# Answers the nvidia-smi query that programs poll, for memory, with bash's builtins: a JVM alone takes longer to
# start than the whole answer may. It handles only machines and variables in good order. On anything else a function
# fails, nothing is printed, and SmiCommand answers. MemoryQueryTest holds the two to the same output.

# Sets rocvet_fields, rocvet_header, rocvet_unit and rocvet_id.
rocvet_memory_request() {
  local rocvet_field='(index|memory\.(used|free|total))' rocvet_query='' rocvet_format=''
  while (($#)); do
    [[ $1 != --*=* ]] || set -- "${1%%=*}" "${1#*=}" "${@:2}"
    [[ ${2-} ]] || return
    case $1 in
      --query-gpu) rocvet_query+=$2 ;;
      --format) rocvet_format+=$2 ;;
      -i | --id) rocvet_id+=" $2" ;;
      *) return 1 ;;
    esac
    shift 2
  done
  [[ $rocvet_query =~ ^$rocvet_field(,$rocvet_field)*$ ]] || return
  # With CUDA_VISIBLE_DEVICES, an id is in that variable's numbering.
  [[ -z $rocvet_id || ($rocvet_id =~ ^\ (0|[1-9][0-9]{0,3})$ && -z ${CUDA_VISIBLE_DEVICES+set}) ]] || return
  IFS=, read -ra rocvet_fields <<<"$rocvet_query"
  rocvet_format=,$rocvet_format,
  [[ $rocvet_format =~ ^(,csv|,noheader|,nounits)+,$ && $rocvet_format == *,csv,* ]] || return
  [[ $rocvet_format == *,noheader,* ]] || rocvet_header=yes
  [[ $rocvet_format == *,nounits,* ]] || rocvet_unit=' MiB'
}

# rocvet_memory_number FILE: sets rocvet_number.
rocvet_memory_number() {
  read -r rocvet_number <"$1" && [[ $rocvet_number && $rocvet_number != *[!0-9]* && $rocvet_number != 0?* ]]
}

# rocvet_memory_node N: reads one KFD node, and appends it to rocvet_order if the runtime can open it.
rocvet_memory_node() {
  local rocvet_folder=$rocvet_kfd/topology/nodes/$1 rocvet_text='' rocvet_minor rocvet_card rocvet_banks
  local rocvet_place=$'\nlocation_id ([0-9]+)\ndomain ([0-9]+)\ndrm_render_minor ([1-9][0-9]*)\n'
  local rocvet_device=$'\ndevice_id (0|[1-9][0-9]{0,5})\n'
  local rocvet_bank=$'^heap_type [12]\nsize_in_bytes ([1-9][0-9]*)\n'
  IFS= read -rd '' rocvet_text <"$rocvet_folder/properties"
  if [[ -z $rocvet_text ]]; then
    # A device cgroup withholds both files.
    [[ -e $rocvet_folder/gpu_id ]] && ! rocvet_memory_number "$rocvet_folder/gpu_id"
    return
  fi
  [[ $rocvet_text != *$'\nsimd_count 0\n'* ]] || return 0
  [[ $rocvet_text == *$'\nsimd_count '* && $rocvet_text =~ $rocvet_place ]] || return
  rocvet_minor=${BASH_REMATCH[3]}
  rocvet_slot[$1]=$((BASH_REMATCH[2] << 16 | BASH_REMATCH[1] & ~7))
  [[ $rocvet_text =~ $rocvet_device ]] || return
  rocvet_kinds[BASH_REMATCH[1]]=yes

  rocvet_banks=("$rocvet_folder"/mem_banks/*)
  rocvet_text=
  IFS= read -rd '' rocvet_text <"${rocvet_banks[0]}/properties"
  [[ ${#rocvet_banks[@]} == 1 && $rocvet_text =~ $rocvet_bank ]] || return
  rocvet_total[$1]=${BASH_REMATCH[1]}

  # Partitions after the first have no files of their own. An APU's pool is GTT if it exceeds the carve-out.
  rocvet_card=/sys/class/drm/renderD$rocvet_minor/device
  if [[ -e $rocvet_card/vendor ]]; then
    rocvet_memory_number "$rocvet_card/mem_info_vram_total" || return
    rocvet_text=vram
    ((rocvet_total[$1] <= rocvet_number)) || rocvet_text=gtt
    rocvet_memory_number "$rocvet_card/mem_info_${rocvet_text}_used" || return
    rocvet_used[$1]=$rocvet_number
  else
    rocvet_partitions+=("$1")
  fi

  [[ -e /dev/dri/renderD$rocvet_minor ]] || return 0
  [[ -r /dev/dri/renderD$rocvet_minor && -w /dev/dri/renderD$rocvet_minor ]] && rocvet_order+=("$1")
}

# A later partition has what its processes hold, and the first has the rest of the card's count.
rocvet_memory_partitions() {
  local rocvet_file rocvet_node rocvet_held=() rocvet_others=() rocvet_cards=("${!rocvet_used[@]}")
  [[ -r $rocvet_kfd/proc ]] || return
  for rocvet_file in "$rocvet_kfd"/proc/*/vram_*; do
    [[ ${rocvet_file##*_} != *[!0-9]* ]] && rocvet_memory_number "$rocvet_file" &&
      ((rocvet_held[${rocvet_file##*_}] += rocvet_number))
  done
  for rocvet_node in "${rocvet_partitions[@]}" "${rocvet_cards[@]}"; do
    rocvet_number=0
    if ((${#rocvet_held[@]})); then
      rocvet_memory_number "$rocvet_kfd/topology/nodes/$rocvet_node/gpu_id" || return
    fi
    rocvet_number=$((rocvet_held[rocvet_number]))
    if [[ -z ${rocvet_used[rocvet_node]-} ]]; then
      ((rocvet_others[rocvet_slot[rocvet_node]] += rocvet_used[rocvet_node] = rocvet_number))
    elif [[ ${rocvet_others[rocvet_slot[rocvet_node]]-} ]]; then
      ((rocvet_used[rocvet_node] -= rocvet_others[rocvet_slot[rocvet_node]]))
      ((rocvet_used[rocvet_node] >= rocvet_number)) || rocvet_used[rocvet_node]=$rocvet_number
    fi
  done
}

# rocvet_memory_select LIST: narrows rocvet_order by a plain list of distinct numbers.
rocvet_memory_select() {
  local rocvet_entry rocvet_picked=() rocvet_seen=()
  [[ $1 =~ ^(0|[1-9][0-9]{0,3})(,(0|[1-9][0-9]{0,3}))*$ ]] || return
  for rocvet_entry in ${1//,/ }; do
    [[ ${rocvet_order[rocvet_entry]-} && -z ${rocvet_seen[rocvet_entry]-} ]] || return
    rocvet_seen[rocvet_entry]=yes
    rocvet_picked+=("${rocvet_order[rocvet_entry]}")
  done
  rocvet_order=("${rocvet_picked[@]}")
}

# Whether a start-up hook may hide a GPU, in any environment that rocvet might take for the caller's.
rocvet_memory_hooked() {
  local rocvet_name rocvet_file rocvet_text rocvet_folders rocvet_prefixes
  [[ -z ${ROCR_VISIBLE_DEVICES+set}${HIP_VISIBLE_DEVICES+set}${CUDA_VISIBLE_DEVICES+set}${!ROCVET_SET_*} ]] || return
  rocvet_prefixes=("${VIRTUAL_ENV-}" "${CONDA_PREFIX-}" .venv venv "${rocvet_image:+$rocvet_image/../..}"
    "${PYTHONUSERBASE:-${HOME:+$HOME/.local}}")
  IFS=: read -ra rocvet_folders <<<"${PATH-}"
  for rocvet_name in "${rocvet_folders[@]}"; do
    [[ -x $rocvet_name/python3 || -x $rocvet_name/python ]] || continue
    rocvet_prefixes+=("$rocvet_name/.." "$rocvet_name/../local")
    [[ ! -x $rocvet_name/python3 ]] || break
  done
  for rocvet_name in "${rocvet_prefixes[@]}"; do
    [[ $rocvet_name && -d $rocvet_name ]] || continue
    for rocvet_file in "$rocvet_name"/lib{,64}/python*/{site,dist}-packages/rocvet-hook.pth; do
      [[ -f $rocvet_file ]] || continue
      IFS= read -rd '' rocvet_text <"$rocvet_file"
      [[ $rocvet_text != *$'\n# set CUDA_VISIBLE_DEVICES '* ]] || return 0
    done
  done
  return 1
}

# Sets rocvet_order to the nodes that torch sees, in its order, and their rocvet_total and rocvet_used.
rocvet_memory_read() {
  local rocvet_node rocvet_nodes=() rocvet_slot=() rocvet_partitions=() rocvet_kinds=() rocvet_kfd=/sys/class/kfd/kfd
  [[ -r /dev/kfd && -w /dev/kfd && -z ${!HSA_OVERRIDE_GFX_VERSION_*} ]] || return
  [[ ${HSA_OVERRIDE_GFX_VERSION-10.3.0} == 10.3.0 || $HSA_OVERRIDE_GFX_VERSION == 11.0.0 ]] || return
  # An array's indexes come out in the order of their numbers.
  for rocvet_node in "$rocvet_kfd"/topology/nodes/*; do
    [[ ${rocvet_node##*/} != *[!0-9]* && -f $rocvet_node/properties ]] || return
    rocvet_nodes[${rocvet_node##*/}]=yes
  done
  for rocvet_node in "${!rocvet_nodes[@]}"; do
    rocvet_memory_node "$rocvet_node" || return
  done
  # A hook hides only a GPU of another kind than the rest, so most machines need no search for one.
  ((${#rocvet_kinds[@]} < 2)) || ! rocvet_memory_hooked || return
  ((${#rocvet_partitions[@]} == 0)) || rocvet_memory_partitions || return
  [[ -z ${ROCR_VISIBLE_DEVICES+set} ]] || rocvet_memory_select "$ROCR_VISIBLE_DEVICES" || return
  [[ -z ${HIP_VISIBLE_DEVICES+set}${CUDA_VISIBLE_DEVICES+set} ]] ||
    rocvet_memory_select "${HIP_VISIBLE_DEVICES-$CUDA_VISIBLE_DEVICES}" || return
  ((${#rocvet_order[@]}))
}

# rocvet_memory ARGUMENT...: prints the answer, or fails.
rocvet_memory() {
  local LC_ALL=C IFS=$' \t\n' rocvet_fields rocvet_header='' rocvet_unit='' rocvet_id='' rocvet_number
  local rocvet_order=() rocvet_total=() rocvet_used=() rocvet_at rocvet_field rocvet_line rocvet_lines=()
  rocvet_memory_request "$@" && rocvet_memory_read && ((rocvet_id < ${#rocvet_order[@]})) || return
  if [[ $rocvet_header ]]; then
    printf -v rocvet_line ', %s [MiB]' "${rocvet_fields[@]}"
    rocvet_line=${rocvet_line//'index [MiB]'/index}
    rocvet_lines+=("${rocvet_line#, }")
  fi
  for rocvet_at in "${!rocvet_order[@]}"; do
    [[ -z $rocvet_id ]] || ((rocvet_at == rocvet_id)) || continue
    local rocvet_all=${rocvet_total[rocvet_order[rocvet_at]]} rocvet_taken=${rocvet_used[rocvet_order[rocvet_at]]}
    ((rocvet_taken <= rocvet_all)) || return
    rocvet_line=
    for rocvet_field in "${rocvet_fields[@]}"; do
      case $rocvet_field in
        index) rocvet_line+=", $rocvet_at" ;;
        *total) rocvet_line+=", $((rocvet_all >> 20))$rocvet_unit" ;;
        *used) rocvet_line+=", $((rocvet_taken >> 20))$rocvet_unit" ;;
        *free) rocvet_line+=", $(((rocvet_all - rocvet_taken) >> 20))$rocvet_unit" ;;
      esac
    done
    rocvet_lines+=("${rocvet_line#, }")
  done
  printf '%s\n' "${rocvet_lines[@]}"
}
