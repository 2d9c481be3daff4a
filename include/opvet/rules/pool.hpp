#pragma once

#include "opvet/core/shape.hpp"
#include "opvet/rules/auto_pad.hpp"

namespace opvet {

/// Each list is empty or has an entry for each spatial axis. Errors call one that was assigned a
/// labelled view by its label.
struct PoolOptions {
  IntList strides;     ///< 1 if empty
  IntList pads_begin;  ///< 0 if empty
  IntList pads_end;    ///< 0 if empty
  IntList dilations;   ///< 1 if empty
  AutoPad auto_pad = AutoPad::kExplicit;
  bool channels_last = false;  ///< `x` is [N, ..., C] rather than [N, C, ...]
  bool ceil_mode = false;      ///< with explicit pads, a partial last window counts
  bool global = false;         ///< each spatial size becomes 1; the kernel and lists are unused
  bool adaptive = false;       ///< the kernel is the output's spatial sizes; the lists are unused
  bool limit_pads = false;     ///< a pad is at most half the kernel, as in PyTorch
  /// With `ceil_mode`, a last window that starts in the end padding counts too, as in Paddle.
  bool keep_last_window = false;
  IntList pads = {};  ///< in place of `pads_begin` and `pads_end`
  PadOrder pad_order = PadOrder::kSymmetric;
};

/// The shape of a max, average or Lp pool of `x` [N, C, ...].
Result<Shape> PoolShape(ShapeView x, IntView kernel, const PoolOptions& options = {});

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/rules/pool.ipp"
#endif
