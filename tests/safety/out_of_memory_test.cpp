// A call that runs out of memory, at any of its allocations, changes nothing.
#include <cstdint>
#include <map>
#include <new>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "opvet/opvet.hpp"
#include "support/allocations.hpp"
#include "support/outcome.hpp"

namespace opvet::out_of_memory_test {

/// Gives `change(object)` ever more memory until it succeeds. `show` must not see the failures.
template <typename Make, typename Change, typename Show>
void CheckAllOrNothing(const Make& make, const Change& change, const Show& show) {
  const std::string before = show(make());
  auto changed = make();
  change(changed);
  for (size_t budget = 0;; ++budget) {
    auto object = make();
    bool has_failed = false;
    support::LimitAllocations(support::AllocationsSoFar().count + budget);
    try {
      change(object);
    } catch (const std::bad_alloc&) {
      has_failed = true;
    }
    support::LimitAllocations(SIZE_MAX);
    CAPTURE(budget);
    REQUIRE(show(object) == (has_failed ? before : show(changed)));
    if (!has_failed) return;
  }
}

std::string Name(int i) { return "a name that is too long to be inline, " + std::to_string(i); }

TEST_CASE("a store") {
  static const float kData[32] = {};
  static const TensorView kTensor(kData, DType::kFloat32, {32});
  const auto make = [] {
    TensorStore store;
    for (int i = 0; i < 32; ++i) store.Put(TensorKey(Name(i / 2)).AtStep(i % 2), kTensor).OrThrow();
    return store;
  };
  const auto show = [](const TensorStore& store) {
    std::string out = fmt::format("{} {} {}", store.step(), store.bytes(), store.ranks().size());
    for (int i = 0; i < 34; ++i)
      out += store.Read(TensorKey(Name(i / 2)).AtStep(i % 2)).ok() ? '1' : '0';
    return out;
  };
  CheckAllOrNothing(make, [](TensorStore& s) { s.SetStep(2).OrThrow(); }, show);
  CheckAllOrNothing(
      make, [](TensorStore& s) { s.Put(TensorKey(Name(16)).OnRank(3), kTensor).OrThrow(); }, show);
  CheckAllOrNothing(
      make, [](TensorStore& s) { s.AddParameter(TensorKey(Name(1)).OnRank(3)).OrThrow(); }, show);
  const TensorStore other = make();
  CheckAllOrNothing([] { return TensorStore(); }, [&](TensorStore& s) { s = other; }, show);

  TensorStore source = make();
  source.SetStep(1).OrThrow();
  const TensorStore target = std::move(source);
  CHECK(show(source) == show(TensorStore()));  // NOLINT(bugprone-use-after-move)
  CHECK(target.bytes() == other.bytes());
}

TEST_CASE("Normalize") {
  OpAttrChecker op("an op whose name is too long to be inline");
  AttributeMap attrs;
  using Value = std::variant<int, double, std::string>;
  std::unordered_map<std::string, Value> host;
  for (int i = 0; i < 18; i += 3) {
    op.AddAttrChecker<std::string>(Name(i)).SetDefault(Name(0));
    op.AddAttrChecker<double>(Name(i + 1)).Deprecated("help");
    op.AddAttrChecker<int>(Name(i + 2)).Alias(Name(-i - 1));
    for (const int given : {i + 1, -i - 1}) {
      attrs.Set(Name(given), 1);
      host[Name(given)] = 1;
    }
  }
  const auto normalize = [&op](auto& map) { op.Check(&map); };
  CheckAllOrNothing([&] { return attrs; }, normalize,
                    [](const AttributeMap& map) { return map.ToString(); });
  CheckAllOrNothing([&] { return host; }, normalize,
                    [](const auto& map) {
                      std::string out;
                      for (const auto& [name, value] : std::map(map.begin(), map.end()))
                        out += name + std::to_string(value.index());
                      return out;
                    });
}

std::string ShowGraph(const Graph& graph) {
  std::string out = std::to_string(graph.nodes().size());
  for (const Node& node : graph.nodes()) {
    out += node.name + node.attrs.ToString();
    for (const Node::Subgraph& subgraph : node.subgraphs) out += ShowGraph(*subgraph.graph);
  }
  return out;
}

Graph Nested() {
  Graph graph;
  Graph* inner = &graph;
  for (int i = 0; i < 3; ++i) inner = &inner->AddNode(Name(i), "loop", {}, {}).AddSubgraph(Name(i));
  return graph;
}

TEST_CASE("a graph") {
  const Graph nested = Nested();
  CheckAllOrNothing([] { return Graph(); }, [&](Graph& graph) { graph = nested; }, ShowGraph);
  CheckAllOrNothing(Nested, [](Graph& graph) { graph = Graph(); }, ShowGraph);
  CheckAllOrNothing(
      Nested, [](Graph& graph) { graph.AddNode(Name(7), Name(8), {"x"}, {"y"}); }, ShowGraph);
  CheckAllOrNothing([] { return Node(); }, [](Node& node) { node.AddSubgraph(Name(0)); },
                    [](const Node& node) {
                      return node.attrs.ToString() + std::to_string(node.subgraphs.size());
                    });
}

TEST_CASE("a registry, a description and a report") {
  const auto make = [] {
    OpRegistry registry;
    for (int i = 0; i < 16; ++i) registry.Add(OpSchema(Name(i))).OrThrow();
    return registry;
  };
  const auto show = [](const OpRegistry& registry) {
    return Outcome(registry.Find(Name(1), Name(16)).report()) +
           (*registry.Find(Name(0)))->ToMarkdown();
  };
  CheckAllOrNothing(
      make, [](OpRegistry& r) { r.Add(OpSchema(Name(16)), Name(1)).OrThrow(); }, show);
  CheckAllOrNothing(
      make,
      [](OpRegistry& r) {
        r.Narrow("", Name(0), [](OpSchema& op) { op.AddAttr<int>("n"); }).OrThrow();
      },
      show);

  const auto describe = [] {
    ModelDesc model;
    for (int i = 0; i < 16; ++i) model.AddInput(Name(i), TensorSpec());
    return model;
  };
  const auto text = [](const auto& object) { return object.ToString(); };
  CheckAllOrNothing(describe, [](ModelDesc& m) { m.TryAddInput({Name(16)}).OrThrow(); }, text);
  CheckAllOrNothing([] { return Fail("a", "b", "c"); },
                    [](Report& r) { r.Merge(Fail("d", "e", Name(0))); }, text);
}

}  // namespace opvet::out_of_memory_test
