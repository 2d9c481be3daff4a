// A window that slides over the spatial axes, as in convolution and pooling.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "opvet/core/int_list.hpp"
#include "opvet/rules/auto_pad.hpp"
#include "opvet/rules/common.hpp"

namespace opvet::detail {

/// The number of non-spatial axes: batch and channels.
inline constexpr int64_t kPlainAxes = 2;

OPVET_COLD inline Report ExplainSpatialList(std::string_view subject, IntView list, int64_t count,
                                            int64_t lowest) {
  Report report = CheckLength(list, subject, count, "spatial axis");
  return std::move(report.Merge(ExplainBelow(list.label_or(subject), list, lowest)));
}

/// Checks a list that is empty or has an entry of at least `lowest` for each of `count` axes.
OPVET_ALWAYS_INLINE void CheckSpatialList(const char* subject, const IntList& list, int64_t count,
                                          int64_t lowest, Report* report) {
  bool fits = list.empty() || static_cast<int64_t>(list.size()) == count;
  for (const int64_t value : list) fits = fits && value >= lowest;
  if (OPVET_UNLIKELY(!fits)) report->Merge(ExplainSpatialList(subject, list, count, lowest));
}

constexpr int64_t PadsPerAxis(PadOrder order) { return order == PadOrder::kSymmetric ? 1 : 2; }

/// Checks the one list that gives the pads of both ends.
inline Report CheckPads(const IntView& pads, PadOrder order, int64_t count) {
  const auto length = static_cast<int64_t>(pads.size());
  const int64_t per_axis = PadsPerAxis(order);
  // Of an unknown number of axes, it takes the next that is whole.
  const int64_t expected = count == kUnknownRank ? length + length % per_axis : count * per_axis;
  Report report =
      CheckLength(pads, "pads", expected, per_axis == 1 ? "spatial axis" : "end of a spatial axis");
  return std::move(report.Merge(CheckAtLeast(pads, "pads", 0)));
}

/// True if two lists were made from one labelled view, whose faults are to be reported once.
inline bool IsSameList(const IntList& a, const IntList& b) {
  const std::string_view label = IntView(a).label_or({});
  return !label.empty() && label == IntView(b).label_or({}) && a == b;
}

/// `count` is the number of spatial axes, or `kUnknownRank` to leave the lengths unchecked.
template <typename Options>
OPVET_ALWAYS_INLINE Report CheckWindowLists(const Options& options, int64_t count) {
  Report report;
  CheckSpatialList("strides", options.strides, count, 1, &report);
  if (options.pads.empty()) {
    CheckSpatialList("pads_begin", options.pads_begin, count, 0, &report);
    if (!IsSameList(options.pads_begin, options.pads_end)) {
      CheckSpatialList("pads_end", options.pads_end, count, 0, &report);
    }
  } else if (options.pads_begin.empty() && options.pads_end.empty()) {
    report.Merge(CheckPads(options.pads, options.pad_order, count));
  } else {
    report.Merge(Fail(code::kBadArgument, IntView(options.pads).label_or("pads"),
                      "is given beside `pads_begin` or `pads_end`, expected only one form"));
  }
  CheckSpatialList("dilations", options.dilations, count, 1, &report);
  return report;
}

/// The number of spatial axes that the first list with entries implies, or `kUnknownRank`.
template <typename Options>
int64_t ListedAxisCount(const Options& options) {
  for (const IntList* list :
       {&options.strides, &options.pads_begin, &options.pads_end, &options.dilations}) {
    if (!list->empty()) return static_cast<int64_t>(list->size());
  }
  if (options.pads.empty()) return kUnknownRank;
  return CeilDiv(options.pads.size(), PadsPerAxis(options.pad_order)).size();
}

OPVET_ALWAYS_INLINE int64_t EntryOr(const IntList& list, int64_t index, int64_t fallback) {
  return list.empty() ? fallback : list[index];
}

/// The window along one spatial axis, from lists that were checked.
struct Window {
  template <typename Options>
  OPVET_ALWAYS_INLINE Window(const Options& options, int64_t index, Dim kernel_size)
      : kernel(std::move(kernel_size)),
        stride(EntryOr(options.strides, index, 1)),
        dilation(EntryOr(options.dilations, index, 1)),
        same(options.auto_pad == AutoPad::kSameUpper || options.auto_pad == AutoPad::kSameLower) {
    if (options.auto_pad != AutoPad::kExplicit) return;
    const IntList& pads = options.pads;
    if (pads.empty()) {
      pad_begin = EntryOr(options.pads_begin, index, 0);
      pad_end = EntryOr(options.pads_end, index, 0);
    } else if (options.pad_order == PadOrder::kSymmetric) {
      pad_begin = pad_end = pads[index];
    } else if (options.pad_order == PadOrder::kPairs) {
      pad_begin = pads[2 * index];
      pad_end = pads[2 * index + 1];
    } else {
      pad_begin = pads[index];
      pad_end = pads[static_cast<int64_t>(pads.size() / 2) + index];
    }
  }

