#!/usr/bin/env bash
# shellcheck disable=SC2154 # scripts/bench exports rocvet, cache and work

# 10,000 files: kernels, build files and notebooks, filled up with the headers and the Python of an installed torch
# and its neighbours.
site=$(echo "$cache"/pip-cpu/lib/python3*/site-packages)
tree=$work/tree
mkdir "$tree"
# copy COUNT FOLDER: of the files of $site that standard input names.
copy() { mkdir -p "$2" && sort | awk -v most="$1" 'NR <= most' | tar -C "$site" -cf - -T - | tar -xf - -C "$2"; }
named() { (cd "$site" && find . -name "$1"); }

# torch's real kernels, three times over.
for part in a b c; do named '*.cuh' | copy 200 "$tree/kernels-$part"; done
named '*.cmake' | copy 100 "$tree"

# The small projects of the rules' tests: kernels, setup.py, CMake, Make and requirements, most of them with a finding.
awk -v top="$tree/projects" '
  /^=== / { project++; next }
  /^--- / { print top "/" project "/" substr($0, 5) }
' src/test/resources/scan/{cuda-*,inline-ptx,nvcc-*,nvidia-only-*,warp-*}.txt >"$work/names"
sed 's|/[^/]*$||' "$work/names" | xargs -d '\n' mkdir -p
awk -v names="$work/names" '
  /^=== / { next }
  /^--- / { close(file); getline file <names; next }
  { sub(/ +<== .*/, ""); print >file }
' src/test/resources/scan/{cuda-*,inline-ptx,nvcc-*,nvidia-only-*,warp-*}.txt
for number in {1..50}; do cp src/main/launcher/training/project/demo.ipynb "$tree/demo$number.ipynb"; done

named '*.h' | copy 3000 "$tree"
named '*.py' | copy $((10000 - $(find "$tree" -type f | wc -l))) "$tree"
compare "scan, $(find "$tree" -type f | wc -l) files / grep -r" 6 - "'$rocvet' scan '$tree'" "grep -r -F nvidia-smi '$tree'"
rm -r "$tree"
