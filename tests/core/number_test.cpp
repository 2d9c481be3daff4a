#include <cmath>
#include <limits>

#include "opvet/core.hpp"
#include "opvet/core/dtype_names.hpp"
#include "support/outcome.hpp"

namespace opvet::number_test {

using detail::Order;

TEST_CASE("numbers of any two types compare as long double does") {
  if (std::numeric_limits<long double>::digits < 64) return;
  const auto agree = [](auto a, auto b) {
    const Order expected =
        detail::CompareAlike(static_cast<long double>(a), static_cast<long double>(b));
    CHECK(detail::CompareExactly(a, b) == expected);
    CHECK(detail::CompareScalars(Scalar(b), Scalar(a)) == detail::Reverse(expected));
  };
  const int64_t signeds[] = {INT64_MIN, INT64_MIN + 1, -1, 0, 1, (int64_t{1} << 53) + 1, INT64_MAX};
  const uint64_t unsigneds[] = {0, 1, uint64_t{1} << 63U, UINT64_MAX};
  for (const double real :
       {-HUGE_VAL, -0x1p63, -1.0, -0.5, -0.0, 0.5, 0x1p53, 0x1p63, 0x1p64, HUGE_VAL}) {
    for (const int64_t a : signeds) agree(a, real);
    for (const uint64_t a : unsigneds) agree(a, static_cast<float>(real));
  }
  for (const int64_t a : signeds) {
    for (const uint64_t b : unsigneds) agree(a, b);
  }
}

TEST_CASE("a Scalar holds a sign and 64 bits, and converts only without loss") {
  const Scalar lowest = Scalar::Integer(true, UINT64_MAX);
  CHECK(lowest.ToString() == "-18446744073709551615");
  CHECK_FALSE(lowest.To<int64_t>());
  CHECK_FALSE(lowest.To<double>());
  CHECK(Scalar(INT64_MIN).To<int64_t>() == INT64_MIN);
  CHECK(Scalar(2.0).To<int8_t>() == 2);
  CHECK_FALSE(Scalar(16'777'217).To<float>());
  CHECK_FALSE(Scalar(NAN).To<bool>());
  CHECK(Scalar::Complex(1, -2).ToString() == "(1-2j)");
  CHECK(Scalar::Complex(1, 0) == Scalar(true));
}

TEST_CASE("every dtype's name reads back, and the families are disjoint") {
  kAllTypes.ForEach([](DType dtype) { CHECK(detail::FindDType(ToString(dtype)) == dtype); });
  CHECK(kAllTypes.size() == static_cast<size_t>(DType::kOther) + 64);
  static_assert((kFloatingTypes & kIntegerTypes).empty() &&
                kFloatingTypes.contains(DType::kFloat8E5M2));
  static_assert(BitWidth(DType::kUInt2) == 2 && BitWidth(DType::kComplex128) == 128);
  CHECK(detail::DescribeDTypes(kFloatingTypes | kIndexTypes) ==
        "a floating type or one of int32, int64");
}

TEST_CASE("kOther and the host's dtypes are in kAllTypes alone") {
  constexpr DTypeSet kUnnamed = {DType::kOther, HostDType(0), HostDType(63)};
  static_assert((kUnnamed & kAllTypes) == kUnnamed);
  static_assert((kUnnamed & (kNumericTypes | kQuantizedTypes)).empty());
  static_assert(HostDType(64) == DType::kOther && HostDType(-1) == DType::kOther);
  static_assert(BitWidth(HostDType(1)) == 0);
  CHECK(kUnnamed.ToString() == "{other, host0, host63}");
  CHECK(detail::DescribeDTypes(detail::HostDTypes() | DType::kBool) == "a host's dtype or bool");
}

}  // namespace opvet::number_test
