// Reductions, scans, softmax and sorting.
#pragma once

#include <cmath>
#include <optional>

#include "opvet/opsets/aten/rules/dtypes.hpp"

namespace opvet::aten::detail::rules {

/// The first input reduced over `dim`, or over all axes if that is absent or empty.
inline Result<Shape> Reduced(ShapeContext& c, bool needs_elements = false) {
  ReduceOptions options;
  options.keep_dims = Flag(c, "keepdim");
  options.empty_means_all = options.allow_scalar_axis = true;
  options.needs_elements = needs_elements;
  return ReduceShape(c.shape(0), Has(c, "dim") ? Ints(c, "dim") : IntList(), options);
}

/// Integers are summed and multiplied as int64.
inline DType AccumulatedType(const ShapeContext& c) {
  return RequestedOr(c,
                     kIntegralTypes.contains(c.dtype("self")) ? DType::kInt64 : DTypeOf(c, "self"));
}

inline void Sum(ShapeContext& c) { SetResult(c, AccumulatedType(c), Reduced(c)); }

inline void Mean(ShapeContext& c) {
  const DType dtype = DTypeOr(c, DTypeOf(c, "self"));
  c.Merge(ValidateDType(c.has("dtype") ? "dtype" : "self", dtype, kInexactTypes));
  SetResult(c, dtype, Reduced(c));
}

/// With the mean as a second result, if there is one.
inline void Variance(ShapeContext& c) {
  DTypeIn(c, "self", kInexactTypes);
  SetResult(c, ToReal(DTypeOf(c, "self")), Reduced(c));
  if (c.output_count() == 2) SetResult(c, 1, DTypeOf(c, "self"), c.output(0).shape);
}

inline void AnyOrAll(ShapeContext& c) {
  const bool keeps_bytes = c.dtype("self") == DType::kUInt8 && !c.Declares("out");
  SetResult(c, keeps_bytes ? DType::kUInt8 : DType::kBool, Reduced(c));
}

/// These overloads reduce nothing if `dim` is empty.
inline void AnyOrAllOverDims(ShapeContext& c) {
  AnyOrAll(c);
  if (c.has("dim") && Ints(c, "dim").empty()) c.SetShape(0, Shape(c.shape("self")));
}

inline void CountNonzero(ShapeContext& c) { SetResult(c, DType::kInt64, Reduced(c)); }

/// With the indices as a second result, if there is one.
inline void Extremum(ShapeContext& c) {
  HasKernel(c, "self", kOrderedTypes);
  SetLikeInput(c, Reduced(c, /*needs_elements=*/true));
  if (c.output_count() == 2) SetResult(c, 1, DType::kInt64, c.output(0).shape);
}

inline void Aminmax(ShapeContext& c) {
  Extremum(c);
  c.output(1) = c.output(0);
}

inline void ArgExtremum(ShapeContext& c) {
  HasKernel(c, "self", kRealTypes);
  SetResult(c, DType::kInt64, Reduced(c, /*needs_elements=*/true));
}

/// The median of no elements is NaN.
inline void MedianOfAll(ShapeContext& c) { SetLikeInput(c, Shape{}); }

inline void Kthvalue(ShapeContext& c) {
  Extremum(c);
  const ShapeView self = c.shape("self");
  if (c.ok()) InRange(c, "k", Size(c, "k"), 1, SizeAt(self, *Axis(c, "dim", self.rank())), self);
}

inline void Logsumexp(ShapeContext& c) { SetResult(c, ToFloat(DTypeOf(c, "self")), Reduced(c)); }

inline void VectorNorm(ShapeContext& c) {
  const DType input = DTypeOf(c, "self");
  const DType dtype = DTypeOr(c, input);
  if (!DTypeIn(c, "self", kInexactTypes)) return;
  const Result<DType> wider = PromoteTypes(input, dtype);
  if (CategoryOf(dtype) != CategoryOf(input) || !wider.ok() ||
      (*wider != dtype && !IsAutocast(c))) {
    c.Merge(Mismatch(code::kDTypeMismatch, "dtype",
                     "is {}, expected {} from `self`, or a wider type", {dtype, input}));
  }
  // These orders have no identity.
  const double order = Real(c, "ord").value_or(2);
  SetResult(c, ToReal(dtype), Reduced(c, /*needs_elements=*/order < 0 || std::isinf(order)));
}

inline void Norm(ShapeContext& c) {
  if (Has(c, "dtype")) c.Merge(ValidateDType("dtype", DTypeOr(c, kDefaultFloat), kInexactTypes));
  if (!Has(c, "dtype")) DTypeIn(c, "self", kInexactTypes);
  SetResult(c, ToReal(DTypeOr(c, DTypeOf(c, "self"))), Reduced(c));
}

/// The result has the shape of the first input, of which `dim` is an axis.
inline void AlongAxis(ShapeContext& c, DType dtype) {
  if (Axis(c, "dim", c.shape(0).rank())) SetResult(c, dtype, Shape(c.shape(0)));
}

inline void Cumulative(ShapeContext& c) { AlongAxis(c, AccumulatedType(c)); }

inline void Logcumsumexp(ShapeContext& c) {
  if (HasKernel(c, "self", kInexactTypes)) AlongAxis(c, DTypeOf(c, "self"));
}

inline void Softmax(ShapeContext& c) {
  if (Flag(c, "half_to_float")) {
    if (DTypeIn(c, "self", kReducedFloats)) AlongAxis(c, DType::kFloat32);
    return;
  }
  const DType dtype = DTypeOr(c, DTypeOf(c, "self"));
  if (!IsEmpty(c.shape("self"))) {
    c.Merge(ValidateDType(Has(c, "dtype") ? "dtype" : "self", dtype, kFloatingTypes));
  }
  AlongAxis(c, dtype);
}

inline void SoftmaxBackward(ShapeContext& c) {
  const DType dtype = DTypeOf(c, "grad_output");
  const bool was_widened =
      dtype == DType::kFloat32 && c.attrs().Get<DType>("input_dtype") == DType::kFloat16;
  if (c.SameShape("output", "grad_output")) AlongAxis(c, was_widened ? DType::kFloat16 : dtype);
}

/// Values and their indices.
inline void Sort(ShapeContext& c) {
  HasKernel(c, "self", kOrderedTypes);
  AlongAxis(c, DTypeOf(c, "self"));
  SetResult(c, 1, DType::kInt64, Shape(c.shape("self")));
}

inline void Argsort(ShapeContext& c) {
  if (HasKernel(c, "self", kOrderedTypes)) AlongAxis(c, DType::kInt64);
}

inline void Topk(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const std::optional<int64_t> dim = Axis(c, "dim", self.rank());
  const Dim k = Size(c, "k");
  if (!dim || !InRange(c, "k", k, 0, SizeAt(self, *dim), self)) return;
  HasKernel(c, "self", kOrderedTypes);
  SetLikeInput(c, WithSize(self, *dim, k));
  SetResult(c, 1, DType::kInt64, WithSize(self, *dim, k));
}

inline void Diff(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const Dim n = Size(c, "n");
  if (!c.RankAtLeast("self", 1) || !NotBelow(c, "n", n, 0)) return;
  if (n == 0 && !c.has("prepend") && !c.has("append")) return KeepInput(c);
  const std::optional<int64_t> dim = Axis(c, "dim", self.rank());
  if (!dim) return;
  Dim size = self[*dim];
  for (const std::string_view extra : {"prepend", "append"}) {
    if (!c.has(extra) || !c.SameRank(extra, "self")) continue;
    HasShape(c, c.shape(extra), WithSize(self, *dim, c.size(extra, *dim)), self);
    size = size + c.size(extra, *dim);
  }
  if (n == 0) return KeepInput(c);
  SetResult(c, Promoted(c, {"self", "prepend", "append"}), WithSize(self, *dim, Max(size - n, 0)));
}

inline constexpr RuleRow kReductionRules[] = {
    {"sum nansum prod", Sum},
    {"mean nanmean", Mean},
    {"var std var_mean std_mean", Variance},
    {"any all", AnyOrAll},
    {"any.dims all.dims", AnyOrAllOverDims},
    {"count_nonzero", CountNonzero},
    {"amax amin max min mode median.dim nanmedian.dim", Extremum},
    {"aminmax", Aminmax},
    {"argmax argmin", ArgExtremum},
    {"median.default nanmedian.default", MedianOfAll},
    {"kthvalue", Kthvalue},
    {"logsumexp special_logsumexp", Logsumexp},
    {"linalg_vector_norm", VectorNorm},
    {"norm", Norm},
    {"cumsum cumprod", Cumulative},
    {"logcumsumexp", Logcumsumexp},
    {"softmax log_softmax _softmax _log_softmax _safe_softmax special_softmax special_log_softmax",
     Softmax},
    {"_softmax_backward_data _log_softmax_backward_data", SoftmaxBackward},
    {"sort cummax cummin", Sort},
    {"argsort", Argsort},
    {"topk", Topk},
    {"diff", Diff},
};

}  // namespace opvet::aten::detail::rules
