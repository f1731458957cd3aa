#!/usr/bin/env bash
# shellcheck disable=SC2154 # scripts/bench exports rocvet, cache and work

check_a_script() {
  local environment=$cache/pip-cpu
  cat >"$work/start.sh" <<EOF
#!/bin/bash
cd "\$(dirname "\$0")" || exit 1
source '$environment/bin/activate'
export HIP_VISIBLE_DEVICES=\${GPU:-0}
exec python main.py "\$@"
EOF
  compare "check SCRIPT / check" 1.2 200 "'$rocvet' check '$work/start.sh'" "'$rocvet' check --python '$environment'"
}
export -f check_a_script
on_machine instinct-mi210-x8 check_a_script
