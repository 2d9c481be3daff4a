#pragma once

#include <string_view>
#include <utility>

#include "opvet/rules/conv.hpp"
#include "opvet/rules/window.hpp"

namespace opvet {
namespace detail {

/// Where a layout puts the axes of weights.
struct WeightAxes {
  int64_t output;
  int64_t input;
  int64_t first_spatial;
};

inline WeightAxes FindWeightAxes(WeightLayout layout, int64_t rank, bool is_transposed) {
  switch (layout) {
    case WeightLayout::kOHWI:
      return {0, rank - 1, 1};
    case WeightLayout::kHWIO:
      return {rank - 1, rank - 2, 0};
    case WeightLayout::kHWOI:
      return {rank - 2, rank - 1, 0};
    case WeightLayout::kIHWO:
      return {rank - 1, 0, 1};
    default:
      return is_transposed ? WeightAxes{1, 0, 2} : WeightAxes{0, 1, 2};
  }
}

/// Checks one convolution and infers its shape. An error skips only the checks that depend on it.
class Convolution {
 public:
  Convolution(const ShapeView& x, const ShapeView& w, const ConvOptions& options)
      : x_(x), w_(w), options_(options) {}

  /// `bias` may be null. `*out` starts as a scalar.
  template <bool kTransposed>
  Report Infer(const ShapeView* bias, Shape* out) {
    Run<kTransposed>(bias, out);
    return std::move(report_);
  }

 private:
  std::string_view x_label() const { return x_.label_or("x"); }
  std::string_view w_label() const { return w_.label_or("w"); }
  int64_t channel_axis() const { return options_.channels_last ? rank_ - 1 : 1; }

  template <bool kTransposed>
  OPVET_ALWAYS_INLINE void Run(const ShapeView* bias, Shape* out) {
    const bool shapes_ok = CheckRanks();
    const int64_t count = rank_ == kUnknownRank ? kUnknownRank : rank_ - kPlainAxes;
    Report lists = CheckWindowLists(options_, count);
    if (kTransposed) CheckSpatialList("output_padding", options_.output_padding, count, 0, &lists);
    const bool lists_ok = lists.ok();
    report_.Merge(std::move(lists));
    const bool groups_ok = options_.groups > 0;
    if (OPVET_UNLIKELY(!groups_ok)) {
      report_.Merge(Expected(code::kOutOfRange, "groups", options_.groups, "> 0"));
    }
    if (OPVET_UNLIKELY(!shapes_ok)) return;

    w_axes_ = FindWeightAxes(options_.weight_layout, rank_, kTransposed);
    Dim channels;
    if (groups_ok) channels = kTransposed ? TransposedChannels() : Channels();
    if (bias != nullptr) CheckBias(*bias, &channels);
    if (OPVET_UNLIKELY(rank_ == kUnknownRank)) return out->Append(ShapeView::UnknownRank());
    if (!CheckKernel() || !lists_ok || (kTransposed && !CheckOutputPadding())) return;

    out->push_back(EntryOf(x_, 0));
    if (!options_.channels_last) out->push_back(channels);
    for (int64_t i = 0; i < count; ++i) {
      const int64_t axis = out->rank();
      out->push_back(Dim());
      if (!x_.has_rank()) continue;
      const Window window(options_, i, EntryOf(w_, w_axes_.first_spatial + i));
      Report found =
          kTransposed ? Deconv(axis, window, EntryOr(options_.output_padding, i, 0), &(*out)[axis])
                      : SlideWindow(x_, axis, window, &(*out)[axis]);
      const bool fits = found.ok();
      report_.Merge(std::move(found));
      if (!fits) return;
    }
    if (options_.channels_last) out->push_back(channels);
  }

  OPVET_COLD void Add(Report fault) { report_.Merge(std::move(fault)); }

  /// Sets `rank_`, which stays unknown if it cannot be determined. False if a shape is invalid.
  OPVET_ALWAYS_INLINE bool CheckRanks() {
    rank_ = x_.rank();
    return OPVET_LIKELY(rank_ > kPlainAxes && rank_ == w_.rank() && IsWellFormed(x_) &&
                        IsWellFormed(w_)) ||
           CheckUnusualRanks();
  }

  OPVET_NOINLINE bool CheckUnusualRanks() {
    const auto check = [](const ShapeView& shape, std::string_view label) {
      const bool low = shape.has_rank() && shape.rank() <= kPlainAxes;
      return low ? WrongRank(label, shape, "at least 3") : CheckShape(shape, label);
    };
    report_.Merge(check(x_, x_label())).Merge(check(w_, w_label()));
    rank_ = kUnknownRank;
    if (!report_.ok()) return false;
    const int64_t listed = ListedAxisCount(options_);
    if (x_.has_rank() && w_.has_rank()) {
      Add(listed + kPlainAxes == w_.rank()
              ? WrongRankFrom(x_label(), x_, w_.rank(), w_label(), w_)
              : WrongRankFrom(w_label(), w_, x_.rank(), x_label(), x_));
    } else if (x_.has_rank() || w_.has_rank()) {
      rank_ = x_.has_rank() ? x_.rank() : w_.rank();
    } else if (listed + kPlainAxes > kMaxRank) {
      Add(ResultRankExceeded("options", listed + kPlainAxes));
    } else if (listed != kUnknownRank) {
      rank_ = listed + kPlainAxes;
    }
    return report_.ok();
  }

