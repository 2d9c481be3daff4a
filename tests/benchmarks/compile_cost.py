"""Measures what opvet costs a build, header-only and compiled: to include it, and to check one op.

A figure is the CPU time of `$CXX -std=c++17 -O2 -c`, as the median of its ratios to the baseline.
That is compiled just before it each time, as a shared machine's speed drifts.
"""

import os
import resource
import shlex
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple, Optional

BASELINE = ["fmt/format.h", "string", "vector", "variant", "functional", "unordered_map"]
ROUNDS = 7

ATTRIBUTES = """
  op.ADD<std::vector<int64_t>>("strides").SetDefault({1, 1}).Must(opvet::SizeIs(2)).GreaterThan(0);
  op.ADD<int>("groups").SetDefault(1).GreaterThan(0);
  op.ADD<std::string>("layout").SetDefault("NCHW").InEnum({"NCHW", "NHWC"});
  op.ADD<float>("alpha").AddCustomChecker([](float a) { return a != 0; }, "non-zero");
"""

ATTR_CHECKER = """
opvet::Report Check(const opvet::AttributeMap& attrs) {
  opvet::OpAttrChecker op("op");""" + ATTRIBUTES.replace("ADD", "AddAttrChecker") + """
  return op.Validate(attrs);
}"""

SCHEMA = """
opvet::Result<opvet::SpecList> Check(const opvet::TensorSpec& x, const opvet::TensorSpec& weight,
                                     const opvet::AttributeMap& attrs) {
  opvet::OpSchema op("op");
  op.AddTypeVar("T", opvet::kFloatingTypes);
  op.AddInput("x", "T", "*batch in");
  op.AddInput("weight", "T", "in out");
  op.AddOutput("y", "T");""" + ATTRIBUTES.replace("ADD", "AddAttr") + """
  op.SetShapeRule(
      [](opvet::ShapeContext& c) { return opvet::MatMulShape(c.shape(0), c.shape(1)); });
  return op.Validate({x, weight}, attrs);
}"""

ARG_CHECKER = """
opvet::Report Check(const opvet::TensorSpec& q, const opvet::TensorSpec& k,
                    const opvet::TensorSpec& v) {
  opvet::ArgChecker args("op");
  args.TypeVar("T", opvet::kFloatingTypes);
  args.Tensor("q", q, "T", "b sq h d");
  args.Tensor("k", k, "T", "b sk hk d");
  args.Tensor("v", v, "T", "b sk hk d");
  args.Where("d", opvet::AtMost(256) && opvet::MultipleOf(8));
  return args.Finish();
}"""


class Work(NamedTuple):
    name: str
    code: str
    is_compiled: bool
    most_times: Optional[float] = None
    most_bytes: Optional[int] = None


WORK = [
    Work("including opvet.hpp", "", True, 1.5),
    Work("including opvet.hpp", "", False, 3),
    Work("an OpAttrChecker of 4 attributes", ATTR_CHECKER, True, 3, 30_000),
    Work("an OpAttrChecker of 4 attributes", ATTR_CHECKER, False, 7.5),
    Work("an OpSchema with those, 2 inputs and a rule", SCHEMA, True),
    Work("an OpSchema with those, 2 inputs and a rule", SCHEMA, False),
    Work("an ArgChecker of 3 tensors", ARG_CHECKER, True),
    Work("an ArgChecker of 3 tensors", ARG_CHECKER, False),
]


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


def source_of(work: Work) -> str:
    mode = "#define OPVET_COMPILED\n" if work.is_compiled else ""
    return f"{mode}#include <opvet/opvet.hpp>\n{work.code}"


def report(work: Work) -> None:
    baseline = "".join(f"#include <{header}>\n" for header in BASELINE)
    rounds = ROUNDS if work.most_times else 3
    runs = [(cost_of(baseline), cost_of(source_of(work))) for _ in range(rounds)]
    times = statistics.median(ours.seconds / base.seconds for base, ours in runs)
    size = runs[0][1].code_bytes
    line = f"{work.name}, {'compiled' if work.is_compiled else 'header-only'}: {times:.2f}x"
    line += f" (at most {work.most_times}x)" if work.most_times else ""
    line += f", {size} bytes" + (f" (at most {work.most_bytes})" if work.most_bytes else "")
    is_met = times <= (work.most_times or times) and size <= (work.most_bytes or size)
    print(("      " if not work.most_times else "met   " if is_met else "MISSED"), line, flush=True)


if __name__ == "__main__":
    for each in WORK:
        report(each)
