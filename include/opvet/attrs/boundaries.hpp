// The values at which the checks of one number, string or dtype change their verdict.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "opvet/attrs/plain_value.hpp"
#include "opvet/sizes/interval.hpp"

namespace opvet::detail {

/// The longest list or string that is made to try a check of lengths.
inline constexpr int64_t kMaxTriedLength = 4096;
inline constexpr AttrType kLengthType = {AttrKind::kInt64, false, {}, 0};

/// Saturates. Requires an integer.
constexpr Scalar Plus(const Scalar& a, int64_t b) {
  const uint64_t step = Magnitude(b);
  if (a.is_negative() == (b < 0)) {
    return Scalar::Integer(b < 0, a.magnitude() + (std::min)(step, ~a.magnitude()));
  }
  return a.magnitude() >= step ? Scalar::Integer(a.is_negative(), a.magnitude() - step)
                               : Scalar::Integer(b < 0, step - a.magnitude());
}

class Boundaries {
 public:
  Boundaries(const AttrType& type, const Trees& trees) : type_(type.element()) {
    for (const CheckerTree* tree : trees) Collect(*tree);
    if (type_.kind == AttrKind::kString) {
      AddStrings();
    } else if (type_.kind == AttrKind::kDType) {
      kAllTypes.ForEach([this](DType dtype) { Add(dtype); });
    } else if (IsNumberKind(type_.kind)) {
      AddNumbers();
    } else {
      is_exact_ = false;
    }
  }

  /// Each constant of the checks, and its neighbours on both sides. Some may repeat.
  const PlainValues& values() const { return values_; }

  /// The numbers that are not finite, or not real, if the type has any.
  PlainValues NonFinite() const {
    if (!IsRealKind(type_.kind) && type_.kind != AttrKind::kScalar) return {};
    using Limits = std::numeric_limits<double>;
    PlainValues values;
    for (const double real : {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()}) {
      values.push_back(PlainElement(type_, AttrView(real)));
    }
    if (type_.kind == AttrKind::kScalar) values.emplace_back(Scalar::Complex(0, 1));
    return values;
  }

  /// Values such that any other gets the same verdicts from the checks as one of them does. Empty
  /// if that would take too many.
  std::optional<PlainValues> Representatives() && {
    if (!is_exact_) return std::nullopt;
    if (period_ > 1) {
      // Between two constants, verdicts repeat with the period of the divisors.
      if (!IsIntegerKind(type_.kind) || period_ > kMaxPeriods / anchors_.size())
        return std::nullopt;
      const auto reach = static_cast<int64_t>(period_);
      for (const Scalar& anchor : anchors_) {
        for (int64_t step = -reach; step <= reach; ++step) Add(Plus(anchor, step));
      }
    }
    for (AttrValue& value : NonFinite()) values_.push_back(std::move(value));
    return std::move(values_);
  }

 private:
  static constexpr uint64_t kMaxPeriods = 1 << 16;

  template <typename T>
  void Add(const T& value) {
    if (AttrValue plain = PlainElement(type_, AttrView(value)); IsSet(plain)) {
      values_.push_back(std::move(plain));
    }
  }

  void Collect(const CheckerTree& tree) {
    if (tree.kind == CheckerTree::kSizeIs) return lengths_.push_back(&tree.operands[0]);
    if (tree.kind == CheckerTree::kMultipleOf)
      return AddDivisor(tree.operands[0].number.magnitude());
    if (tree.kind == CheckerTree::kNumber || tree.kind == CheckerTree::kString)
      constants_.push_back(&tree);
    // Strings in a range may differ in length in ways that no few of them show.
    const bool orders = tree.kind <= CheckerTree::kBetween && tree.kind != CheckerTree::kEqual;
    if (orders && type_.kind == AttrKind::kString) is_exact_ = false;
    for (const CheckerTree& operand : tree.operands) Collect(operand);
  }

