#!/usr/bin/env python3
"""Writes the table of ONNX's operators, from the `onnx` package of conda-forge:

    cmake/generators/onnx_ops.py > include/opvet/opsets/onnx/op_table.hpp

op_row.hpp, beside the table, defines its notation.
"""
import itertools
import re
import struct
from collections.abc import Container, Iterable

import onnx
from onnx.defs import OpSchema

# The values of OpRow::Domain.
DOMAINS = {"": "kDefault", "ai.onnx.ml": "kMl", "com.microsoft": "kMicrosoft",
           "com.microsoft.nchwc": "kNchwc", "com.ms.internal.nhwc": "kNhwc"}

# The fields of TypeRow, each with the form of the types that it holds.
KINDS = [r"tensor\((\w+)\)", r"seq\(tensor\((\w+)\)\)", r"optional\(tensor\((\w+)\)\)",
         r"optional\(seq\(tensor\((\w+)\)\)\)", r"map\(\w+, (\w+)\)", r"seq\(map\(\w+, (\w+)\)\)"]

ATTR_LETTERS = {"INT": "i", "FLOAT": "f", "STRING": "s", "INTS": "I", "FLOATS": "F", "STRINGS": "S",
                "GRAPH": "g", "TENSOR": "t", "SPARSE_TENSOR": "t", "TYPE_PROTO": "y"}

# Attributes that became an input of another name.
RENAMED = {("Pad", "value"): "constant_value", ("TopK", "k"): "K"}

TypeRow = tuple[int, ...]
Key = tuple[str, str, int]


def data_type(name: str) -> int:
    return int(onnx.TensorProto.DataType.Value(name.upper()))


def type_row(types: list[str]) -> TypeRow:
    masks = [0] * len(KINDS)
    for text in types:
        [(kind, name)] = [(i, match[1]) for i, form in enumerate(KINDS)
                          if (match := re.fullmatch(form, text))]
        masks[kind] |= 1 << data_type(name)
    while masks[-1] == 0:
        masks.pop()
    return tuple(masks)


def variables(schema: OpSchema, type_rows: dict[TypeRow, int]) -> str:
    if (schema.name, schema.since_version) == ("Constant", 1):
        # Exporters wrote integer constants long before opset 9 allowed them.
        schema = onnx.defs.get_schema("Constant", 9)
    return " ".join(
        f"{c.type_param_str}:{type_rows.setdefault(type_row(c.allowed_type_strs), len(type_rows))}"
        for c in schema.type_constraints)


def ports(formals: list[OpSchema.FormalParameter], role: str, taken: set[str]) -> str:
    words = []
    for formal in formals:
        # A schema's names are unique, which a few old operators' are not.
        name = formal.name.rstrip(".")
        name = f"{role}_{name}" if name in taken else name
        taken.add(name)
        direct = re.fullmatch(KINDS[0], formal.type_str)
        word = f"{name}:{data_type(direct[1]) if direct else formal.type_str}"
        if formal.option == OpSchema.FormalParameterOption.Optional:
            word += ":?"
        elif formal.option == OpSchema.FormalParameterOption.Variadic:
            word += f":{formal.min_arity}" + ("" if formal.is_homogeneous else ":~")
        words.append(word)
    return " ".join(words)


def default_text(value: object) -> str:
    if isinstance(value, list):
        return ",".join(map(default_text, value))
    if isinstance(value, float):
        return struct.pack(">f", value).hex()
    text = value.decode() if isinstance(value, bytes) else str(value)
    assert re.fullmatch(r"[-\w]*", text), text
    return "forward" if text == "foward" else text  # a slip in the schema of GRU 1


def attributes(schema: OpSchema) -> str:
    words = []
    for name, attr in sorted(schema.attributes.items()):
        word = f"{name}:{ATTR_LETTERS[attr.type.name]}"
        if attr.default_value.type != onnx.AttributeProto.UNDEFINED:
            word += ":" + (default_text(onnx.helper.get_attribute_value(attr.default_value)) or "?")
        elif not attr.required:
            word += ":?"
        words.append(word)
    return " ".join(words)


def former_attributes(history: list[OpSchema]) -> str:
    """The attributes that the last schema of `history` no longer has."""
    schema = history[-1]
    dropped = {name: later.since_version for earlier, later in zip(history, history[1:])
               for name in earlier.attributes if name not in schema.attributes}
    words = []
    for name, version in sorted(dropped.items()):
        heir = RENAMED.get((schema.name, name), name)
        is_input = any(formal.name == heir for formal in schema.inputs)
        words.append(f"{name}:{version}" + (f":{heir}" if is_input else ""))
    return " ".join(words)


def op_row(history: list[OpSchema], type_rows: dict[TypeRow, int], is_open: bool) -> str:
    schema = history[-1]
    taken = set(schema.attributes)
    texts = [variables(schema, type_rows), ports(schema.inputs, "input", taken),
             ports(schema.outputs, "output", taken),
             (attributes(schema) + (" *" if is_open else "")).lstrip(), former_attributes(history)]
    fields = [f'"{schema.name}"', f"OpRow::{DOMAINS[schema.domain]}", str(schema.since_version)]
    fields += [f'"{text}"' for text in texts] + (["true"] if schema.deprecated else [])
    return "{" + ", ".join(fields) + "},"


def key(schema: OpSchema) -> Key:
    return schema.domain, schema.name, schema.since_version


def print_table(origin: str, infix: str, newest: dict[str, int], schemas: Iterable[OpSchema],
                open_ops: Container[Key] = ()) -> None:
    """Prints a header whose names hold `infix`. The `open_ops` take undeclared attributes."""
    type_rows: dict[TypeRow, int] = {}
    op_rows = []
    for _, group in itertools.groupby(sorted(schemas, key=key), lambda s: (s.domain, s.name)):
        history = list(group)
        op_rows += [op_row(history[:i + 1], type_rows, key(schema) in open_ops)
                    for i, schema in enumerate(history)]
    print(f"""\
// Generated by cmake/generators/{origin}. Do not edit.
#pragma once

#include "opvet/opsets/onnx/op_row.hpp"

namespace opvet::onnx::detail {{
""")
    for name, version in newest.items():
        print(f"inline constexpr int kNewest{infix}{name} = {version};")
    print(f"\n// clang-format off\ninline constexpr TypeRow k{infix}TypeRows[] = {{")
    print("\n".join("{" + ", ".join(map(hex, masks)) + "}," for masks in type_rows))
    print(f"}};\n\ninline constexpr OpRow k{infix}OpRows[] = {{")
    print("\n".join(op_rows))
    print("};\n// clang-format on\n\n}  // namespace opvet::onnx::detail")


def main() -> None:
    newest = {"IrVersion": onnx.IR_VERSION, "Opset": onnx.defs.onnx_opset_version(),
              "MlOpset": onnx.defs.onnx_ml_opset_version()}
    print_table(f"onnx_ops.py from ONNX {onnx.__version__}", "", newest,
                (s for s in onnx.defs.get_all_schemas_with_history() if s.domain in DOMAINS))


if __name__ == "__main__":
    main()
