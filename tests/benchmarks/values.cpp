// Checks of tensor values, against a plain read of the same memory.
#include "opvet/values.hpp"

#include <cstdint>
#include <cstring>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "benchmarks/support/bench.hpp"

namespace {

using opvet::DType;
using opvet::TensorView;

constexpr int64_t kCount = int64_t{1} << 26U;

/// Adds up the memory in the widest vectors that the checks use, and does nothing else.
struct ReadKernel {
  template <typename Isa>
  OPVET_ALWAYS_INLINE static uint64_t Run(const char* data, size_t bytes) {
    opvet::detail::Vector<uint64_t, Isa> even{}, odd{}, word;
    for (size_t at = 0; at < bytes; at += 2 * Isa::kBytes) {
      std::memcpy(&word, data + at, Isa::kBytes);
      even += word;
      std::memcpy(&word, data + at + Isa::kBytes, Isa::kBytes);
      odd += word;
    }
    return opvet::detail::FoldLanes<uint64_t>(even + odd, std::plus<>());
  }
};

void Read(const TensorView& tensor) {
  const auto bytes = static_cast<size_t>(opvet::ByteSize(tensor)->size());
  bench::Escape(opvet::detail::RunKernel<ReadKernel>(
      opvet::detail::FastestPath(), static_cast<const char*>(tensor.data()), bytes));
}

void AddStatistics(const std::string& name, const TensorView& tensor, const std::string& read,
                   double share) {
  bench::Add(name, [tensor] { bench::Escape(opvet::ComputeStatistics(tensor)); });
  bench::AtLeast(share, name, read);
}

void AddDType(const TensorView& tensor, double statistics_share, double finite_share) {
  const std::string dtype(ToString(tensor.dtype()));
  bench::Require(opvet::ComputeStatistics(tensor)->finite_count == kCount, dtype + " is finite");
  bench::Add(dtype + " read", [tensor] { Read(tensor); });
  AddStatistics(dtype + " statistics", tensor, dtype + " read", statistics_share);
  bench::NoAllocation(dtype + " statistics");
  if (finite_share == 0) return;
  bench::Add(dtype + " finiteness", [tensor] { bench::Escape(ValidateFinite("x", tensor)); });
  bench::AtLeast(finite_share, dtype + " finiteness", dtype + " read");
}

/// A float16 result against its float32 reference.
void AddMixedCloseness(const TensorView& halves) {
  static std::vector<float> widened;
  for (opvet::detail::Decoder<float> batch(halves); batch.Next();) {
    widened.insert(widened.end(), &batch[0], &batch[0] + batch.size());
  }
  const TensorView reference(widened.data(), DType::kFloat32, {kCount});
  bench::Require(ValidateClose("y", halves, reference).ok(), "the reference is close");
  bench::Add("read of float16 and float32", [=] {
    Read(halves);
    Read(reference);
  });
  bench::Add("mixed closeness", [=] { bench::Escape(ValidateClose("y", halves, reference)); });
  bench::AtLeast(0, "mixed closeness", "read of float16 and float32");
}

/// A page costs its own elements, not those of the whole tensor.
void AddPaging(const TensorView& tensor) {
  static opvet::TensorStore store;
  store.Put("x", tensor).OrThrow();
  bench::Require(store.Read("x", "[1000:2000]")->statistics->count == kCount, "a page is read");
  bench::Add("a page of 1,000", [] { bench::Escape(store.Read("x", "[1000:2000]")); });
  bench::AtLeast(100, "a page of 1,000", "float32 statistics");
}

}  // namespace

void bench::Declare() {
  static std::vector<float> floats(kCount), nearby(kCount), holed(kCount), offset(kCount);
  static std::vector<uint16_t> halves(kCount), brains(kCount);
  std::mt19937 random(1);
  for (size_t i = 0; i < floats.size(); ++i) {
    const auto bits = static_cast<uint32_t>(random());
    floats[i] = static_cast<float>(static_cast<int32_t>(bits)) * 0x1p-30F;
    nearby[i] = floats[i] * (1 + 1e-6F);
    holed[i] = i % 1000 == 999 ? std::numeric_limits<float>::quiet_NaN() : floats[i];
    offset[i] = floats[i] + 1e4F;
    halves[i] = static_cast<uint16_t>(bits & 0xbfffU);  // below 2 in size
    brains[i] = static_cast<uint16_t>(__builtin_bit_cast(uint32_t, floats[i]) >> 16U);
  }
  const TensorView x(floats.data(), DType::kFloat32, {kCount});
  AddDType(x, 0.75, 0.75);
  AddDType({halves.data(), DType::kFloat16, {kCount}}, 0.35, 0.75);
  AddDType({brains.data(), DType::kBFloat16, {kCount}}, 0.35, 0.75);
  AddDType({floats.data(), DType::kInt32, {kCount}}, 0, 0);

  const TensorView with_nans(holed.data(), DType::kFloat32, {kCount});
  Require(opvet::ComputeStatistics(with_nans)->nan_count == kCount / 1000, "the NaNs are counted");
  AddStatistics("float32 statistics, a NaN in every 1,000", with_nans, "float32 read", 0.3);
  AddStatistics("float32 statistics, a mean far from 0", {offset.data(), DType::kFloat32, {kCount}},
                "float32 read", 0);
  AddStatistics("float32 statistics, transposed",
                {floats.data(), DType::kFloat32, {8192, 8192}, {1, 8192}}, "float32 read", 0);

  Add("float32 statistics, portable path",
      [x] { Escape(opvet::detail::Summarize(x, opvet::detail::Path::kPortable)); });
  AtLeast(0, "float32 statistics, portable path", "float32 read");

  Add("float32 elements in a range",
      [x] { Escape(ValidateElements("x", x, opvet::Between(-2.0, 2.0))); });
  AtLeast(0, "float32 elements in a range", "float32 read");

  const TensorView y(nearby.data(), DType::kFloat32, {kCount});
  Require(ValidateClose("y", y, x).ok() && !ValidateClose("y", y, x, {1e-7, 0}).ok(),
          "the arrays are close, and not equal");
  Add("float32 read of both arrays", [x, y] {
    Read(x);
    Read(y);
  });
  Add("float32 closeness", [x, y] { Escape(ValidateClose("y", y, x)); });
  AtLeast(0.55, "float32 closeness", "float32 read of both arrays");

  AddMixedCloseness({halves.data(), DType::kFloat16, {kCount}});
  AddPaging(x);
}
