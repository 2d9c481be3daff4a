#include <vector>

#include "opvet/shapes.hpp"
#include "support/outcome.hpp"

namespace opvet::validators_test {

TEST_CASE("Required rank 0 is not unspecified") {
  CHECK(Outcome(ValidateShape("x", {2}, {0, 0})) ==
        "error[rank-mismatch]: `x` [2] has rank 1, expected 0");
  CHECK(Outcome(ValidateShape("x", {2})) == "ok");
}

TEST_CASE("Shape: rank >= 1 and sizes > 0") {
  CHECK(Outcome(ValidateShape("x", {}, {1})) ==
        "error[rank-mismatch]: `x` [] has rank 0, expected at least 1");
  CHECK(Outcome(ValidateShape("x", {0}, {1, 64, false})) ==
        "error[empty-tensor]: `x` [0] has 0 at axis 0, expected > 0");
}

TEST_CASE("Size: 2^31 float32 elements are counted in bytes, and counts pass int32") {
  CHECK(Outcome(ValidateByteSize("x", TensorSpec{DType::kFloat32, {1LL << 31}}, 1LL << 31)) ==
        "error[too-large]: `x` float32 [2147483648] takes 8589934592 bytes, expected at most "
        "2147483648");
  CHECK(Outcome(ElementCount({262144, 8960})) == "2348810240");
  CHECK(Outcome(ElementCount({INT64_MAX, 2})) ==
        "error[overflow]: `shape` [9223372036854775807, 2] makes the element count overflow int64");
}

TEST_CASE("Size of [-1, 2^40] validates dimensions first") {
  CHECK(Outcome(ElementCount({-1, 1LL << 40})) ==
        "error[negative-size]: `shape` [-1, 1099511627776] has -1 at axis 0, expected >= 0\n  "
        "help: if -1 stands for an unknown size, pass it as the shape's `dynamic` marker");
}

TEST_CASE("Dtype: Float16 against allowed Float16; element-wise dtypes are equal") {
  CHECK(Outcome(ValidateDType("x", *ParseDType("Float16"), {*ParseDType("FLOAT16")})) == "ok");
  CHECK(Outcome(CommonDType(DType::kInt8, DType::kBool)) ==
        "error[dtype-mismatch]: `b` has dtype bool, expected int8 from `a`");
  CHECK(Outcome(PromoteTypes(DType::kInt32, DType::kFloat16)) == "float16");
  CHECK(Outcome(PromoteTypes(DType::kInt32, DType::kFloat16, Promotion::kNumpy)) == "float64");
}

TEST_CASE("Rank 2; axes [-3], [-100], INT64_MIN, [1.7] and booleans are refused") {
  for (const int64_t axis : {int64_t{-3}, int64_t{-100}, INT64_MIN}) {
    CHECK(Outcome(ReduceShape({2, 3}, {axis})) == "error[axis-out-of-range]: `axes[0]` is " +
                                                      std::to_string(axis) +
                                                      ", expected in [-2, 1] for rank 2");
  }
  static_assert(!std::is_convertible_v<std::vector<double>, IntView>);
  static_assert(!std::is_convertible_v<bool, Dim> && !std::is_convertible_v<bool, detail::Integer>);
}

TEST_CASE("Reduce axes: [1] is accepted, none repeats, and an empty list means none or all") {
  CHECK(Outcome(ReduceShape({1}, {0})) == "[]");
  CHECK(Outcome(ReduceShape({2, 3}, {})) == "[2, 3]");
  CHECK(Outcome(ReduceShape({2, 3}, {}, {true, true})) == "[1, 1]");
  CHECK(Outcome(NormalizeAxes({1, -1}, 2)) ==
        "error[repeated-axis]: `axes[1]` is -1, the same axis as `axes[0]` = 1");
  CHECK(Outcome(NormalizeAxis(0, 0)) ==
        "error[axis-out-of-range]: `axis` is 0, but a scalar has no axes");
}

}  // namespace opvet::validators_test
