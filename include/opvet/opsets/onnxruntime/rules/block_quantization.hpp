// Operators on weights of a few bits, in blocks that each have a scale.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "opvet/opsets/onnxruntime/rules/rule.hpp"

namespace opvet::onnx::detail::rules::runtime {

/// A table with a row for each of the `N` columns of the weights. Older models flatten it.
inline bool MatchColumnTable(ShapeContext& c, PortRef input, const Pattern& table,
                             const Pattern& flattened) {
  return c.Match(input, c.shape(input).rank() == 1 ? flattened : table);
}

/// The CPU kernel repacks constant weights without a look at their shape, so the right
/// bytes in another shape only warn.
inline bool MatchPackedWeights(ShapeContext& c) {
  const Pattern pattern = "N blocks block_size*bits/8";
  const Dim bytes = c.Get("N") * c.Get("blocks") * FloorDiv(c.Get("block_size") * c.Get("bits"), 8);
  if (CountOf(c.shape("B")) != bytes) return c.Match("B", pattern);
  ShouldMatch(c, "B", pattern);
  return true;
}

inline void MatMulNBits(OpSchema& op, int /*since*/) {
  Counts(op, {"K", "N", "block_size"});
  IntOneOf(op, "bits", {2, 4, 8});
  AddRule(op, [](ShapeContext& c) {
    if (!CheckBlockSize(c) || !c.Match("A", "*rows K")) return;
    c.Bind("blocks", CeilDiv(c.Get("K"), c.Get("block_size")));
    // A wrong attribute conflicts with every table, so stop at the first.
    if (!MatchPackedWeights(c)) return;
    MatchColumnTable(c, "scales", "N blocks", "N*blocks");
    if (c.dtype("zero_points") == DType::kUInt8) {
      MatchColumnTable(c, "zero_points", "N (blocks*bits+7)//8", "N*((blocks*bits+7)//8)");
    } else if (c.dtype("zero_points") != DType::kUnknown &&
               SameDType(c, "zero_points", c.dtype("zero_points"), c.dtype("scales"), "scales")) {
      MatchColumnTable(c, "zero_points", "N blocks", "N*blocks");
    }
    if (c.Match("g_idx", "K | blocks*block_size")) ElementsUpTo(c, "g_idx", c.Get("blocks") - 1);
    c.Match("bias", "N");
    c.SetPattern("Y", "*rows N");
  });
}

/// A vector that the kernel reads as a flat buffer, so that it runs with any excess.
inline void CheckBuffer(ShapeContext& c, std::string_view input, const Dim& needed,
                        std::string_view each) {
  const Dim count = CountOf(c.shape(input));
  const auto check = [&] { CountIs(c, input, count, needed, each); };
  c.Require(Condition::AtMost(needed, count)) ? void(c.OnlyWarn(check)) : check();
}

inline void MatMulBnb4(OpSchema& op, int /*since*/) {
  Counts(op, {"K", "N", "block_size"});
  IntBetween(op, "quant_type", 0, 1);
  AddRule(op, [](ShapeContext& c) {
    const bool is_transposed = IsSet(c, "transB");
    if (!CheckBlockSize(c) || !c.Match("A", is_transposed ? "*rows K" : "*rows N")) return;
    const Dim weights = c.Get("N") * c.Get("K");
    CheckBuffer(c, "B", CeilDiv(weights, 2), "pair of weights");
    if (c.ok()) CheckBuffer(c, "absmax", CeilDiv(weights, c.Get("block_size")), "block");
    c.SetPattern("Y", is_transposed ? "*rows N" : "*rows K");
  });
}

inline void GatherBlockQuantized(OpSchema& op, int /*since*/) {
  Counts(op, {"block_size"});
  IntOneOf(op, "bits", {4, 8});
  AddRule(op, [](ShapeContext& c) {
    Shape table(c.shape("data"));
    if (!CheckBlockSize(c) || !c.RankAtLeast("data", 2)) return;
    const std::optional<int64_t> gathered = c.NormalizeAxis("gather_axis", table.rank());
    const std::optional<int64_t> axis = c.NormalizeAxis("quantize_axis", table.rank());
    if (!gathered || !axis) return;

    // A uint8 packs several values, while the shape of an int4 tensor counts each.
    Dim per_element = c.dtype("data") == DType::kUnknown ? Dim() : 1;
    if (c.dtype("data") == DType::kUInt8) {
      per_element = 8 / IntAttr(c, "bits");
      c.Require(*gathered == 0, "gather_axis", "must be the first axis of uint8 data");
      c.Require(*axis == table.rank() - 1, "quantize_axis", "must be the last axis of uint8 data");
    }
    table[*axis] = table[*axis] * per_element;
    Shape blocks = table;
    blocks[*axis] = CeilDiv(table[*axis], IntAttr(c, "block_size"));
    if (!c.ok() || !c.ShapeIs("scales", blocks, "data")) return;
    blocks[*axis] = CeilDiv(blocks[*axis], per_element);
    c.ShapeIs("zero_points", blocks, "scales");
    if (c.SetShape("output", GatherShape(table, c.shape("indices"), *gathered)))
      AreIndices(c, "indices", table[*gathered]);
  });
}

inline constexpr Rule kBlockQuantizationRules[] = {{"GatherBlockQuantized", GatherBlockQuantized},
                                                   {"MatMulBnb4", MatMulBnb4},
                                                   {"MatMulNBits", MatMulNBits}};

}  // namespace opvet::onnx::detail::rules::runtime
