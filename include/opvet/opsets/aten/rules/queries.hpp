// Operators that give a number, and assertions.
#pragma once

#include <cstdint>
#include <optional>

#include "opvet/opsets/aten/rules/dtypes.hpp"

namespace opvet::aten::detail::rules {

inline void SymSize(ShapeContext& c) {
  const std::optional<int64_t> dim =
      c.Take(NormalizeAxis(AxisArgument(c, "dim"), c.shape("self").rank()));
  if (dim) SetNumber(c, DType::kInt64, c.size("self", *dim));
}

inline void SymStride(ShapeContext& c) {
  c.Take(NormalizeAxis(AxisArgument(c, "dim"), c.shape("self").rank()));
  SetNumber(c, DType::kInt64, {});
}

inline void SymNumel(ShapeContext& c) { SetNumber(c, DType::kInt64, CountOf(c.shape("self"))); }
inline void StorageOffset(ShapeContext& c) { SetNumber(c, DType::kInt64, {}); }
inline void Truth(ShapeContext& c) { SetNumber(c, DType::kBool, {}); }

inline void AllClose(ShapeContext& c) {
  if (c.Take(Broadcast(c.shape("self"), c.shape("other")))) Truth(c);
}

inline void Item(ShapeContext& c) {
  const DType dtype = c.dtype("self");
  constexpr DType kOfCategory[] = {DType::kBool, DType::kInt64, DType::kFloat64,
                                   DType::kComplex128};
  SetNumber(c, kOfCategory[CategoryOf(dtype)], {});
}

inline void ItemOfOne(ShapeContext& c) {
  if (HasCount(c, "self", 1)) Item(c);
}

/// It reads the first element, of however many.
inline void LocalScalar(ShapeContext& c) {
  if (HasElements(c, c.shape("self"))) Item(c);
}

inline void AssertScalar(ShapeContext& c) {
  if (Size(c, "self") != 0) return;
  c.Merge(Fail(code::kCheckFailed, "", "the assertion fails: {}", {String(c, "assert_msg")}));
}

inline void AssertAsync(ShapeContext& c) { HasCount(c, "self", 1); }

inline void AssertMetadata(ShapeContext& c) {
  if (c.has("size")) HasShape(c, c.shape("a"), Sizes(c, "size"));
  const DType expected = DTypeOr(c, c.dtype("a"));
  if (expected == c.dtype("a")) return;
  c.Merge(Mismatch(code::kDTypeMismatch, "a", "has dtype {}, expected {} from `dtype`",
                   {c.dtype("a"), expected}));
}

inline void ConstrainRange(ShapeContext& c) {
  NotBelow(c, "size", Size(c, "size"), Size(c, "min"));
  NotBelow(c, "max", Size(c, "max"), Size(c, "size"));
}

inline constexpr RuleRow kQueryRules[] = {
    {"sym_size.int size.int", SymSize},
    {"sym_stride.int stride.int", SymStride},
    {"sym_numel.default numel.default", SymNumel},
    {"sym_storage_offset.default", StorageOffset},
    {"sym_is_contiguous.default equal.default", Truth},
    {"allclose.default", AllClose},
    {"item.default", ItemOfOne},
    {"_local_scalar_dense.default", LocalScalar},
    {"_assert_scalar.default", AssertScalar},
    {"_assert_async.default _assert_async.msg", AssertAsync},
    {"_assert_tensor_metadata.default", AssertMetadata},
    {"sym_constrain_range.default sym_constrain_range_for_size.default", ConstrainRange},
};

}  // namespace opvet::aten::detail::rules
