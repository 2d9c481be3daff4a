// Constant folding carries the elements of small constants through ops, so that a shape that a
// model computes is known where it is used. A folder runs once its op's rule has passed.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/opsets/onnx/rules/rule.hpp"

namespace opvet::onnx::detail::rules {

struct Folder {
  std::string_view op;
  void (*fold)(ShapeContext& c);
  int since = 1;  ///< the first version that it is right for
};

/// The element count of `shape`; -1 if it is not static or is too large to fold.
inline int64_t FoldedCount(ShapeView shape) {
  if (!shape.has_rank()) return -1;
  int64_t count = 1;
  for (int64_t axis = 0; axis < shape.rank(); ++axis) {
    const int64_t size = shape.size(axis);
    if (size < 0 || size > Constant::kMaxElements) return -1;
    count *= size;
    if (count > Constant::kMaxElements) return -1;
  }
  return count;
}

/// True if an input has a constant, with as many elements as its shape.
inline bool IsFolded(const ShapeContext& c, PortRef input) {
  const Constant& constant = c.constant(input);
  if (!constant.is_known()) return false;
  const std::vector<double>* reals = constant.reals();
  return FoldedCount(c.shape(input)) ==
         (reals != nullptr ? static_cast<int64_t>(reals->size()) : constant.integers().rank());
}

/// True if an output is small enough to fold.
inline bool CanFold(ShapeContext& c, size_t output = 0) {
  return FoldedCount(c.output(output).shape) >= 0;
}

/// `value` if it fits `dtype`; otherwise unknown, as it would wrap around. A named size is assumed
/// to fit 32 bits.
inline Dim Narrowed(const Dim& value, DType dtype) {
  if (!value.is_known()) {
    const bool has_sign =
        kSignedIntegerTypes.contains(dtype) || Condition::AtMost(0, value).is_true();
    return value.is_named() && BitWidth(dtype) >= 32 && has_sign ? value : Dim();
  }
  const int64_t number = value.size();
  const bool is_signed = kSignedIntegerTypes.contains(dtype);
  const auto bits = static_cast<uint64_t>(BitWidth(dtype) - (is_signed ? 1 : 0));
  if (number < 0 && !is_signed) return {};
  return bits >= 63 || static_cast<uint64_t>(number < 0 ? ~number : number) >> bits == 0 ? value
                                                                                         : Dim();
}

/// Builds an output's `Constant`, of integers or reals according to its dtype.
class Elements {
 public:
  explicit Elements(DType dtype) : dtype_(dtype) {}

  /// Copies an element of another constant.
  void Add(const Constant& source, int64_t index) {
    if (const std::vector<double>* reals = source.reals()) {
      return AddReal((*reals)[static_cast<size_t>(index)]);
    }
    integers_.push_back(source.is_known() ? source.integers()[index] : Dim());
  }

  void AddInteger(const Dim& value) { integers_.push_back(Narrowed(value, dtype_)); }

  void AddReal(double value) {
    if (dtype_ != DType::kFloat32) return reals_.push_back(value);
    if (std::fabs(value) > double{FLT_MAX} && std::fabs(value) <= DBL_MAX) return AddInteger({});
    reals_.push_back(double{static_cast<float>(value)});
  }

  /// Integers can be unknown one by one, but one unknown real makes the whole constant unknown.
  Constant Finish() {
    if (kFoldedIntegers.contains(dtype_) && reals_.empty()) return Constant::OfIntegers(integers_);
    if (kFoldedReals.contains(dtype_) && integers_.rank() == 0) {
      return Constant::OfReals(std::move(reals_));
    }
    return {};
  }

 private:
  DType dtype_;
  Shape integers_;
  std::vector<double> reals_;
};

/// A strided view of a flattened constant. The strides are meaningful only for a shape that
/// `FoldedCount` accepts.
struct Layout {
  /// Row-major.
  explicit Layout(ShapeView shape) : sizes(shape) {
    strides.resize(static_cast<size_t>(shape.rank()));
    int64_t stride = FoldedCount(shape) > 0 ? 1 : 0;
    for (int64_t axis = shape.rank(); axis-- > 0; stride *= shape.size(axis)) {
      strides[axis] = stride;
    }
  }

  /// `shape` broadcast to `target`.
  static Layout Broadcasted(ShapeView shape, ShapeView target) {
    const Layout own(shape);
    Layout layout(target);
    for (int64_t axis = 0, from = shape.rank() - target.rank(); axis < target.rank();
         ++axis, ++from) {
      layout.strides[axis] = from < 0 || shape.size(from) == 1 ? 0 : own.strides[from];
    }
    return layout;
  }

  /// The flat position in the source of the view's element `index`.
  int64_t operator[](int64_t index) const {
    int64_t position = offset;
    for (int64_t axis = sizes.rank(); axis-- > 0; index /= sizes[axis].size()) {
      position += index % sizes[axis].size() * strides[axis];
    }
    return position;
  }

  Shape sizes;
  IntList strides;
  int64_t offset = 0;
};

/// Sets an output's constant to the elements of `source`, read through `layout`.
inline void Rearrange(const Constant& source, const Layout& layout, ValueSpec* output) {
  Elements elements(output->dtype);
  const int64_t count = FoldedCount(output->shape);
  for (int64_t i = 0; i < count; ++i) elements.Add(source, layout[i]);
  output->constant = elements.Finish();
}

}  // namespace opvet::onnx::detail::rules
