"""The torch steps of `rocvet test`, for Python 3.8 and torch 2.0 onward.

Each line of standard input asks for one step; rocvet.host.process.Worker describes the reports that answer
it. Expected values come from plain Python, so they share no code with what they check.
"""
import sys

# -c puts the working directory first, where a user's random.py or torch/ would be imported.
if sys.path and sys.path[0] == "":
    del sys.path[0]

import importlib
import math
import os
import traceback
from operator import mul

# Relative to an element's size plus the size of a typical one. Each is a few roundings of its type.
TOLERANCE = {"int64": 0, "float32": 1e-4, "float16": 4e-3, "bfloat16": 3e-2}
REPORTS = os.dup(1)
torch = None


class Wrong(Exception):
    """The numbers differ."""


class Failed(Exception):
    """A failure that needs no traceback."""


class Skipped(Exception):
    """This build cannot run the step."""


def report(*fields):
    # One short write, which a pipe never mixes with another thread's.
    text = "\t".join(" ".join(str(field).split())[:300] for field in fields)
    os.write(REPORTS, b"\n\x1erocvet\t" + text.encode("utf-8", "replace") + b"\n")


def numbers(count, seed):
    """Sixteenths from -1 to 1, which every float type holds exactly."""
    values = []
    for _ in range(count):
        seed = (seed * 1103515245 + 12345) % 2**31
        values.append(((seed >> 16) % 33 - 16) / 16)
    return values


def matrix(height, width, seed):
    values = numbers(height * width, seed)
    return [values[row * width : (row + 1) * width] for row in range(height)]


def dot(left, right):
    return sum(map(mul, left, right))


def flat(values):
    if not isinstance(values, list):
        return [values]
    if values and not isinstance(values[0], list):
        return values
    return [value for part in values for value in flat(part)]


def put(values, device, kind="float32"):
    return torch.tensor(values, dtype=getattr(torch, kind), device="cpu").to(device)


def compare(what, tensor, expected, kind="float32"):
    got, expected = flat(tensor.detach().cpu().tolist()), flat(expected)
    if len(got) != len(expected):
        raise Wrong("%s: %d values, not %d" % (what, len(got), len(expected)))
    typical = math.sqrt(dot(expected, expected) / len(expected))
    # Written so that a NaN counts as different.
    bad = [
        at
        for at, value in enumerate(expected)
        if not abs(got[at] - value) <= TOLERANCE[kind] * (abs(value) + typical)
    ]
    if bad:
        shown = "%d" if kind == "int64" else "%.6g"
        raise Wrong(
            ("%s: %d of %d values differ; number %d is " + shown + ", not " + shown)
            % (what, len(bad), len(got), bad[0], got[bad[0]], expected[bad[0]])
        )


def import_torch():
    global torch
    torch = importlib.import_module("torch")
    return "%s on Python %d.%d" % (torch.__version__, sys.version_info[0], sys.version_info[1])


def devices():
    if not getattr(torch.version, "hip", None):
        raise Failed("torch %s is not a ROCm build" % torch.__version__)
    if not torch.cuda.is_available():
        report("fact", "count", 0)
        # is_available() keeps the reason to itself, and this raises it.
        torch.cuda.init()
        raise Failed("torch.cuda.is_available() is False")
    count = torch.cuda.device_count()
    report("fact", "count", count)
    if count == 0:
        raise Failed("torch.cuda.is_available() is True, but device_count() is 0")
    return "is_available() is True, device_count() is %d" % count


def describe(device):
    properties = torch.cuda.get_device_properties(device)
    target = getattr(properties, "gcnArchName", "")
    report("fact", "device", properties.name, target, properties.total_memory)
    values = numbers(4096, 1)
    held = put(values, device)
    compare("a copy there and back", held, values)
    return "%s; %d KiB allocated, %d KiB reserved" % (
        (properties.name + " " + target).strip(),
        torch.cuda.memory_allocated(device) >> 10,
        torch.cuda.memory_reserved(device) >> 10,
    )