  /// The dilated kernel size minus both pads.
  Dim Overhang() const { return (kernel - 1) * dilation + 1 - (Dim(pad_begin) + pad_end); }

  Dim kernel;
  int64_t stride;
  int64_t dilation;
  int64_t pad_begin = 0;
  int64_t pad_end = 0;
  bool same;
  bool ceil_mode = false;
  bool keep_last = false;
};

OPVET_COLD inline Report WindowOverflow(ShapeView x, int64_t axis) {
  return Fail(code::kOverflow, x.label_or("x"), "{} has a window at axis {} that overflows int64",
              {x, axis});
}

OPVET_COLD inline Report TooSmallForWindow(ShapeView x, int64_t axis, const Dim& lowest,
                                           const Window& window) {
  return WrongSize(code::kDimMismatch, x.label_or("x"), x, axis, Format("at least {}", {lowest}))
      .WithHelp(Format(
          "the output would be empty, with kernel {}, stride {}, dilation {} and pads {} and {}",
          {window.kernel, window.stride, window.dilation, window.pad_begin, window.pad_end}));
}

/// Refuses a size of 0 at `axis` of `x`, unless the batch may be empty too.
inline Report CheckNotEmpty(const ShapeView& x, int64_t axis) {
  Report report;
  if (OPVET_LIKELY(x.size(axis) > 0) ||
      Require(Condition::AtMost(1, x[axis]) || Condition::Equal(x[0], 0), &report))
    return report;
  return WrongSize(code::kEmptyTensor, x.label_or("x"), x, axis, "> 0")
      .WithHelp("only the batch may be empty");
}

/// Requires `a >= 0` and `b > 0`. A division costs as much as all the rest of a rule, and nearly
/// every stride is 1 or 2.
OPVET_ALWAYS_INLINE int64_t DivideByStride(int64_t a, int64_t b) {
  return b <= 2 ? a >> (b - 1) : a / b;
}

/// Whether each list is empty or has `count` entries.
template <typename Options>
OPVET_ALWAYS_INLINE bool HasWindowLengths(const Options& options, int64_t count) {
  const auto fits = [count](const IntList& list) {
    return static_cast<int64_t>(list.size()) == count || list.empty();
  };
  const bool has_ends = !options.pads_begin.empty() || !options.pads_end.empty();
  // Pads that `auto_pad` overrides are left to the general path to check.
  if (options.auto_pad != AutoPad::kExplicit && (has_ends || !options.pads.empty())) return false;
  const auto pad_count = static_cast<int64_t>(options.pads.size());
  return fits(options.strides) && fits(options.dilations) &&
         (pad_count == 0 ? fits(options.pads_begin) && fits(options.pads_end)
                         : !has_ends && pad_count == count * PadsPerAxis(options.pad_order));
}

/// Fast path: the lists of a convolution as plain arrays, whichever way they were given.
class FastWindows {
 public:
  /// Requires `HasWindowLengths(options, count)`, and `count <= kInlineRank`.
  template <typename Options>
  OPVET_ALWAYS_INLINE FastWindows(const Options& options, int64_t count)
      : strides_(DataOr(options.strides, kOnes)),
        dilations_(DataOr(options.dilations, kOnes)),
        begins_(DataOr(options.pads_begin, kZeros)),
        ends_(DataOr(options.pads_end, kZeros)),
        is_same_(options.auto_pad > AutoPad::kValid) {
    if (options.pads.empty()) return;
    begins_ = ends_ = options.pads.data();
    if (options.pad_order == PadOrder::kBeginsThenEnds) ends_ += count;
    if (options.pad_order != PadOrder::kPairs) return;
    ++ends_;
    step_ = 2;
  }

