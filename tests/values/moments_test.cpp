// The norm, the deviation and merging, against two passes in wider arithmetic.
#include "opvet/values/moments.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <random>

#include "opvet/values/consistency.hpp"
#include "values/fixture.hpp"
#include "values/reference.hpp"

namespace opvet::moments_test {

/// Random elements in a few runs. Those of one run differ only in their lowest bits, so a run may
/// be constant, narrow beside its mean, or spread over the dtype's whole range.
std::vector<char> Draw(DType dtype, size_t count, std::mt19937_64& random) {
  const auto width = static_cast<size_t>(BitWidth(detail::PartOf(dtype)) / 8);
  std::vector<char> bytes(count * static_cast<size_t>(BitWidth(dtype) / 8));
  const size_t run = random() % 2 == 0 ? bytes.size() : 1 + random() % (bytes.size() / width);
  uint64_t base = 0;
  uint64_t varying = 0;
  for (size_t i = 0; i < bytes.size() / width; ++i) {
    if (i % run == 0) {
      base = random();
      varying = random() % 4 == 0 ? ~uint64_t{0} : (uint64_t{1} << random() % (8 * width)) - 1;
    }
    const uint64_t bits = base ^ (random() & varying);
    std::memcpy(&bytes[i * width], &bits, width);
  }
  return bytes;
}

/// The finite elements of a matrix, or their moduli.
std::vector<long double> FiniteValues(const TensorView& matrix) {
  const DType part = detail::PartOf(matrix.dtype());
  const int64_t width = BitWidth(matrix.dtype()) / 8;
  std::vector<long double> values;
  for (int64_t row = 0; row < matrix.shape()[0].size(); ++row) {
    for (int64_t column = 0; column < matrix.shape()[1].size(); ++column) {
      const char* at = static_cast<const char*>(matrix.data()) +
                       (row * matrix.strides()[0] + column * matrix.strides()[1]) * width;
      long double value = reference::ValueAt(at, part);
      if (part != matrix.dtype())
        value = std::hypot(value, reference::ValueAt(at + width / 2, part));
      if (std::isfinite(value)) values.push_back(std::min<long double>(value, DBL_MAX));
    }
  }
  return values;
}

/// Within `share` of `expected`, give or take `slack` and the rounding of a subnormal number.
bool Near(double found, long double expected, long double share, long double slack = 0) {
  if (expected > DBL_MAX) return found >= 1.79e308;
  return std::abs(found - expected) <= share * std::abs(expected) + slack + 2e-323L;
}

/// Merging starts from rounded means, so its deviation may be off by `blur` of the abs max.
void CheckMoments(const Statistics& s, const std::vector<long double>& values, bool is_complex,
                  long double blur) {
  INFO(s);
  CHECK(Outcome(detail::CheckConsistent("x", s)) == "ok");
  REQUIRE(s.finite_count == static_cast<int64_t>(values.size()));
  REQUIRE(s.norm.has_value() == !values.empty());
  if (values.empty()) return;
  const auto count = static_cast<long double>(values.size());
  long double abs_max = 0, abs_sum = 0, squares = 0, offset = 0, centered = 0;
  for (const long double x : values) {
    abs_max = std::max(abs_max, std::abs(x));
    abs_sum += std::abs(x);
    squares += x * x;
    offset += (x - values[0]) / count;
  }
  for (const long double x : values)
    centered += (x - values[0] - offset) * (x - values[0] - offset);
  CHECK(Near(*s.abs_max, abs_max, 1e-15L));
  CHECK(Near(*s.abs_mean, abs_sum / count, 1e-12L));
  CHECK(Near(*s.norm, std::sqrt(squares), 1e-9L));
  REQUIRE(s.stddev.has_value() == !is_complex);
  if (is_complex) return;
  CHECK(Near(*s.mean, values[0] + offset, 0, 1e-12L * abs_sum / count));
  CHECK(Near(*s.stddev, std::sqrt(centered / count), 1e-8L, blur * abs_max));
}

IntList Counts(const Statistics& s) {
  return {s.count,         s.finite_count, s.nan_count,      s.pos_inf_count,
          s.neg_inf_count, s.zero_count,   s.negative_count, s.positive_count};
}

TEST_CASE("Every dtype and layout has the right moments, whole or merged from parts") {
  std::mt19937_64 random(17);
  const auto pick = [&random](std::initializer_list<int64_t> options) {
    return options.begin()[random() % options.size()];
  };
  kAllTypes.ForEach([&](DType dtype) {
    if (!detail::IsReadable(dtype)) return;
    INFO(dtype);
    const int64_t width = BitWidth(dtype) / 8;
    for (int round = 0; round < 40; ++round) {
      const int64_t rows = pick({1, 2, 5});
      const int64_t columns = round % 10 == 0 ? 4200 : pick({1, 2, 7, 33, 100});
      const int64_t step = pick({1, 1, 1, 2, -1, 0});
      const bool is_transposed = random() % 4 == 0;
      const int64_t strides[] = {is_transposed ? 1 : 2 * columns / pick({1, 2}),
                                 is_transposed ? rows * step : step};
      const std::vector<char> bytes = Draw(dtype, static_cast<size_t>(3 * rows * columns), random);
      const char* first = bytes.data() + rows * columns * width;
      const TensorView whole(first, dtype, {rows, columns}, strides);
      const std::vector<long double> values = FiniteValues(whole);
      for (const detail::Path path : {detail::Path::kPortable, detail::FastestPath()}) {
        CheckMoments(detail::Summarize(whole, path), values, detail::IsComplex(dtype), 0);
      }

      Statistics merged;
      for (int64_t start = 0; start < columns;) {
        const int64_t size = std::min(columns - start, pick({0, 1, 30, 3000}));
        merged.Merge(
            *ComputeStatistics({first + start * strides[1] * width, dtype, {rows, size}, strides}));
        start += size;
      }
      CheckMoments(merged, values, detail::IsComplex(dtype), 1e-14L);
      const Statistics direct = *ComputeStatistics(whole);
      CHECK(Counts(merged) == Counts(direct));
      CHECK((merged.min == direct.min && merged.max == direct.max));
      CHECK(ValidateFinite("x", whole).ok() == (direct.finite_count == direct.count));
      CHECK(ValidateClose("x", whole, whole).ok() == (direct.nan_count == 0));
    }
  });
}

TEST_CASE("The scale follows a tensor whose blocks grow and shrink") {
  std::vector<double> data;
  for (const double unit : {0.0, 1e-300, 1e-120, 3.0, 2e120, 3e120, 1e-300}) {
    for (int i = 0; i < 4096; ++i) data.push_back(unit * (1 + i % 3 * 0.125));
    const TensorView tensor(data.data(), DType::kFloat64, {size_t{1}, data.size()}, {0, 1});
    CheckMoments(*ComputeStatistics(tensor), FiniteValues(tensor), /*is_complex=*/false, 0);
  }
}

}  // namespace opvet::moments_test
