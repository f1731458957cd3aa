#!/usr/bin/env bash
# shellcheck disable=SC2154 # scripts/bench exports rocvet, cache and work

# A home folder with twenty venvs, each with the real torch and packages of the pip environment. rocvet shares nothing
# that it reads between environments, so links cost it what copies would.
twenty_environments() {
  local number site
  site=$(cd "$cache/pip-cpu" && echo lib/python3*/site-packages)
  export HOME=$work/user
  unset PYENV_ROOT
  for ((number = 1; number <= 20; number++)); do
    mkdir -p "$HOME/venvs/$number/${site%/*}"
    cp -a "$cache/pip-cpu/bin" "$cache/pip-cpu/pyvenv.cfg" "$HOME/venvs/$number"
    ln -s "$cache/pip-cpu/$site" "$HOME/venvs/$number/$site"
  done
  compare "envs, 20 pip environments / check" 5 300 "'$rocvet' envs" "'$rocvet' check --python '$HOME/venvs/1'"
  rm -r "$work/user"
}
export -f twenty_environments
on_machine instinct-mi210-x8 twenty_environments
