// No type in a user's hands lets argument-dependent lookup reach the functions of opvet::detail,
// where a name that is added later could break the user's own unqualified calls.
#include <string>
#include <utility>
#include <vector>

#include "opvet/opvet.hpp"
#include "support/outcome.hpp"

namespace opvet::detail {
template <typename T>
void LookupProbe(const T& value);
}

namespace opvet::lookup_test {

template <typename T>
using ProbeOf = decltype(LookupProbe(std::declval<const T&>()));

template <typename... Ts>
constexpr bool kAreSealed = (!detail::kValid<ProbeOf, Ts> && ...);

template <typename... Ts>
constexpr bool AreSealed(const Ts&... /*values*/) {
  return kAreSealed<Ts...>;
}

static_assert(!kAreSealed<detail::Text>);
static_assert(kAreSealed<IntList, ShapeList, SpecList, Shape, Result<IntList>, DimBindings>);
static_assert(
    kAreSealed<AttributeMap, AttrValues, AttrValue, TypedAttrChecker<int>, OpAttrChecker>);
static_assert(kAreSealed<ArgChecker, ShapeContext, OpSchema, ModelDesc, Graph, Watch, TensorStore>);

TEST_CASE("checkers, lists and iterators bring no private function into a user's calls") {
  const auto positive = Satisfies([](int n) { return n > 0; }, "positive");
  CHECK(
      AreSealed(GreaterThan(0), Between(0, 1), MultipleOf(2), Finite(), InEnum({1, 2}), positive));
  CHECK(AreSealed(Each(!positive) && SizeIs(2), NonEmpty() || Unique(), Sorted(), IsPermutation()));
  CHECK(AreSealed(StrideIs(0, 1), Contiguous(), OnDevice("cpu")));
  const Graph graph;
  CHECK(AreSealed(graph.nodes(), graph.nodes().begin(), graph.inputs(), ShapeView().begin()));
}

TEST_CASE("nor does what a generic lambda is given of an attribute") {
  OpAttrChecker op;
  const auto sealed = Satisfies([](const auto& value) { return AreSealed(value); }, "sealed");
  op.AddAttrChecker<std::vector<std::string>>("names").Must(sealed && Each(sealed));
  CHECK(Outcome(op.Validate({{"names", {"a"}}})) == "ok");
}

}  // namespace opvet::lookup_test
