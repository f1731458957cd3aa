#!/usr/bin/env bash
# shellcheck disable=SC2154 # scripts/bench exports rocvet, cache and work

# A CUDA torch and a ROCm one of 10,000 files each, with real kernels for gfx1100 in the second.
python=/usr/bin/python3 uv=$cache/uv/bin/uv here=$work/install
mkdir -p "$here/cuda" "$here/rocm"
cat >"$here/kernel.hip" <<'HIP'
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
__attribute__((global)) void kernel() {}
HIP
clang-22 -x hip --offload-arch=gfx1100 -nogpuinc -nogpulib -fPIC -shared -no-hip-rt -o "$here/libtorch_hip.so" "$here/kernel.hip" \
  -Wl,--defsym={hipLaunchKernel,__hipPopCallConfiguration,__hipRegisterFatBinary,__hipRegisterFunction,__hipUnregisterFatBinary}=0
"$python" - "$here" <<'PYTHON'
import base64
import hashlib
import pathlib
import sys
import zipfile

here = pathlib.Path(sys.argv[1])


def wheel(folder: str, version: str, build: str, files: dict[str, bytes]) -> None:
    info = f"torch-{version}.dist-info/"
    # As in the real wheel, a fifth of the files are Python, and the rest are headers.
    for number in range(10_000):
        ending = "py" if number % 5 == 0 else "h"
        text = "".join(f"def f{line}(x): return x + {number}\n" for line in range(100))
        files[f"torch/part{number // 40}/file{number}.{ending}"] = text.encode()
    files["torch/__init__.py"] = b""
    files["torch/version.py"] = f"__version__ = '{version}'\n{build}\n".encode()
    files[info + "METADATA"] = f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n".encode()
    files[info + "WHEEL"] = b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    rows = [
        f"{name},sha256={base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip('=')},{len(data)}\n"
        for name, data in files.items()
    ]
    files[info + "RECORD"] = "".join([*rows, info + "RECORD,,\n"]).encode()
    with zipfile.ZipFile(here / folder / f"torch-{version}-py3-none-any.whl", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)


wheel("cuda", "2.14.1+cu130", "cuda = '13.0'\nhip = None", {})
wheel("rocm", "2.14.1+rocm7.2", "cuda = None\nhip = '7.2.1'", {"torch/lib/libtorch_hip.so": (here / "libtorch_hip.so").read_bytes()})
PYTHON

export XDG_STATE_HOME=$here/state UV_CACHE_DIR=$here/cache UV_NO_CONFIG=1 PIP_CONFIG_FILE=/dev/null PATH=${uv%/*}:$PATH
"$python" -m venv "$here/pip"
"$uv" venv -q --python "$python" "$here/uv"

# row TOOL PEER: each side starts from its own copy of the CUDA environment, made outside the timing.
row() {
  local fresh ours peer times=() peers=() round memory
  "$uv" pip install -q --python "$here/$1/bin/python" --no-index -f "$here/cuda" torch
  fresh="rm -rf '$here/venv' '$here/state' '$here/cache' && cp -al '$here/$1' '$here/venv'"
  ours="'$rocvet' install --yes --no-test --gfx gfx1100 --python '$here/venv' --index-url '$here/rocm'"
  peer="$2 --no-index -f '$here/rocm' torch==2.14.1+rocm7.2"
  eval "$fresh"
  memory=$(peak "$ours")
  [[ -d $(echo "$here"/venv/lib/*/site-packages/torch-2.14.1+rocm7.2.dist-info) ]] || {
    echo "install did not replace torch with $1" >&2
    exit 1
  }
  for ((round = 0; round < ${ROUNDS:-7}; round++)); do
    eval "$fresh"
    times+=("$(once "$ours")")
    eval "$fresh"
    peers+=("$(once "$peer")")
  done
  report "install, 10,000 files / $1 install" 1.25 200 "$memory" \
    "$(printf '%s\n' "${times[@]}" | median)" "$(printf '%s\n' "${peers[@]}" | median)"
}
row pip "'$here/venv/bin/python' -m pip install --no-cache-dir"
row uv "'$uv' pip install --python '$here/venv/bin/python'"
