// The answers that -ffast-math would change in a naive implementation. Special values are written
// as bits, since the flag leaves no other way to make them.
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

#include "opvet/values.hpp"

namespace {

using opvet::DType;
using opvet::TensorView;

constexpr uint32_t kNan = 0x7fc00000, kInf = 0x7f800000, kOne = 0x3f800000, kMinus = 0x80000000;

int failures = 0;

void Expect(const std::string& found, const char* expected) {
  if (found == expected) return;
  std::printf("found    %s\nexpected %s\n", found.c_str(), expected);
  ++failures;
}

/// The elements over and over, so that they fill vectors and leave a tail.
template <typename Bits, size_t kSize>
TensorView Repeated(const Bits (&bits)[kSize], DType dtype = DType::kFloat32) {
  return {bits, dtype, {9, kSize}, {0, 1}};
}

void ExpectStatistics(const TensorView& tensor, const char* expected) {
  Expect(ComputeStatistics(tensor)->ToString(), expected);
  const opvet::detail::StandardFloatMode mode;
  Expect(Summarize(tensor, opvet::detail::Path::kPortable).ToString(), expected);
}

}  // namespace

int main() {
  const uint32_t mixed[] = {kOne, kNan, kInf, kMinus | kInf, kMinus};
  ExpectStatistics(
      Repeated(mixed),
      "45 elements (9 zero, 9 positive, 9 nan, 9 inf, 9 -inf), min 0, max 1, mean 0.5, "
      "abs mean 0.5, norm 3, stddev 0.5");
  const uint32_t tiny[] = {3, kMinus | 1};
  ExpectStatistics(Repeated(tiny),
                   "18 elements (9 negative, 9 positive), min -1.401298464324817e-45, max "
                   "4.203895392974451e-45, mean 1.401298464324817e-45, abs mean "
                   "2.802596928649634e-45, norm 1.32939e-44, stddev 2.8026e-45");
  const uint16_t halves[] = {1, 3, 0x7c00};
  ExpectStatistics(Repeated(halves, DType::kFloat16),
                   "27 elements (18 positive, 9 inf), min 5.960464477539063e-08, max "
                   "1.7881393432617188e-07, mean 1.1920928955078125e-07, abs mean "
                   "1.1920928955078125e-07, norm 5.65459e-07, stddev 5.96046e-08");
  const double huge[] = {0x1p1023, 0x1p1022};
  Expect(ComputeStatistics(Repeated(huge, DType::kFloat64))->mean == 0x1.8p1022 ? "" : "off", "");
  const auto moments = [](const opvet::Statistics& found) {
    const std::string text = found.ToString();
    return text.substr(text.find("norm"));
  };
  const double offset[] = {1e15, 1e15 + 1};
  const double small[] = {3e-200, -4e-200};
  const opvet::Statistics large = *ComputeStatistics(Repeated(huge, DType::kFloat64));
  opvet::Statistics both = *ComputeStatistics(Repeated(small, DType::kFloat64));
  Expect(moments(*ComputeStatistics(Repeated(offset, DType::kFloat64))),
         "norm 4.24264e+15, stddev 0.5");
  Expect(moments(both), "norm 1.5e-199, stddev 3.5e-200");
  Expect(moments(large), "norm inf, stddev 2.24712e+307");
  Expect(moments(both.Merge(large)), "norm inf, stddev 3.72642e+307");
  const opvet::Watch norm(opvet::Metric::kNorm, opvet::AtMost(10));
  Expect(norm.Validate("x", both).ToString(), "error[watch-hit]: `x` has norm inf, expected <= 10");
  both.norm = opvet::detail::FromBits(~uint64_t{0});
  Expect(norm.Validate("x", both).ToString(),
         "error[bad-argument]: `x` has statistics whose `norm` is nan, expected finite");
  Expect(opvet::Watch(opvet::Metric::kNanCount, opvet::EqualTo(0))
             .Validate("x", Repeated(mixed))
             .ToString(),
         "error[watch-hit]: `x[0, 1]` is nan, making the nan count 9, expected 0");

  Expect(ValidateFinite("x", Repeated(mixed)).ToString(),
         "error[not-finite]: `x[0, 1]` is nan, expected finite; 27 of 45 elements fail (9 nan, 18 "
         "infinite)");
  Expect(ValidateElements("x", Repeated(mixed), opvet::AtMost(1)).ToString(),
         "error[out-of-range]: `x[0, 1]` is nan, expected <= 1; 18 of 45 elements fail");
  Expect(ValidateElements("x", Repeated(tiny), opvet::AtLeast(0)).ToString(),
         "error[out-of-range]: `x[0, 1]` is -1e-45, expected >= 0; 9 of 18 elements fail");
  Expect(ValidateClose("x", Repeated(mixed), Repeated(mixed)).ToString(),
         "error[not-close]: `x[0, 1]` is nan, expected nan within rtol 1.3e-06 and atol 1e-05; 9 "
         "of 45 "
         "elements fail (9 nan, 0 infinite)");
  const TensorView complex(mixed, DType::kComplex64, {2});
  Expect(ComputeStatistics(complex)->ToString(), "2 elements (1 nan, 1 inf)");
  Expect(ValidateClose("z", complex, complex).ToString(),
         "error[not-close]: `z[0]` is (1+nanj), expected (1+nanj) within rtol 1.3e-06 and atol "
         "1e-05; 1 of 2 elements fails (1 nan, 0 infinite)");
  const uint32_t zeros[] = {0, 0};
  Expect(ValidateClose("x", Repeated(tiny), Repeated(zeros), {0, 0}).ToString(),
         "error[not-close]: `x[0, 0]` is 4e-45, expected 0 within rtol 0 and atol 0; 18 of 18 "
         "elements fail, by at most 4.2039e-45 (absolute) at `x[0, 0]` and inf (relative) at `x[0, "
         "0]`");

  const double nan = opvet::detail::FromBits(~uint64_t{0});
  Expect(ValidateClose("x", Repeated(tiny), Repeated(tiny), {nan, 0}).ToString(),
         "error[bad-argument]: `rtol` is nan, expected finite and >= 0");
  const opvet::Watch bounded(opvet::Metric::kMax, opvet::AtMost(nan));
  Expect(bounded.ValidateDefinition().ToString(),
         "error[bad-definition]: `threshold` of max is nan, expected finite");

  opvet::TensorStore store;
  const uint32_t before[] = {0, kOne, kInf, kOne, 0};
  const opvet::TensorKey key = opvet::TensorKey("x").AtStep(1);
  store.Put(key.Previous(), {before, DType::kFloat32, {5}}).OrThrow();
  store.Put(key, {mixed, DType::kFloat32, {5}}).OrThrow();
  Expect(opvet::detail::Show(store.Diff(key)->values), "[1, nan, 0, -inf, 0]");
  Expect(store.Diff(key, nan).report().ToString(),
         "error[bad-argument]: `tolerance` is nan, expected in [0, 1]");
  return failures == 0 ? 0 : 1;
}
