// Fourier transforms and window functions. A signal's last axis has size 1 if it is real, and 2 if
// it is complex.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "opvet/opsets/onnx/quirks/inputs.hpp"
#include "opvet/opsets/onnx/rules/attr_limits.hpp"

namespace opvet::onnx::detail::rules {

/// How many bins a transform of `length` samples has.
inline Dim Bins(const Dim& length, bool onesided) {
  return onesided ? FloorDiv(length, 2) + 1 : length;
}

/// `IntInput`, but warns of a one-element vector, which ONNX rejects if it is an initializer.
inline Dim ScalarInput(ShapeContext& c, std::string_view name, int64_t lowest = INT64_MIN) {
  if (c.shape(name).rank() == 1 && c.size(name, 0) == 1) IsScalar(c, name);
  return IntInput(c, name, lowest);
}

inline void InferDft(ShapeContext& c, int version) {
  const ShapeView input = c.shape("input");
  const int64_t rank = input.rank();
  const bool onesided = IntAttr(c, "onesided") != 0;
  const bool to_real = onesided && IntAttr(c, "inverse") != 0;
  Dim length = ScalarInput(c, "dft_length", 1);
  const Dim given = version < 20 ? c.integer("axis") : c.has("axis") ? ScalarInput(c, "axis") : -2;
  if (!c.RankAtLeast("input", 2) || !c.Match("input", "... parts")) return;
  if (c.Where("parts", Between(1, 2)) && onesided &&
      !c.Require(Condition::Equal(c.Get("parts"), to_real ? 2 : 1))) {
    c.Merge(
        SizeMismatch(code::kDimMismatch, input, rank - 1, to_real ? 2 : 1)
            .WithHelp("a one-sided transform takes real numbers, and its inverse complex ones"));
  }
  if (!c.ok() || rank == kUnknownRank) return;

  Shape& out = c.output(0).shape = input;
  if (!given.is_known() && (onesided || c.has("dft_length"))) out = Shape::OfRank(rank);
  out[rank - 1] = to_real ? 1 : 2;
  const std::optional<int64_t> axis =
      given.is_known() ? c.Take(NormalizeAxis(given.size(), rank)) : std::nullopt;
  if (!axis) return;
  if (*axis == rank - 1) {
    c.Merge(Mismatch(code::kAxisOutOfRange, "axis", "is {}, expected {}",
                     {given, "an axis before the last, which holds the parts of a number"}));
    return;
  }
  if (!c.has("dft_length"))
    length = !to_real ? out[*axis] : IsPositive(out[*axis]) ? (out[*axis] - 1) * 2 : Dim();
  out[*axis] = Bins(length, onesided && !to_real);
  // ONNX Runtime takes a matrix for a batch of real signals, and reads any other flag its own way.
  const auto is_flag = [&c](std::string_view name) { return Between(0, 1)(IntAttr(c, name)); };
  if (rank == 2 || !is_flag("inverse") || !is_flag("onesided")) out = Shape::UnknownRank();
}

inline void Dft(OpSchema& op, int since) {
  Flags(op, {"inverse", "onesided"});
  AddRule(op, since, InferDft);
}

inline void Stft(OpSchema& op, int /*since*/) {
  Flags(op, {"onesided"});
  AddRule(op, [](ShapeContext& c) {
    // PyTorch's exporter leaves out the last axis of a real signal.
    if (c.shape("signal").rank() == 2) c.OnlyWarn([&c] { c.RankIs("signal", 3); });
    c.Match("signal", "batch samples parts | batch samples");
    c.Where("parts", Between(1, 2));
    if (!c.has("window") && !c.has("frame_length")) {
      c.Merge(Warn(code::kMissingTensor, "frame_length", "is missing, and so is `window`")
                  .WithHelp("ONNX Runtime needs one of them"));
    }
    const Dim step = IntInput(c, "frame_step", 1);
    c.Bind("frame_length", ScalarInput(c, "frame_length", 1));
    if (!c.Match("window", "frame_length") || !c.ok()) return;
    const Dim frame = c.Get("frame_length");
    if (!c.Where("samples", AtLeast(frame))) return;
    c.output(0).shape = {c.Get("batch"), FloorDiv(c.Get("samples") - frame, step) + 1,
                         Bins(frame, IntAttr(c, "onesided") != 0), 2};
  });
}

inline void CosineWindow(OpSchema& op, int /*since*/) {
  Flags(op, {"periodic"});
  AddRule(op, [](ShapeContext& c) {
    SetDTypeFrom(c, "output_datatype");
    if (c.RankIs("size", 0)) c.output(0).shape = {IntInput(c, "size", 1)};
  });
}

inline void MelWeightMatrix(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    SetDTypeFrom(c, "output_datatype");
    if (!c.RankIs("num_mel_bins", 0) || !c.RankIs("dft_length", 0)) return;
    const Dim bands = IntInput(c, "num_mel_bins", 0);
    c.output(0).shape = {Bins(IntInput(c, "dft_length", 1), /*onesided=*/true), bands};
    IntInput(c, "sample_rate", 1);
    const double lower = RealInput(c, "lower_edge_hertz").value_or(0);
    c.Value("lower_edge_hertz", lower, AtLeast(0.0));
    c.Value("upper_edge_hertz", RealInput(c, "upper_edge_hertz").value_or(lower), AtLeast(lower));
  });
}

inline constexpr Rule kSignalRules[] = {
    {"BlackmanWindow", CosineWindow},     {"DFT", Dft},
    {"HammingWindow", CosineWindow},      {"HannWindow", CosineWindow},
    {"MelWeightMatrix", MelWeightMatrix}, {"STFT", Stft}};

}  // namespace opvet::onnx::detail::rules
