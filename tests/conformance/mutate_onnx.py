"""Looks for gaps in opvet's ONNX rules by mutating ONNX's backend node tests.

A mutant changes one attribute, dtype, rank, size, constant operand, input, output or opset of a
test's only node. It is shown to onnx.checker's full check, to ONNX Runtime, which runs it on the
test's own inputs, and to opvet. Where the runtime ran it, the real outputs are declared in the
model, so that opvet also refuses it if it infers another dtype or shape. Two lists are printed:

  missed   a peer refuses the mutant, and opvet reports no error
  refused  both peers accept it, and opvet reports an error

Neither is a list of bugs, as the runtime has limits of its own and runs much that the
specification forbids. Needs the packages onnx, whose copy of the tests has their inputs, and
onnxruntime.
"""

import argparse
import collections
import dataclasses
import json
import multiprocessing
import random
import resource
import subprocess
import tempfile
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import AttributeProto, helper, numpy_helper

NODE_TESTS = Path(onnx.__file__).parent / "backend/test/data/node"
DOMAINS = ["", "ai.onnx.ml"]
DTYPES = ["float32", "float64", "float16", "int64", "int32", "int8", "uint8", "bool"]
MAX_OPERAND_ELEMENTS = 64
MAX_INPUT_ELEMENTS = 100_000
NO_VERDICT = ["NOT_IMPLEMENTED", "can't be converted to MLDataType"]  # in the runtime's errors
PEER_SECONDS = 10
PEER_BYTES = 4 << 30


@dataclasses.dataclass(frozen=True)
class Case:
    """One node. An input that is left out is None."""

    test: str
    domain: str
    op: str
    opset: int
    attributes: dict[str, Any]
    inputs: list[Any]
    outputs: list[str]
    constants: frozenset[int]
    change: str = "none"
    hidden: tuple[int, str] | None = None  # an input whose "sizes" or "rank" is not declared

    def but(self, change: str, **fields: Any) -> "Case":
        return dataclasses.replace(self, change=change, **fields)

    def with_input(self, change: str, index: int, value: Any) -> "Case":
        inputs = [*self.inputs[:index], value, *self.inputs[index + 1:]]
        return self.but(f"input {index}: {change}", inputs=inputs)

    def feeds(self) -> dict[str, Any]:
        return {f"x{i}": x for i, x in enumerate(self.inputs)
                if x is not None and i not in self.constants}


@dataclasses.dataclass(frozen=True)
class Verdicts:
    """Each peer's complaint, empty if it accepts. The runtime's is None if it cannot tell."""

    checker: str
    runtime: str | None
    shapes: dict[str, list[int]]
    dtypes: dict[str, int]


def load_case(folder: Path) -> Case | None:
    """None unless the test is one standard node on small tensors, without a subgraph."""
    model = onnx.load(folder / "model.onnx")
    graph = model.graph
    values = [*graph.input, *graph.output]
    if len(graph.node) != 1 or not all(v.type.HasField("tensor_type") for v in values):
        return None
    node = graph.node[0]
    if node.domain not in DOMAINS or any(a.type == AttributeProto.GRAPH for a in node.attribute):
        return None
    arrays = {v.name: numpy_helper.to_array(onnx.load_tensor(
        str(folder / f"test_data_set_0/input_{i}.pb"))) for i, v in enumerate(graph.input)}
    if any(x.size > MAX_INPUT_ELEMENTS for x in arrays.values()):
        return None
    inputs = [arrays.get(name) for name in node.input]
    # A fault in an operand's values shows only where they are constant.
    constants = frozenset(i for i, x in enumerate(inputs)
                          if x is not None and x.size <= MAX_OPERAND_ELEMENTS
                          and (x.dtype.kind == "i" or (i > 0 and x.ndim <= 1)))
    opset = next(o.version for o in model.opset_import if o.domain == node.domain)
    attributes = {a.name: helper.get_attribute_value(a) for a in node.attribute}
    outputs = [name and f"y{i}" for i, name in enumerate(node.output)]
    return Case(folder.name, node.domain, node.op_type, opset, attributes, inputs, outputs,
                constants)


def other_values(value: Any, rank: int) -> list[Any]:
    if isinstance(value, bytes):
        return [b"other", value.swapcase()]
    if isinstance(value, int):
        return sorted({-rank - 1, -1, 0, 1, 2, rank, value + 1, 99} - {value})
    if isinstance(value, float):
        return [-1.0, 0.0, value + 2]
    if isinstance(value, list) and value:
        edits = [[*value[:i], other, *value[i + 1:]]
                 for i in {0, len(value) - 1} for other in other_values(value[i], rank)]
        return [x for x in [value[1:], value + value[-1:], value + value, *edits] if x]
    return []