def integers(device):
    # Beyond 32 bits, and beyond what a double holds exactly.
    a = [int(value * 16) * 2**52 + at for at, value in enumerate(numbers(4099, 2))]
    b = [int(value * 16) for value in numbers(4099, 3)]
    x, y = put(a, device, "int64"), put(b, device, "int64")
    compare("x * y + x - 7", x * y + x - 7, [p * q + p - 7 for p, q in zip(a, b)], "int64")


def floats(kind):
    def step(device):
        a, b = numbers(4099, 4), numbers(4099, 5)
        x, y = put(a, device, kind), put(b, device, kind)
        expected = [(p * q + p) / (abs(q) + 1) for p, q in zip(a, b)]
        compare("(x * y + x) / (|y| + 1)", (x * y + x) / (y.abs() + 1), expected, kind)

    return step


def reduction(device):
    rows = matrix(33, 1025, 6)
    rows[17][600] = 3.0
    x = put(rows, device)
    compare("sum of each row", x.sum(dim=1), [sum(row) for row in rows])
    compare("sum", x.sum(), sum(flat(rows)))
    compare("argmax", x.argmax(), 17 * 1025 + 600, "int64")


def matmul(device):
    rows, columns, bias = matrix(96, 64, 7), matrix(80, 64, 8), numbers(80, 9)
    product = [[dot(row, column) for column in columns] for row in rows]
    shifted = [[value + shift for value, shift in zip(row, bias)] for row in product]
    done = []
    for kind in ("float32", "float16", "bfloat16"):
        x, w = put(rows, device, kind), put(columns, device, kind)
        try:
            compare(kind + " matmul", torch.matmul(x, w.t()), product, kind)
            # With a bias, torch may go to hipBLASLt in place of rocBLAS.
            linear = torch.nn.functional.linear(x, w, put(bias, device, kind))
            compare(kind + " linear", linear, shifted, kind)
            done.append(kind)
        except RuntimeError as error:
            # Old releases have no float16 matmul for the CPU.
            if device != "cpu" or kind == "float32" or "not implemented for" not in str(error):
                raise
    return ", ".join(done)


def convolution(device):
    image = [matrix(16, 16, 10 + channel) for channel in range(4)]
    filters = [[matrix(3, 3, 20 + 4 * out + channel) for channel in range(4)] for out in range(8)]
    patches = [
        [value for plane in image for row in plane[y : y + 3] for value in row[x : x + 3]]
        for y in range(14)
        for x in range(14)
    ]
    expected = [[dot(weights, patch) for patch in patches] for weights in map(flat, filters)]
    result = torch.nn.functional.conv2d(put([image], device), put(filters, device))
    compare("conv2d", result, expected)


def attention_back_end(result):
    """The autograd graph names the kernel that really ran."""
    nodes = [result.grad_fn]
    while nodes:
        node = nodes.pop()
        if node is None:
            continue
        name = type(node).__name__
        for word, back_end in (("Flash", "flash"), ("Efficient", "memory-efficient")):
            if word + "Attention" in name:
                return back_end
        if "Attention" in name:
            return name
        nodes.extend(following for following, _ in node.next_functions)
    return "math"


def attention(device):
    # The fused GPU kernels take only half precision.
    kind = "float32" if device == "cpu" else "float16"
    q, k, v = ([matrix(32, 64, seed + head) for head in range(2)] for seed in (60, 70, 80))
    expected = []
    for queries, keys, values in zip(q, k, v):
        for at, query in enumerate(queries):
            weights = [math.exp(dot(query, key) / 8) for key in keys[: at + 1]]
            expected.append([dot(weights, column) / sum(weights) for column in zip(*values)])
    inputs = [put([part], device, kind).requires_grad_() for part in (q, k, v)]
    result = torch.nn.functional.scaled_dot_product_attention(*inputs, is_causal=True)
    # In half precision the weights are rounded before they are summed.
    compare("attention", result, expected, "float32" if device == "cpu" else "bfloat16")
    return "the %s back end" % attention_back_end(result)


