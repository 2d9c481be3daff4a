"""Runs one case as a model of one node, on ONNX Runtime's CPU provider."""

from typing import Any

import numpy
import onnx
import onnxruntime
from onnx import AttributeProto, helper

from case_runner import Case, Failed, Skipped, Specs, plain_value

DTYPES = (
    "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64 string"
).split()
LIST_TYPES = {
    "real": AttributeProto.FLOATS,
    "string": AttributeProto.STRINGS,
    "number": AttributeProto.INTS,
}


def tensor(spec: Case, filler: int) -> Any:
    if spec["dtype"] not in DTYPES:
        raise Skipped(spec["dtype"])
    if spec["dtype"] == "string":
        return numpy.full(spec["shape"], "1", dtype=object)
    if "elements" in spec:
        return numpy.array(spec["elements"]).astype(spec["dtype"]).reshape(spec["shape"])
    return numpy.full(spec["shape"], filler, dtype=spec["dtype"])


def model_of(case: Case, feeds: dict[str, Any]) -> bytes:
    names = [f"in{i}" if spec else "" for i, spec in enumerate(case["inputs"])]
    while names and not names[-1]:
        names.pop()
    count = len(case["outputs"]) or max(case["required_outputs"], 1)
    outputs = [f"out{i}" for i in range(count)]
    node = helper.make_node(case["op"], names, outputs, domain=case["domain"])
    for name, attr in case["attrs"].items():
        value = plain_value(attr)
        list_type = LIST_TYPES[attr["kind"]] if isinstance(value, list) else None
        node.attribute.append(helper.make_attribute(name, value, attr_type=list_type))
    inputs = [
        helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
        for name, x in feeds.items()
    ]
    results = [onnx.ValueInfoProto(name=name) for name in outputs]
    opsets = {"": 21, case["domain"]: max(case["since"], 7 if not case["domain"] else 1)}
    model = helper.make_model(
        helper.make_graph([node], "case", inputs, results),
        opset_imports=[helper.make_opsetid(*opset) for opset in opsets.items()],
        ir_version=10,
    )
    return bytes(model.SerializeToString())


def spec_of(value: Any) -> Any:
    if not isinstance(value, numpy.ndarray):
        return None
    return "string" if value.dtype == object else value.dtype.name, list(value.shape)


def run(case: Case) -> Specs:
    if any(spec and spec["dtype"] not in DTYPES + ["unknown"] for spec in case["outputs"]):
        raise Skipped("an output that NumPy cannot hold")
    dtypes = {spec["dtype"] for spec in case["inputs"] if spec and "float" in spec["dtype"]}
    if case["op"] == "Attention" and "q_num_heads" in case["attrs"] and len(dtypes) > 1:
        raise Skipped("it has no kernel, and the op's function takes any input for one of 3 axes")
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    why = ""
    session = None
    # What opvet does not read may be an index or a divisor, so either filler may be the one to run.
    for filler in (1, 0):
        feeds = {f"in{i}": tensor(spec, filler) for i, spec in enumerate(case["inputs"]) if spec}
        model = model_of(case, feeds)
        try:
            session = session or onnxruntime.InferenceSession(model, options)
            return [spec_of(value) for value in session.run(None, feeds)]
        except Exception as error:
            why = why or str(error)
        if session is None:
            break
    raise Skipped(why) if "NOT_IMPLEMENTED" in why else Failed(why)
