#include "opvet/values/elements.hpp"

#include "opvet/values/close.hpp"
#include "values/fixture.hpp"

namespace opvet::elements_test {

TEST_CASE("ValidateFinite names the first bad element in row-major order") {
  const fixture::Tensor x = Floats({0, kNan, -kInf, 1});
  CHECK(Outcome(ValidateFinite("g", x)) ==
        "error[not-finite]: `g[1]` is nan, expected finite; 2 of 4 elements fail (1 nan, 1 "
        "infinite)");
  CHECK(Outcome(ValidateElements("g", {x.bytes.data(), x.dtype, {2, 2}, {1, 2}}, Finite())) ==
        "error[not-finite]: `g[0, 1]` is -inf, expected finite; 2 of 4 elements fail (1 nan, 1 "
        "infinite)");
  CHECK(Outcome(ValidateFinite("loss", Doubles({HUGE_VAL}).Shaped({}))) ==
        "error[not-finite]: `loss` is inf, expected finite; 1 of 1 element fails (0 nan, 1 "
        "infinite)");
  std::vector<float> many(30000);
  many[20001] = kNan;
  CHECK(ValidateFinite("g", {many.data(), DType::kFloat32, {3, 10000}})[0].subject == "g[2, 1]");
}

TEST_CASE("ValidateElements applies any checker") {
  CHECK(Outcome(ValidateElements("ids", Longs({0, 9, 10, -1}), Between(0, 9))) ==
        "error[out-of-range]: `ids[2]` is 10, expected in [0, 9]; 2 of 4 elements fail");
  CHECK(Outcome(ValidateElements("ids", Of<int8_t>(DType::kInt8, {-1}), Between(0, 9))) ==
        "error[out-of-range]: `ids[0]` is -1, expected in [0, 9]; 1 of 1 element fails");
  CHECK(Outcome(ValidateElements("ids", Floats({1, kNan, 2}), Between(0, 9))) ==
        "error[out-of-range]: `ids[1]` is nan, expected in [0, 9]; 1 of 3 elements fails");
  CHECK(Outcome(ValidateElements("ids", Of<uint8_t>(DType::kBool, {0, 255}), Between(0, 9))) ==
        "ok");
  CHECK(Outcome(ValidateElements("ids", Longs({}), Between(0, 9))) == "ok");
  CHECK(Outcome(ValidateElements("p", Floats({0.1F, -kInf}), AtMost(0.1))) == "ok");
  const auto even = Satisfies([](int64_t n) { return n % 2 == 0; }, "even");
  CHECK(Outcome(ValidateElements("n", Floats({2, 2.5, 4}), even)) ==
        "error[check-failed]: `n[1]` is 2.5, expected even; 1 of 3 elements fails");
}

TEST_CASE("ValidateClose gives the first mismatch and the largest differences") {
  CHECK(Outcome(ValidateClose("y", Floats({1, 2.5, 110}), Floats({1, 2, 100}))) ==
        "error[not-close]: `y[1]` is 2.5, expected 2 within rtol 1e-05 and atol 1e-08; 2 of 3 "
        "elements fail, by at most 10 (absolute) and 0.25 (relative)");
  CHECK(Outcome(ValidateClose("y", Doubles({1e308}), Doubles({-1e308}), {1, 0})) ==
        "error[not-close]: `y[0]` is 1e+308, expected -1e+308 within rtol 1 and atol 0; 1 of 1 "
        "element fails, by at most inf (absolute) and inf (relative)");
}

TEST_CASE("The tolerance is inclusive, and relative to the expected value") {
  CHECK(ValidateClose("y", Floats({1}), Floats({2}), {0.5, 0}).ok());
  CHECK_FALSE(ValidateClose("y", Floats({2}), Floats({1}), {0.5, 0}).ok());
  CHECK(ValidateClose("y", Floats({2}), Floats({1}), {0.5, 0.5}).ok());
  CHECK(ValidateClose("y", Floats({0}), Floats({-0.0F}), {-0.0, -0.0}).ok());
  CHECK_FALSE(ValidateClose("y", Floats({1}), Floats({2}), {-0.0, -0.0}).ok());
}

TEST_CASE("An infinity is close only to itself, and NaN only on request") {
  CHECK(ValidateClose("y", Floats({kInf, -kInf}), Floats({kInf, -kInf})).ok());
  CHECK_FALSE(ValidateClose("y", Floats({1}), Floats({kInf})).ok());
  CHECK_FALSE(ValidateClose("y", Floats({-kInf}), Floats({kInf})).ok());
  CHECK(Outcome(ValidateClose("y", Floats({kNan}), Floats({kNan}))) ==
        "error[not-close]: `y[0]` is nan, expected nan within rtol 1e-05 and atol 1e-08; 1 of 1 "
        "element fails");
  CHECK(ValidateClose("y", Floats({kNan}), Floats({-kNan}), {0, 0, true}).ok());
  CHECK_FALSE(ValidateClose("y", Floats({kNan}), Floats({kInf}), {0, 0, true}).ok());
}

TEST_CASE("Integers are compared exactly") {
  CHECK_FALSE(
      ValidateClose("y", Longs({9007199254740993}), Longs({9007199254740992}), {0, 0}).ok());
  CHECK(Outcome(ValidateClose("y", Longs({INT64_MAX}), Longs({INT64_MIN}), {0, 0})) ==
        "error[not-close]: `y[0]` is 9223372036854775807, expected -9223372036854775808 within "
        "rtol 0 and atol 0; 1 of 1 element fails, by at most 18446744073709551615 (absolute) and 2 "
        "(relative)");
}

TEST_CASE("ValidateClose refuses unlike tensors and a bad tolerance") {
  CHECK(Outcome(ValidateClose("y", Floats({1, 2}), Doubles({1}), {kNan, -1})) ==
        "error[dtype-mismatch]: `y` has dtype float32, expected float64 from `expected`\n"
        "error[dim-mismatch]: `y` has shape [2], expected [1] from `expected`\n"
        "error[bad-argument]: `rtol` is nan, expected finite and >= 0\n"
        "error[bad-argument]: `atol` is -1, expected finite and >= 0");
  CHECK(Outcome(ValidateClose("y", Floats({1}), Floats({1}).Shaped({}))) ==
        "error[rank-mismatch]: `y` has shape [1], expected [] from `expected`");
  CHECK(Outcome(ValidateClose("y", Floats({1}), nullptr)) ==
        "error[missing-tensor]: `expected` is missing");
}

}  // namespace opvet::elements_test
