"""Writes the table of PyTorch's operators from the installed PyTorch.

    python cmake/generators/aten_ops.py > include/opvet/opsets/aten/op_table.hpp

The notation is described in op_entry.hpp, beside the table.
"""

import ast
import collections
import importlib
import inspect
import pkgutil
import re
import sys
from typing import Any, Iterator, NamedTuple

import torch
import torch._export.verifier
import torch._higher_order_ops

LIBRARIES = ("aten", "prims")
TAGS = {"c": "core", "v": "view_copy", "r": "inplace_view"}
TYPES = {
    "Tensor": "T",
    "int": "i",
    "float": "f",
    "bool": "b",
    "number": "n",
    "complex": "n",
    "str": "s",
    "ScalarType": "d",
    "Layout": "l",
    "MemoryFormat": "m",
    "Device": "v",
}


class Entry(NamedTuple):
    domain: str
    flags: str = ""
    parameters: str = ""
    results: str = "*"


def spell_type(kind: Any) -> str:
    if isinstance(kind, torch.OptionalType):
        return spell_type(kind.getElementType()) + "?"
    if isinstance(kind, torch.ListType):
        return spell_type(kind.getElementType()) + "["
    return TYPES.get(str(kind), "x")


def spell_default(parameter: Any) -> str:
    """Empty for None, and for a default that the notation cannot hold."""
    kind, value = spell_type(parameter.real_type)[0], parameter.default_value
    if value is None or kind not in "ifbnsd":
        return ""
    if kind == "d":
        return {4: "int64"}[value]
    text = str(int(value) if isinstance(value, bool) else value).replace(", ", ",")
    return text if re.fullmatch(r"[-\w.,\[\]]+", text) else ""


def is_written(parameter: Any) -> bool:
    return bool(parameter.alias_info and parameter.alias_info.is_write)


def is_out(parameter: Any) -> bool:
    return parameter.kwarg_only and is_written(parameter)


def spell_parameter(parameter: Any) -> str:
    marks = (
        (f"~{parameter.N}", bool(parameter.N)),
        ("*", parameter.kwarg_only),
        ("!", is_written(parameter)),
        ("=" + spell_default(parameter), parameter.has_default_value()),
    )
    suffix = "".join(mark for mark, applies in marks if applies)
    return f"{parameter.name}:{spell_type(parameter.real_type)}{suffix}"


def spell_results(schema: Any) -> str:
    types = [spell_type(result.real_type) for result in schema.returns]
    if types == ["T["]:
        return "L"
    if any("[" in kind or "x" in kind for kind in types):
        return "*"
    return "".join("T" if kind[0] == "T" else "n" for kind in types)


def full_name(schema: Any) -> str:
    overload = "." + schema.overload_name if schema.overload_name else ""
    return str(schema.name.split("::")[1] + overload)


def operands(schema: Any) -> list[tuple[str, str]]:
    """What an operator shares with its variants. A factory's `out` variant has no options."""
    options = ("dtype", "layout", "device", "pin_memory")
    return [
        (p.name, spell_type(p.real_type))
        for p in schema.arguments
        if not is_out(p) and not (p.kwarg_only and p.name in options)
    ]


def base_of(schema: Any, tags: list[Any]) -> str:
    """The operator of which this is the in-place, `out` or `_copy` variant; else its own name."""
    name = schema.name
    if schema.is_mutable:
        name = re.sub(r"::__i(\w+)__$", r"::__\1__", name)
        name = re.sub(r"(?<!_)_$", "", name)
    names = [name]
    if name.endswith("_copy") and (torch.Tag.view_copy in tags or schema.is_mutable):
        names.insert(0, name.removesuffix("_copy"))
    for name in names:
        for base in torch._C._jit_get_schemas_for_operator(name):
            is_view = any(result.alias_info for result in base.returns)
            if base.is_mutable and any(map(is_out, base.arguments)):
                continue
            if operands(base) == operands(schema) and (is_view or name == names[-1]):
                return full_name(base)
    return full_name(schema)


def operators() -> Iterator[tuple[str, Entry]]:
    for schema in torch._C._jit_get_all_schemas():
        library, name = schema.name.split("::")
        if library not in LIBRARIES:
            continue
        _, _, tags = torch._C._get_operation_overload(schema.name, schema.overload_name)
        flags = "".join(flag for flag, tag in TAGS.items() if getattr(torch.Tag, tag) in tags)
        if schema.is_mutable:
            flags += "m"
        if library == "prims" or torch._C._should_allow_numbers_as_tensors(name):
            flags += "n"
        parameters = " ".join(map(spell_parameter, schema.arguments))
        word, base = full_name(schema), base_of(schema, tags)
        if base != word and library == "aten":
            word += "=" + base
        yield word, Entry(library, flags, parameters, spell_results(schema))


def higher_order_operators() -> Iterator[tuple[str, Entry]]:
    # An operator is registered when its module is imported.
    for module in pkgutil.iter_modules(torch._higher_order_ops.__path__):
        importlib.import_module(f"torch._higher_order_ops.{module.name}")
    importlib.import_module("torch._dynamo")
    importlib.import_module("torch._export.wrappers")
    for name in torch._ops._higher_order_ops:
        yield name, Entry("higher_order")


def listed_functions() -> Iterator[tuple[str, Entry]]:
    verifier = torch._export.verifier
    functions = verifier.Verifier().allowed_builtin_ops()
    importlib.import_module("torch.export.custom_ops")
    # The other list is a local variable, so only its source can be had.
    (assignment,) = (
        node
        for node in ast.walk(ast.parse(inspect.getsource(verifier)))
        if isinstance(node, ast.Assign)
        and ast.unparse(node.targets[0]) == "_allowed_torch_functions"
    )
    functions += eval(ast.unparse(assignment.value), {"torch": torch})
    for function in functions:
        name = f"{function.__module__}.{function.__name__}"
        yield name, Entry("python", "", spell_python_parameters(function))


def spell_python_parameters(function: Any) -> str:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # written in C++
        return "..."
    if any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in parameters):
        return "..."
    return " ".join(f"{p.name}:x{'' if p.default is p.empty else '='}" for p in parameters)


def main() -> None:
    groups: dict[Entry, set[str]] = collections.defaultdict(set)
    for source in (higher_order_operators, listed_functions, operators):
        for name, entry in source():
            groups[entry].add(name)
    rows = sorted((e.domain, " ".join(sorted(names)), *e[1:]) for e, names in groups.items())
    version = ", ".join(re.findall(r"\d+", torch.__version__)[:3])
    lines = [
        f"// Generated by cmake/generators/aten_ops.py from PyTorch {torch.__version__}."
        " Do not edit.",
        "#pragma once",
        "",
        '#include "opvet/opsets/aten/op_entry.hpp"',
        "",
        "namespace opvet::aten::detail {",
        "",
        f"inline constexpr int64_t kTableRelease = Release({version});",
        "",
        "// clang-format off",
    ]
    for domain in sorted({row[0] for row in rows}):
        lines.append(f"inline constexpr OpEntry k{domain.title().replace('_', '')}Ops[] = {{")
        lines += ['{"' + '","'.join(row[1:]) + '"},' for row in rows if row[0] == domain]
        lines.append("};")
    lines += ["// clang-format on", "", "}  // namespace opvet::aten::detail"]
    sys.stdout.write("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
