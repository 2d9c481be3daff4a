// Threads share one registry, dialect, graph and store. ThreadSanitizer fails the run if they race.
#include <atomic>
#include <cstdio>
#include <thread>
#include <vector>

#include "opvet/graph.hpp"
#include "opvet/values.hpp"

namespace {

constexpr size_t kThreads = 4;

opvet::OpSchema DeclareOp(std::string_view name) {
  opvet::OpSchema op(name);
  op.AddTypeVar("T", opvet::kFloatingTypes);
  op.AddInput("x", "T", "*batch n");
  op.AddOutput("y", "T", "*batch n/groups");
  op.AddAttr<int>("groups").SetDefault(2).GreaterThan(0);
  return op;
}

}  // namespace

int main() {
  // Each thread waits inside the builder for the others, so that all of them race to publish their
  // schema. The counter is relaxed, so that it orders nothing else.
  std::atomic<size_t> builders{0};
  const auto declare_lazy = [&builders] {
    builders.fetch_add(1, std::memory_order_relaxed);
    while (builders.load(std::memory_order_relaxed) < kThreads) std::this_thread::yield();
    return DeclareOp("lazy");
  };
  opvet::OpRegistry registry;
  registry.Add(DeclareOp("eager")).OrThrow();
  registry.AddLazy("", "lazy", 0, declare_lazy).OrThrow();
  const opvet::Dialect dialect("mine", &registry);
  const opvet::Verifier verifier(dialect);

  opvet::Graph graph;
  graph.AddInput("x", opvet::TensorSpec{opvet::DType::kFloat32, {"batch", 12}});
  graph.AddNode("a", "lazy", {"x"}, {"y"});
  graph.AddNode("b", "eager", {"y"}, {"z"}, {{"groups", 3}});
  graph.AddNode("c", "lazy", {"z"}, {"u"}, {{"groups", 0}});
  graph.AddNode("d", "eagre", {"z"}, {"v"});
  graph.AddOutput("z");

  const float weights[] = {3, 4};
  opvet::TensorStore store;
  store.Put("w", {weights, opvet::DType::kFloat32, {2}}).OrThrow();

  std::vector<std::string> reports(kThreads);
  std::vector<std::thread> threads;
  for (std::string& report : reports) {
    threads.emplace_back([&] {
      for (int round = 0; round < 100; ++round) report = verifier.Verify(graph).ToString();
      report += '\n' + store.Read("w", "[1:]")->statistics->ToString();
      report += '\n' + store.ValidateAll({opvet::Metric::kNorm, opvet::AtMost(1)}).ToString();
    });
  }
  for (std::thread& thread : threads) thread.join();

  std::puts(reports[0].c_str());
  return reports == std::vector<std::string>(kThreads, reports[0]) ? 0 : 1;
}
