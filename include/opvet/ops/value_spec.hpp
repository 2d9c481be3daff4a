// What is known of a value before anything runs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/core/inline_vector.hpp"
#include "opvet/core/int_list.hpp"
#include "opvet/core/tensor.hpp"

namespace opvet {

/// A container has the dtype and shape that all of its tensors share.
enum class ValueKind : uint8_t {
  kUnknown,  ///< passes every check
  kTensor,
  kSequence,
  kOptional,
  kOptionalSequence,
  kMap,
  kMapSequence,
  kOther,  ///< a number, a token, an object of the host's
};

/// "a tensor", "an optional sequence".
constexpr std::string_view ToString(ValueKind kind) {
  constexpr std::string_view kWords[] = {"a value",
                                         "a tensor",
                                         "a sequence",
                                         "an optional tensor",
                                         "an optional sequence",
                                         "a map",
                                         "a sequence of maps",
                                         "a value that is no tensor"};
  return kWords[static_cast<size_t>(kind)];
}

/// The elements of a small tensor, flattened, where they are known before anything runs. An integer
/// may itself be a named or unknown size. Copies share the elements.
class Constant {
 public:
  /// A larger tensor is never held, and counts as unknown.
  static constexpr int64_t kMaxElements = 1024;

  /// Unknown.
  Constant() = default;

  /// Each copies the elements, unless there are too many.
  static Constant OfIntegers(ShapeView integers);

  static Constant OfReals(std::vector<double> reals);

  /// Reals that depend on named sizes: each of `numerators` over a positive `denominator`.
  static Constant OfFractions(ShapeView numerators, int64_t denominator);

  /// Integers too many or too vague to hold, of which the least and the greatest are known, if
  /// there are any. A `step` other than 0 says that each is that much more than the one before.
  static Constant OfExtremes(const Dim& lowest, const Dim& highest, int64_t step = 0);

  /// Whether it holds `integers()` or `reals()`.
  bool is_known() const { return Is(kIntegers) || Is(kReals); }

  /// A list of `Dim`s, which may be negative; of unknown rank unless these are known integers.
  ShapeView integers() const {
    return Is(kIntegers) ? ShapeView(elements_->integers) : ShapeView::UnknownRank();
  }

  /// Null unless these are known reals.
  const std::vector<double>* reals() const { return Is(kReals) ? &elements_->reals : nullptr; }

  /// Of unknown rank, and 0, unless these are fractions.
  ShapeView numerators() const {
    return Is(kFractions) ? ShapeView(elements_->integers) : ShapeView::UnknownRank();
  }
  int64_t denominator() const { return Is(kFractions) ? elements_->number : 0; }

  /// As `OfExtremes` takes them, of `integers()` too. Unknown, or 0, if they cannot be told.
  Dim lowest() const { return Extreme(Min); }
  Dim highest() const { return Extreme(Max); }
  int64_t step() const;

  /// The integers, if every one is a number.
  std::optional<IntList> ToInts() const;

  friend bool operator==(const Constant& a, const Constant& b) {
    if (a.elements_ == b.elements_) return true;
    if (a.elements_ == nullptr || !b.Is(a.elements_->kind) ||
        a.elements_->number != b.elements_->number)
      return false;
    // By their bits, so that a NaN is like itself.
    const std::vector<double>& x = a.elements_->reals;
    const std::vector<double>& y = b.elements_->reals;
    return a.elements_->integers == b.elements_->integers && x.size() == y.size() &&
           (x.empty() || std::memcmp(x.data(), y.data(), x.size() * sizeof(double)) == 0);
  }
  friend bool operator!=(const Constant& a, const Constant& b) { return !(a == b); }

 private:
  enum Kind : uint8_t { kIntegers, kReals, kFractions, kExtremes };

  struct Elements {
    Kind kind;
    Shape integers;  // or the numerators, or the two extremes
    std::vector<double> reals = {};
    int64_t number = 0;  // the denominator, or the step
  };

  bool Is(Kind kind) const { return elements_ != nullptr && elements_->kind == kind; }
  Dim Extreme(Dim (*pick)(const Dim&, const Dim&)) const;

  explicit Constant(Elements elements);

  std::shared_ptr<const Elements> elements_;
};

/// A `TensorSpec` that may also be a container of tensors, or know its elements.
struct ValueSpec : TensorSpec {
  /// Nothing is known, not even that it is a tensor.
  ValueSpec() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the buffer untouched
  ValueSpec(TensorSpec tensor) : TensorSpec(std::move(tensor)), kind(ValueKind::kTensor) {}
  template <typename T, detail::Requires<detail::kValid<detail::DimsOf, T> &&
                                         !std::is_base_of_v<TensorSpec, T>> = 0>
  ValueSpec(const T& tensor) : ValueSpec(TensorRef(tensor).dtype(), TensorRef(tensor).shape()) {}
  ValueSpec(DType element_type, Shape dims = Shape::UnknownRank(), Constant elements = {})
      : TensorSpec{element_type, std::move(dims)},
        kind(ValueKind::kTensor),
        constant(std::move(elements)) {}

  ValueKind kind = ValueKind::kUnknown;
  Constant constant;

  /// "float32 [2, 3]", "a sequence of float32 [...]".
  std::string ToString() const;

  /// Two of these compare their kinds and constants too. Against a `TensorSpec`, one is just that.
  template <typename T, detail::Requires<std::is_same_v<T, ValueSpec>> = 0>
  bool operator==(const T& other) const {
    return dtype == other.dtype && kind == other.kind && shape == other.shape &&
           constant == other.constant;
  }
  template <typename T, detail::Requires<std::is_same_v<T, ValueSpec>> = 0>
  bool operator!=(const T& other) const {
    return !(*this == other);
  }
};

/// Whether two values certainly differ in kind or dtype.
inline bool TypesConflict(const ValueSpec& a, const ValueSpec& b) {
  return (a.kind != b.kind && a.kind != ValueKind::kUnknown && b.kind != ValueKind::kUnknown) ||
         (a.dtype != b.dtype && a.dtype != DType::kUnknown && b.dtype != DType::kUnknown);
}

/// An owning list of specs, which is read and grown as an `IntList` is.
using SpecList = detail::InlineVector<ValueSpec, 3>;

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(ValueKind);
OPVET_DETAIL_PRINTABLE(ValueSpec);

#ifndef OPVET_COMPILED
#include "opvet/ops/value_spec.ipp"
#endif
