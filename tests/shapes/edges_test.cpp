// The validators of sizes, dtypes and axes at their limits.
#include <cstdint>
#include <string>
#include <vector>

#include "opvet/shapes.hpp"
#include "support/outcome.hpp"

namespace opvet::edges_test {

TEST_CASE("ValidateShape: every limit, with sizes that are not known") {
  CHECK(Outcome(ValidateShape("x", {"n", 3}, {0, 64, true, false})) ==
        "error[dynamic-size]: `x` [n, 3] has n at axis 0, expected a known size");
  CHECK(Outcome(ValidateShape("x", Shape::UnknownRank(), {0, 64, true, false})) ==
        "error[dynamic-size]: `x` has an unknown rank");
  CHECK(Outcome(ValidateShape("x", Shape::UnknownRank(), {2, 4})) == "ok");
  CHECK(Outcome(ValidateShape("x", {1}, {2, 4})) ==
        "error[rank-mismatch]: `x` [1] has rank 1, expected 2 to 4");
  CHECK(
      Outcome(ValidateShape("x", {1 << 16, 1 << 16}, {0, 64, true, true, INT64_C(1) << 31})) ==
      "error[too-large]: `x` [65536, 65536] has 4294967296 elements, expected at most 2147483648");
  CHECK(Outcome(ValidateShape("x", {}, {0, 64, true, true, 1})) == "ok");
  CHECK(Outcome(ValidateShape("x", {INT64_MAX, 2, "n"})) == "ok");
}

TEST_CASE("A bare integer n is the shape {n}") {
  CHECK(Outcome(ValidateShape("x", {7}, {1, 1})) == "ok");
}

TEST_CASE("ElementCount and ByteSize are exact, or not known") {
  CHECK(Outcome(ElementCount({"n", 1})) == "n");
  CHECK(Outcome(ElementCount({"n", 2})) == "2 * n");
  CHECK(Outcome(ElementCount({INT64_MAX, INT64_MAX, "n", 0})) == "0");
  CHECK(Outcome(ByteSize({DType::kInt4, {3}})) == "2");
  CHECK(Outcome(ByteSize({DType::kString, {3}})) == "?");
  CHECK(Outcome(ByteSize({DType::kInt2, {INT64_MAX}})) == "2305843009213693952");
  CHECK(Outcome(ByteSize({DType::kFloat32, {INT64_MAX / 2}})) ==
        "error[overflow]: `shape` [4611686018427387903] makes the byte size overflow int64");
}

TEST_CASE("A size above int32 gives its value and the limit") {
  CHECK(Outcome(Shape{1, 3'000'000'000}.ToDims<int32_t>()) ==
        "error[overflow]: `shape` [1, 3000000000] has 3000000000 at axis 1, expected a size in [0, "
        "2147483647]");
}

TEST_CASE("Dtype names: any case and spelling, and bad ones stay bounded text") {
  CHECK(Outcome(ParseDType("torch.Half")) == "float16");
  CHECK(Outcome(ParseDType("tensor(float)")) == "float32");
  CHECK(Outcome(ParseDType("FLOAT8E4M3FN")) == "float8_e4m3fn");
  CHECK(Outcome(ParseDType("flot32")) ==
        "error[unknown-dtype]: `dtype` is \"flot32\", expected the name of a dtype\n"
        "  help: did you mean `float32`?");
  CHECK(Outcome(ParseDType("\x1b[31m")) ==
        "error[unknown-dtype]: `dtype` is \"\\x1b[31m\", expected the name of a dtype");
  CHECK(Outcome(ParseDType(std::string(1 << 20, 'f'))) ==
        "error[unknown-dtype]: `dtype` is "
        "\"ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\"... (1048576 bytes), "
        "expected the name of a dtype");
}

TEST_CASE("Dtype: each of several must be in the allowed set, of which nested sets are one") {
  CHECK(Outcome(ValidateDType("x", DType::kInt8,
                              kFloatingTypes | DTypeSet{DType::kBool, DType::kInt8})) == "ok");
  CHECK(Outcome(ValidateDType("x", DType::kInt16, kIndexTypes)) ==
        "error[dtype-not-allowed]: `x` has dtype int16, expected one of int32, int64");
  CHECK(Outcome(ValidateDType("x", DType::kUnknown, kIndexTypes)) == "ok");
}

TEST_CASE("Element-wise dtypes: both are supported, if a set is given") {
  CHECK(Outcome(CommonDType(DType::kInt8, DType::kUnknown)) == "int8");
  CHECK(Outcome(CommonDType(DType::kInt8, DType::kInt8, kIndexTypes)) ==
        "error[dtype-not-allowed]: `a` has dtype int8, expected one of int32, int64");
  CHECK(Outcome(CommonDType(DType::kInt32, DType::kInt8, kIndexTypes)) ==
        "error[dtype-not-allowed]: `b` has dtype int8, expected one of int32, int64");
  CHECK(Outcome(PromoteTypes(DType::kUInt64, DType::kInt8)) ==
        "error[no-common-dtype]: `b` has dtype int8, which PyTorch does not promote with uint64 of "
        "`a`\n"
        "  help: cast one of them");
}

TEST_CASE("Reduce axes: more entries than the rank, an unknown rank, and the options") {
  CHECK(Outcome(ReduceShape({2}, {0, -1})) ==
        "error[repeated-axis]: `axes[1]` is -1, the same axis as `axes[0]` = 0");
  CHECK(Outcome(ReduceShape(Shape::UnknownRank(), {-1, 2})) == "[...]");
  CHECK(Outcome(NormalizeAxes({-1, -1}, kUnknownRank)) ==
        "error[repeated-axis]: `axes[1]` is -1, the same axis as `axes[0]` = -1");
  CHECK(Outcome(NormalizeAxis(UINT64_MAX, 2)) ==
        "error[axis-out-of-range]: `axis` is 9223372036854775807, expected in [-2, 1] for rank 2");
  CHECK(Outcome(NormalizeAxis(0, 65)) ==
        "error[limit-exceeded]: `rank` is 65, expected in [0, 64]");
  CHECK(Outcome(ReduceShape({}, {-1}, {false, false, true})) == "[]");
  CHECK(Outcome(ReduceShape({"n", 0}, {1}, {false, false, false, true})) ==
        "error[empty-tensor]: `x` [n, 0] has 0 at axis 1, expected > 0\n"
        "  help: this reduction has no value for an empty axis");
}

}  // namespace opvet::edges_test
