// Fourier transforms and recurrent layers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "opvet/opsets/aten/rules/dtypes.hpp"

namespace opvet::aten::detail::rules {

/// The last of the axes that are transformed, none of which is empty.
inline std::optional<int64_t> LastTransformedAxis(ShapeContext& c) {
  const std::optional<IntList> dims = c.Take(NormalizeAxes(Ints(c, "dim"), c.shape("self").rank()));
  if (!dims || !c.Value("dim", *dims, NonEmpty())) return std::nullopt;
  for (const int64_t dim : *dims) AxisAtLeast(c, c.shape("self"), dim, 1);
  return (*dims)[dims->size() - 1];
}

inline void FftRealToComplex(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const std::optional<int64_t> last = LastTransformedAxis(c);
  if (!last || !DTypeIn(c, "self", kFloatingTypes)) return;
  const Dim size = Flag(c, "onesided") ? FloorDiv(self[*last], 2) + 1 : self[*last];
  SetResult(c, ToComplex(DTypeOf(c, "self")), WithSize(self, *last, size));
}

inline void FftComplexToReal(ShapeContext& c) {
  const std::optional<int64_t> last = LastTransformedAxis(c);
  const Dim size = Size(c, "last_dim_size");
  if (!last || !DTypeIn(c, "self", kComplexTypes) || !NotBelow(c, "last_dim_size", size, 1)) return;
  AxisAtLeast(c, c.shape("self"), *last, FloorDiv(size, 2) + 1);  // some backends ignore the rest
  SetResult(c, ToReal(c.dtype("self")), WithSize(c.shape("self"), *last, size));
}

inline void FftComplexToComplex(ShapeContext& c) {
  c.Take(NormalizeAxes(Ints(c, "dim"), c.shape("self").rank()));
  if (DTypeIn(c, "self", kComplexTypes)) KeepInput(c);
}

/// A stack of recurrent layers. The results are each step's output, then the final states.
inline void Recurrent(ShapeContext& c, size_t state_count) {
  const size_t first = c.input_index("hx");
  const bool is_batch_first = Flag(c, "batch_first");
  const int64_t directions = Flag(c, "bidirectional") ? 2 : 1;
  const Dim layers = Size(c, "num_layers");
  if (!NotBelow(c, "num_layers", layers, 1) || !c.Bind("states", layers * directions)) return;
  if (!c.Match("input", is_batch_first ? "batch steps features" : "steps batch features")) return;
  for (size_t i = 0; i < state_count; ++i) {
    if (c.Match(first + i, "states batch _")) c.output(1 + i) = c.input(first + i);
  }
  if (c.has("params")) c.Match(c.input_index("params"), "_ features");
  SetLikeInput(c, WithSize(c.shape("input"), 2, c.size(first, 2) * directions));
}

inline void Rnn(ShapeContext& c) { Recurrent(c, 1); }

inline void Lstm(ShapeContext& c) {
  const size_t count = c.shapes("hx").size();
  if (count == 2) return Recurrent(c, 2);
  c.Merge(Mismatch(code::kWrongInputCount, "hx", "has a length of {}, expected {}", {count, 2}));
}

inline constexpr RuleRow kSequenceRules[] = {
    {"_fft_r2c", FftRealToComplex},
    {"_fft_c2r", FftComplexToReal},
    {"_fft_c2c", FftComplexToComplex},
    {"gru.input rnn_tanh.input rnn_relu.input", Rnn},
    {"lstm.input", Lstm},
};

}  // namespace opvet::aten::detail::rules
