#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "opvet/core.hpp"
#include "support/host_tensor.hpp"
#include "support/outcome.hpp"

namespace opvet::shape_test {

TEST_CASE("a size is known, named or unknown, and so may a rank be") {
  const Shape shape{"batch", 3, 224, Dim::Unknown()};
  CHECK(shape.ToString() == "[batch, 3, 224, ?]");
  CHECK(shape[0].name() == "batch");
  CHECK(shape[1].size() == 3);
  CHECK_FALSE(shape[3].is_known());
  CHECK(Shape{}.rank() == 0);
  CHECK_FALSE(Shape::UnknownRank().has_rank());
  CHECK(TensorSpec{DType::kBool}.shape == Shape::UnknownRank());
}

TEST_CASE("trap: Shape{0, 3} does not read 0 as a null string") {
  CHECK(Shape{0, 3}.ToString() == "[0, 3]");
  CHECK(Shape{0}.ToString() == "[0]");
  CHECK(Shape{"a", "b"}.ToString() == "[a, b]");
}

TEST_CASE("a Dim owns its name") {
  auto name = std::make_unique<std::string>("a name that is too long for a small string");
  Shape shape{*name, 1, 2, 3, 4, 5, 6, 7, 8};
  name.reset();
  const Shape copy = shape;
  shape = Shape{};
  CHECK(copy[0].name() == "a name that is too long for a small string");
}

TEST_CASE("only the dynamic marker is unknown") {
  const std::vector<int64_t> dims = {-1, INT64_MIN, 4};
  CHECK(ShapeView(dims, -1).ToString() == "[?, -9223372036854775808, 4]");
  CHECK(ShapeView(dims, INT64_MIN).ToString() == "[-1, ?, 4]");
  CHECK(ShapeView(dims).Axes(2, 3).ToString() == "[4]");
}

TEST_CASE("ToDims goes back, checked") {
  CHECK(Outcome(Shape{"n", 3}.ToDims<int>(-1)) == "[-1, 3]");
  CHECK(Outcome(Shape{2, 3'000'000'000}.ToDims<int>(-1)) ==
        "error[overflow]: `shape` [2, 3000000000] has 3000000000 at axis 1, expected a size in [0, "
        "2147483647]");
  CHECK(Outcome(Shape{"n"}.ToDims<int8_t>()) ==
        "error[dynamic-size]: `shape` [n] has n at axis 0, expected a size in [0, 127]");
  CHECK(Outcome(Shape{-1}.ToDims<int8_t>(-1)) ==
        "error[negative-size]: `shape` [-1] has -1 at axis 0, expected a size in [0, 127]");
  CHECK(Outcome(Shape::UnknownRank().ToDims<int>(-1)) ==
        "error[dynamic-size]: `shape` has an unknown rank");
}

TEST_CASE("a list of integers takes neither bools nor fractions, and an unsigned one never wraps") {
  static_assert(!std::is_convertible_v<std::vector<double>, IntView>);
  static_assert(!std::is_convertible_v<std::initializer_list<bool>, IntView>);
  const std::vector<uint64_t> huge = {UINT64_MAX};
  CHECK(IntList(huge) == IntList{INT64_MAX});
}

TEST_CASE("a host's tensor is read through any handle, whose null is absent") {
  const auto tensor =
      std::make_shared<support::HostTensor>(support::HostTensor{DType::kInt8, {-1, 2}});
  CHECK(TensorRef(tensor).shape().ToString() == "[?, 2]");
  CHECK(TensorRef(std::optional(tensor.get())).dtype() == DType::kInt8);
  CHECK_FALSE(TensorRef(std::optional<support::HostTensor>()).is_present());
  CHECK_FALSE(TensorRef(static_cast<const TensorSpec*>(nullptr)).is_present());
}

}  // namespace opvet::shape_test
