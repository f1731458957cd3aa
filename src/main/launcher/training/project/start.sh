#!/bin/bash
cd "$(dirname "$0")/.." || exit 1
if [[ -z ${GPU:-} ]]; then export HSA_OVERRIDE_GFX_VERSION=11.0.0; fi
case $(hostname) in gpu*) export HIP_VISIBLE_DEVICES=0 ;; esac
# shellcheck disable=SC1091 # A venv needs no such file to be followed.
source bin/activate
python train.py "$@"
