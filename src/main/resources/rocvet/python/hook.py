# The start-up hook. HookFile packs it into one line of a .pth file, or into a module, and HookReader
# mirrors it. It runs in every Python of the environment, so it imports nothing that start-up has
# not, prints nothing and never raises.
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MARK = "ROCVET_SET_"
MASKS = ("ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES")
env = os.environ
# What the hook has removed while the program runs.
taken: "dict[str, str]" = {}


def decode(text: str) -> str:
    first, *rest = text.split("%")
    return os.fsdecode(first.encode() + b"".join(bytes.fromhex(part[:2]) + part[2:].encode() for part in rest))


# The target and the UUID of each GPU.
def read_gpus() -> "list[tuple[str, str]]":
    found = []
    nodes = "/sys/class/kfd/kfd/topology/nodes/"
    names = os.listdir(nodes) if os.access(nodes, os.R_OK) else []
    for node in sorted(int(name) for name in names if name.isdigit()):
        try:
            with open("%s%d/properties" % (nodes, node), "rb") as file:
                words = file.read().split()
            values = dict(zip(words[::2], words[1::2]))
            keys = (b"gfx_target_version", b"simd_count", b"drm_render_minor", b"device_id", b"unique_id")
            version, simds, minor, device, unique = (int(values.get(key, 0)) for key in keys)
            if simds and os.path.exists("/dev/dri/renderD%d" % minor):
                target = "gfx%d%x%x" % (version // 10000, version // 100 % 100, version % 100)
                found.append((target if version else "id%x" % device, "gpu-%016x" % unique))
        except Exception:
            # A device cgroup withholds this GPU.
            pass
    return found or ([("wsl", "")] if os.path.exists("/dev/dxg") else [])


# The targets that the masks may leave. A mask in an unusual form may leave any.
def visible(gpus: "list[tuple[str, str]]", masks: "dict[str, str]") -> "set[str]":
    for mask in (masks.get(MASKS[0]), masks.get(MASKS[1], masks.get(MASKS[2]))):
        if mask is None:
            continue
        places: "list[int]" = []
        for entry in mask.split(","):
            entry = entry.strip(" ").lower()
            named = [at for at, gpu in enumerate(gpus) if len(entry) > 4 and gpu[1].startswith(entry)]
            if entry in ("", "-1"):
                break
            if len(named) == 1:
                place = named[0]
            elif len(entry) < 5 and not entry.strip("0123456789") and entry == str(int(entry)):
                place = int(entry)
            else:
                return {target for target, _ in gpus}
            if place >= len(gpus):
                break
            places += [] if place in places else [place]
        gpus = [gpus[place] for place in places]
    return {target for target, _ in gpus}


# Of the torch that will be imported. Folders after the hook's own may not be on the path yet.
def fingerprint(later: "list[str]") -> str:
    for folder in sys.path + later:
        torch = os.path.join(folder, "torch", "")
        if os.path.exists(torch + "__init__.py") or os.path.exists(torch + "version.py"):
            data = b"\1"
            if os.path.isfile(torch + "version.py"):
                with open(torch + "version.py", "rb") as file:
                    data += file.read()
            if os.path.isdir(torch + ".kpack"):
                data += os.fsencode("/".join(sorted(os.listdir(torch + ".kpack"))))
            if os.path.isfile(torch + "lib/libtorch_hip.so"):
                with open(torch + "lib/libtorch_hip.so", "rb") as file:
                    head = file.read(8192)
                    data += head[64 + 56 * int.from_bytes(head[56:58], "little") :] + b"%d" % file.seek(0, 2)
            return "%x" % (int.from_bytes(data, "big") % (2**64 - 59))
    return ""


def has_smi(folder: str) -> bool:
    program = os.path.join(folder, "nvidia-smi")
    return os.path.isfile(program) and os.access(program, os.X_OK)


# Last, so that it hides no real one. ROCVET_SMI has it yield to one that is added to PATH later.
def offer_smi(folder: str) -> None:
    folders = env.get("PATH", os.defpath).split(":")
    if not any(map(has_smi, folders)):
        env["PATH"] = ":".join(folders + [folder])
        env["ROCVET_SMI"] = "last"


def take(name: str) -> None:
    if name in env:
        taken[name] = env.pop(name)


# A program may list os.environ, change a mask, and then read or delete a variable that went with that mask.
def forgive_taken() -> None:
    kind: "Any" = type(env)
    read, delete, remove = kind.__getitem__, kind.__delitem__, kind.pop

    def getitem(self: "Any", key: "Any") -> "Any":
        if key not in self and os.fsdecode(key) in taken:
            return self.decodevalue(os.fsencode(taken[os.fsdecode(key)]))
        return read(self, key)

    def delitem(self: "Any", key: "Any") -> None:
        if key not in self and os.fsdecode(key) in taken:
            os.unsetenv(key)
        else:
            delete(self, key)
        taken.pop(os.fsdecode(key), None)

    def pop(self: "Any", key: "Any", *default: "Any", **named: "Any") -> "Any":
        if key not in self and os.fsdecode(key) in taken and (default or named):
            delitem(self, key)
        return remove(self, key, *default, **named)

    kind.__contains__ = lambda self, key: self.encodekey(key) in self._data
    kind.get = lambda self, key, default=None: read(self, key) if key in self else default
    kind.__getitem__, kind.__delitem__, kind.pop = getitem, delitem, pop


class Setting:
    def __init__(self, row: str) -> None:
        self.name, value, self.scope, terms, _, *more = row.split(" ")
        self.value = decode(value)
        self.terms = terms.split(",")
        self.ties = dict(cell.split("=") for cell in more)
        self.applied = self.ceded = False

    def suits_machine(self, gpus: "list[tuple[str, str]]") -> bool:
        targets = [target for target, _ in gpus]
        later = [decode(self.ties["at"])] if "at" in self.ties else []
        return (
            (self.scope != "folder" or os.path.isdir(self.value))
            and (self.scope != "program" or (bool(gpus) and has_smi(self.value)))
            and (self.scope != "user" or self.terms == [str(os.geteuid())])
            and (self.scope != "kinds" or set(self.terms) == set(targets))
            and (self.scope != "order" or self.terms == targets)
            and ("build" not in self.ties or self.ties["build"] == fingerprint(later))
        )

    def suits_mask(self, gpus: "list[tuple[str, str]]", masks: "dict[str, str]") -> bool:
        if "visible" not in self.ties:
            return True
        seen = visible(gpus, masks)
        meant = set(self.ties["visible"].split(","))
        return bool(seen & meant) and seen <= meant | set(self.ties.get("beside", "").split(","))

    def apply(self) -> None:
        if self.scope == "program":
            offer_smi(self.value)
            return
        rivals = [self.name]
        if self.name in MASKS:
            rivals += [*MASKS, "GPU_DEVICE_ORDINAL"]
        if self.name.startswith("HSA_OVERRIDE_GFX_VERSION_"):
            rivals += ["HSA_OVERRIDE_GFX_VERSION"]
        if not self.ceded and not any(rival in env for rival in rivals):
            env[self.name] = env[MARK + self.name] = self.value
            self.applied = True

    def withdraw(self) -> None:
        if self.applied:
            take(MARK + self.name)
            if env.get(self.name) == self.value:
                take(self.name)
        self.applied = False

    # A variable that the program sets or removes is the program's, unless the mark follows it, as
    # when a copy of os.environ is put back. Returns whether it is the hook's again.
    def follow(self, name: str, value: "str | None") -> bool:
        if name == self.name:
            if self.applied:
                take(MARK + name)
            self.applied, self.ceded = False, True
        elif name == MARK + self.name and value == self.value == env.get(self.name):
            self.applied, self.ceded = True, False
            return True
        return False


class Hook:
    def __init__(self, rows: str) -> None:
        self.settings = [Setting(row) for row in rows.split(";")]
        counts = any(setting.scope in ("kinds", "order", "program") for setting in self.settings)
        self.gpus = read_gpus() if counts else []
        self.watched: "list[Setting]" = []
        self.watching = self.busy = False

    def decide(self, settings: "list[Setting]", changed: "dict[str, str | None]") -> None:
        self.busy = True
        try:
            for setting in settings:
                masks = {name: changed.get(name, env.get(name)) for name in MASKS}
                if setting.suits_mask(self.gpus, {name: mask for name, mask in masks.items() if mask is not None}):
                    setting.apply()
        finally:
            self.busy = False

    # A venv's Python runs it twice, and knows more of its search path the second time.
    def start(self) -> None:
        self.watched = []
        for setting in self.settings:
            setting.withdraw()
        taken.clear()
        suited = [setting for setting in self.settings if setting.suits_machine(self.gpus)]
        self.decide(suited, {})
        self.watched = [setting for setting in suited if "visible" in setting.ties]
        if self.watched and not self.watching:
            self.watching = True
            self.watch("putenv")
            self.watch("unsetenv")
            self.watch_clear()
            forgive_taken()

    # Programs choose a GPU through os.environ, which calls these functions of os. An audit hook would
    # see the same, and slow down every import.
    def watch(self, function: str) -> None:
        original = getattr(os, function)

        def watched(*arguments: bytes) -> None:
            original(*arguments)
            if not self.busy:
                self.notice(*arguments)

        # pickle finds a function by these names.
        watched.__module__ = "os"
        watched.__name__ = watched.__qualname__ = function
        setattr(os, function, watched)
        # Before 3.9, os.environ has its own references.
        if function in vars(env):
            setattr(env, function, watched)

    # mock.patch.dict empties os.environ before it restores it, which claims no variable for the program.
    def watch_clear(self) -> None:
        kind: "Any" = type(env)
        original = kind.clear

        def clear(mapping: "Any") -> None:
            self.busy = True
            try:
                original(mapping)
            finally:
                self.busy = False

        kind.clear = clear

    # os.environ does not show the change yet.
    def notice(self, variable: bytes, value: "bytes | None" = None) -> None:
        self.busy = True
        try:
            name, text = os.fsdecode(variable), None if value is None else os.fsdecode(value)
            returned = [setting for setting in self.watched if setting.follow(name, text)]
            if returned or name in MASKS:
                for setting in self.watched:
                    setting.withdraw()
                self.decide(self.watched, {name: text})
        except Exception:
            pass
        self.busy = False


def run(rows: str) -> None:
    try:
        # A parent's hook may have judged for another torch or mask. Two hooks of one process keep each other's values.
        state = vars(sys)
        if "_rocvet_hook" not in state:
            state["_rocvet_hook"] = 1
            for mark in [name for name in env if name.startswith(MARK)]:
                if env.pop(mark) == env.get(mark[len(MARK) :]):
                    del env[mark[len(MARK) :]]
        if env.get("ROCVET_HOOK") != "0":
            hooks = state.setdefault("_rocvet_hooks", {})
            hooks[rows] = hooks.get(rows) or Hook(rows)
            hooks[rows].start()
    except Exception:
        pass


# The entry point that a .start file names.
def start() -> None:
    try:
        with open(os.path.join(os.path.dirname(__file__), "rocvet-hook.pth"), "rb") as file:
            lines = file.read().decode().splitlines()
    except Exception:
        return
    run(";".join(line[len("# set ") :] for line in lines if line.startswith("# set ")))
