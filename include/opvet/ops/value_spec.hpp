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

  bool is_known() const { return elements_ != nullptr; }

  /// A list of `Dim`s, which may be negative; of unknown rank unless these are known integers.
  ShapeView integers() const {
    return is_known() ? ShapeView(elements_->integers) : ShapeView::UnknownRank();
  }

  /// Null unless these are known reals.
  const std::vector<double>* reals() const {
    return is_known() && !elements_->integers.has_rank() ? &elements_->reals : nullptr;
  }

  /// The integers, if every one is a number.
  std::optional<IntList> ToInts() const;

  friend bool operator==(const Constant& a, const Constant& b) {
    if (a.elements_ == b.elements_) return true;
    if (!a.is_known() || !b.is_known()) return false;
    // By their bits, so that a NaN is like itself.
    const std::vector<double>& x = a.elements_->reals;
    const std::vector<double>& y = b.elements_->reals;
    return a.elements_->integers == b.elements_->integers && x.size() == y.size() &&
           (x.empty() || std::memcmp(x.data(), y.data(), x.size() * sizeof(double)) == 0);
  }
  friend bool operator!=(const Constant& a, const Constant& b) { return !(a == b); }

 private:
  struct Elements {
    Shape integers;
    std::vector<double> reals;
  };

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
