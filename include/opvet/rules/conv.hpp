#pragma once

#include <cstdint>
#include <type_traits>

#include "opvet/core/shape.hpp"
#include "opvet/rules/auto_pad.hpp"

namespace opvet {

/// The axes of a convolution's weights: O is for the channels of the result, I for those of `x`,
/// and HW for any number of spatial axes. `groups` divides I, or O if the convolution is
/// transposed.
enum class WeightLayout : uint8_t {
  kDefault,  ///< OIHW, or IOHW if transposed, as in PyTorch and ONNX
  kOHWI,     ///< TFLite, transposed or not; MXNet's NHWC convolution
  kHWIO,     ///< TensorFlow
  kHWOI,     ///< TensorFlow's transposed convolution
  kIHWO,     ///< the weights of an OHWI convolution, used to transpose it
};

/// Each list is empty or has an entry for each spatial axis. Errors call one that was assigned a
/// labelled view by its label.
struct ConvOptions {
  IntList strides;     ///< 1 if empty
  IntList pads_begin;  ///< 0 if empty
  IntList pads_end;    ///< 0 if empty
  IntList dilations;   ///< 1 if empty
  AutoPad auto_pad = AutoPad::kExplicit;
  bool channels_last = false;  ///< `x` and the result are [N, ..., C]; see also `weight_layout`
  int64_t groups = 1;
  IntList output_padding;  ///< 0 if empty; only a transposed convolution uses it
  IntList pads = {};       ///< in place of `pads_begin` and `pads_end`
  PadOrder pad_order = PadOrder::kSymmetric;
  WeightLayout weight_layout = WeightLayout::kDefault;
};

namespace detail {

// Out of line, so that a program has one copy of each.
Report InferConvSlow(const ShapeView& x, const ShapeView& w, const ShapeView* bias,
                     const ConvOptions& options, Shape* out);

}  // namespace detail

/// The shape of the convolution of `x` [N, C, ...] with `w` [M, C/groups, ...].
Result<Shape> ConvShape(ShapeView x, ShapeView w, const ConvOptions& options = {});

/// The same with a `bias` [M].
Result<Shape> ConvShape(ShapeView x, ShapeView w, ShapeView bias, const ConvOptions& options);

/// The shape of the transposed convolution of `x` [N, C, ...] with `w` [C, M/groups, ...].
Result<Shape> ConvTransposeShape(ShapeView x, ShapeView w, const ConvOptions& options = {});

/// The same with a `bias` [M].
Result<Shape> ConvTransposeShape(ShapeView x, ShapeView w, ShapeView bias,
                                 const ConvOptions& options);

/// Overloads with a bias and no options. Templates, so that `{}` still means the options.
template <typename Bias, detail::Requires<std::is_convertible_v<const Bias&, ShapeView>> = 0>
Result<Shape> ConvShape(ShapeView x, ShapeView w, const Bias& bias) {
  return ConvShape(x, w, bias, {});
}
template <typename Bias, detail::Requires<std::is_convertible_v<const Bias&, ShapeView>> = 0>
Result<Shape> ConvTransposeShape(ShapeView x, ShapeView w, const Bias& bias) {
  return ConvTransposeShape(x, w, bias, {});
}

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/rules/conv.ipp"
#endif