  void AddDivisor(uint64_t divisor) {
    if (!IsIntegerKind(type_.kind) || divisor > kMaxPeriods) is_exact_ = false;
    if (divisor < 2 || divisor > Magnitude(kHighest<int32_t>)) return;
    divisors_.push_back(divisor);
    if (period_ > kMaxPeriods) return;
    // Not std::lcm, as <numeric> does not survive a host's `min` and `max` macros.
    const int64_t shared = Gcd(static_cast<int64_t>(period_), static_cast<int64_t>(divisor));
    period_ *= divisor / static_cast<uint64_t>(shared);
  }

  void AddNumbers() {
    const bool has_reals = IsRealKind(type_.kind) || type_.kind == AttrKind::kScalar;
    for (const CheckerTree* constant : constants_) {
      const Scalar& number = constant->number;
      Add(number);
      if (type_.kind == AttrKind::kFloat) {
        AddNeighbours<float>(number.real());
      } else if (has_reals) {
        AddNeighbours<double>(number.real());
      }
      if (number.kind() <= Scalar::Kind::kInteger) {
        anchors_.push_back(Plus(number, 0));
      } else if (const double size = std::abs(number.real()); IsFinite(size) && size < 0x1p64) {
        anchors_.push_back(Scalar::Integer(number.real() < 0, static_cast<uint64_t>(size)));
      }
    }
    anchors_.emplace_back(0);
    if (period_ > 1 && period_ <= kMaxPeriods) divisors_.push_back(period_);
    for (const Scalar& anchor : anchors_) {
      if (IsRealKind(type_.kind) && anchor != 0 && divisors_.empty()) continue;
      for (const int64_t step : {0, 1, -1}) Add(Plus(anchor, step));
      for (const uint64_t divisor : divisors_) AddMultiples(anchor, static_cast<int64_t>(divisor));
    }
    if (has_reals) Add(0.5);
  }

  /// Skips the subnormals, which a host may have told the processor to read as 0.
  template <typename Real>
  void AddNeighbours(double number) {
    if (!IsFinite(number) || !InRange<Real>(number)) return;
    const auto real = static_cast<Real>(number);
    for (const Real sign : {Real{1}, Real{-1}}) {
      Add(real == 0 ? sign * (std::numeric_limits<Real>::min)()
                    : std::nextafter(real, sign * kHighest<Real>));
    }
  }

  void AddMultiples(const Scalar& anchor, int64_t divisor) {
    const uint64_t rest = anchor.magnitude() % Magnitude(divisor);
    const Scalar multiple = Scalar::Integer(anchor.is_negative(), anchor.magnitude() - rest);
    for (const int64_t step : {int64_t{0}, divisor, divisor + 1, -divisor})
      Add(Plus(multiple, step));
  }

  void AddStrings() {
    for (const CheckerTree* constant : constants_) Add(constant->text);
    Boundaries lengths(kLengthType, lengths_);
    for (const AttrValue& length : lengths.values()) {
      if (length.integer() <= kMaxTriedLength) Add(FreshString(length.integer()));
    }
    is_exact_ = is_exact_ && lengths.period_ == 1 &&
                std::all_of(lengths.values_.begin(), lengths.values_.end(),
                            [](const AttrValue& n) { return n.integer() <= kMaxTriedLength; });
  }

  /// One that is no constant, unless it is empty.
  std::string FreshString(int64_t length) {
    for (char letter = 'a'; letter <= 'z'; ++letter) {
      std::string text(static_cast<size_t>(length), letter);
      const auto is_it = [&text](const CheckerTree* constant) { return constant->text == text; };
      if (length == 0 || std::none_of(constants_.begin(), constants_.end(), is_it)) return text;
    }
    is_exact_ = false;
    return {};
  }

  AttrType type_;
  Trees constants_;
  Trees lengths_;
  std::vector<Scalar> anchors_;  // the integers at or beside the constants
  std::vector<uint64_t> divisors_;
  uint64_t period_ = 1;  // their least common multiple
  PlainValues values_;
  bool is_exact_ = true;
};

}  // namespace opvet::detail
