#include "opvet/values/view.hpp"

#include <memory>
#include <numeric>
#include <random>

#include "values/fixture.hpp"

namespace opvet::view_test {

constexpr float kSix[] = {1, 2, 3, 4, 5, 6};
constexpr DType kF32 = DType::kFloat32;

std::string Read(const TensorView& view) { return Outcome(ValidateFinite("x", view)); }

TEST_CASE("A TensorView is a tensor, and is made from any host's") {
  const TensorView view(kSix, kF32, {2, 3});
  CHECK(Outcome(ByteSize(view)) == "24");
  CHECK(Read(&view) == "ok");
  CHECK(Read(std::make_shared<fixture::Tensor>(Floats({1}))) == "ok");
  CHECK_FALSE(TensorRef(TensorView()).is_present());
  const std::string missing = "error[missing-tensor]: `x` is missing";
  CHECK(Read(nullptr) == missing);
  CHECK(Read(std::optional<fixture::Tensor>()) == missing);
}

TEST_CASE("Memory that cannot be read is refused") {
  CHECK(Read({nullptr, kF32, {2}}) == "error[null-data]: `x` [2] has a null pointer for its data");
  CHECK(Read({nullptr, kF32, {2, 0}}) == "ok");
  CHECK(Read({kSix, kF32, {2}, {}, std::nullopt, {"cuda", 1}}) ==
        "error[wrong-device]: `x` is on cuda:1, expected cpu\n"
        "  help: copy it to the CPU to check its values");
  CHECK(Read({kSix, kF32, {"n", 3}}) ==
        "error[dynamic-size]: `x` has shape [n, 3], expected known sizes");
  CHECK(ValidateFinite("x", {kSix, kF32, {-1}})[0].code == "negative-size");
  CHECK(ValidateFinite("x", {kSix, kF32, std::vector<int>(65, 1)})[0].code == "limit-exceeded");
  CHECK(Read({kSix, kF32, {INT64_MAX / 2}}) ==
        "error[overflow]: `x` [4611686018427387903] makes the byte size overflow int64");
  CHECK(Read({kSix, kF32, {INT64_MAX, INT64_MAX, 0}}) == "ok");
}

TEST_CASE("Shape and strides stay inside the byte length") {
  CHECK(Read({kSix, kF32, {2, 3}, {}, 24}) == "ok");
  CHECK(Read({kSix, kF32, {2, 3}, {}, 23}) ==
        "error[buffer-overrun]: `x` float32 [2, 3] has 23 bytes, expected at least 24");
  CHECK(Read(Floats({1}).Shaped({2})) ==
        "error[buffer-overrun]: `x` float32 [2] has 4 bytes, expected at least 8");
  CHECK(Read({kSix, kF32, {2, 2}, {4, 1}, 24}) == "ok");
  CHECK(Read({kSix, kF32, {2, 2}, {5, 1}, 24}) ==
        "error[buffer-overrun]: `x` float32 [2, 2] with strides [5, 1] has 24 bytes, expected at "
        "least 28");
  CHECK(Read({kSix, kF32, {100, 1}, {0, INT64_MIN}, 4}) == "ok");
  CHECK(Read({kSix + 5, kF32, {6}, {-1}}) == "ok");
  CHECK(Read({kSix + 5, kF32, {6}, {-1}, 24}) ==
        "error[buffer-overrun]: `x` [6] with strides [-1] reaches 20 bytes before its data\n"
        "  help: a byte length counts from the first element; omit it for negative strides");
  CHECK(
      Read({kSix, kF32, {2}, {INT64_MIN}}) ==
      "error[overflow]: `x` [2] has strides [-9223372036854775808], whose offsets overflow int64");
  CHECK(Read({kSix, kF32, {2, 3}, {1}}) ==
        "error[wrong-stride]: `x` [2, 3] has strides [1], expected one for each axis");
}

TEST_CASE("Each dtype is read or refused") {
  DTypeSet read;
  kAllTypes.ForEach([&read](DType dtype) {
    const Result<Statistics> found = ComputeStatistics({kSix, dtype, {1}});
    if (found.ok()) return read.insert(dtype);
    CHECK(Outcome(found) ==
          fmt::format("error[dtype-not-allowed]: `tensor` has dtype {}, expected "
                      "bool, complex, or an integer or floating type of 8 to 64 bits",
                      dtype));
  });
  CHECK(read.ToString() ==
        "{bool, int8, int16, int32, int64, uint8, uint16, uint32, uint64, float16, bfloat16, "
        "float32, float64, complex32, complex64, complex128, float8_e4m3fn, float8_e4m3fnuz, "
        "float8_e5m2, float8_e5m2fnuz, "
        "float8_e8m0fnu, float8_e3m4, float8_e4m3, float8_e4m3b11fnuz}");
}

TEST_CASE("Any strides give the elements that their dense copy has") {
  std::vector<int64_t> memory(400000);
  std::iota(memory.begin(), memory.end(), 0);
  constexpr int64_t kOrigin = 200000;
  std::mt19937 random(5);
  const auto pick = [&random](std::initializer_list<int64_t> options) {
    return options.begin()[random() % options.size()];
  };
  for (int round = 0; round < 150; ++round) {
    const int64_t sizes[] = {pick({1, 2, 3}), pick({1, 2, 4}), pick({1, 3, 7, 1100})};
    const int64_t strides[] = {pick({0, 1, -9000, sizes[1] * sizes[2]}),
                               pick({0, 1, -3, sizes[2], sizes[2] + 1}), pick({1, 1, 0, -1, 5})};
    IntList dense;
    for (int64_t i = 0; i < sizes[0] * sizes[1] * sizes[2]; ++i) {
      dense.push_back(kOrigin + i / sizes[2] / sizes[1] * strides[0] +
                      i / sizes[2] % sizes[1] * strides[1] + i % sizes[2] * strides[2]);
    }
    const TensorView strided(&memory[kOrigin], DType::kInt64, sizes, strides);
    const TensorView copy(dense.data(), DType::kInt64, sizes);
    CHECK(Outcome(ValidateClose("x", strided, copy, {0, 0})) == "ok");
    CHECK(Outcome(ComputeStatistics(strided)) == Outcome(ComputeStatistics(copy)));
  }
}

}  // namespace opvet::view_test
