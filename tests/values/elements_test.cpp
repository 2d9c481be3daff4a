#include "opvet/values/elements.hpp"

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

TEST_CASE("A complex number is finite if both its parts are") {
  const fixture::Tensor z = Complexes({1, 2, 3, -kInf, kInf, kNan});
  CHECK(Outcome(ValidateFinite("z", Complexes({1, 2}))) == "ok");
  CHECK(Outcome(ValidateElements("z", z, Finite())) ==
        "error[not-finite]: `z[1]` is (3-infj), expected finite; 2 of 3 elements fail (1 nan, 1 "
        "infinite)");
  CHECK(Outcome(ValidateElements("z", z, AtMost(1))) ==
        "error[dtype-not-allowed]: `z` has dtype complex64, expected a real one for a checker");
}

}  // namespace opvet::elements_test
