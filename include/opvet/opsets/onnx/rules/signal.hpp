// Fourier transforms and window functions. A signal's last axis has size 1 if it is real, and 2 if
// it is complex.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "opvet/opsets/onnx/rules/operands.hpp"

namespace opvet::onnx::detail::rules {

/// How many bins a transform of `length` samples has.
inline Dim Bins(const Dim& length, bool onesided) {
  if (!onesided) return length;
  return length.is_known() ? Dim(length.size() / 2 + 1) : Dim();
}

/// `IntOperand`, but warns of a one-element vector, which ONNX rejects if it is an initializer.
inline Dim ScalarOperand(ShapeContext& c, size_t input, int64_t lowest = kLowest<int64_t>) {
  if (c.shape(input).rank() == 1 && c.shape(input).size(0) == 1) {
    c.Merge(Tolerate(WrongRank(NameOf(c, input), c.shape(input), "0")));
  }
  return IntOperand(c, input, lowest);
}

inline void DftRule(ShapeContext& c, int version) {
  const bool onesided = IntAttr(c, "onesided") != 0;
  const bool to_real = onesided && IntAttr(c, "inverse") != 0;
  Dim length = ScalarOperand(c, 1, 1);
  const Dim given =
      c.has_input(2) ? ScalarOperand(c, 2) : IntAttr(c, "axis", version < 20 ? 1 : -2);
  if (!RankAtLeast(c, 0, 2) || !c.Match(0, "... parts")) return;
  if (c.Where("parts", Between(1, 2)) && onesided && Conflict(c.Get("parts"), to_real ? 2 : 1)) {
    c.Merge(
        WrongSize(code::kDimMismatch, "input", c.shape(0), c.shape(0).rank() - 1,
                  to_real ? "2" : "1")
            .WithHelp("a one-sided transform takes real numbers, and its inverse complex ones"));
  }
  const int64_t rank = c.shape(0).rank();
  if (!c.ok() || rank == kUnknownRank) return;

  Shape& out = c.output(0).shape = Shape(c.shape(0));
  if (!given.is_known() && (onesided || c.has_input(1))) out = Shape::OfRank(rank);
  out[rank - 1] = to_real ? 1 : 2;
  const std::optional<int64_t> axis = given.is_known() ? Axis(c, given.size(), rank) : std::nullopt;
  if (!axis) return;
  if (*axis == rank - 1) {
    c.Merge(Mismatch(code::kAxisOutOfRange, "axis", "is {}, expected {}",
                     {given, "an axis before the last, which holds the parts of a number"}));
    return;
  }
  if (!c.has_input(1)) {
    length = out[*axis];
    if (to_real) {
      length = length.size() > 0 ? MultiplySizes(length.size() - 1, 2).value_or(Dim()) : Dim();
    }
  }
  out[*axis] = Bins(length, onesided && !to_real);
}

inline void Dft(OpSchema& op, int since) {
  Flags(op, {"inverse", "onesided"});
  SetRule(op, since, DftRule);
}

inline void Stft(OpSchema& op, int /*since*/) {
  Flags(op, {"onesided"});
  SetRule(op, [](ShapeContext& c) {
    const bool onesided = IntAttr(c, "onesided") != 0;
    // PyTorch's exporter leaves out the last axis of a real signal.
    if (c.shape(0).rank() == 2) c.Merge(Tolerate(WrongRank("signal", c.shape(0), "3")));
    if (c.Match(0, "batch samples parts | batch samples")) c.Where("parts", Between(1, 2));
    if (!c.has_input(2) && !c.has_input(3)) {
      c.Merge(Warn(code::kMissingTensor, "frame_length", "is missing, and so is `window`")
                  .WithHelp("ONNX Runtime needs one of them"));
    }
    const Dim step = IntOperand(c, 1, 1);
    c.Bind("frame_length", ScalarOperand(c, 3, 1));
    if (!c.Match(2, "frame_length") || !c.ok()) return;
    const Dim frame = c.Get("frame_length");
    const Dim samples = c.Get("samples");
    if (!c.Where("samples", AtLeast(frame))) return;
    const bool is_known = samples.is_known() && frame.is_known() && step.is_known();
    const Dim frames =
        is_known ? AddSizes((samples.size() - frame.size()) / step.size(), 1).value_or(Dim())
                 : Dim();
    c.output(0).shape = {c.Get("batch"), frames, Bins(frame, onesided), 2};
  });
}

inline void CosineWindow(OpSchema& op, int /*since*/) {
  Flags(op, {"periodic"});
  SetRule(op, [](ShapeContext& c) {
    SetDTypeFrom(c, "output_datatype");
    if (RankIs(c, 0, 0)) c.output(0).shape = {IntOperand(c, 0, 1)};
  });
}

inline void MelWeightMatrix(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) {
    SetDTypeFrom(c, "output_datatype");
    if (!RankIs(c, 0, 0) || !RankIs(c, 1, 0)) return;
    const Dim bands = IntOperand(c, 0, 0);
    c.output(0).shape = {Bins(IntOperand(c, 1, 1), /*onesided=*/true), bands};
    IntOperand(c, 2, 1);
    const double lower = RealOperand(c, 3).value_or(0);
    c.Value("lower_edge_hertz", lower, AtLeast(0.0));
    c.Value("upper_edge_hertz", RealOperand(c, 4).value_or(lower), AtLeast(lower));
  });
}

inline constexpr Rule kSignalRules[] = {
    {"BlackmanWindow", CosineWindow},     {"DFT", Dft},
    {"HammingWindow", CosineWindow},      {"HannWindow", CosineWindow},
    {"MelWeightMatrix", MelWeightMatrix}, {"STFT", Stft}};

}  // namespace opvet::onnx::detail::rules