def backward(device):
    rows, start, wanted = matrix(16, 32, 90), matrix(8, 32, 91), matrix(16, 8, 92)
    outputs = [[math.tanh(dot(row, unit) / 4) for unit in start] for row in rows]
    slopes = [
        [(y - goal) * (1 - y * y) / 2 for y, goal in zip(*pair)] for pair in zip(outputs, wanted)
    ]
    gradient = [[dot(slope, column) for column in zip(*rows)] for slope in zip(*slopes)]
    w = put(start, device).requires_grad_()
    error = torch.tanh(torch.matmul(put(rows, device), w.t()) / 4) - put(wanted, device)
    (error * error).sum().backward()
    # The products are no longer exact in TF32, which a variable can turn on.
    compare("the gradient", w.grad, gradient, "float16")
    # By hand, since importing torch.optim takes as long as importing torch.
    with torch.no_grad():
        w -= w.grad / 8
    updated = [value - slope / 8 for value, slope in zip(flat(start), flat(gradient))]
    compare("the updated weights", w, updated, "float16")


def peer_copy(device, *others):
    # Large enough for the DMA engines, which small copies bypass.
    values = numbers(4096, 100 + int(device[5:])) * 64
    source = put(values, device)
    for other in others:
        compare("the copy to " + other, source.to(other), values)
    return "to " + ", ".join(others)


def all_reduce(*group):
    nccl = importlib.import_module("torch.cuda.nccl")
    parts = [numbers(4096, 200 + at) for at in range(len(group))]
    tensors = [put(part, device) for part, device in zip(parts, group)]
    if not nccl.is_available(tensors):
        raise Skipped("this torch was built without RCCL")
    nccl.all_reduce(tensors)
    for device, tensor in zip(group, tensors):
        compare("the sum on " + device, tensor, [sum(column) for column in zip(*parts)])
    return "over " + ", ".join(group)


def add_on(module, *doubted):
    # Many packages hide a library's failure to load, or show only a later symptom of it.
    try:
        importlib.import_module(module)
    finally:
        for library in doubted:
            importlib.import_module("ctypes").CDLL(library)
    return "imported"


STEPS = {
    "torch-import": import_torch,
    "torch-devices": devices,
    "torch-device": describe,
    "int64": integers,
    "float32": floats("float32"),
    "float16": floats("float16"),
    "bfloat16": floats("bfloat16"),
    "reduction": reduction,
    "matmul": matmul,
    "convolution": convolution,
    "attention": attention,
    "backward": backward,
    "peer-copy": peer_copy,
    "all-reduce": all_reduce,
    "add-on": add_on,
}


def still_works(gpus):
    """Some GPU errors stick to the process, and would be blamed on every later step."""
    try:
        for gpu in gpus:
            torch.cuda.synchronize(gpu)
        return True
    except Exception:
        return False


def run(name, arguments):
    report("start")
    gpus = [argument for argument in arguments if argument.startswith("cuda:")]
    try:
        if gpus:
            torch.cuda.set_device(gpus[0])
        result, detail = "pass", STEPS[name](*arguments) or ""
    except Skipped as reason:
        result, detail = "skipped", reason
    except Wrong as difference:
        result, detail = "wrong", difference
    except Failed as reason:
        result, detail = "fail", reason
    except BaseException as error:
        os.write(REPORTS, traceback.format_exc().encode("utf-8", "replace"))
        lines = str(error).strip().splitlines()
        result, detail = "fail", ": ".join([type(error).__name__] + lines[:1])
    if result == "fail" and not still_works(gpus):
        report("spoiled")
    report("end", result, detail)


def detach():
    """Lets rocvet kill all that this process starts, and ends it if rocvet is killed."""
    try:
        os.setsid()
        prctl = importlib.import_module("ctypes").CDLL(None).prctl
        prctl(1, 9)  # PR_SET_PDEATHSIG, SIGKILL
        prctl(36, 1)  # PR_SET_CHILD_SUBREAPER: a daemon stays among its descendants
    except (OSError, ImportError, AttributeError):
        pass


def main():
    detach()
    # A package that reads its standard input must not eat the requests.
    requests = os.fdopen(os.dup(0), encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for line in requests:
        words = line.rstrip("\n").split("\t")
        if words[0] == "torch-exit":
            # As a user's program ends: with atexit handlers and the libraries' destructors.
            return
        run(words[0], words[1:])
    os._exit(0)


main()
