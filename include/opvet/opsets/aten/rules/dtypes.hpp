// PyTorch's promotion of dtypes, and the checks of dtypes that rules share.
#pragma once

#include <cstddef>
#include <string_view>

#include "opvet/opsets/aten/rules/rule.hpp"

namespace opvet::aten::detail::rules {

inline constexpr DType kDefaultFloat = DType::kFloat32;
inline constexpr DTypeSet kIntegralTypes = kIntegerTypes | DType::kBool;
inline constexpr DTypeSet kInexactTypes = kFloatingTypes | kComplexTypes;
inline constexpr DTypeSet kOrderedTypes = kIntegralTypes | kFloatingTypes;
inline constexpr DTypeSet kRealTypes = kIntegerTypes | kFloatingTypes;
inline constexpr DTypeSet kReducedFloats = {DType::kFloat16, DType::kBFloat16};
inline constexpr DTypeSet kAutocastTypes = kReducedFloats | DType::kFloat32;

/// A tensor's dtype. Under autocast, those that it converts between count as one.
inline DType DTypeOf(const ShapeContext& c, PortRef port) {
  const DType dtype = c.dtype(port);
  return kReducedFloats.contains(dtype) && IsAutocast(c) ? DType::kFloat32 : dtype;
}

/// The argument `dtype`, unless it is None or this overload lacks it.
inline DType DTypeOr(const ShapeContext& c, DType fallback) {
  return Has(c, "dtype") ? c.attrs().Get<DType>("dtype") : fallback;
}

/// The same, where an `out` tensor decides it too.
inline DType RequestedOr(const ShapeContext& c, DType fallback) {
  return DTypeOr(c, c.Declares("out") ? c.dtype("out") : fallback);
}

/// A number's dtype as a tensor: bool, int64, or the default float or complex type.
inline DType DTypeOfNumber(const ShapeContext& c, std::string_view name) {
  DType dtype = DType::kUnknown;
  if (!c.attrs().Declares(name)) {
    dtype = c.dtype(name);
  } else if (c.attrs().IsDeferred(name)) {
    for (const int64_t position : SymbolsOf(c, name)) dtype = c.dtype(position);
  } else {
    const Scalar::Kind kind = c.attrs().Get<Scalar>(name).kind();
    if (kind == Scalar::Kind::kBool) return DType::kBool;
    if (kind == Scalar::Kind::kInteger) return DType::kInt64;
    return kind == Scalar::Kind::kReal ? kDefaultFloat : DType::kComplex64;
  }
  if (kComplexTypes.contains(dtype)) return DType::kComplex64;
  return kFloatingTypes.contains(dtype) ? kDefaultFloat : dtype;
}

inline DType ToFloat(DType dtype) { return kIntegralTypes.contains(dtype) ? kDefaultFloat : dtype; }

inline DType ToReal(DType dtype) {
  if (dtype == DType::kComplex32) return DType::kFloat16;
  if (dtype == DType::kComplex64) return DType::kFloat32;
  return dtype == DType::kComplex128 ? DType::kFloat64 : dtype;
}

inline DType ToComplex(DType dtype) {
  if (kComplexTypes.contains(dtype)) return dtype;
  if (dtype == DType::kFloat16) return DType::kComplex32;
  return dtype == DType::kFloat64 ? DType::kComplex128 : DType::kComplex64;
}

/// Bools, integers, floats and complex numbers, in that order.
inline int CategoryOf(DType dtype) {
  if (kInexactTypes.contains(dtype)) return kComplexTypes.contains(dtype) ? 3 : 2;
  return dtype == DType::kBool ? 0 : 1;
}

/// `torch.can_cast`.
inline bool CanCast(DType from, DType to) {
  return from == DType::kUnknown || CategoryOf(from) <= CategoryOf(to);
}

/// `torch.result_type`. Tensors with axes outrank 0-d tensors, which outrank numbers; an operand of
/// a lower rank counts only if its category is higher.
class Promoter {
 public:
  explicit Promoter(ShapeContext* context) : c_(*context) {}

  void AddTensor(PortRef port) {
    const ShapeView shape = c_.shape(port);
    Add(shape.rank() == 0 ? &scalars_ : &tensors_, shape.label_or(""), DTypeOf(c_, port));
  }

  /// A tensor or a number, if this overload has it.
  void AddArgument(std::string_view name) {
    if (!Has(c_, name)) return;
    if (!c_.attrs().Declares(name) && c_.kind(name) == ValueKind::kTensor) return AddTensor(name);
    Add(&numbers_, name, DTypeOfNumber(c_, name));
  }

  /// Unknown after an error.
  DType result() const {
    return is_known_ ? Combine(tensors_.dtype, Combine(scalars_.dtype, numbers_.dtype))
                     : DType::kUnknown;
  }

 private:
  struct Group {
    DType dtype = DType::kUnknown;
    std::string_view first;
  };

  void Add(Group* group, std::string_view name, DType dtype) {
    is_known_ = is_known_ && dtype != DType::kUnknown;
    if (!is_known_) return;
    if (group->dtype == DType::kUnknown) *group = {dtype, name};
    const Result<DType> promoted = PromoteTypes(group->dtype, dtype);
    if (promoted.ok()) {
      group->dtype = *promoted;
      return;
    }
    is_known_ = c_.Merge(Fail(code::kNoCommonDType, name,
                              "has dtype {}, which PyTorch does not promote with {} of `{}`",
                              {dtype, group->dtype, group->first}));
  }

  static DType Combine(DType higher, DType lower) {
    if (higher == DType::kUnknown) return lower;
    if (lower == DType::kUnknown || CategoryOf(lower) <= CategoryOf(higher)) return higher;
    return kFloatingTypes.contains(higher) ? ToComplex(higher) : lower;
  }

  ShapeContext& c_;
  Group tensors_;
  Group scalars_;
  Group numbers_;
  bool is_known_ = true;
};

inline DType Promoted(ShapeContext& c, Names operands) {
  Promoter promoter(&c);
  for (const std::string_view name : operands) promoter.AddArgument(name);
  return promoter.result();
}

inline bool DTypeIn(ShapeContext& c, PortRef port, const DTypeSet& allowed) {
  return c.Merge(ValidateDType(c.shape(port).label_or(""), c.dtype(port), allowed));
}

/// No device has a kernel for any other dtype. An empty tensor may never reach the kernel.
inline bool HasKernel(ShapeContext& c, PortRef port, const DTypeSet& allowed) {
  return IsEmpty(c.shape(port)) || DTypeIn(c, port, allowed);
}

inline bool SameDType(ShapeContext& c, PortRef port, PortRef origin) {
  if (!c.has_input(port) || DTypeOf(c, port) == DTypeOf(c, origin)) return true;
  return c.Merge(Mismatch(code::kDTypeMismatch, c.shape(port).label_or(""),
                          "has dtype {}, expected {} from `{}`",
                          {c.dtype(port), c.dtype(origin), c.shape(origin).label_or("")}));
}

/// Each of these that the call has.
inline bool SameDTypes(ShapeContext& c, Names ports, PortRef origin) {
  for (const std::string_view port : ports) {
    if (c.Declares(port) && !SameDType(c, port, origin)) return false;
  }
  return true;
}

/// The first result has the dtype of the first input.
inline void SetLikeInput(ShapeContext& c, Result<Shape> shape) {
  SetResult(c, DTypeOf(c, 0), std::move(shape));
}

/// It has the shape too.
inline void KeepInput(ShapeContext& c) { SetLikeInput(c, Shape(c.shape(0))); }

}  // namespace opvet::aten::detail::rules
