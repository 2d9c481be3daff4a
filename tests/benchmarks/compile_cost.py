"""Measures what opvet costs a build: including each header, and declaring one more op.

Times are the CPU time of `$CXX -std=c++17 -O2 -c`. A header's figure is the median of its ratios
to the baseline, which is compiled just before it each time, as a shared machine's speed drifts.
The cost of one more op is the difference between a file with many and a file with one, divided by
the ops added. The ops differ in a lambda or a bound, so that the compiler cannot merge them.
"""

import os
import resource
import shlex
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

BASELINE = ["fmt/format.h", "string", "vector", "variant", "functional", "unordered_map"]
LAYERS = ["core", "checkers", "attrs", "shapes", "rules", "ops", "model", "graph", "values"]
TARGET = 2
ADDED_OPS = 20

# In each, @ stands for the op's number.
OPS = {
    "OpAttrChecker of 5 attributes": """
opvet::Report Op@(const opvet::AttributeMap& attrs) {
  opvet::OpAttrChecker op("op@");
  op.AddAttrChecker<std::vector<int64_t>>("strides").SetDefault({1, 1})
      .Must(opvet::SizeIs(2) && opvet::Each(opvet::GreaterThan(0)));
  op.AddAttrChecker<int>("groups").SetDefault(1).GreaterThan(0);
  op.AddAttrChecker<std::string>("layout").SetDefault("NCHW").InEnum({"NCHW", "NHWC"});
  op.AddAttrChecker<bool>("fused").SetDefault(false);
  op.AddAttrChecker<float>("alpha").AddCustomChecker([](float a) { return a != @; }, "not @");
  return op.Validate(attrs);
}""",
    "OpSchema of 3 inputs, 2 attributes and a rule": """
opvet::Report Op@(opvet::OpRegistry* registry) {
  opvet::OpSchema op("op@");
  op.AddTypeVar("T", opvet::kFloatingTypes);
  op.AddInput("x", "T", "*batch in");
  op.AddInput("weight", "T", "in out");
  op.AddInput("bias", "T", "out").Optional();
  op.AddOutput("y", "T");
  op.AddAttr<float>("dropout").SetDefault(0).AtLeast(0).LessThan(1);
  op.AddAttr<int>("groups").SetDefault(1).AtMost(@ + 1);
  op.SetShapeRule(
      [](opvet::ShapeContext& op) { return opvet::MatMulShape(op.shape(0), op.shape(@)); });
  return registry->Add(std::move(op));
}""",
    "ArgChecker of 3 tensors": """
opvet::Report Op@(const opvet::TensorSpec& q, const opvet::TensorSpec& k,
                  const opvet::TensorSpec& v) {
  static constexpr opvet::Pattern kQuery("b sq h d"), kKey("b sk hk d");
  opvet::ArgChecker args("op@");
  args.TypeVar("T", opvet::kFloatingTypes);
  args.Tensor("q", q, "T", kQuery);
  args.Tensor("k", k, "T", kKey);
  args.Tensor("v", v, "T", kKey);
  args.Where("d", opvet::AtMost(256) && opvet::MultipleOf(@ + 1));
  return args.Finish();
}""",
}


class Cost(NamedTuple):
    seconds: float
    code_bytes: int


def cost_of(source: str) -> Cost:
    include = Path(__file__).resolve().parents[2] / "include"
    compiler = shlex.split(os.environ.get("CXX", "g++"))
    flags = ["-std=c++17", "-O2", f"-I{include}", *shlex.split(os.environ.get("CXXFLAGS", ""))]
    with tempfile.NamedTemporaryFile(suffix=".o") as output:
        before = child_seconds()
        subprocess.run([*compiler, *flags, "-c", "-xc++", "-", "-o", output.name],
                       input=source, text=True, check=True)
        seconds = child_seconds() - before
        sizes = subprocess.run(["size", output.name], capture_output=True, text=True, check=True)
    return Cost(seconds, int(sizes.stdout.splitlines()[1].split()[3]))


def child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def including(*headers: str) -> str:
    return "".join(f"#include <{header}>\n" for header in headers)


def declaring(op: str, count: int) -> str:
    return including("opvet/opvet.hpp") + "".join(op.replace("@", str(n)) for n in range(count))


def times_baseline(header: str, rounds: int) -> float:
    sources = including(*BASELINE), including(f"opvet/{header}.hpp")
    pairs = ([cost_of(source).seconds for source in sources] for _ in range(rounds))
    return statistics.median(ours / baseline for baseline, ours in pairs)


def report_headers() -> None:
    for layer in LAYERS:
        print(f"       {layer}.hpp against the baseline: {times_baseline(layer, 5):.2f}x the time")
    ratio = times_baseline("opvet", 21)
    print(f"{'met   ' if ratio <= TARGET else 'MISSED'} opvet.hpp against the baseline:",
          f"{ratio:.2f}x the time (at most {TARGET}x)")


def report_ops() -> None:
    for name, op in OPS.items():
        runs = [[cost_of(declaring(op, count)) for count in (1, 1 + ADDED_OPS)] for _ in range(3)]
        one, many = (min(costs) for costs in zip(*runs))
        print(f"{name}: a file with one takes {one.seconds:.1f} s and {one.code_bytes} bytes;",
              f"each further one {(many.seconds - one.seconds) / ADDED_OPS * 1000:.0f} ms and",
              f"{(many.code_bytes - one.code_bytes) // ADDED_OPS} bytes")


if __name__ == "__main__":
    report_headers()
    report_ops()