  OPVET_ALWAYS_INLINE bool CheckKernel() {
    for (int64_t i = 0; i < w_.rank() - kPlainAxes; ++i) {
      const int64_t axis = w_axes_.first_spatial + i;
      if (RequireAtMost(1, w_[axis], &report_)) continue;
      Add(WrongSize(code::kEmptyTensor, w_label(), w_, axis, "a kernel size > 0"));
      return false;
    }
    return true;
  }

  /// Checks that `groups` divides a size of `shape`.
  OPVET_ALWAYS_INLINE bool CheckGrouped(const ShapeView& shape, std::string_view label,
                                        int64_t axis) {
    if (options_.groups == 1 || !shape.has_rank()) return true;
    if (RequireMultiple(shape[axis], options_.groups, &report_)) return true;
    Add(WrongSize(code::kNotDivisible, label, shape, axis,
                  Format("a multiple of `groups` = {}", {options_.groups})));
    return false;
  }

  /// Checks the channels of `x` against the C/groups of `w`, and gives its M.
  OPVET_ALWAYS_INLINE Dim Channels() {
    // If `groups` divides neither channel count, report it once.
    if (!CheckGrouped(x_, x_label(), channel_axis())) return EntryOf(w_, w_axes_.output);
    CheckGrouped(w_, w_label(), w_axes_.output);
    const Dim given = EntryOf(x_, channel_axis());
    const Dim taken = EntryOf(w_, w_axes_.input) * options_.groups;
    if (x_.has_rank() &&
        (taken.is_invalid() ? given.is_known() : !RequireEqual(given, taken, &report_)))
      ExplainChannels();
    return EntryOf(w_, w_axes_.output);
  }

  OPVET_COLD void ExplainChannels() {
    const Dim given = x_[channel_axis()];
    Report fault = WrongSizeFrom(code::kDimMismatch, w_label(), w_, w_axes_.input,
                                 FloorDiv(given, options_.groups), x_label(), x_);
    if (options_.groups > 1) {
      fault.WithHelp(
          Format("`groups` = {} divides the {} input channels", {options_.groups, given}));
    }
    Add(std::move(fault));
  }

  /// Checks the channels of `x` against the C of `w`, and gives `groups` times its M/groups.
  Dim TransposedChannels() {
    bool grouped = true;
    if (!RequireEqual(EntryOf(x_, channel_axis()), EntryOf(w_, w_axes_.input), &report_)) {
      Add(WrongSizeFrom(code::kDimMismatch, w_label(), w_, w_axes_.input, x_[channel_axis()],
                        x_label(), x_));
    } else {
      grouped =
          CheckGrouped(x_, x_label(), channel_axis()) && CheckGrouped(w_, w_label(), w_axes_.input);
    }
    const Dim channels = EntryOf(w_, w_axes_.output) * options_.groups;
    if (channels.is_invalid()) Add(SizeOverflow(w_label(), w_, "the output channels"));
    return grouped && !channels.is_invalid() ? channels : Dim();
  }

  void CheckBias(const ShapeView& bias, Dim* channels) {
    if (!bias.has_rank()) return;
    const std::string_view label = bias.label_or("bias");
    if (bias.rank() != 1) return Add(WrongRank(label, bias, "1"));
    if (!IsWellFormed(bias)) return Add(ExplainMalformed(label, bias));
    if (!RequireEqual(bias[0], *channels, &report_)) {
      return Add(WrongSizeFrom(code::kDimMismatch, label, bias, 0, *channels, w_label(), w_));
    }
    if (!channels->is_known()) *channels = Refine(*channels, bias[0]);
  }

  bool CheckOutputPadding() {
    const std::string_view label = IntView(options_.output_padding).label_or("output_padding");
    bool fits = true;
    for (int64_t i = 0; i < static_cast<int64_t>(options_.output_padding.size()); ++i) {
      const Window window(options_, i, 1);
      const int64_t limit = window.stride > window.dilation ? window.stride : window.dilation;
      if (options_.output_padding[i] < limit) continue;
      fits = false;
      Add(Expected(code::kOutOfRange, Indexed(label, i), options_.output_padding[i],
                   Format("< {}", {limit}))
              .WithHelp("it must be less than the stride or the dilation"));
    }
    return fits;
  }

