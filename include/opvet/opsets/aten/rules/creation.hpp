// Operators that make a new tensor, or copy one.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opvet/opsets/aten/rules/reshaping.hpp"

namespace opvet::aten::detail::rules {

/// The channels-last formats are for one rank each.
inline void SetNew(ShapeContext& c, DType dtype, const Shape& shape) {
  const std::string_view format = Has(c, "memory_format") ? String(c, "memory_format") : "";
  const int64_t rank = format == "channels_last"      ? 4
                       : format == "channels_last_3d" ? 5
                                                      : shape.rank();
  if (shape.rank() != rank) {
    c.Merge(Mismatch(code::kRankMismatch, "memory_format",
                     "is \"{2}\" for a tensor of rank {0}, expected rank {1}",
                     {shape.rank(), rank, format}));
  }
  SetResult(c, dtype, shape);
}

inline void Convert(ShapeContext& c) { SetNew(c, RequestedOr(c, DTypeOf(c, 0)), c.shape(0)); }
inline void ConvertAs(ShapeContext& c) { SetNew(c, DTypeOf(c, "other"), c.shape("self")); }

inline void Copy(ShapeContext& c) {
  if (c.BroadcastsTo("src", c.shape("self"))) KeepInput(c);
}

inline void NewOfSize(ShapeContext& c, DType fallback) {
  SetNew(c, RequestedOr(c, fallback),
         c.Declares("stride") ? StridedShape(c) : ShapeArgument(c, "size"));
}

inline void Empty(ShapeContext& c) { NewOfSize(c, kDefaultFloat); }
inline void NewLike(ShapeContext& c) { NewOfSize(c, DTypeOf(c, "self")); }
inline void Full(ShapeContext& c) { NewOfSize(c, DTypeOfNumber(c, "fill_value")); }
inline void ScalarTensor(ShapeContext& c) { SetResult(c, RequestedOr(c, kDefaultFloat), Shape{}); }

inline void EmptyPermuted(ShapeContext& c) {
  Empty(c);
  if (c.ok()) c.Take(TransposeShape(Sizes(c, "size"), Ints(c, "physical_layout")));
}

inline void Rand(ShapeContext& c) {
  Empty(c);
  if (!IsEmpty(c.output(0).shape))
    c.Merge(ValidateDType("dtype", c.output(0).dtype, kInexactTypes));
}

inline void Bernoulli(ShapeContext& c) {
  if (c.attrs().Declares("p")) {
    if (!IsEmpty(c.shape(0))) IsProbability(c, "p");
  } else if (Has(c, "p")) {
    c.BroadcastsTo("p", c.shape(0));
  }
  SetResult(c, RequestedOr(c, DTypeOf(c, 0)), Shape(c.shape(0)));
}

/// `high` is excluded, so it is above `low`.
inline bool HasIntegers(ShapeContext& c) {
  const Dim low = c.Declares("low") ? Size(c, "low") : Dim(0);
  return !c.attrs().Declares("high") || NotBelow(c, "high", Size(c, "high"), low + 1);
}

inline void Randint(ShapeContext& c) {
  if (HasIntegers(c)) NewOfSize(c, DType::kInt64);
}

inline void RandintLike(ShapeContext& c) {
  if (!c.attrs().Declares("high")) c.RankIs("high", 0);
  if (HasIntegers(c)) Convert(c);
}

inline void Randperm(ShapeContext& c) {
  const Dim n = Size(c, "n");
  if (NotBelow(c, "n", n, 0)) SetResult(c, RequestedOr(c, DType::kInt64), Shape{n});
}

inline void Multinomial(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const Dim count = Size(c, "num_samples");
  if (!DTypeIn(c, "self", kFloatingTypes) || !c.RankBetween("self", 1, 2)) return;
  const Dim most = Flag(c, "replacement") ? Dim(INT64_MAX) : c.size("self", -1);
  if (!InRange(c, "num_samples", count, 1, most, self)) return;
  SetResult(c, DType::kInt64, WithSize(self, self.rank() - 1, count));
}

inline void Eye(ShapeContext& c) {
  const Dim n = Size(c, "n");
  const Dim m = c.Declares("m") ? Size(c, "m") : n;
  if (!NotBelow(c, "n", n, 0) || !NotBelow(c, "m", m, 0)) return;
  SetResult(c, RequestedOr(c, kDefaultFloat), Shape{n, m});
}

/// An `out` tensor keeps its shape if it has the right number of elements.
inline void SetRange(ShapeContext& c, DType dtype, const Dim& length) {
  const bool keeps_shape = c.Declares("out") && CountOf(c.shape("out")) == length;
  SetResult(c, dtype, keeps_shape ? Shape(c.shape("out")) : Shape{length});
}

inline void Linspace(ShapeContext& c) {
  bool is_complex = false;
  for (const std::string_view name : {"start", "end"}) {
    if (!c.attrs().Declares(name)) c.RankIs(name, 0);
    is_complex = is_complex || DTypeOfNumber(c, name) == DType::kComplex64;
  }
  if (!NotBelow(c, "steps", Size(c, "steps"), 0)) return;
  SetRange(c, RequestedOr(c, is_complex ? DType::kComplex64 : kDefaultFloat), Size(c, "steps"));
}

inline void Window(ShapeContext& c) {
  const Dim length = Size(c, "window_length");
  if (Has(c, "dtype")) c.Merge(ValidateDType("dtype", DTypeOr(c, kDefaultFloat), kInexactTypes));
  if (NotBelow(c, "window_length", length, 0))
    SetResult(c, RequestedOr(c, kDefaultFloat), Shape{length});
}

/// An argument of a range of int64, which drops any fraction.
inline Dim Truncated(const ShapeContext& c, std::string_view name, int64_t fallback) {
  if (!c.Declares(name)) return fallback;
  if (DTypeOfNumber(c, name) != kDefaultFloat) return Size(c, name);
  const std::optional<double> real = Real(c, name);
  const std::optional<int64_t> whole =
      real ? Scalar(std::trunc(*real)).To<int64_t>() : std::nullopt;
  return whole ? Dim(*whole) : Dim();
}

inline Dim IntegerRangeLength(ShapeContext& c) {
  const Dim start = Truncated(c, "start", 0);
  const Dim step = Truncated(c, "step", 1);
  const Dim end = Truncated(c, "end", 0);
  if (!c.Require(step != 0, "step", "is 0 as an integer")) return {};
  if (IsAtMost(1, step)) NotBelow(c, "end", end, start);
  if (IsAtMost(step, -1)) NotBelow(c, "start", start, end);
  return CeilDiv(end - start, step);
}

inline Dim RealRangeLength(ShapeContext& c) {
  const std::optional<double> start = c.Declares("start") ? Real(c, "start") : 0;
  const std::optional<double> step = c.Declares("step") ? Real(c, "step") : 1;
  const std::optional<double> end = Real(c, "end");
  if (!start || !step || !end) return {};
  const double steps = (*end - *start) / *step;
  const std::optional<int64_t> length = Scalar(std::ceil(steps)).To<int64_t>();
  if (length && steps >= 0) return *length;
  c.Merge(Fail(code::kOutOfRange, "end", "is {}, which steps of {} from {} do not reach",
               {*end, *step, *start}));
  return {};
}

inline void Arange(ShapeContext& c) {
  bool is_integral = true;
  for (const std::string_view name : {"start", "end", "step"}) {
    is_integral =
        is_integral && (!c.Declares(name) || kIntegralTypes.contains(DTypeOfNumber(c, name)));
  }
  if (c.Declares("step") && !c.Require(Real(c, "step") != 0.0, "step", "is 0")) return;
  const DType dtype = RequestedOr(c, is_integral ? DType::kInt64 : kDefaultFloat);
  SetRange(c, dtype,
           is_integral || dtype == DType::kInt64 ? IntegerRangeLength(c) : RealRangeLength(c));
}

inline constexpr RuleRow kCreationRules[] = {
    {"alias detach detach_ lift lift_fresh _conj conj _neg_view resolve_conj resolve_neg zero "
     "requires_grad_ uniform normal_ normal_functional exponential",
     KeepInput},
    {"clone contiguous _to_copy to.dtype to.device to.dtype_layout empty_like zeros_like ones_like "
     "full_like rand_like randn_like",
     Convert},
    {"type_as to.other", ConvertAs},
    {"copy.default", Copy},
    {"empty empty_strided zeros ones", Empty},
    {"empty_permuted", EmptyPermuted},
    {"new_empty new_empty_strided new_zeros new_ones new_full resize", NewLike},
    {"full", Full},
    {"scalar_tensor", ScalarTensor},
    {"rand randn", Rand},
    {"bernoulli", Bernoulli},
    {"randint", Randint},
    {"randint_like", RandintLike},
    {"randperm", Randperm},
    {"multinomial", Multinomial},
    {"eye", Eye},
    {"linspace logspace", Linspace},
    {"hann_window hamming_window blackman_window bartlett_window kaiser_window", Window},
    {"arange", Arange},
};

}  // namespace opvet::aten::detail::rules
