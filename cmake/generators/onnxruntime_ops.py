#!/usr/bin/env python3
"""Writes the table of the operators that ONNX Runtime has beyond ONNX's, from the `onnxruntime`
and `onnx` packages of conda-forge:

    cmake/generators/onnxruntime_ops.py > include/opvet/opsets/onnxruntime/op_table.hpp

What the schemas do not expose is found by loading small models.
"""
import itertools
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import onnx
import onnxruntime
from onnx import helper
from onnx.defs import OpSchema
from onnxruntime.capi.onnxruntime_pybind11_state import get_all_operator_schema

from onnx_ops import key, print_table


def load_error(node: onnx.NodeProto, opsets: dict[str, int], ir_version: int = 8) -> str:
    """Why ONNX Runtime does not load a model of this node; empty if it does."""
    inputs = [helper.make_tensor_value_info(x, onnx.TensorProto.FLOAT, [1]) for x in node.input]
    outputs = [helper.make_empty_tensor_value_info(y) for y in node.output]
    imports = [helper.make_opsetid(*opset) for opset in ({"": 17} | opsets).items()]
    model = helper.make_model(helper.make_graph([node], "probe", inputs, outputs),
                              opset_imports=imports, ir_version=ir_version)
    try:
        onnxruntime.InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])
    except Exception as error:  # its errors have no narrower base class
        return str(error)
    return ""


def newest(first: int, error_at: Callable[[int], str]) -> int:
    """The last version that loads, counting up from one that does."""
    assert not error_at(first)
    return next(version for version in itertools.count(first) if error_at(version + 1))


def takes_any_attribute(schema: Any) -> bool:
    node = helper.make_node(schema.name, [f"x{i}" for i in range(schema.min_input)],
                            [f"y{i}" for i in range(max(schema.min_output, 1))],
                            domain=schema.domain, undeclared=1)
    return "Unrecognized attribute" not in load_error(node, {schema.domain: schema.since_version})


def as_onnx(schema: Any) -> Any:
    """A schema of ONNX Runtime's binding, under the field names of ONNX's."""
    def port(formal: Any) -> SimpleNamespace:
        return SimpleNamespace(name=formal.name.replace(" ", "_"), type_str=formal.typeStr,
                               option=getattr(OpSchema.FormalParameterOption, formal.option.name),
                               is_homogeneous=formal.isHomogeneous, min_arity=min_arity(formal))

    def min_arity(formal: Any) -> int:
        is_input = any(formal.name == other.name for other in schema.inputs)
        least, ports = ((schema.min_input, schema.inputs) if is_input else
                        (schema.min_output, schema.outputs))
        return int(least) - len(ports) + 1

    def attribute(attr: Any) -> SimpleNamespace:
        return SimpleNamespace(type=attr.type, required=attr.required,
                               default_value=onnx.AttributeProto.FromString(attr._default_value))

    def constraint(variable: Any) -> SimpleNamespace:
        # A ValueSpec does not tell a sparse tensor from a dense one.
        types = [text.removeprefix("sparse_") for text in variable.allowed_type_strs]
        return SimpleNamespace(type_param_str=variable.type_param_str, allowed_type_strs=types)

    return SimpleNamespace(
        name=schema.name, domain=schema.domain, since_version=schema.since_version,
        deprecated=schema.deprecated, inputs=list(map(port, schema.inputs)),
        outputs=list(map(port, schema.outputs)),
        attributes={name: attribute(attr) for name, attr in schema.attributes.items()},
        type_constraints=list(map(constraint, schema.type_constraints)))


def main() -> None:
    onnxruntime.set_default_logger_severity(4)
    standard = set(map(key, onnx.defs.get_all_schemas_with_history()))
    schemas = [schema for schema in get_all_operator_schema() if key(schema) not in standard]
    copy = helper.make_node("Identity", ["x"], ["y"])
    versions = {"IrVersion": newest(8, lambda version: load_error(copy, {}, version)),
                "Opset": newest(17, lambda version: load_error(copy, {"": version})),
                "MlOpset": newest(1, lambda version: load_error(copy, {"ai.onnx.ml": version}))}
    print_table(f"onnxruntime_ops.py from ONNX Runtime {onnxruntime.__version__}", "Runtime",
                versions, map(as_onnx, schemas),
                open_ops={key(s) for s in schemas if not s.deprecated and takes_any_attribute(s)})


if __name__ == "__main__":
    main()
