// Operators that work on each element, and broadcast their operands.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "opvet/opsets/aten/rules/dtypes.hpp"

namespace opvet::aten::detail::rules {

/// The shape that those of `operands` which are tensors broadcast to.
inline Result<Shape> BroadcastOf(const ShapeContext& c, Names operands) {
  std::vector<ShapeView> shapes;
  for (const std::string_view name : operands) {
    if (Has(c, name) && !c.attrs().Declares(name)) shapes.push_back(c.shape(name));
  }
  return BroadcastAll(shapes);
}

/// What the result's dtype is, given the one that the operands promote to.
using ResultType = DType (*)(DType);
inline DType Same(DType dtype) { return dtype; }
inline DType ToBool(DType /*dtype*/) { return DType::kBool; }

/// Promotes and broadcasts `operands`. `allowed` are the promoted dtypes that have a kernel.
inline void Elementwise(ShapeContext& c, Names operands, const DTypeSet& allowed = kAllTypes,
                        ResultType result = Same) {
  const DType common = Promoted(c, operands);
  SetResult(c, common == DType::kUnknown ? common : result(common), BroadcastOf(c, operands));
  if (!c.ok() || common == DType::kUnknown || allowed.contains(common)) return;
  if (IsEmpty(c.output(0).shape)) return;
  for (const std::string_view name : operands) {
    const bool is_tensor = Has(c, name) && !c.attrs().Declares(name);
    if (is_tensor && DTypeOf(c, name) == common && !DTypeIn(c, name, allowed)) return;
  }
  c.Merge(Fail(code::kDTypeNotAllowed, "",
               "has operands that promote to {}, which it does not take", {common}));
}

inline void Unary(ShapeContext& c, const DTypeSet& allowed, ResultType result = Same) {
  if (HasKernel(c, 0, allowed)) SetResult(c, result(DTypeOf(c, 0)), Shape(c.shape(0)));
}

inline void Binary(ShapeContext& c, const DTypeSet& allowed, ResultType result = Same) {
  Elementwise(c, {"self", "other"}, allowed, result);
}

inline void UnaryOfNumbers(ShapeContext& c) { Unary(c, kNumericTypes); }
inline void UnaryOfReals(ShapeContext& c) { Unary(c, kRealTypes); }
inline void UnaryOfOrdered(ShapeContext& c) { Unary(c, kOrderedTypes); }
inline void UnaryOfFloats(ShapeContext& c) { Unary(c, kFloatingTypes); }
inline void UnaryOfInexact(ShapeContext& c) { Unary(c, kInexactTypes); }
inline void UnaryToFloat(ShapeContext& c) { Unary(c, kAllTypes, ToFloat); }
inline void RealToFloat(ShapeContext& c) { Unary(c, kOrderedTypes, ToFloat); }
inline void Predicate(ShapeContext& c) { Unary(c, kAllTypes, ToBool); }
inline void RealPredicate(ShapeContext& c) { Unary(c, kOrderedTypes, ToBool); }
inline void BitwiseNot(ShapeContext& c) { Unary(c, kIntegralTypes); }
inline void Abs(ShapeContext& c) { Unary(c, kAllTypes, ToReal); }
inline void Imag(ShapeContext& c) { Unary(c, kComplexTypes, ToReal); }

inline void Angle(ShapeContext& c) {
  Unary(c, kAllTypes, [](DType dtype) { return ToFloat(ToReal(dtype)); });
}

inline void Square(ShapeContext& c) {
  Unary(c, kAllTypes, [](DType dtype) { return dtype == DType::kBool ? DType::kInt64 : dtype; });
}

inline void Frexp(ShapeContext& c) {
  UnaryOfFloats(c);
  SetResult(c, 1, DType::kInt32, Shape(c.shape("self")));
}

inline void Gelu(ShapeContext& c) {
  if (OneOf(c, "approximate", {"none", "tanh"})) UnaryOfFloats(c);
}

inline void Dropout(ShapeContext& c) {
  if (IsProbability(c, "p")) KeepInput(c);
}

inline void NativeDropout(ShapeContext& c) {
  const bool is_training = !c.has("train") || Flag(c, "train");
  const bool is_empty = IsEmpty(c.shape("input"));
  if (is_training && !is_empty && IsProbability(c, "p")) DTypeIn(c, "input", kInexactTypes);
  KeepInput(c);
  // The kernel gives an empty input's mask the input's dtype, where tracing gives it bool.
  SetResult(c, 1, is_empty ? DType::kUnknown : DType::kBool, Shape(c.shape("input")));
}

inline void Mul(ShapeContext& c) { Binary(c, kAllTypes); }
inline void BinaryOfReals(ShapeContext& c) { Binary(c, kRealTypes); }
inline void BinaryOfOrdered(ShapeContext& c) { Binary(c, kOrderedTypes); }
inline void BinaryOfFloats(ShapeContext& c) { Binary(c, kFloatingTypes); }
inline void BinaryOfInexact(ShapeContext& c) { Binary(c, kInexactTypes); }
inline void BinaryOfIntegral(ShapeContext& c) { Binary(c, kIntegralTypes); }
inline void BinaryToFloat(ShapeContext& c) { Binary(c, kOrderedTypes, ToFloat); }
inline void Equality(ShapeContext& c) { Binary(c, kAllTypes, ToBool); }
inline void Ordering(ShapeContext& c) { Binary(c, kOrderedTypes, ToBool); }
inline void Polynomial(ShapeContext& c) { Elementwise(c, {"x", "n"}, kOrderedTypes, ToFloat); }

inline void IsClose(ShapeContext& c) {
  if (SameDType(c, "other", "self")) Equality(c);
}

inline void Heaviside(ShapeContext& c) {
  if (SameDType(c, "values", "self")) Elementwise(c, {"self", "values"}, kOrderedTypes);
}

inline void Add(ShapeContext& c) {
  Binary(c, kAllTypes);
  const DType result = c.output(0).dtype;
  const DType alpha = DTypeOfNumber(c, "alpha");
  if (!c.ok() || result == DType::kUnknown) return;
  const bool fits = alpha == DType::kBool ? result == DType::kBool
                                          : alpha == DType::kInt64 || CanCast(alpha, result);
  if (fits) return;
  c.Merge(Fail(code::kDTypeMismatch, "alpha", "is of dtype {}, which cannot scale a result of {}",
               {alpha, result}));
}

inline void Sub(ShapeContext& c) {
  for (const std::string_view name : {"self", "other"}) {
    if (DTypeOfNumber(c, name) != DType::kBool) continue;
    c.Merge(ValidateDType(name, DType::kBool, kNumericTypes).WithHelp("use `logical_xor`"));
  }
  if (c.ok()) Add(c);
}

inline void Div(ShapeContext& c) {
  if (!Has(c, "rounding_mode")) return Binary(c, kAllTypes, ToFloat);
  if (OneOf(c, "rounding_mode", {"trunc", "floor"})) BinaryOfReals(c);
}

inline void Pow(ShapeContext& c) {
  Elementwise(c, {"self", "exponent"});
  const bool is_integral = kIntegralTypes.contains(c.output(0).dtype);
  if (is_integral && c.attrs().Declares("exponent"))
    NotBelow(c, "exponent", Size(c, "exponent"), 0);
}

inline void FloatPower(ShapeContext& c) {
  Elementwise(c, {"self", "exponent"}, kAllTypes, [](DType dtype) {
    return kComplexTypes.contains(dtype) ? DType::kComplex128 : DType::kFloat64;
  });
}

inline void Complex(ShapeContext& c) {
  if (DTypeIn(c, 0, kFloatingTypes) && SameDType(c, 1, 0)) {
    SetResult(c, ToComplex(DTypeOf(c, 0)), Broadcast(c.shape(0), c.shape(1)));
  }
}

inline void Clamp(ShapeContext& c) {
  if (c.Require(Has(c, "min") || Has(c, "max"), "", "needs `min` or `max`")) {
    Elementwise(c, {"self", "min", "max"}, kOrderedTypes);
  }
}

inline void Lerp(ShapeContext& c) {
  const bool has_weights = !c.attrs().Declares("weight") && c.shape("weight").rank() > 0;
  if (!SameDType(c, "end", "self") || (has_weights && !SameDType(c, "weight", "self"))) return;
  Elementwise(c, {"self", "end", "weight"}, kInexactTypes);
}

inline void Addcmul(ShapeContext& c) { Elementwise(c, {"self", "tensor1", "tensor2"}); }

inline void Addcdiv(ShapeContext& c) {
  if (kInexactTypes.contains(c.dtype("tensor1")) || DTypeIn(c, "tensor2", kInexactTypes))
    Addcmul(c);
}

inline void Where(ShapeContext& c) {
  DTypeIn(c, "condition", {DType::kBool, DType::kUInt8});
  SetResult(c, Promoted(c, {"self", "other"}), BroadcastOf(c, {"condition", "self", "other"}));
}

/// `value` is a number or a 0-d tensor.
inline bool IsFillValue(ShapeContext& c) {
  return c.attrs().Declares("value") || c.RankIs("value", 0);
}

inline void MaskedFill(ShapeContext& c) {
  DTypeIn(c, "mask", DType::kBool);
  if (IsFillValue(c)) SetLikeInput(c, BroadcastOf(c, {"self", "mask"}));
}

inline void Fill(ShapeContext& c) {
  if (IsFillValue(c)) KeepInput(c);
}

inline void Prelu(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  SameDType(c, "weight", "self");
  if (!c.RankBetween("weight", 0, 1)) return;
  const Dim channels = self.rank() > 1 ? self[1] : Dim(1);
  const Dim count = CountOf(c.shape("weight"));
  if (!c.Require(Condition::Equal(count, channels) || Condition::Equal(count, 1))) {
    AxisIs(c, c.shape("weight"), 0, channels, self);
  }
  UnaryOfFloats(c);
}

inline void Glu(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const std::optional<int64_t> dim = Axis(c, "dim", self.rank());
  if (!dim || !c.RankAtLeast("self", 1) || !HasKernel(c, "self", kFloatingTypes)) return;
  SetLikeInput(c, WithSize(self, *dim, DivideAxis(c, self, *dim, 2)));
}

/// The gradient of an activation, from that of its output and from its input or its output.
inline void ActivationBackward(ShapeContext& c) {
  Elementwise(c, {"grad_output", "self", "output", "self_or_result"});
}

inline constexpr RuleRow kElementwiseRules[] = {
    {"sgn conj_physical _conj_physical nan_to_num", KeepInput},
    {"neg negative positive", UnaryOfNumbers},
    {"relu relu6 hardtanh threshold ceil floor trunc fix round special_round", UnaryOfReals},
    {"sign", UnaryOfOrdered},
    {"elu celu selu leaky_relu rrelu hardsigmoid hardswish hardshrink softshrink softplus mish "
     "log_sigmoid frac",
     UnaryOfFloats},
    {"silu", UnaryOfInexact},
    {"acos acosh asin asinh atan atanh arccos arccosh arcsin arcsinh arctan arctanh cos cosh sin "
     "sinh tan tanh sinc exp exp2 expm1 log log10 log1p log2 sqrt rsqrt reciprocal sigmoid "
     "special_expit special_exp2 special_expm1 special_log1p special_sinc",
     UnaryToFloat},
    {"erf erfc erfinv lgamma digamma polygamma polygamma_ mvlgamma i0 logit deg2rad rad2deg "
     "special_erf "
     "special_erfc special_erfcx special_erfinv special_entr special_ndtr special_ndtri "
     "special_log_ndtr special_logit special_gammaln special_digamma special_psi special_i0 "
     "special_i0e special_i1 special_i1e special_airy_ai special_bessel_j0 special_bessel_j1 "
     "special_bessel_y0 special_bessel_y1 special_modified_bessel_i0 special_modified_bessel_i1 "
     "special_modified_bessel_k0 special_modified_bessel_k1 special_scaled_modified_bessel_k0 "
     "special_scaled_modified_bessel_k1 special_spherical_bessel_j0",
     RealToFloat},
    {"isnan isinf isfinite isreal logical_not", Predicate},
    {"isposinf isneginf signbit", RealPredicate},
    {"bitwise_not", BitwiseNot},
    {"abs absolute real", Abs},
    {"imag", Imag},
    {"angle", Angle},
    {"square", Square},
    {"frexp", Frexp},
    {"gelu", Gelu},
    {"dropout dropout_ feature_dropout feature_dropout_ alpha_dropout alpha_dropout_ "
     "feature_alpha_dropout feature_alpha_dropout_",
     Dropout},
    {"native_dropout", NativeDropout},
    {"add", Add},
    {"sub subtract rsub", Sub},
    {"mul multiply", Mul},
    {"div divide true_divide", Div},
    {"floor_divide fmod remainder", BinaryOfReals},
    {"maximum minimum fmax fmin max.other min.other", BinaryOfOrdered},
    {"hypot nextafter igamma igammac", BinaryOfFloats},
    {"logaddexp logaddexp2", BinaryOfInexact},
    {"bitwise_and bitwise_or bitwise_xor __and__ __or__ __xor__ bitwise_left_shift "
     "bitwise_right_shift __lshift__ __rshift__ gcd lcm",
     BinaryOfIntegral},
    {"atan2 arctan2 copysign xlogy special_xlogy special_xlog1py special_zeta", BinaryToFloat},
    {"eq ne not_equal logical_and logical_or logical_xor", Equality},
    {"isclose", IsClose},
    {"heaviside", Heaviside},
    {"lt le gt ge less less_equal greater greater_equal", Ordering},
    {"special_chebyshev_polynomial_t special_chebyshev_polynomial_u special_chebyshev_polynomial_v "
     "special_chebyshev_polynomial_w special_hermite_polynomial_h special_hermite_polynomial_he "
     "special_laguerre_polynomial_l special_legendre_polynomial_p",
     Polynomial},
    {"pow", Pow},
    {"float_power", FloatPower},
    {"complex polar", Complex},
    {"clamp clip clamp_min clamp_max", Clamp},
    {"lerp", Lerp},
    {"addcmul", Addcmul},
    {"addcdiv", Addcdiv},
    {"where", Where},
    {"masked_fill", MaskedFill},
    {"fill", Fill},
    {"prelu", Prelu},
    {"glu", Glu},
    {"threshold_backward gelu_backward silu_backward sigmoid_backward tanh_backward elu_backward "
     "hardtanh_backward leaky_relu_backward softplus_backward hardsigmoid_backward "
     "hardswish_backward softshrink_backward logit_backward",
     ActivationBackward},
};

}  // namespace opvet::aten::detail::rules