def mutate_attributes(case: Case, rank: int) -> Iterator[Case]:
    spatial = max(rank - 2, 1)
    blanks = {AttributeProto.INT: 1, AttributeProto.FLOAT: 1.0, AttributeProto.STRING: b"other",
              AttributeProto.INTS: [1] * spatial, AttributeProto.STRINGS: [b"other"]}
    schema = onnx.defs.get_schema(case.op, case.opset, case.domain)
    for name, declared in sorted(schema.attributes.items()):
        rest = {k: v for k, v in case.attributes.items() if k != name}
        if name in case.attributes:
            yield case.but(f"attribute {name}: absent", attributes=rest)
            values = other_values(case.attributes[name], rank)
        else:
            blank = blanks.get(int(declared.type))
            values = [] if blank is None else [blank, *other_values(blank, rank)]
        for value in values:
            yield case.but(f"attribute {name}: {value!r:.40}", attributes={**rest, name: value})


def mutate_input(case: Case, index: int, rank: int) -> Iterator[Case]:
    x = case.inputs[index]
    yield case.with_input("absent", index, None)
    for dtype in DTYPES:
        if x.dtype.kind in "fiub" and x.dtype != dtype:
            yield case.with_input(f"dtype {dtype}", index, x.astype(dtype))
    shapes = [(1, *x.shape), (*x.shape, 1), (2, *x.shape), x.shape[1:], x.shape[:-1], ()]
    for axis, size in enumerate(x.shape):
        shapes += [(*x.shape[:axis], n, *x.shape[axis + 1:])
                   for n in (1, size + 1, max(size - 1, 1))]
    for shape in sorted(set(shapes) - {x.shape}):
        if x.size > 0:
            change = f"shape {list(x.shape)} to {list(shape)}"
            yield case.with_input(change, index, np.resize(x, shape))
    for what in ("sizes", "rank"):
        yield case.but(f"input {index}: unknown {what}", hidden=(index, what),
                       constants=case.constants - {index})
    if index in case.constants and x.size > 0 and x.dtype.kind in "fi":
        for place in {0, x.size - 1}:
            for value in other_values(x.flat[place].item(), rank):
                edited = x.copy()
                edited.flat[place] = np.array(value).astype(x.dtype)
                yield case.with_input(f"element {place} = {value}", index, edited)


def mutate(case: Case) -> Iterator[Case]:
    rank = case.inputs[0].ndim if case.inputs and case.inputs[0] is not None else 0
    yield from mutate_attributes(case, rank)
    for index, x in enumerate(case.inputs):
        if x is not None:
            yield from mutate_input(case, index, rank)
    yield case.but("outputs: one more", outputs=[*case.outputs, "extra"])
    if any(case.outputs[:-1]):
        yield case.but("outputs: one fewer", outputs=case.outputs[:-1])
    for opset in range(7, case.opset, 2) if case.domain == "" else []:
        yield case.but(f"opset: {opset}", opset=opset)


def build_model(case: Case, verdicts: Verdicts | None = None) -> Any:
    """The graph gives the shapes of the node's outputs, whose types it so need not declare."""
    names = ["" if x is None else f"x{i}" for i, x in enumerate(case.inputs)]
    while names and not names[-1]:  # a last input with an empty name crashes the runtime
        names.pop()
    results = [name for name in case.outputs if name]
    nodes = [helper.make_node(case.op, names, case.outputs, "n0", domain=case.domain,
                              **case.attributes)]
    nodes += [helper.make_node("Shape", [name], [f"{name}_shape"]) for name in results]
    graph = helper.make_graph(nodes, case.test, [], [
        helper.make_tensor_value_info(f"{name}_shape", onnx.TensorProto.INT64, [None])
        for name in results])
    for i, x in enumerate(case.inputs):
        if x is None:
            continue
        tensor = numpy_helper.from_array(x, names[i])
        if i in case.constants:
            graph.initializer.append(tensor)
            continue
        shape: list[Any] | None = list(x.shape)
        if case.hidden == (i, "sizes"):
            shape = [f"d{axis}" for axis in range(x.ndim)]
        if case.hidden == (i, "rank") and verdicts is not None:  # onnx.checker demands a rank
            shape = None
        graph.input.append(helper.make_tensor_value_info(names[i], tensor.data_type, shape))
    if verdicts is not None:
        for name, sizes in verdicts.shapes.items():
            dtype = verdicts.dtypes.get(name, onnx.TensorProto.UNDEFINED)
            graph.value_info.append(helper.make_tensor_value_info(name, dtype, sizes))
    opsets = {"": 21, case.domain: case.opset}
    return helper.make_model(graph, ir_version=10,
                             opset_imports=[helper.make_opsetid(*o) for o in opsets.items()])


def one_line(error: Exception) -> str:
    return " ".join(str(error).split())[-200:] or type(error).__name__


def ask_checker(case: Case) -> tuple[str, dict[str, int]]:
    model = build_model(case)
    try:
        onnx.checker.check_model(model, full_check=True)
        inferred = onnx.shape_inference.infer_shapes(model).graph.value_info
    except Exception as error:  # its errors have no common base
        return one_line(error), {}
    return "", {v.name: v.type.tensor_type.elem_type for v in inferred}


def ask_runtime(case: Case) -> tuple[str | None, dict[str, list[int]]]:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    try:
        session = onnxruntime.InferenceSession(build_model(case).SerializeToString(), options)
        shapes = session.run(None, case.feeds())
    except Exception as error:  # its errors have no common base
        return None if any(words in str(error) for words in NO_VERDICT) else one_line(error), {}
    return "", {name: shape.tolist() for name, shape in zip(filter(None, case.outputs), shapes)}


