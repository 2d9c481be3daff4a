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

TEST_CASE("An unsigned size past int64 is an overflow") {
  const std::vector<uint64_t> sizes = {2, UINT64_MAX};
  const std::string overflow =
      "error[overflow]: `x` [2, >=2^63] has >=2^63 at axis 1, expected a size that fits int64";
  CHECK(Outcome(ValidateShape("x", sizes)) == overflow);
  CHECK(Outcome(ValidateShape("x", {2, uint64_t{1} << 63U})) == overflow);
  CHECK(Outcome(Broadcast(ShapeView(sizes).Labelled("x"), {1})) == overflow);
  CHECK(Outcome(DimBindings().Match("x", sizes, "a b")) == overflow);
  CHECK(Shape(sizes).ToDims<int>(-1).report()[0].code == "overflow");
  CHECK(Dim(UINT64_MAX) != Dim(-1));
  CHECK(ShapeView(sizes, -1).ToString() == "[2, ?]");
}

TEST_CASE("ByteSize packs narrow types, and PyTorch's quantized ones row by row") {
  CHECK(Outcome(ByteSize({DType::kInt4, {8}})) == "4");
  CHECK(Outcome(ByteSize({DType::kQUInt4x2, {8}})) == "4");
  CHECK(Outcome(ByteSize({DType::kQUInt4x2, {3, 3}})) == "6");
  CHECK(Outcome(ByteSize({DType::kQUInt2x4, {5}})) == "2");
  CHECK(Outcome(ByteSize({DType::kQUInt2x4, {}})) == "1");
  CHECK(Outcome(ByteSize({DType::kQUInt4x2, {"n"}})) == "?");
}

TEST_CASE("A dtype that has no name passes only where it is allowed") {
  CHECK(Outcome(ValidateDType("x", DType::kOther, kFloatingTypes)) ==
        "error[dtype-not-allowed]: `x` has dtype other, expected a floating type");
  CHECK(Outcome(CommonDType(HostDType(2), HostDType(3), kAllTypes)) ==
        "error[dtype-mismatch]: `b` has dtype host3, expected host2 from `a`");
  CHECK(Outcome(ValidateByteSize("x", {HostDType(2), {1024}}, 1)) ==
        "error[dtype-not-allowed]: `x` has dtype host2, expected one of a known width, to count "
        "its bytes");
}

TEST_CASE("NumPy's names have NumPy's widths") {
  const std::pair<const char*, std::string> kNames[] = {
      {"np.int_", "int64"},    {"numpy.float_", "float64"}, {"np.cfloat", "complex128"},
      {"np.float", "float64"}, {"int_", "int64"},           {"intc", "int32"},
      {"np.intp", "int64"},    {"longlong", "int64"},       {"byte", "int8"},
      {"np.ubyte", "uint8"},   {"uint", "uint64"},          {"csingle", "complex64"},
      {"int", "int32"},        {"float", "float32"},        {"torch.cfloat", "complex64"}};
  for (const auto& [name, dtype] : kNames) CHECK(Outcome(ParseDType(name)) == dtype);
  CHECK(Outcome(ParseDType("Byte")) ==
        "error[unknown-dtype]: `dtype` is \"Byte\", expected the name of a dtype");
}

}  // namespace opvet::validators_test
