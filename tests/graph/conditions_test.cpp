// What a verifier says of named sizes, with ordinary schemas that never mention a condition.
#include <doctest/doctest.h>

#include <string>
#include <utility>
#include <vector>

#include "opvet/graph.hpp"
#include "opvet/rules.hpp"
#include "support/outcome.hpp"

namespace opvet::conditions_test {

using support::Outcome;

constexpr DType kF32 = DType::kFloat32;
const Dim kN = Dim::Bounded("n", 1);

struct Ops {
  /// An op of the inputs `a` and perhaps `b`, with these patterns.
  template <typename Rule>
  void Add(const char* name, const char* a, const char* b, const Rule& rule) {
    OpSchema op(name);
    op.AddInput("a", kF32, a);
    op.AddInput("b", kF32, b).Optional();
    op.AddOutput("y", kF32);
    op.SetShapeRule(rule);
    registry.Add(op).OrThrow();
  }

  Ops() {
    const auto keep = [](ShapeContext& c) { c.SetShape(0, Shape(c.shape("a"))); };
    Add("same", "*all", "*all", keep);
    Add("one_or", "k", "#k", keep);
    Add("either", "k 4 | 8 k", "...", keep);
    Add("halve", "2*k", "...", [](ShapeContext& c) { c.SetPattern(0, "k"); });
    Add("shrink", "k", "...", [](ShapeContext& c) { c.SetPattern(0, "k-3"); });
    Add("blocks", "k", "...",
        [](ShapeContext& c) { c.Where("k", MultipleOf(8) && !GreaterThan(512)); });
    Add("heads", "k", "...",
        [](ShapeContext& c) { c.Value("a", c.shape("a"), Each(InEnum({64, 128}))); });
    Add("add", "...", "...", [](ShapeContext& c) { return Broadcast(c.shape("a"), c.shape("b")); });
    Add("cat", "...", "...",
        [](ShapeContext& c) { return ConcatShape({c.shape("a"), c.shape("b")}, 0); });
    Add("like", "...", "...",
        [](ShapeContext& c) { return ReshapeShape(c.shape("a"), c.shape("b")); });
    Add("ask", "k", "m", [](ShapeContext& c) {
      static_cast<void>(Broadcast(c.shape("a"), c.shape("b")));
      c.OnlyWarn([&c] { c.SameShape("a", "b"); });
      c.SetShape(0, Shape{Conflict(c.Get("k"), c.Get("m")) ? 1 : 2});
    });
    for (const Runs runs : {Runs::kAlways, Runs::kMaybe}) {
      OpSchema op(runs == Runs::kAlways ? "call" : "branch");
      op.AddAttr<Graph>("body");
      op.SetShapeRule([runs](ShapeContext& c) { c.CheckSubgraph("body", {}, runs); });
      registry.Add(op).OrThrow();
    }
  }

