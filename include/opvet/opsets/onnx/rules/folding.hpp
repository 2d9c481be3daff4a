// Constant folding: propagates the elements of small constants through ops, so that a shape that a
// model computes is known where it is used.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "opvet/opsets/onnx/rules/rule.hpp"

namespace opvet::onnx::detail::rules {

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
inline bool IsFolded(const ShapeContext& c, size_t index) {
  const Constant& constant = c.constant(index);
  if (!constant.is_known()) return false;
  const std::vector<double>* reals = constant.reals();
  return FoldedCount(c.shape(index)) ==
         (reals != nullptr ? static_cast<int64_t>(reals->size()) : constant.integers().rank());
}

/// True if the op has no errors and its output is small enough to fold.
inline bool CanFold(ShapeContext& c, size_t output = 0) {
  return c.ok() && FoldedCount(c.output(output).shape) >= 0;
}

/// The value of an input with exactly one integer element; otherwise unknown.
inline Dim SoleInteger(const ShapeContext& c, size_t index) {
  const ShapeView integers = c.constant(index).integers();
  return integers.rank() == 1 ? integers[0] : Dim();
}

/// `value` if it fits `dtype`; otherwise unknown, as it would wrap around. A named size is assumed
/// to fit 32 bits.
inline Dim Narrowed(const Dim& value, DType dtype) {
  if (!value.is_known()) return BitWidth(dtype) >= 32 ? value : Dim();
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
    if (IsFinite(value) && !InRange<float>(value)) return AddInteger({});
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

/// Forwards the first input's constant, for an op that changes its shape but not its element order.
inline void KeepElements(ShapeContext& c) {
  if (c.constant(0).is_known() && CanFold(c) &&
      FoldedCount(c.shape(0)) == FoldedCount(c.output(0).shape)) {
    c.output(0).constant = c.constant(0);
  }
}

/// How to fold an elementwise op on integers and reals. Either may be null; unary ops ignore `b`.
struct Folder {
  Dim (*integers)(const Dim& a, const Dim& b) = nullptr;
  double (*reals)(double a, double b) = nullptr;
};

/// Folds an elementwise op of one or two inputs, whose output's shape is set.
inline void FoldElementwise(ShapeContext& c, const Folder& folder) {
  const size_t last = c.input_count() - 1;
  if (last > 1 || !IsFolded(c, 0) || !IsFolded(c, last) || !CanFold(c)) return;
  const Constant& a = c.constant(0);
  const Constant& b = c.constant(last);
  const bool is_real = a.reals() != nullptr;
  if (is_real != (b.reals() != nullptr) ||
      (is_real ? folder.reals == nullptr : folder.integers == nullptr)) {
    return;
  }
  ValueSpec& output = c.output(0);
  const Layout in_a = Layout::Broadcasted(c.shape(0), output.shape);
  const Layout in_b = Layout::Broadcasted(c.shape(last), output.shape);
  Elements elements(output.dtype);
  for (int64_t i = 0, count = FoldedCount(output.shape); i < count; ++i) {
    if (!is_real) {
      elements.AddInteger(folder.integers(a.integers()[in_a[i]], b.integers()[in_b[i]]));
      continue;
    }
    const double result = folder.reals((*a.reals())[static_cast<size_t>(in_a[i])],
                                       (*b.reals())[static_cast<size_t>(in_b[i])]);
    if (output.dtype == DType::kBool) {
      elements.AddInteger(result != 0 ? 1 : 0);
    } else {
      elements.AddReal(result);
    }
  }
  output.constant = elements.Finish();
}

}  // namespace opvet::onnx::detail::rules