  /// The output size of spatial axis `index` for a known `size`. Returns 0 to fall back to the
  /// general path if a value is invalid or large enough to overflow.
  OPVET_ALWAYS_INLINE int64_t OutputSize(int64_t index, int64_t size, int64_t kernel) const {
    const int64_t stride = strides_[index];
    const int64_t dilation = dilations_[index];
    const int64_t begin = begins_[index * step_];
    const int64_t end = ends_[index * step_];
    const auto past = [](int64_t value, uint64_t lowest) {
      return static_cast<uint64_t>(value) - lowest;
    };
    const uint64_t bits = past(size, 1) | past(kernel, 1) | past(stride, 1) | past(dilation, 1) |
                          past(begin, 0) | past(end, 0);
    if (bits >> 31U != 0) return 0;
    const int64_t room = size - 1 + (is_same_ ? 0 : begin + end - (kernel - 1) * dilation);
    return room < 0 ? 0 : DivideByStride(room, stride) + 1;
  }

 private:
  static constexpr int64_t kZeros[kInlineRank] = {};
  static constexpr int64_t kOnes[kInlineRank] = {1, 1, 1, 1, 1, 1, 1, 1};

  static const int64_t* DataOr(const IntList& list, const int64_t* fallback) {
    return list.empty() ? fallback : list.data();
  }

  const int64_t* strides_;
  const int64_t* dilations_;
  const int64_t* begins_;
  const int64_t* ends_;
  int64_t step_ = 1;  // from one axis's pad to the next's
  bool is_same_;
};

/// Stores in `*out` the output size of `window` along `axis` of `x`.
inline Report SlideWindow(const ShapeView& x, int64_t axis, const Window& window, Dim* out) {
  const Dim size = x[axis];
  if (window.same) {
    *out = CeilDiv(size, window.stride);
    return CheckNotEmpty(x, axis);
  }
  if (window.stride == 1 && window.Overhang() == 1 && BoundsOf(size).low >= 1) {
    *out = size;  // the commonest case, which needs no algebra
    return {};
  }
  const Dim room = size - window.Overhang();
  if (room.is_invalid()) return WindowOverflow(x, axis);
  const int64_t slack = window.ceil_mode ? window.stride - 1 : 0;
  Report report;
  if (!RequireAtMost(-slack, room, &report)) {
    return TooSmallForWindow(x, axis, window.Overhang() - slack, window);
  }
  const Dim steps = window.ceil_mode ? CeilDiv(room, window.stride) : FloorDiv(room, window.stride);
  *out = steps + 1;
  if (window.ceil_mode && !window.keep_last) {
    // A last window that starts in the end padding is dropped.
    const Dim starts = CeilDiv(size + window.pad_begin, window.stride);
    if (!starts.is_invalid()) *out = Max(steps, Min(*out, starts));
  }
  return out->is_invalid() ? WindowOverflow(x, axis) : std::move(report);
}

}  // namespace opvet::detail
