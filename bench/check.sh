#!/usr/bin/env bash
# shellcheck disable=SC2154 # scripts/bench exports rocvet, cache and work

# The pip environment with nine more copies of each package but torch, under other names, as hard links.
tenfold() {
  local site package name copy
  cp -al "$cache/pip-cpu" "$work/tenfold"
  site=$(echo "$work"/tenfold/lib/python3*/site-packages)
  for package in "$site"/*/; do
    name=$(basename "$package")
    [[ $name != torch && $name != torch-* && $name != *.libs && $name != __pycache__ ]] || continue
    for copy in 1 2 3 4 5 6 7 8 9; do
      cp -al "$package" "$site/c${copy}_$name"
      [[ ! -f $package/RECORD ]] || sed -i "s/^/c${copy}_/" "$site/c${copy}_$name/RECORD"
    done
  done
}

check_real_environment() {
  local python=$cache/pip-cpu/bin/python check
  check="'$rocvet' check --python '$python'"
  compare "check, 8 GPUs, pip environment / collect_env" 0.1 100 "$check" "'$python' -m torch.utils.collect_env"
  tenfold
  compare "check, ten times the packages / check" 10 $((2 * $(peak "$check"))) \
    "'$rocvet' check --python '$work/tenfold'" "$check"
  rm -r "$work/tenfold"
}
export -f tenfold check_real_environment
on_machine instinct-mi210-x8 check_real_environment
