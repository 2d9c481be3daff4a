"""Runs one case through PyTorch's CPU kernel."""

import warnings
from typing import Any

import torch

from case_runner import Case, Failed, Skipped, Specs, plain_value

DTYPES = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 complex128"
NOT_OF_SHAPES = ("Layout", "MemoryFormat", "Device", "Generator")
NO_KERNEL = ("not implemented for", "Could not run", "with arguments from the")

warnings.simplefilter("ignore")
torch.set_num_threads(1)


def dtype_of(name: str) -> Any:
    if name not in DTYPES.split():
        raise Skipped(name)
    return getattr(torch, name)


def tensor(spec: Case, filler: int) -> Any:
    if "elements" in spec:
        return torch.tensor(spec["elements"]).to(dtype_of(spec["dtype"])).reshape(spec["shape"])
    return torch.full(spec["shape"], filler, dtype=dtype_of(spec["dtype"]))


def arguments_of(case: Case, schema: Any, filler: int) -> dict[str, Any]:
    types = {argument.name: str(argument.real_type) for argument in schema.arguments}
    arguments: dict[str, Any] = {}
    for name, kind in types.items():
        if "List" in kind and "Tensor" in kind:
            arguments[name] = []
    for port, spec in zip(case["ports"], case["inputs"]):
        if isinstance(arguments.get(port), list):
            arguments[port].append(tensor(spec, filler))
        elif spec and port in arguments:
            raise Failed("one input too many")
        else:
            arguments[port] = tensor(spec, filler) if spec else None
    for name, attr in case["attrs"].items():
        if "(" in name:  # opvet's own, which PyTorch never sees
            if case["subject"].startswith(name):
                raise Skipped(name)
        elif name == "pin_memory" or any(kind in types.get(name, "") for kind in NOT_OF_SHAPES):
            raise Skipped(name)
        else:
            value = plain_value(attr)
            arguments[name] = dtype_of(value) if attr["kind"] == "dtype" else value
    for argument in schema.arguments:
        if types[argument.name].startswith("Optional") and not argument.has_default_value():
            arguments.setdefault(argument.name, None)
    return arguments


def specs_of(result: Any) -> Specs:
    if isinstance(result, (tuple, list)):
        return [spec for item in result for spec in specs_of(item)]
    if not isinstance(result, torch.Tensor):
        return [None]
    return [(str(result.dtype).removeprefix("torch."), list(result.shape))]


def run(case: Case) -> Specs:
    name, _, overload = case["op"].partition(".")
    operator = getattr(getattr(torch.ops.aten, name), overload or "default")
    if "(" in case["subject"]:
        raise Skipped(case["subject"])
    why = ""
    # A tensor may hold indices or divisors, so either filler may be the one to run.
    for filler in (0, 1):
        arguments = arguments_of(case, operator._schema, filler)
        try:
            return specs_of(operator(**arguments))
        except Exception as error:
            why = why or str(error)
    raise Skipped(why) if any(words in why for words in NO_KERNEL) else Failed(why)