  /// The inverse of `SlideWindow`: (size - 1) * stride + overhang + output_padding.
  Report Deconv(int64_t axis, const Window& window, int64_t output_padding, Dim* out) const {
    const Dim base =
        window.same ? window.stride : window.Overhang() + output_padding;  // for a size of 1
    *out = (x_[axis] - 1) * window.stride + base;
    if (out->is_invalid()) return WindowOverflow(x_, axis);
    if (window.same) return CheckNotEmpty(x_, axis);
    if (Report report; RequireAtMost(1, *out, &report)) return report;
    // PyTorch refuses any empty axis, but ONNX Runtime only one whose output is empty too.
    OPVET_RETURN_IF_ERROR(CheckNotEmpty(x_, axis));
    const Dim lowest = Max(FloorDiv(0 - base, window.stride) + 2, 1);
    return lowest.is_invalid() ? WindowOverflow(x_, axis)
                               : TooSmallForWindow(x_, axis, lowest, window);
  }

  const ShapeView& x_;
  const ShapeView& w_;
  const ConvOptions& options_;
  int64_t rank_ = kUnknownRank;
  WeightAxes w_axes_ = {};
  Report report_;
};

/// Fast path for known sizes, valid arguments and the default layout of weights. Returns
/// false to fall back to `Convolution`, and `*out` is then meaningless.
OPVET_ALWAYS_INLINE bool InferConvFast(const ShapeView& x_shape, const ShapeView& w_shape,
                                       const ShapeView* bias, const ConvOptions& options,
                                       Shape* out) {
  if (options.weight_layout != WeightLayout::kDefault) return false;
  constexpr auto kMaxPlainRank = static_cast<int64_t>(kInlineRank);
  const int64_t rank = x_shape.rank();
  const int64_t count = rank - kPlainAxes;
  int64_t x[kMaxPlainRank];
  int64_t w[kMaxPlainRank];
  if (count < 1 || rank > kMaxPlainRank || w_shape.rank() != rank) return false;
  if (!HeldSizes::CopyPlain(x_shape, x) || !HeldSizes::CopyPlain(w_shape, w)) return false;
  if (!HasWindowLengths(options, count)) return false;

  const int64_t groups = options.groups;
  int64_t channels = 0;
  if (groups != 1 && (groups < 1 || w[0] % groups != 0)) return false;
  if (!CheckedMul(w[1], groups, &channels) || channels != x[options.channels_last ? rank - 1 : 1]) {
    return false;
  }
  if (bias != nullptr && bias->has_rank() && (bias->rank() != 1 || bias->size(0) != w[0])) {
    return false;
  }

  const FastWindows windows(options, count);
  const int64_t* spatial = x + (options.channels_last ? 1 : kPlainAxes);
  out->push_back(x[0]);
  if (!options.channels_last) out->push_back(w[0]);
  for (int64_t i = 0; i < count; ++i) {
    const int64_t places = windows.OutputSize(i, spatial[i], w[kPlainAxes + i]);
    if (places < 1) return false;
    out->push_back(places);
  }
  if (options.channels_last) out->push_back(w[0]);
  return true;
}

OPVET_INLINE Report InferConvSlow(const ShapeView& x, const ShapeView& w, const ShapeView* bias,
                                  const ConvOptions& options, Shape* out) {
  *out = Shape();
  return Convolution(x, w, options).Infer<false>(bias, out);
}

OPVET_NOINLINE inline Result<Shape> InferConv(const ShapeView& x, const ShapeView& w,
                                              const ShapeView* bias, const ConvOptions& options) {
  Result<Shape> result(std::in_place);
  if (OPVET_UNLIKELY(!InferConvFast(x, w, bias, options, &*result))) {
    result.Merge(InferConvSlow(x, w, bias, options, &*result));
  }
  return result;
}

OPVET_NOINLINE inline Result<Shape> InferConvTranspose(const ShapeView& x, const ShapeView& w,
                                                       const ShapeView* bias,
                                                       const ConvOptions& options) {
  Result<Shape> result(std::in_place);
  result.Merge(Convolution(x, w, options).Infer<true>(bias, &*result));
  return result;
}

}  // namespace detail

OPVET_INLINE Result<Shape> ConvShape(ShapeView x, ShapeView w, const ConvOptions& options) {
  return detail::InferConv(x, w, nullptr, options);
}

OPVET_INLINE Result<Shape> ConvShape(ShapeView x, ShapeView w, ShapeView bias,
                                     const ConvOptions& options) {
  return detail::InferConv(x, w, &bias, options);
}

OPVET_INLINE Result<Shape> ConvTransposeShape(ShapeView x, ShapeView w,
                                              const ConvOptions& options) {
  return detail::InferConvTranspose(x, w, nullptr, options);
}

OPVET_INLINE Result<Shape> ConvTransposeShape(ShapeView x, ShapeView w, ShapeView bias,
                                              const ConvOptions& options) {
  return detail::InferConvTranspose(x, w, &bias, options);
}

}  // namespace opvet
