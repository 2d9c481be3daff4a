#include "opvet/values/summarize.hpp"

#include <cfenv>

#include "support/allocations.hpp"
#include "values/fixture.hpp"

namespace opvet::statistics_test {

std::string Said(const TensorView& tensor) { return Outcome(ComputeStatistics(tensor)); }

TEST_CASE("Statistics count everything, and describe what is finite") {
  CHECK(Said(Floats({1, -2, 0, -0.0F, kNan, kInf, -kInf})) ==
        "7 elements (1 negative, 2 zero, 1 positive, 1 nan, 1 inf, 1 -inf), min -2, max 1, "
        "mean -0.25, abs mean 0.75, norm 2.23607, stddev 1.08972");
  CHECK(Said(Of<uint8_t>(DType::kBool, {1, 0, 7, 1})) ==
        "4 elements (1 zero, 3 positive), min false, max true, mean 0.75, abs mean 0.75, norm "
        "1.73205, stddev 0.433013");
}

TEST_CASE("Without a finite element the extremes and means are undefined") {
  CHECK(Said(Floats({kNan, kInf})) == "2 elements (1 nan, 1 inf)");
  CHECK(Said(Longs({})) == "0 elements");
  const Statistics found = *ComputeStatistics(Floats({kNan}));
  CHECK_FALSE((found.min || found.max || found.mean || found.abs_mean));
  CHECK_FALSE((found.abs_max || found.norm || found.stddev));
}

TEST_CASE("Means neither overflow nor drift") {
  CHECK(ComputeStatistics(Doubles({1e308, 1e308}))->mean == 1e308);
  constexpr double kMax = std::numeric_limits<double>::max();
  CHECK(ComputeStatistics(Doubles({kMax, kMax, kMax}))->mean == kMax);
  CHECK(ComputeStatistics(Doubles({kMax, -kMax, 3}))->mean == 1);
  CHECK(ComputeStatistics(Floats({16777216, 1, 1, 1}))->mean == 4194304.75);
  const double pair[] = {0.1, 0.3};
  const double mean = *ComputeStatistics({pair, DType::kFloat64, {400000, 2}, {0, 1}})->mean;
  CHECK(std::abs(mean - 0.2) < 1e-14);
}

bool Near(const std::optional<double>& found, double expected) {
  return found && std::abs(*found / expected - 1) < 1e-12;
}

TEST_CASE("The norm and the deviation are right where a sum of squares is not") {
  const double offset[] = {1e7 - 0.5, 1e7 + 0.5};
  CHECK(Near(ComputeStatistics({offset, DType::kFloat64, {50001, 2}, {0, 1}})->stddev, 0.5));
  CHECK(Near(ComputeStatistics(Floats({1e7, 1e7 + 1}))->stddev, 0.5));
  CHECK(Near(ComputeStatistics(Longs({INT64_MAX, INT64_MAX - 1}))->stddev, 0.5));
  CHECK(ComputeStatistics(Doubles({0.1, 0.1, 0.1}))->stddev == 0);
  for (const double unit : {1e200, 1e-200, 3e307}) {
    const Statistics found = *ComputeStatistics(Doubles({3 * unit, -4 * unit}));
    CHECK(found.abs_max == 4 * unit);
    CHECK(Near(found.norm, 5 * unit));
    CHECK(Near(found.stddev, 3.5 * unit));
  }
  const Statistics huge = *ComputeStatistics(Doubles({1.5e308, -1.5e308}));
  CHECK(huge.norm == HUGE_VAL);
  CHECK(Near(huge.stddev, 1.5e308));
}

TEST_CASE("A complex element counts as its modulus") {
  CHECK(Said(Complexes({-3, 4, 0, -0.0F, 0, -12, kInf, kNan, -kInf, 0, 1, 0})) ==
        "6 elements (1 zero, 3 positive, 1 nan, 1 inf), abs mean 4.5, abs max 12, norm 13.0384");
}

TEST_CASE("Merging keeps what both sides know") {
  Statistics all;
  all.Merge(*ComputeStatistics(Floats({3}))).Merge(*ComputeStatistics(Floats({kNan})));
  all.Merge(*ComputeStatistics(Longs({-4})));
  CHECK(all.ToString() ==
        "3 elements (1 negative, 1 positive, 1 nan), min -4, max 3, mean -0.5, abs mean 3.5, norm "
        "5, stddev 3.5");
  Statistics from_gpu;
  from_gpu.count = from_gpu.finite_count = 10;
  from_gpu.norm = 12;
  CHECK(all.Merge(from_gpu).ToString() == "13 elements (1 negative, 1 positive, 1 nan), norm 13");
  CHECK(all.Merge(all).ToString() == "26 elements (2 negative, 2 positive, 2 nan), norm 18.3848");
}

TEST_CASE("Merging hides no contradiction") {
  const Statistics sound = *ComputeStatistics(Floats({3}));
  Statistics wrong = sound;
  wrong.norm = -3;
  const Watch watch(Metric::kNorm, AtMost(10));
  CHECK(Outcome(watch.Validate("g", Statistics(sound).Merge(wrong).Merge(sound))) ==
        "error[bad-argument]: `g` has statistics whose `norm` is -3, expected >= 0");
  Statistics many;
  many.count = many.nan_count = INT64_MAX;
  CHECK(watch.Validate("g", many.Merge(many))[0].code == "bad-argument");
}

TEST_CASE("Integer extremes are exact") {
  const Statistics found = *ComputeStatistics(Longs({9007199254740993, INT64_MIN}));
  CHECK(found.max == Scalar(9007199254740993));
  CHECK(found.min == Scalar(INT64_MIN));
  CHECK(ComputeStatistics(Of<uint64_t>(DType::kUInt64, {UINT64_MAX}))->min == Scalar(UINT64_MAX));
}

TEST_CASE("The float8 types have their published largest values") {
  const auto largest = [](DType dtype) {
    uint8_t all[256];
    for (size_t i = 0; i < 256; ++i) all[i] = static_cast<uint8_t>(i);
    return ComputeStatistics({all, dtype, {256}})->max->real();
  };
  CHECK(largest(DType::kFloat8E4M3FN) == 448);
  CHECK(largest(DType::kFloat8E4M3FNUZ) == 240);
  CHECK(largest(DType::kFloat8E5M2) == 57344);
  CHECK(largest(DType::kFloat8E5M2FNUZ) == 57344);
  CHECK(largest(DType::kFloat8E8M0FNU) == 0x1p127);
  CHECK(largest(DType::kFloat8E3M4) == 15.5);
  CHECK(largest(DType::kFloat8E4M3) == 240);
  CHECK(largest(DType::kFloat8E4M3B11FNUZ) == 30);
}

TEST_CASE("The host's rounding mode and exception flags are left as they were") {
  const fixture::Tensor tensor = Floats({kInf, -kInf, 0.1F, 3, 1, 1, 1, 1, 1});
  const std::string usual = Said(tensor);
  std::fesetround(FE_UPWARD);
  std::feclearexcept(FE_ALL_EXCEPT);
  const Result<Statistics> found = ComputeStatistics(tensor);
  const int raised = std::fetestexcept(FE_ALL_EXCEPT);
  const double third = detail::Opaque(detail::Opaque(1.0) / 3);
  std::fesetround(FE_TONEAREST);
  CHECK(raised == 0);
  CHECK(third > 0x1.5555555555555p-2);
  CHECK(Outcome(found) == usual);
}

TEST_CASE("Checks that pass allocate nothing") {
  const fixture::Tensor tensor = Floats({1, 2, 3, 4});
  const TensorView strided(tensor.bytes.data(), DType::kFloat32, {2, 2}, {1, 2});
  const Watch watch(Metric::kAbsMean, AtLeast(1e-9));
  bool passed = false;
  CHECK(support::CountAllocations([&] {
          passed = ComputeStatistics(tensor).ok() && ValidateFinite("x", strided).ok() &&
                   ValidateElements("x", tensor, MultipleOf(1)).ok() &&
                   ValidateClose("x", strided, strided).ok() && watch.Validate("x", tensor).ok() &&
                   watch.Validate("x", Statistics().Merge(*ComputeStatistics(tensor))).ok();
        }) == 0);
  CHECK(passed);
}

}  // namespace opvet::statistics_test
