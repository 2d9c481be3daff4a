// The verifier on chains of elementwise ops with schemas, from 10,000 to 1,000,000 nodes.
#include "opvet/graph.hpp"

#include <memory>
#include <string>

#include "benchmarks/support/bench.hpp"

namespace {

opvet::OpRegistry DeclareOps() {
  opvet::OpSchema relu("relu");
  relu.AddTypeVar("T", opvet::kFloatingTypes);
  relu.AddInput("x", "T", "*shape");
  relu.AddOutput("y", "T", "*shape");
  opvet::OpSchema add("add");
  add.AddTypeVar("T", opvet::kNumericTypes);
  add.AddInput("a", "T");
  add.AddInput("b", "T");
  add.AddOutput("y", "T");
  add.SetShapeRule([](opvet::ShapeContext& c) { return opvet::Broadcast(c.shape(0), c.shape(1)); });
  opvet::OpRegistry registry;
  registry.Add(relu).OrThrow();
  registry.Add(add).OrThrow();
  return registry;
}

std::shared_ptr<opvet::Graph> Chain(int nodes) {
  const auto value = [](int i) { return "v" + std::to_string(i); };
  auto graph = std::make_shared<opvet::Graph>();
  graph->AddInput(value(0), {opvet::DType::kFloat32, {"batch", 8}});
  for (int i = 0; i < nodes; ++i) {
    opvet::Node& node = graph->AddNode("n" + std::to_string(i), i % 2 == 0 ? "relu" : "add",
                                       {value(i)}, {value(i + 1)});
    if (i % 2 == 1) node.inputs.push_back(value(0));
  }
  graph->AddOutput(value(nodes));
  return graph;
}

}  // namespace

void bench::Declare() {
  static const opvet::OpRegistry registry = DeclareOps();
  static const opvet::Verifier verifier(opvet::Dialect("chain", &registry));
  for (const int nodes : {10'000, 100'000, 1'000'000}) {
    const std::string name = fmt::format("chain of {:>7} nodes", nodes);
    const std::shared_ptr<opvet::Graph> graph = Chain(nodes);
    Require(verifier.Verify(*graph).ok(), "the chain is valid");
    Add(name, [graph] { Escape(verifier.Verify(*graph)); })->Repetitions(5);
    AtMostNanoseconds(1000.0 * nodes, name);
  }
}
