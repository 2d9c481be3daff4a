#include "opvet/values/difference.hpp"

#include "values/fixture.hpp"

namespace opvet::difference_test {

TensorStore Pair(const TensorView& current, const TensorView& previous) {
  TensorStore store;
  REQUIRE(store.SetStep(1).ok());
  REQUIRE(store.Put("x", current).ok());
  REQUIRE(store.Put(TensorKey("x").Previous(), previous).ok());
  return store;
}

std::string Minus(const TensorView& current, const TensorView& previous, double tolerance = 0) {
  const Result<TensorDiff> diff = Pair(current, previous).Diff("x", tolerance);
  return diff.ok() ? detail::Show(diff->values) : Outcome(diff.report());
}

TEST_CASE("A difference neither wraps nor rounds") {
  CHECK(Minus(Of<uint8_t>(DType::kUInt8, {1}), Of<uint8_t>(DType::kUInt8, {2})) == "[-1]");
  CHECK(Minus(Of<int8_t>(DType::kInt8, {127}), Of<int8_t>(DType::kInt8, {-128})) == "[255]");
  CHECK(Minus(Longs({9007199254740993, INT64_MIN}), Longs({9007199254740992, INT64_MAX})) ==
        "[1, -18446744073709551615]");
  CHECK(Minus(Of<uint16_t>(DType::kFloat16, {0x7bff}), Of<uint16_t>(DType::kFloat16, {0xfbff})) ==
        "[131008]");
  CHECK(Minus(Of(DType::kBool, {true, false, true}), Of(DType::kBool, {false, true, true})) ==
        "[1, -1, 0]");
}

TEST_CASE("The tolerance is a share of the largest finite difference") {
  CHECK(Minus(Floats({-8, -2, 3, kInf}), Floats({0, 0, 0, 0}), 0.25) == "[-8, 0, 3, inf]");
  CHECK(Minus(Floats({kInf, kNan, 1, -0.0F, 2}), Floats({kInf, 1, kInf, 0, 1}), 1) ==
        "[0, nan, -inf, 0, 0]");
  CHECK(Minus(Floats({-0.0F}), Floats({0})) == "[0]");
  CHECK(Minus(Longs({10, -3, 4}), Longs({0, 0, 0}), 0.3) == "[10, 0, 4]");
  const fixture::Tensor large = Longs({18014398509481986, 9007199254740993, 9007199254740994});
  CHECK(Minus(large, Longs({0, 0, 0}), 0.5) == "[18014398509481986, 0, 9007199254740994]");
  CHECK(Minus(large, Longs({0, 0, 0}), 1) == "[0, 0, 0]");
  CHECK(detail::ShareOf(0.375, UINT64_MAX) == 6917529027641081855U);
}

TEST_CASE("A sliced difference has the boundary and the statistics of the whole") {
  const TensorDiff diff = *Pair(Floats({11, 2, 4}), Floats({1, 1, 1})).Diff("x", 0.1, "[1:]");
  CHECK(detail::Show(diff.previous.values) == "[1, 1]");
  CHECK(detail::Show(diff.current.values) == "[2, 4]");
  CHECK(detail::Show(diff.values) == "[0, 3]");
  CHECK(IntList{diff.previous.step, diff.current.step} == IntList{0, 1});
  CHECK(diff.previous.statistics->max == Scalar(1));
  CHECK(diff.current.statistics->max == Scalar(11));
  CHECK(diff.statistics.ToString() ==
        "3 elements (1 zero, 2 positive), min 0, max 10, mean 4.333333333333333, abs mean "
        "4.333333333333333, norm 10.4403, stddev 4.18994");
  CHECK(Pair(Longs({0, 5}), Longs({3, 5})).Diff("x")->statistics.ToString() ==
        "2 elements (1 negative, 1 zero), min -3, max 0, mean -1.5, abs mean 1.5, norm 3, stddev "
        "1.5");
}

TEST_CASE("A difference follows an overwritten previous step") {
  TensorStore store = Pair(Longs({5}), Longs({1}));
  CHECK(store.Diff("x")->values[0] == 4);
  REQUIRE(store.Put(TensorKey("x").Previous(), Longs({2})).ok());
  CHECK(store.Diff("x")->values[0] == 3);
}

TEST_CASE("A difference needs two like steps and a tolerance in [0, 1]") {
  for (const double bad : {-0.1, 1.5, double{kNan}}) {
    CHECK(Minus(Longs({1}), Longs({1}), bad) ==
          fmt::format("error[bad-argument]: `tolerance` is {}, expected in [0, 1]", bad));
  }
  CHECK(Minus(Longs({1}), Floats({1, 2})) ==
        "error[dtype-mismatch]: `x` has dtype int64, expected float32 from `previous` (step 1)\n"
        "error[dim-mismatch]: `x` has shape [1], expected [2] from `previous` (step 1)");
  CHECK(Minus(Complexes({1, 2}), Complexes({1, 2})) ==
        "error[dtype-not-allowed]: `x` has dtype complex64, expected a real one for a difference "
        "(step 1)");
  const TensorStore store = Pair(Longs({1}), Longs({1}));
  CHECK(
      Outcome(store.Diff(TensorKey("x").AtStep(0)).report()) ==
      "error[missing-previous-step]: `x` has no previous step, which a difference needs (step 0)");
  CHECK(store.Diff("y").report()[0].code == "missing-tensor");
  CHECK(store.Diff("x", 0, "[1]").report()[0].code == "bad-slice");
}

}  // namespace opvet::difference_test