  OpRegistry registry;
};

/// The diagnostics, and then the conditions with their nodes.
std::string Verified(const Graph& graph, const SizeOptions& sizes = {}, Findings* out = nullptr) {
  static const Ops ops;
  Findings findings;
  std::string text =
      Outcome(Verifier(Dialect("test", &ops.registry)).Verify(graph, sizes, &findings));
  for (const SizeCondition& condition : findings.conditions)
    text += "; " + condition.node + ": " + condition.ToString();
  if (out != nullptr) *out = findings;
  return text;
}

/// Inputs `x0`, `x1`, ... of these shapes.
Graph Inputs(const std::vector<Shape>& shapes) {
  Graph graph;
  for (const Shape& shape : shapes)
    graph.AddInput("x" + std::to_string(graph.inputs().size()), {kF32, shape});
  return graph;
}

Graph OneNode(const char* op, const std::vector<Shape>& shapes) {
  Graph graph = Inputs(shapes);
  graph.AddNode("p", op, {"x0", shapes.size() > 1 ? "x1" : ""}, {"y"});
  return graph;
}

TEST_CASE("patterns, checkers and shape functions each record") {
  CHECK(Verified(OneNode("same", {{"a", 3}, {"b", 3}})) == "ok; p: a == b");
  CHECK(Verified(OneNode("one_or", {{"a"}, {"b"}})) == "ok; p: a == b or b == 1");
  CHECK(Verified(OneNode("either", {{"a", "b"}})) == "ok; p: b == 4 or a == 8");
  CHECK(Verified(OneNode("halve", {{"a"}})) == "ok; p: a % 2 == 0");
  CHECK(Verified(OneNode("shrink", {{"a"}})) == "ok; p: a >= 3");
  CHECK(Verified(OneNode("blocks", {{kN}})) == "ok; p: n % 8 == 0; p: n <= 512");
  CHECK(Verified(OneNode("heads", {{"d"}})) == "ok; p: d == 64 or d == 128");
  CHECK(Verified(OneNode("add", {{"a"}, {"b"}})) == "ok; p: a == b or a == 1 or b == 1");
  CHECK(Verified(OneNode("like", {{"batch", kN}, {"batch", FloorDiv(kN, 8), 8}})) ==
        "ok; p: n % 8 == 0");
}

TEST_CASE("a question, a warning and a branch that may not run record nothing") {
  CHECK(Verified(OneNode("ask", {{"a"}, {"b"}})) == "ok");
  for (const std::string op : {"call", "branch"}) {
    Graph graph = Inputs({{kN}});
    graph.AddNode("outer", op, {}, {}).AddSubgraph("body").AddNode("inner", "halve", {"x0"}, {"y"});
    CHECK(Verified(graph) == (op == "call" ? "ok; inner: n % 2 == 0" : "ok"));
  }
}

TEST_CASE("a size that no input has is in no condition") {
  Graph graph = Inputs({{kN}});
  graph.AddNode("p", "nonzero", {"x0"}, {"found"}).domain = "acme";
  graph.Declare("found", {kF32, {"u0"}});
  graph.AddNode("q", "same", {"x0", "found"}, {"y"});
  CHECK(Verified(graph) == "ok");
}

TEST_CASE("sizes are expressions, and two names broadcast to the greater only if neither is 0") {
  const auto output = [](const char* op, const std::vector<Shape>& shapes) {
    Findings findings;
    Verified(OneNode(op, shapes), {}, &findings);
    return findings.Find("y")->shape.ToString();
  };
  CHECK(output("cat", {{"past"}, {"seq"}}) == "[past + seq]");
  CHECK(output("halve", {{"a"}}) == "[a // 2]");
  CHECK(output("add", {{kN}, {Dim::Bounded("m", 1)}}) == "[max(m, n)]");
  CHECK(output("add", {{kN}, {"m"}}) == "[?]");
  CHECK(output("add", {{kN, "m"}, {"m", kN}}) == "[?, ?]");
}

TEST_CASE("a size that is pinned is a warning, unless the caller fixed it") {
  const Graph baked = OneNode("like", {{"batch", 6}, {1, 2, 3}});
  CHECK(Verified(baked) ==
        "warning[fixed-size]: node `p` (like): size `batch` is declared dynamic, but this node "
        "fixes it to 1\n"
        "  help: at `batch` = 2, input `b` (`x1`) [1, 2, 3] holds 6 elements, expected 12 from `a` "
        "(`x0`) [2, 6]; p: batch == 1");
  CHECK(Verified(baked, SizeOptions().Set("batch", 1)) == "ok");
  CHECK(Verified(OneNode("like", {{Dim::Bounded("batch", 1, 1), 6}, {6}})) == "ok");
  CHECK(Verified(OneNode("add", {{kN - 1}, {5}})) ==
        "warning[fixed-size]: node `p` (add): size `n` is declared dynamic, but this node fixes it "
        "to 6, or to 2 by broadcasting\n"
        "  help: at `n` = 1, input `b` (`x1`) [5] has 5 at axis 0, expected 1 or 0 from `a` (`x0`) "
        "[0]; p: n == 6 or n == 2");
  CHECK(Verified(OneNode("same", {{kN * "m"}, {10}}))
            .rfind("warning[fixed-size]: node `p` (same): size `m * n` is", 0) == 0);
  CHECK(Verified(OneNode("same", {{FloorDiv(kN, 8)}, {4}}))
            .rfind("warning[fixed-size]: node `p` (same): size `n // 8` is", 0) == 0);
}

TEST_CASE("conditions that no sizes meet are an error, with sizes that fail") {
  Graph graph = Inputs({{kN}, {Dim::Bounded("m", 600)}});
  graph.AddNode("p", "blocks", {"x0"}, {"u"});
  graph.AddNode("q", "same", {"x0", "x1"}, {"v"});
  CHECK(Verified(graph) ==
        "error[no-valid-size]: node `q` (same): needs `m == n`, but node `p` needs `n <= 512`\n"
        "  help: at `m` = 600, `n` = 8, input `b` (`x1`) [600] has 600 at axis 0, expected 8 as "
        "`*all` = [8] from `a` (`x0`) [8]; p: n % 8 == 0; p: n <= 512");
  CHECK(Verified(OneNode("same", {{kN}, {kN + 1}})) ==
        "error[dim-mismatch]: node `p` (same): input `b` (`x1`) [n + 1] has n + 1 at axis 0, "
        "expected n as `*all` = [n] from `a` (`x0`) [n]\n"
        "  help: at `n` = 1, input `b` (`x1`) [2] has 2 at axis 0, expected 1 as `*all` = [1] from "
        "`a` (`x0`) [1]");
  CHECK(
      Verified(Inputs({{Dim::Bounded("n", 1, 4)}, {Dim::Bounded("n", 5)}})) ==
      "error[no-valid-size]: size `n` has no value within all the bounds that the inputs give it");
}

TEST_CASE("the bounds that one input gives a name hold for all") {
  Graph graph = Inputs({{"n"}, {Dim::Bounded("n", 8, 64)}});
  graph.AddNode("p", "blocks", {"x0"}, {"y"});
  CHECK(Verified(graph) == "ok; p: n % 8 == 0");
}

TEST_CASE("options give sizes, shapes and ranges") {
  const Graph graph = OneNode("shrink", {{Dim::Bounded("seq", 1, 4096)}});
  const std::string fault =
      "error[negative-size]: node `p` (shrink): output `y` would have the size `k-3` = -1, "
      "expected >= 0\n  help: ";
  CHECK(Verified(graph, SizeOptions().Set("seq", 3)) == "ok");
  CHECK(Verified(graph, SizeOptions().SetInput("x0", {2})) ==
        fault + "`k` = 2 from `a` (`x0`) [2]");
  CHECK(Verified(graph, SizeOptions().Set("seq", 3, 4096)) == "ok");
  CHECK(Verified(graph, SizeOptions().Set("seq", 2, 9)) ==
        fault + "it fails at `seq` = 2; `k` = 2 from `a` (`x0`) [2]; p: seq >= 3");
  CHECK(Verified(graph, SizeOptions().Set("seq", 5000)) ==
        "error[out-of-range]: size `seq` is 5000, expected in [1, 4096]; p: seq >= 3");
  CHECK(Verified(graph, SizeOptions().SetInput("x0", {2, 2})) ==
        "error[rank-mismatch]: input `x0` [2, 2] has rank 2, expected 1 for [seq]; p: seq >= 3");
}

TEST_CASE("a wrong option checks nothing") {
  const Graph graph = OneNode("shrink", {{"seq"}});
  CHECK(Verified(graph, SizeOptions().Set("sek", 3)) ==
        "error[unknown-name]: size `sek` is no size of any input\n  help: did you mean `seq`?");
  CHECK(Verified(graph, SizeOptions().SetInput("y", {3})) ==
        "error[unknown-name]: input `y` is not an input of the model");
  CHECK(Verified(graph, SizeOptions().Set("seq", -1)) ==
        "error[negative-size]: size `seq` is -1, expected >= 0");
  CHECK(Verified(graph, SizeOptions().Set("seq", 5, 4)) ==
        "error[bad-argument]: size `seq` has the empty range 5..4");
  CHECK(Verified(graph, SizeOptions().Set("seq", 5).Set("seq", 6)) ==
        "error[duplicate-name]: size `seq` is given twice");
}

TEST_CASE("a search that gives up says so") {
  CHECK(Verified(OneNode("same", {{"a"}, {"b"}}), SizeOptions().Set("a", 1, 1'000'000)) ==
        "warning[search-gave-up]: node `p` (same): needs `a == b`, and the search for sizes that "
        "break that gave up after 100000 tries\n"
        "  help: give narrower ranges, or more sizes; p: a == b");
}

TEST_CASE("a guard is a condition that no node needs") {
  Graph graph = OneNode("halve", {{kN}});
  graph.AddGuard(Condition::AtMost(kN, 8));
  CHECK(Verified(graph) == "ok; p: n % 2 == 0; (guards): n <= 8");
  CHECK(Verified(graph, SizeOptions().Set("n", 8)) == "ok");
  CHECK(Verified(graph, SizeOptions().Set("n", 10)) ==
        "error[no-valid-size]: node `(guards)`: needs `n <= 8`\n  help: it fails at `n` = 10");
}

TEST_CASE("a traced shape replaces no expression, and refuses no given size") {
  const Ops ops;
  Graph graph = OneNode("halve", {{kN}});
  graph.Declare("y", {kF32, {4}});
  const Verifier verifier(Dialect("test", &ops.registry).TracedShapes());
  Findings findings;
  CHECK(Outcome(verifier.Verify(graph, &findings)) == "ok");
  CHECK(findings.Find("y")->ToString() == "float32 [n // 2]");
  CHECK(Outcome(verifier.Verify(graph, SizeOptions().Set("n", 6))) ==
        "warning[declaration-mismatch]: node `p` (halve): value `y` is declared as float32 [4], "
        "but is float32 [3]");
}

}  // namespace opvet::conditions_test
