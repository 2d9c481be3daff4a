// Every path that this CPU can run, against a plain loop.
#include <algorithm>
#include <cmath>
#include <random>

#include "opvet/values/mismatches.hpp"
#include "values/fixture.hpp"
#include "values/reference.hpp"

namespace opvet::kernels_test {

using detail::Path;

enum class Mix { kAnyBits, kFinite, kPositive, kNegative, kSparse };

struct Sample {
  TensorView view() const { return {bytes.data() + skew, dtype, {values.size()}}; }

  DType dtype;
  size_t skew;
  std::vector<char> bytes;  // ends with the last element, so that a sanitizer sees any overrun
  std::vector<long double> values;
};

Sample Draw(DType dtype, size_t count, size_t skew, Mix mix, std::mt19937_64& random) {
  const auto width = static_cast<size_t>(BitWidth(dtype) / 8);
  const uint64_t sign = uint64_t{1} << (8 * width - 1);
  const uint64_t infinity = dtype == DType::kFloat16 ? 0x7c00
                            : width == 8             ? detail::kInfinityBits
                                                     : sign - (sign >> 8U);
  const uint64_t edges[] = {0,           sign, 1, sign + 1, sign - 1, infinity, sign + infinity,
                            infinity - 1};
  Sample sample{dtype, skew, std::vector<char>(skew + count * width), {}};
  while (sample.values.size() < count) {
    uint64_t bits = random() % 4 == 0 ? edges[random() % 8] : random();
    if (mix == Mix::kPositive) bits &= ~sign;
    if (mix == Mix::kNegative) bits |= sign;
    char* element = &sample.bytes[skew + sample.values.size() * width];
    std::memcpy(element, &bits, width);
    const long double value = reference::ValueAt(element, dtype);
    const bool allowed = mix == Mix::kAnyBits || (mix != Mix::kFinite && random() % 4000 == 0);
    if (std::isfinite(value) || allowed) sample.values.push_back(value);
  }
  return sample;
}

long double Exactly(const Scalar& value) {
  if (value.kind() == Scalar::Kind::kReal) return value.real();
  return static_cast<long double>(value.magnitude()) * (value.is_negative() ? -1 : 1);
}

std::vector<Path> Paths() { return {Path::kPortable, detail::FastestPath()}; }

void CheckStatistics(const Sample& sample) {
  int64_t nan = 0, pos_inf = 0, neg_inf = 0, zero = 0, negative = 0, positive = 0;
  long double low = HUGE_VALL, high = -HUGE_VALL, sum = 0, abs_sum = 0;
  for (const long double x : sample.values) {
    if (!std::isfinite(x)) {
      ++(std::isnan(x) ? nan : (x > 0 ? pos_inf : neg_inf));
      continue;
    }
    ++(x == 0 ? zero : (x < 0 ? negative : positive));
    low = std::min(low, x);
    high = std::max(high, x);
    sum += x;
    abs_sum += std::abs(x);
  }
  const int64_t finite = zero + negative + positive;
  const int64_t count = finite + nan + pos_inf + neg_inf;
  for (const Path path : Paths()) {
    const Statistics s = detail::Summarize(sample.view(), path);
    INFO(sample.dtype, " on path ", static_cast<int>(path), ": ", s);
    CHECK(IntList{s.count, s.finite_count, s.nan_count, s.pos_inf_count, s.neg_inf_count,
                  s.zero_count, s.negative_count, s.positive_count} ==
          IntList{count, finite, nan, pos_inf, neg_inf, zero, negative, positive});
    CHECK(detail::AllFinite(sample.view(), path) == (finite == count));
    REQUIRE(s.min.has_value() == (finite > 0));
    if (finite == 0) continue;
    CHECK(Exactly(*s.min) == low);
    CHECK(Exactly(*s.max) == high);
    const long double error = 1e-13L * abs_sum / finite + 5e-324L;
    CHECK(std::abs(*s.mean - sum / finite) <= error);
    CHECK(std::abs(*s.abs_mean - abs_sum / finite) <= error);
  }
}

TEST_CASE("Statistics and finiteness hold at every tail length and start") {
  std::mt19937_64 random(1);
  kAllTypes.ForEach([&random](DType dtype) {
    if (!detail::IsReadable(dtype) || detail::IsComplex(dtype)) return;
    for (size_t count = 0; count <= 66; ++count) {
      for (const Mix mix : {Mix::kAnyBits, Mix::kFinite, Mix::kPositive, Mix::kNegative}) {
        CheckStatistics(Draw(dtype, count, random() % 32, mix, random));
      }
    }
    const size_t block = detail::kBlockBytes / static_cast<size_t>(BitWidth(dtype) / 8);
    CheckStatistics(
        Draw(dtype, (BitWidth(dtype) > 8 ? 3 : 1) * block + 5, 1, Mix::kSparse, random));
  });
}

TEST_CASE("One bad element is found in any lane") {
  std::mt19937_64 random(2);
  for (const DType dtype : {DType::kFloat16, DType::kBFloat16, DType::kFloat32, DType::kFloat64}) {
    const auto width = static_cast<size_t>(BitWidth(dtype) / 8);
    for (size_t count = 1; count <= 35; ++count) {
      const Sample clean = Draw(dtype, count, count % 32, Mix::kFinite, random);
      for (size_t at = 0; at < count; ++at) {
        Sample changed = clean;
        Sample holed = clean;
        char* element = &changed.bytes[clean.skew + at * width];
        *element ^= 1;  // one unit in the last place
        std::memset(&holed.bytes[clean.skew + at * width], 0xff, width);
        const auto gap =
            static_cast<double>(std::abs(reference::ValueAt(element, dtype) - clean.values[at]));
        for (const Path path : Paths()) {
          const auto mismatches = [&](const Sample& a, const Sample& b, double atol) {
            return detail::FindMismatches(a.view(), b.view(), {0, atol}, path).count();
          };
          CHECK(IntList{mismatches(changed, clean, gap), mismatches(changed, clean, gap / 2),
                        mismatches(holed, clean, 1e308), mismatches(clean, holed, 1e308),
                        detail::AllFinite(holed.view(), path) ? 0 : 1} == IntList{0, 1, 1, 1, 1});
        }
      }
    }
  }
}

TEST_CASE("Closeness counts what a plain loop counts") {
  std::mt19937_64 random(3);
  kAllTypes.ForEach([&random](DType dtype) {
    if (!detail::IsReadable(dtype) || detail::IsComplex(dtype)) return;
    for (const size_t count : {0U, 1U, 1U, 2U, 2U, 3U, 17U, 2100U}) {
      const Sample a = Draw(dtype, count, 3, Mix::kAnyBits, random);
      const Sample b = Draw(dtype, count, 5, Mix::kAnyBits, random);
      int64_t expected = 0;
      for (size_t i = 0; i < count; ++i) {
        const long double x = a.values[i];
        const long double y = b.values[i];
        const bool close = std::isfinite(y) && std::abs(x - y) <= 0.3L + 0.71L * std::abs(y);
        expected += x == y || close ? 0 : 1;
      }
      for (const Path path : Paths()) {
        CHECK(detail::FindMismatches(a.view(), b.view(), {0.71, 0.3}, path).count() == expected);
      }
    }
  });
}

TEST_CASE("Every value of the narrow floating types is decoded") {
  kFloatingTypes.ForEach([](DType dtype) {
    if (!detail::IsReadable(dtype) || BitWidth(dtype) > 16) return;
    int wrong = 0;
    for (uint32_t bits = 0; bits < 1U << BitWidth(dtype); ++bits) {
      const auto* data = reinterpret_cast<const char*>(&bits);
      float value = 0;
      detail::Decode(dtype, {data, 1}, &value);
      const long double expected = reference::ValueAt(data, dtype);
      wrong += value == expected || (std::isnan(value) && std::isnan(expected)) ? 0 : 1;
    }
    CHECK_MESSAGE(wrong == 0, dtype);
  });
}

TEST_CASE("A whole block of extremes overflows no counter") {
  const std::vector<uint16_t> ones(detail::kBlockBytes, 0xffff);
  CHECK(ComputeStatistics({ones.data(), DType::kUInt16, {ones.size()}})->mean == 65535);
  CHECK(ComputeStatistics({ones.data(), DType::kFloat16, {ones.size()}})->nan_count == 32768);
}

}  // namespace opvet::kernels_test