def serve(connection: Connection) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (PEER_BYTES, PEER_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    onnxruntime.set_default_logger_severity(4)
    while True:
        ask, case = connection.recv()
        connection.send(ask(case))


class Peers:
    """Asks the peers in a process of their own, as a mutant may crash or hang either."""

    def __init__(self) -> None:
        self._start()

    def _start(self) -> None:
        self._connection, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.Process(target=serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()

    def _ask(self, ask: Any, case: Case) -> Any:
        self._connection.send((ask, case))
        try:
            if self._connection.poll(PEER_SECONDS):
                return self._connection.recv()
        except EOFError:
            pass
        self._process.kill()
        self._process.join()
        self._start()
        return "crashed or hung", {}

    def judge(self, case: Case, with_runtime: bool = True) -> Verdicts:
        checker, dtypes = self._ask(ask_checker, case)
        runtime, shapes = self._ask(ask_runtime, case) if with_runtime else (None, {})
        return Verdicts(checker, runtime, shapes, dtypes)


def choose_mutants(cases: list[Case], count: int, rng: random.Random) -> list[Case]:
    """Draws in turn from each thing that can change, so that a rare one is not crowded out."""
    kinds: dict[str, list[Case]] = collections.defaultdict(list)
    for case in rng.sample(cases, min(len(cases), 12)):
        for mutant in mutate(case):
            subject, _, change = mutant.change.partition(": ")
            kind = subject + change.split()[0] if subject.startswith("input") else subject
            kinds[kind].append(mutant)
    ranked = [(turn, rng.random(), mutant) for mutants in kinds.values()
              for turn, mutant in enumerate(rng.sample(mutants, len(mutants)))]
    return [mutant for _, _, mutant in sorted(ranked, key=lambda row: row[:2])[:count]]


def ask_opvet(program: str, files: list[Path]) -> Iterator[dict[str, Any]]:
    for first in range(0, len(files), 500):
        batch = files[first:first + 500]
        done = subprocess.run([program, "--json", *batch], stdout=subprocess.PIPE, check=False)
        lines = done.stdout.splitlines()
        if len(lines) != len(batch):
            raise SystemExit(f"{program} answered for {len(lines)} of {len(batch)} files, from "
                             f"{batch[0]}, and ended with status {done.returncode}")
        yield from map(json.loads, lines)


def report(rows: list[tuple[Case, Verdicts, Path]], program: str) -> None:
    counts: collections.Counter[str] = collections.Counter()
    gaps: list[str] = []
    for (case, peers, file), answer in zip(rows, ask_opvet(program, [row[2] for row in rows])):
        found = answer["diagnostics"]
        if peers.checker or peers.runtime:
            verdict = "caught" if not answer["ok"] else "missed, warned" if found else "missed"
            why = f"checker: {peers.checker}" if peers.checker else f"runtime: {peers.runtime}"
        elif peers.runtime is None:
            verdict, why = "not run", ""
        else:
            verdict = "accepted" if answer["ok"] else "refused"
            why = "; ".join(f"{d['subject']} {d['message']}" for d in found)
        counts[verdict] += 1
        if verdict.startswith(("missed", "refused")):
            gaps.append(f"{verdict} | {case.op} | {case.change} | {why} | {file.name}")
    print(*sorted(gaps), sep="\n")
    print(f"{len(rows)} mutants:", "; ".join(f"{n} {name}" for name, n in sorted(counts.items())))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", help="opvet-check, or any program with its `--json FILE...`")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--per-op", type=int, default=30, help="the most mutants of one operator")
    parser.add_argument("--ops", nargs="+", metavar="OP", help="only these operators")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the mutants in this folder")
    args = parser.parse_args()

    by_op: dict[str, list[Case]] = collections.defaultdict(list)
    for folder in sorted(NODE_TESTS.glob("test_*")):
        case = None if "_expanded" in folder.name else load_case(folder)
        if case is not None and (args.ops is None or case.op in args.ops):
            by_op[case.op].append(case)
    if not by_op:
        parser.error(f"{NODE_TESTS} has no test of one node to mutate")

    np.seterr(all="ignore")  # a cast to another dtype may overflow
    peers = Peers()
    rows: list[tuple[Case, Verdicts, Path]] = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for op, cases in by_op.items():
            # A peer has a say only on mutants of a test that it accepts.
            originals = {case.test: peers.judge(case) for case in cases}
            sound = [case for case in cases if not originals[case.test].checker]
            runnable = [case for case in sound if originals[case.test].runtime == ""]
            rng = random.Random(f"{args.seed} {op}")
            for i, mutant in enumerate(choose_mutants(runnable or sound, args.per_op, rng)):
                verdicts = peers.judge(mutant, with_runtime=bool(runnable))
                file = folder / f"{mutant.test}_{i}.onnx"
                onnx.save(build_model(mutant, verdicts), file)
                rows.append((mutant, verdicts, file))
        report(rows, args.program)


if __name__ == "__main__":
    main()
