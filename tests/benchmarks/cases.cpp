// Generating 200 cases of one op: of a schema as a framework writes it, and of each ONNX operator.
#include <algorithm>
#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include "benchmarks/support/bench.hpp"
#include "opvet/opsets/onnx/standard_ops.hpp"
#include "opvet/testing.hpp"

namespace {

opvet::OpSchema Attention() {
  opvet::OpSchema op("attention");
  op.AddTypeVar("T", {opvet::DType::kFloat16, opvet::DType::kBFloat16});
  op.AddInput("q", "T", "b sq h d");
  op.AddInput("k", "T", "b sk hk d");
  op.AddInput("v", "T", "b sk hk d");
  op.AddInput("slopes", opvet::DType::kFloat32, "h | b h").Optional();
  op.AddOutput("out", "T", "b sq h d");
  op.AddAttr<float>("dropout").SetDefault(0).AtLeast(0).LessThan(1);
  op.AddAttr<bool>("causal").SetDefault(false);
  op.AddAttr<std::vector<int>>("window").SetDefault({-1, -1}).Must(opvet::SizeIs(2)).AtLeast(-1);
  return op.SetShapeRule([](opvet::ShapeContext& c) {
    c.Where("d", opvet::AtMost(256) && opvet::MultipleOf(8));
    c.Where("h", opvet::MultipleOf(c.Get("hk")));
  });
}

bool TakesOnlyTensors(const opvet::OpSchema& op) {
  const std::vector<opvet::AttrInfo> attrs = op.attrs().attributes();
  const auto is_graph = [](const opvet::AttrInfo& attr) { return attr.type.name == "graph"; };
  const std::vector<opvet::TypeVarInfo> variables = op.type_vars();
  const auto is_container = [](const opvet::TypeVarInfo& variable) {
    return variable.kind != opvet::ValueKind::kTensor;
  };
  return std::none_of(attrs.begin(), attrs.end(), is_graph) &&
         std::none_of(variables.begin(), variables.end(), is_container);
}

/// One run for each operator, in its newest version.
void SurveyOnnx(const opvet::OpRegistry& ops) {
  size_t total = 0;
  std::vector<std::pair<double, std::string>> times;
  ops.ForEach([&](const std::string& domain, int64_t /*since*/, const opvet::OpSchema& op) {
    const auto newest = ops.Find(domain, op.name());
    if (!newest.ok() || *newest != &op || !TakesOnlyTensors(op)) return;
    ++total;
    const auto start = std::chrono::steady_clock::now();
    const opvet::OpCases cases = opvet::GenerateCases(op, {1, 200});
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    if (cases.report.ok()) times.emplace_back(time.count(), op.name());
    for (const opvet::OpCase& c : cases) {
      bench::Require(op.Validate(c.inputs, c.attrs).ok() == c.code.empty(), c.ToString());
    }
  });
  std::sort(times.begin(), times.end());
  const auto slow =
      std::count_if(times.begin(), times.end(), [](const auto& time) { return time.first > 50; });
  fmt::print(
      "{} of the {} ONNX operators that take only tensors get a valid case (at least 95%).\n"
      "200 cases take {:.1f} ms at the median, and {:.0f} ms at most, for {}; {} take over 50 "
      "ms.\n",
      times.size(), total, times[times.size() / 2].first, times.back().first, times.back().second,
      slow);
}

void AddCases(const std::string& name, const opvet::OpSchema& op) {
  bench::Add(name,
             [op] { bench::Require(opvet::GenerateCases(op, {1, 200}).size() == 200, op.name()); });
  bench::AtMostNanoseconds(50e6, name);
}

}  // namespace

void bench::Declare() {
  const opvet::OpRegistry ops = opvet::onnx::StandardOps();
  SurveyOnnx(ops);
  AddCases("200 cases of attention", Attention());
  AddCases("200 cases of ONNX's Conv", **ops.Find("Conv"));
}
