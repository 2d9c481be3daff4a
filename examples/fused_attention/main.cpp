// The entry point of a fused attention kernel, whose whole contract is a dozen lines.
#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <opvet/ops.hpp>
#include <vector>

namespace {

using opvet::DType;

struct Tensor {
  DType dtype;
  std::vector<int64_t> sizes;
  std::vector<int64_t> strides = {};  // empty if row-major
  opvet::Device device = {"cuda", 0};
};

}  // namespace

template <>
struct opvet::TensorSource<Tensor> {
  static const auto& dims(const Tensor& tensor) { return tensor.sizes; }
  static DType dtype(const Tensor& tensor) { return tensor.dtype; }
  static const auto& strides(const Tensor& tensor) { return tensor.strides; }
  static Device device(const Tensor& tensor) { return tensor.device; }
};

namespace {

void Attention(const Tensor& q, const Tensor& k, const Tensor& v,
               const std::optional<Tensor>& slopes, float dropout) {
  constexpr opvet::Pattern kQuery = "b sq h d";
  constexpr opvet::Pattern kKeyValue = "b sk hk d";
  constexpr opvet::Pattern kSlopes = "h | b h";

  opvet::ArgChecker args("attention");
  args.TypeVar("T", {DType::kFloat16, DType::kBFloat16});
  args.Tensor("q", q, "T", kQuery, opvet::StrideIs(-1, 1), opvet::OnDevice("cuda"));
  args.Tensor("k", k, "T", kKeyValue, opvet::StrideIs(-1, 1));
  args.Tensor("v", v, "T", kKeyValue, opvet::StrideIs(-1, 1));
  args.OptionalTensor("slopes", slopes, DType::kFloat32, kSlopes);
  args.SameDevice();
  args.Where("d", opvet::AtMost(256) && opvet::MultipleOf(8));
  args.Where("h", opvet::MultipleOf(args.Get("hk")));
  args.Value("dropout", dropout, opvet::AtLeast(0) && opvet::LessThan(1));
  const auto [batch, heads, head_size] = args.Sizes<int>("b", "h", "d");
  args.Finish().OrThrow();

  fmt::print("launching {} x {} blocks, with a head size of {}\n", batch, heads, head_size);
}

}  // namespace

int main() {
  const Tensor q{DType::kFloat16, {2, 512, 32, 128}};
  const Tensor kv{DType::kFloat16, {2, 1024, 8, 128}};
  Attention(q, kv, kv, std::nullopt, 0.1F);
  try {
    const Tensor v{DType::kBFloat16, {2, 1000, 8, 128}};
    Attention(q, kv, v, Tensor{DType::kFloat32, {8}, {}, {"cpu"}}, 1);
  } catch (const std::invalid_argument& error) {
    fmt::print("{}\n", error.what());
  }
}
