#include <string>

#include "opvet/graph.hpp"
#include "opvet/rules.hpp"
#include "support/outcome.hpp"

namespace opvet::verifier_test {

constexpr DType kF32 = DType::kFloat32;

const OpRegistry& Ops() {
  static const OpRegistry registry = [] {
    OpRegistry ops;
    OpSchema add("add");
    add.AddTypeVar("T", kNumericTypes).AddTag("core");
    add.AddInput("a", "T");
    add.AddInput("b", "T");
    add.AddOutput("y", "T");
    add.AddAttr<float>("alpha").SetDefault(1).GreaterThan(0);
    add.SetShapeRule([](ShapeContext& c) { return Broadcast(c.shape(0), c.shape(1)); });
    OpSchema fill("fill_");
    fill.AsMutating().AddInput("x", kAllTypes);
    OpSchema shape("shape");
    shape.AddInput("x", kAllTypes);
    shape.AddOutput("y", DType::kInt64, "_");
    shape.SetShapeRule(
        [](ShapeContext& c) { c.output(0).constant = Constant::OfIntegers(c.shape(0)); });
    OpSchema zeros("zeros");
    zeros.AddInput("shape", DType::kInt64, "_");
    zeros.AddOutput("y", kF32);
    zeros.SetShapeRule([](ShapeContext& c) {
      const Result<Shape> sizes = Shape(c.constant(0).integers());
      c.SetShape(0, sizes);
    });
    OpSchema when("when");
    when.AddInput("x", kAllTypes);
    when.AddOutput("y", kAllTypes);
    when.AddAttr<Graph>("body");
    when.SetShapeRule([](ShapeContext& c) {
      if (const auto outputs = c.CheckSubgraph("body", {c.input(0)}, Runs::kMaybe)) {
        c.output(0) = (*outputs)[0];
      }
    });
    for (const OpSchema& schema : {add, fill, shape, zeros, when}) ops.Add(schema).OrThrow();
    return ops;
  }();
  return registry;
}

Dialect Base() { return Dialect("base", &Ops()); }

std::string Verified(const Graph& graph, const Dialect& dialect = Base()) {
  return Outcome(Verifier(dialect).Verify(graph));
}

/// With the inputs `x` float32 [n, 3] and `wide` float32 [4].
Graph Start() {
  Graph graph;
  graph.AddInput("x", {kF32, {"n", 3}});
  graph.AddConstant("wide", {kF32, {4}});
  return graph;
}

TEST_CASE("specs and constants are carried forward, and what has no rule is unchecked") {
  Graph graph = Start();
  graph.AddNode("a", "shape", {"x"}, {"sizes"});
  graph.AddNode("b", "zeros", {"sizes"}, {"z"});
  graph.AddNode("", "magic", {"z"}, {"m", ""}).domain = "acme";
  graph.Declare("m", {kF32, {2, 1, 1}});
  graph.AddNode("c", "add", {"m", "z"}, {"y"});
  graph.AddOutput("y");
  Findings findings;
  CHECK(Outcome(Verifier(Base()).Verify(graph, &findings)) == "ok");
  CHECK(findings.Find("z")->ToString() == "float32 [n, 3]");
  CHECK(findings.Find("y")->ToString() == "float32 [2, n, 3]");
  CHECK(findings.node_count == 4);
  REQUIRE(findings.unchecked.size() == 1);
  CHECK(findings.unchecked[0].node == "#2");
}

TEST_CASE("the pattern of an output that a node leaves out does not apply") {
  OpSchema halve("halve");
  halve.AddInput("x", kF32, "n d");
  halve.AddOutput("half", kF32, "d/2").Optional();
  halve.AddOutput("y", kF32, "n");
  OpRegistry registry;
  registry.Add(halve).OrThrow();
  Graph graph = Start();
  graph.AddNode("h", "halve", {"x"}, {"", "y"});
  CHECK(Verified(graph, Dialect("mine", &registry)) == "ok");
}

TEST_CASE("structure") {
  Graph graph = Start();
  graph.AddInput("x");
  graph.AddNode("a", "add", {"later", "wiid"}, {"y"});
  graph.AddNode("b", "add", {"y", "wiid"}, {"later"});
  graph.AddNode("b", "add", {"y", "y"}, {"y"});
  graph.AddOutput("result");
  CHECK(Verified(graph) ==
        "error[duplicate-name]: value `x` is already an input or a constant\n"
        "error[use-before-definition]: node `a` (add): input `later` is used before it is defined\n"
        "  help: node `b` makes it, and must come first\n"
        "error[undefined-value]: node `a` (add): input `wiid` is not defined\n"
        "error[duplicate-name]: node `b` (add): `b` is already the name of an earlier node\n"
        "error[duplicate-name]: node `b` (add): value `y` is already made by node `a`\n"
        "error[undefined-value]: output `result` is not defined");
}

TEST_CASE("a failed node causes no error downstream, and independent faults are all reported") {
  Graph graph = Start();
  graph.AddNode("bad", "add", {"x", "wide"}, {"t"});
  graph.AddNode("fine", "add", {"t", "wide"}, {"u"});
  graph.AddNode("typo", "ad", {"u"}, {"v"});
  graph.AddNode("outs", "add", {"v", "v"}, {"p", "q"}, {{"alpha", 0}});
  graph.AddNode("lied", "add", {"x", "x"}, {"w"});
  graph.Declare("w", {kF32, {"n", 4}});
  graph.AddNode("after", "add", {"w", "wide"}, {"y"});
  graph.AddNode("last", "add", {"x", "x"}, {"z"});
  graph.AddOutput("z", {DType::kInt8});
  CHECK(Verified(graph) ==
        "error[not-broadcastable]: node `bad` (add): input `b` (`wide`) [4] has 4 at axis 0, "
        "expected 1 or "
        "3 from `a` (`x`) [n, 3]\n"
        "error[unknown-op]: node `typo` (ad): op `ad` is not known\n  help: did you mean `add`?\n"
        "error[out-of-range]: node `outs` (add): attribute `alpha` is 0, expected > 0\n"
        "error[wrong-output-count]: node `outs` (add): has 2 outputs, expected 1\n"
        "error[declaration-mismatch]: node `lied` (add): value `w` is declared as float32 [n, 4], "
        "but is float32 [n, 3]\n"
        "error[declaration-mismatch]: node `last` (add): value `z` is declared as int8 [...], but "
        "is float32 [n, 3]");
}

TEST_CASE("a subgraph's scope is open or closed, as the dialect says") {
  Graph graph = Start();
  Graph& body = graph.AddNode("w", "when", {"x"}, {"y"}).AddSubgraph("body");
  body.AddInput("arg");
  body.AddNode("", "add", {"arg", "x"}, {"wide"});
  body.AddOutput("wide");
  CHECK(Verified(graph) ==
        "error[duplicate-name]: node `w/body/#0` (add): value `wide` is already a value of an "
        "enclosing graph");
  CHECK(Verified(graph, Base().ClosedScopes()) ==
        "error[undefined-value]: node `w/body/#0` (add): input `x` is not defined\n"
        "  help: the enclosing graph has it, but cannot be seen from here; pass it as an input");
}

TEST_CASE("in a branch that may never run, only a shape fault is a warning") {
  Graph graph = Start();
  Graph& body = graph.AddNode("w", "when", {"x"}, {"y"}).AddSubgraph("body");
  body.AddInput("arg");
  body.AddNode("shapes", "add", {"arg", "wide"}, {"t"});
  body.AddNode("attrs", "add", {"t", "t"}, {"u"}, {{"alpha", 0}});
  body.AddOutput("u");
  CHECK(Verified(graph) ==
        "error[out-of-range]: node `attrs` (add): attribute `alpha` is 0, expected > 0\n"
        "warning[not-broadcastable]: node `shapes` (add): input `b` (`wide`) [4] has 4 at axis 0, "
        "expected "
        "1 or 3 from `a` (`arg`) [n, 3]");
}

TEST_CASE("within a subgraph a wrongly declared shape is a warning, and a wrong dtype an error") {
  Graph graph = Start();
  Graph& body = graph.AddNode("w", "block", {}, {}).AddSubgraph("body");
  body.AddOutput("x", {kF32, {2}});
  body.AddOutput("wide", {DType::kBool});
  CHECK(Verified(graph, Dialect("any")) ==
        "error[declaration-mismatch]: node `w/body`: value `wide` is declared as bool [...], but "
        "is float32 [4]\n"
        "warning[declaration-mismatch]: node `w/body`: value `x` is declared as float32 [2], but "
        "is float32 [n, 3]");
}

TEST_CASE("a subgraph has the inputs that its op gives it") {
  Graph graph = Start();
  graph.AddNode("w", "when", {"x"}, {"y"}).AddSubgraph("body").AddOutput("x");
  CHECK(Verified(graph) ==
        "error[wrong-input-count]: node `w` (when): subgraph `body` has 0 inputs, expected 1");
}

TEST_CASE("a long chain is walked without recursion, and a repeat at its end is found") {
  Graph graph = Start();
  const auto value = [](int i) { return i == 0 ? "x" : "v" + std::to_string(i); };
  for (int i = 0; i < 12'000; ++i)
    graph.AddNode("n" + std::to_string(i), "op", {value(i)}, {value(i + 1)});
  graph.AddNode("n0", "op", {value(12'000)}, {value(1)});
  CHECK(Verified(graph, Dialect("any")) ==
        "error[duplicate-name]: node `n0` (op): `n0` is already the name of an earlier node\n"
        "error[duplicate-name]: node `n0` (op): value `v1` is already made by node `n0`");
}

TEST_CASE("nesting past the limit is one quick error") {
  Graph graph;
  Graph* level = &graph;
  for (int i = 0; i < 30'000; ++i) {
    level = &level->AddNode("n", "block", {}, {}).AddSubgraph("body");
  }
  CHECK(Verified(graph, Dialect("any")) ==
        "error[limit-exceeded]: node `n` (block): subgraphs and functions nest more than 64 deep");
}

TEST_CASE("dialects extend one another") {
  Graph graph = Start();
  graph.AddNode("a", "add", {"x", "x"}, {"y"}, {{"alpha", 0.5}})
      .metadata.Set("trace", "model.py:1");
  graph.AddNode("b", "fill_", {"y"}, {});
  graph.AddNode("c", "shape", {"y"}, {"s"}).kind = "call_method";
  CHECK(Verified(graph) == "ok");
  const Dialect functional = Base().Extend("functional").FunctionalOnly();
  CHECK(Verified(graph, functional.Extend("core").RequireAnyTag({"core", "view"})) ==
        "error[not-functional]: node `b` (fill_): op `fill_` writes to an input, but the dialect "
        "`core` is functional\n"
        "error[missing-tag]: node `c` (shape): op `shape` lacks the tag that the dialect `core` "
        "requires: one of \"core\", \"view\"");
  CHECK(Verified(graph, Base().AllowOps({"add"}).AllowNodeKinds({"call"}).AllowAttrKinds(
                            {AttrKind::kInt64})) ==
        "error[kind-not-allowed]: node `a` (add): attribute `alpha` is a float, which the dialect "
        "`base` does not allow\n"
        "error[op-not-allowed]: node `b` (fill_): op `fill_` is not allowed in the dialect `base`\n"
        "error[kind-not-allowed]: node `c` (shape): is of the kind \"call_method\", expected "
        "\"call\" in the dialect `base`");
  graph.Declare("y", {kF32});
  Dialect strict = Base().RequireMetadata("trace").RequireDeclarations();
  strict.AddCheck([](const Node& node) {
    return node.outputs.empty() ? Warn("dead", "", "has no outputs") : Report();
  });
  strict.AddGraphCheck(
      [](const Graph& g) { return Validate("outputs", g.outputs().size(), AtLeast(1)); });
  CHECK(Verified(graph, strict) ==
        "error[out-of-range]: `outputs` is 0, expected >= 1\n"
        "error[missing-metadata]: node `b` (fill_): metadata `trace` is missing, but the dialect "
        "`base` requires it\n"
        "error[missing-metadata]: node `c` (shape): metadata `trace` is missing, but the dialect "
        "`base` requires it\n"
        "error[missing-metadata]: node `c` (shape): value `s` is not declared, but the dialect "
        "`base` requires that\n"
        "warning[dead]: node `b` (fill_): has no outputs");
}

/// Adds f(a, b) = add(a, b, alpha = scale).
Function& AddScaled(Graph* graph) {
  Function& function = graph->AddFunction("", "f");
  function.attrs.Set("scale", 1.0);
  function.body.AddInput("a");
  function.body.AddInput("b");
  function.body.AddNode("inner", "add", {"a", "b"}, {"c"}, {{"alpha", AttrRef{"scale"}}});
  function.body.AddOutput("c");
  return function;
}

TEST_CASE("a function is checked for each signature, with the caller's attributes") {
  Graph graph = Start();
  AddScaled(&graph);
  graph.AddNode("good", "f", {"x", "x"}, {"p"});
  graph.AddNode("shapes", "f", {"p", "wide"}, {"q"});
  graph.AddNode("attrs", "f", {"x", "x"}, {"r"}, {{"scale", -1.0}});
  graph.AddNode("absent", "f", {"x"}, {"s"});
  graph.AddNode("many", "f", {"x", "x", "x"}, {"t"});
  CHECK(Verified(graph) ==
        "error[not-broadcastable]: node `shapes/f/inner` (add): input `b` [4] has 4 at axis 0, "
        "expected 1 or 3 from `a` [n, 3]\n"
        "error[out-of-range]: node `attrs/f/inner` (add): attribute `alpha` is -1, expected > 0\n"
        "error[missing-tensor]: node `absent/f/inner` (add): input `b` is missing\n"
        "error[wrong-input-count]: node `many` (f): has 3 inputs, expected at most 2");
}

TEST_CASE("a faulty call hides no later one, and a fault of the body itself is reported once") {
  Graph graph = Start();
  AddScaled(&graph).body.AddNode("loop", "add", {"a", "own"}, {"own"});
  graph.AddNode("first", "f", {"x", "wide"}, {"p"});
  graph.AddNode("second", "f", {"wide", "x"}, {"q"});
  CHECK(Verified(graph) ==
        "error[not-broadcastable]: node `first/f/inner` (add): input `b` [4] has 4 at axis 0, "
        "expected 1 or 3 from `a` [n, 3]\n"
        "error[use-before-definition]: node `first/f/loop` (add): input `own` is used before it is "
        "defined\n  help: it is this node's own output\n"
        "error[not-broadcastable]: node `second/f/inner` (add): input `b` [n, 3] has 3 at axis 1, "
        "expected 1 or 4 from `a` [4]");
}

TEST_CASE("a function cannot stand in for a forbidden op") {
  Graph graph = Start();
  AddScaled(&graph);
  graph.AddNode("call", "f", {"x", "x"}, {"y"});
  CHECK(Verified(graph, Base().AllowOps({"add"})) == "ok");
  CHECK(Verified(graph, Base().ForbidOps({"f"})) ==
        "error[op-not-allowed]: node `call` (f): op `f` is not allowed in the dialect `base`");
}

TEST_CASE("a copy of a graph has functions of its own") {
  Graph graph = Start();
  Function& function = AddScaled(&graph);
  Graph copy;
  copy = graph;
  function.body.AddOutput("nothing");
  CHECK(Verified(copy) == "ok");
  CHECK(copy.functions().front().name == "f");
}

TEST_CASE("two specs of values are equal only with their kinds and constants") {
  const TensorSpec tensor{DType::kInt64, {2}};
  const ValueSpec plain = tensor;
  ValueSpec sequence = plain;
  sequence.kind = ValueKind::kSequence;
  const ValueSpec known(DType::kInt64, {2}, Constant::OfIntegers({3, 4}));
  CHECK(plain == ValueSpec(tensor));
  CHECK(plain != sequence);
  CHECK(plain != known);
  CHECK(known == tensor);
  CHECK(tensor == known);
}

TEST_CASE("a copy of a graph has subgraphs of its own") {
  Graph graph;
  Graph& body = graph.AddNode("n", "block", {}, {}).AddSubgraph("body");
  const Graph copy = graph;
  body.AddOutput("nothing");
  CHECK(Verified(copy, Dialect("any")) == "ok");
  CHECK(copy.nodes()[0].attrs.View("body").original<Graph>() ==
        copy.nodes()[0].subgraphs[0].graph.get());
}

/// Functions g0 to g<count - 1>, each of which calls the one before twice; g0 calls `first`.
Graph Doubling(int count, const std::string& first) {
  Graph graph = Start();
  for (int i = 0; i < count; ++i) {
    Graph& body = graph.AddFunction("", "g" + std::to_string(i)).body;
    const std::string callee = i == 0 ? first : "g" + std::to_string(i - 1);
    body.AddInput("a");
    body.AddInput("b");
    body.AddNode("", callee, {"a", "b"}, {"t"});
    body.AddNode("", callee, {"t", "b"}, {"u"});
    body.AddOutput("u");
  }
  graph.AddNode("call", "g" + std::to_string(count - 1), {"x", "x"}, {"y"});
  return graph;
}

TEST_CASE("functions are not inlined, and recursion is one error") {
  Findings findings;
  CHECK(Outcome(Verifier(Base()).Verify(Doubling(50, "add"), &findings)) == "ok");
  CHECK(findings.Find("y")->ToString() == "float32 [n, 3]");
  CHECK(findings.node_count == 101);
  CHECK(Verified(Doubling(1, "g0")) == "error[recursive-function]: function `g0` calls itself");
  CHECK(Verified(Doubling(500, "g499")) ==
        "error[recursive-function]: function `g0` calls itself through `g1`");
  CHECK(Verifier(Base()).Verify(Doubling(70, "add"))[0].code == "limit-exceeded");
}

TEST_CASE("a function that is never called is checked too") {
  Graph graph;
  graph.AddFunction("", "f").body.AddOutput("nothing");
  CHECK(Verified(graph) == "error[undefined-value]: node `f`: output `nothing` is not defined");
}

TEST_CASE("a graph may be replaced by a part of itself") {
  Graph graph;
  Graph& branch = graph.AddNode("n", "block", {}, {}).AddSubgraph("body");
  Function& function = AddScaled(&branch);
  function.body.AddOutput("a");
  graph = std::move(branch);
  graph = graph.functions().front().body;
  CHECK(graph.nodes().front().name == "inner");
  CHECK(graph.outputs().back().name == "a");
}

TEST_CASE("metadata that is unset is missing") {
  Graph graph;
  graph.AddNode("n", "noop", {}, {}).metadata.Set("trace", std::nullopt);
  CHECK(Verified(graph, Dialect("traced").RequireMetadata("trace")) ==
        "error[missing-metadata]: node `n` (noop): metadata `trace` is missing, but the dialect "
        "`traced` requires it");
}

}  // namespace opvet::verifier_test
