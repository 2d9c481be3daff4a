// What opvet keeps must outlive what it was made from. Each case ends or overwrites the original.
#include <cstring>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/opvet.hpp"
#include "support/outcome.hpp"

namespace opvet::lifetime_test {

/// A range whose iterator gives `make(0)` and `make(1)` by value, as `views::transform` does.
template <typename Make>
struct TwoMade {
  struct Iterator {
    auto operator*() const { return (*make)(index); }
    void operator++() { ++index; }
    bool operator!=(Iterator other) const { return index != other.index; }

    const Make* make;
    int index;
  };

  Iterator begin() const { return {&make, 0}; }
  Iterator end() const { return {&make, 2}; }

  Make make;
};
template <typename Make>
TwoMade(Make) -> TwoMade<Make>;

TensorSpec Matrix(int i) { return {DType::kFloat32, {2 + 2 * i, 3 + 2 * i}}; }

TEST_CASE("inputs and feeds may come from a range that makes them on demand") {
  OpSchema matmul("matmul");
  matmul.AddInput("a", kFloatingTypes, "m k");
  matmul.AddInput("b", kFloatingTypes, "k n");
  const std::string error =
      "error[dim-mismatch]: matmul: input `b` [4, 5] has 4 at axis 0, expected `k` = 3 from `a` "
      "[2, 3]";
  CHECK(Outcome(matmul.Validate(TwoMade{&Matrix})) == error);
  CHECK(Outcome(matmul.Validate(TwoMade{[](int i) { return ValueSpec(Matrix(i)); }})) == error);
  CHECK(Outcome(matmul.Validate(
            TwoMade{[](int i) { return std::make_unique<TensorSpec>(Matrix(i)); }})) == error);

  ModelDesc model;
  model.AddInput("0", {DType::kFloat32, {"m", "k"}});
  model.AddInput("1", {DType::kFloat32, {"k", "n"}});
  model.AddOutput("y", TensorSpec());
  const auto feed = [](int i) { return std::pair(std::to_string(i), Matrix(i)); };
  CHECK(Outcome(model.ValidateInputs(TwoMade{feed})) ==
        "error[dim-mismatch]: input `1` [4, 5] has 4 at axis 0, expected `k` = 3 from `0` [2, 3]");
}

TEST_CASE("a checker copies its text and its lists") {
  char buffer[8] = "cuda";
  std::string text = "cuda";
  std::vector<int64_t> list = {1, 2};
  const char* const pointers[] = {text.c_str(), "cpu"};
  const auto satisfies = Satisfies([](int n) { return n > 0; }, buffer);
  const auto equal = EqualTo(buffer) && Between(buffer, text.c_str());
  const auto choices = InEnum({text.c_str(), "cpu"}) && InEnum({buffer, "cpu"}) && InEnum(pointers);
  const auto lists = EqualTo(IntView(list)) && EqualTo(ShapeView(list));
  const auto device = OnDevice(text.c_str());
  ArgChecker args(text.c_str());  // NOLINT(readability-redundant-string-cstr)
  const AttrValue value = IntView(list);
  std::memset(buffer, 'x', 4);
  text[0] = 'x';
  list[0] = 0;

  CHECK(satisfies.Describe() == "cuda");
  CHECK(Outcome(Validate("device", "cuda", equal && choices)) == "ok");
  CHECK(lists.Describe() == "[1, 2] and [1, 2]");
  CHECK(value.ToString() == "[1, 2]");
  args.Value("x", Matrix(0), device);
  CHECK(Outcome(args.Finish()) ==
        "error[wrong-device]: cuda: argument `x` is on cpu, expected cuda");
}

TEST_CASE("a checker of literals is still constexpr") {
  constexpr auto kLayout = InEnum({"NCHW", "NHWC", "any"}) && !EqualTo("any");
  static_assert(kLayout("NCHW") && !kLayout("any") && !kLayout("NC"));
  static_assert(Satisfies([](int n) { return n > 0; }, "positive")(1));
  const std::string lengthy(64, 'a');
  CHECK(InEnum({"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "b"})(lengthy));
}

TEST_CASE("a schema that was found stays valid after Narrow") {
  OpRegistry registry;
  registry.Add(OpSchema("op")).OrThrow();
  const OpSchema* found = registry.Find("op").OrThrow();
  registry.Narrow("", "op", [](OpSchema& op) { op.AddAttr<int>("n"); }).OrThrow();
  CHECK(Outcome(found->Validate({})) == "[]");
  CHECK(!registry.Find("op").OrThrow()->Validate({}).ok());
}

TEST_CASE("a copy of a node's attributes keeps its subgraph alive") {
  AttributeMap attrs;
  {
    Graph graph;
    Node& node = graph.AddNode("outer", "loop", {}, {});
    node.AddSubgraph("body").AddNode("inner", "loop", {}, {}).AddSubgraph("body").AddInput("x");
    attrs = node.attrs;
  }
  const Node& inner = attrs.View("body").original<Graph>()->nodes()[0];
  CHECK(inner.subgraphs.at(0).graph->inputs()[0].name == "x");
}

struct MadeOnDemand {};

}  // namespace opvet::lifetime_test

template <>
struct opvet::AttrSource<opvet::lifetime_test::MadeOnDemand> {
  static std::optional<AttrValue> Find(lifetime_test::MadeOnDemand /*host*/,
                                       const std::string& name, const AttrType& /*wanted*/) {
    return AttrValue(name);
  }
};

namespace opvet::lifetime_test {

TEST_CASE("a string_view is given only of a value that the host holds") {
  OpAttrChecker op("op");
  op.AddAttrChecker<std::string>("mode");
  const AttributeMap attrs{{"mode", "nearest"}};
  const MadeOnDemand host;
  CHECK(Outcome(op.Get<std::string_view>(attrs, "mode")) == "\"nearest\"");
  CHECK(Outcome(op.Get<std::string_view>(host, "mode")) ==
        "error[bad-definition]: op: attribute `mode` is read as a string_view, but the host makes "
        "its values on demand\n  help: read it as a std::string");
}

}  // namespace opvet::lifetime_test
