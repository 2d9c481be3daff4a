#include "opvet/shapes/tensor_check.hpp"

#include <cstdint>
#include <optional>
#include <string>

#include "opvet/shapes.hpp"
#include "opvet/values/view.hpp"
#include "support/allocations.hpp"
#include "support/host_tensor.hpp"
#include "support/outcome.hpp"

namespace opvet::tensor_check_test {

using detail::AnyTensor;
using detail::TensorCheck;
using support::HostTensor;

constexpr DType kF32 = DType::kFloat32;

/// What a checker says of a tensor, which must not change when both types are erased.
template <typename T, typename C>
std::string Checked(const T& tensor, const C& checker) {
  std::string direct = Outcome(Validate("x", tensor, checker));
  CHECK(Outcome(TensorCheck(checker)("x", tensor)) == direct);
  return direct;
}

TEST_CASE("ElementCountIs takes a number or a checker") {
  const TensorSpec x{kF32, {2, 3}};
  CHECK(Checked(x, ElementCountIs(6)) == "ok");
  CHECK(Checked(x, ElementCountIs(MultipleOf(4))) ==
        "error[not-multiple]: `x` [2, 3] has 6 elements, expected a multiple of 4");
  CHECK(Checked(HostTensor{kF32, {2, -1}}, ElementCountIs(6)) == "ok");
  CHECK(Checked(TensorSpec{kF32, {INT64_MAX, 2}}, ElementCountIs(AtLeast(1))) ==
        "error[overflow]: `x` [9223372036854775807, 2] makes the element count overflow int64");
  CHECK(Checked(TensorView(), ElementCountIs(1)) == "error[missing-tensor]: `x` is missing");
}

TEST_CASE("AlignedTo passes only an address that it has seen, or an empty tensor") {
  alignas(16) const char bytes[32] = {};
  CHECK(Checked(TensorView(bytes, kF32, {4}), AlignedTo(16)) == "ok");
  CHECK(Checked(TensorView(bytes + 4, kF32, {4}), AlignedTo(16)) ==
        "error[misaligned]: `x` [4] is misaligned by 4 bytes, expected data aligned to 16 bytes");
  const std::string none =
      "error[null-data]: `x` [4] has no data, expected data aligned to 8 bytes";
  CHECK(Checked(TensorView(nullptr, kF32, {4}), AlignedTo(8)) == none);
  CHECK(Checked(HostTensor{kF32, {4}}, AlignedTo(8)) == none);
  CHECK(Checked(TensorView(nullptr, kF32, {0}), AlignedTo(8)) == "ok");
  CHECK(Checked(TensorView(bytes, kF32, {4}), AlignedTo(0)) ==
        "error[bad-definition]: `x` is checked for an alignment of 0, expected > 0");
}

TEST_CASE("an erased tensor keeps what its host tells") {
  const std::optional<HostTensor> host = HostTensor{kF32, {2, 3}, {1, 2}, {"cuda", 1}};
  CHECK(Checked(*host, Contiguous()) ==
        "error[wrong-stride]: `x` [2, 3] has strides [1, 2], expected a contiguous tensor");
  CHECK(Checked(*host, OnDevice("cpu")) == "error[wrong-device]: `x` is on cuda:1, expected cpu");
  CHECK(AnyTensor(TensorView(&host, kF32, {1}, {}, 4)).byte_length() == 4U);
  CHECK_FALSE(AnyTensor(nullptr).is_present());

  const TensorCheck check(StrideIs(0, 1) && OnDevice("cuda"));
  CHECK(check.Describe() == "stride 1 at axis 0 and on cuda");
  bool ok = false;
  CHECK(support::CountAllocations([&] { ok = check("x", host).ok(); }) == 0);
  CHECK(ok);
}

TEST_CASE("a stored lambda is generic, or takes the host's own type") {
  const HostTensor host{kF32, {2, 3}};
  const TensorCheck generic(Satisfies([](const auto& x) { return x.shape().rank() == 1; }, "flat"));
  CHECK(Outcome(generic("x", host)) == "error[check-failed]: `x` is float32 [2, 3], expected flat");
  const TensorCheck typed(Satisfies([](const HostTensor& x) { return x.strides.empty(); }, "bare"));
  CHECK(Outcome(typed("x", &host)) == "ok");
  CHECK(Outcome(typed("x", TensorSpec())) ==
        "error[wrong-type]: `x` is not of the tensor type that the check \"bare\" takes");
}

}  // namespace opvet::tensor_check_test
