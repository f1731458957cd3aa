#!/usr/bin/env bash
# shellcheck disable=SC2154 # scripts/bench exports rocvet, cache and work

# This machine's own root is the unpacked image, so both commands read the same files.
check_unpacked_image() {
  local check="'$rocvet' check --python '$cache/pip-cpu'"
  compare "check --image, unpacked / check" 2 200 "$check --image /" "$check"
}
export -f check_unpacked_image
on_machine instinct-mi210-x8 check_unpacked_image
