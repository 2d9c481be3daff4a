// The Python functions that a program computes sizes with. A result's value is worked out too, so
// that it reaches the operators that use it.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "opvet/opsets/aten/argument_list.hpp"
#include "opvet/opsets/aten/rules/rule.hpp"

namespace opvet::aten::detail {
namespace rules {

inline bool HasRealOperand(const ShapeContext& c) {
  for (size_t i = 0; i < c.input_count(); ++i) {
    if (c.dtype(i) == DType::kFloat64) return true;
  }
  return false;
}

/// An operand as a float, if it is a known number.
inline std::optional<double> RealOperand(const ShapeContext& c, size_t index) {
  const Dim integer = c.integer(index);
  return integer.is_known() ? std::optional(static_cast<double>(integer.size())) : c.real(index);
}

inline void SetReal(ShapeContext& c, std::optional<double> value) {
  SetNumber(c, DType::kFloat64, {});
  if (value) c.output(0).constant = Constant::OfReals({*value});
}

/// An operation on two ints, or on floats if either is one. `real` may be null.
inline void Compute(ShapeContext& c, const Dim& integer, double (*real)(double, double) = nullptr) {
  if (!HasRealOperand(c)) return SetNumber(c, DType::kInt64, integer);
  const std::optional<double> a = RealOperand(c, 0);
  const std::optional<double> b = RealOperand(c, c.input_count() - 1);
  SetReal(c, a && b && real != nullptr ? std::optional(real(*a, *b)) : std::nullopt);
}

inline void Quotient(ShapeContext& c, const Dim& integer) {
  if (c.integer(1) != 0) return Compute(c, integer);
  c.Merge(Fail(code::kDivisionByZero, "", "divides by 0"));
}

inline void TrueQuotient(ShapeContext& c) {
  const std::optional<double> a = RealOperand(c, 0);
  const std::optional<double> b = RealOperand(c, 1);
  SetReal(c, a && b && *b != 0 ? std::optional(*a / *b) : std::nullopt);
}

inline void Rounded(ShapeContext& c, double (*round)(double)) {
  const std::optional<double> real = c.real(0);
  const std::optional<int64_t> whole = real ? Scalar(round(*real)).To<int64_t>() : std::nullopt;
  SetNumber(c, DType::kInt64, whole ? Dim(*whole) : c.integer(0));
}

/// A comparison that holds where `a - b` is below, at or above 0, as the three flags say.
inline void Compare(ShapeContext& c, bool below, bool at, bool above) {
  const Dim difference = c.integer(0) - c.integer(1);
  const bool holds = difference.size() < 0 ? below : difference == 0 ? at : above;
  SetNumber(c, DType::kBool, difference.is_known() ? Dim(holds ? 1 : 0) : Dim());
}

/// Of bools, whose values are 0 and 1, or of ints.
inline void Bitwise(ShapeContext& c, const Dim& of_bools) {
  const bool is_bool = c.dtype(0) == DType::kBool && c.dtype(1) == DType::kBool;
  SetNumber(c, is_bool ? DType::kBool : DType::kInt64, is_bool ? of_bools : Dim());
}

/// An int to a negative power is a float, so the exponent decides the result's kind.
inline void Power(ShapeContext& c) {
  const Dim exponent = c.integer(1);
  if (HasRealOperand(c)) return Compute(c, {}, [](double a, double b) { return std::pow(a, b); });
  if (!IsAtMost(0, exponent)) return c.LeaveUnchecked();
  Dim power = exponent.is_known() && exponent.size() < 64 ? 1 : Dim();
  for (int64_t i = 0; i < exponent.size() && i < 64; ++i) power = power * c.integer(0);
  Compute(c, power);
}

inline void SymSum(ShapeContext& c) {
  Dim sum = 0;
  for (size_t i = 0; i < c.input_count(); ++i) sum = sum + c.integer(i);
  Compute(c, sum);
}

inline constexpr RuleRow kFunctionRules[] = {
    {"_operator.add",
     [](ShapeContext& c) {
       Compute(c, c.integer(0) + c.integer(1), [](double a, double b) { return a + b; });
     }},
    {"_operator.sub",
     [](ShapeContext& c) {
       Compute(c, c.integer(0) - c.integer(1), [](double a, double b) { return a - b; });
     }},
    {"_operator.mul",
     [](ShapeContext& c) {
       Compute(c, c.integer(0) * c.integer(1), [](double a, double b) { return a * b; });
     }},
    {"_operator.neg",
     [](ShapeContext& c) { Compute(c, 0 - c.integer(0), [](double a, double) { return -a; }); }},
    {"_operator.abs", [](ShapeContext& c) { Compute(c, Max(c.integer(0), 0 - c.integer(0))); }},
    {"torch.sym_max", [](ShapeContext& c) { Compute(c, Max(c.integer(0), c.integer(1))); }},
    {"torch.sym_min", [](ShapeContext& c) { Compute(c, Min(c.integer(0), c.integer(1))); }},
    {"torch.sym_sum", SymSum},
    {"_operator.pow", Power},
    {"_operator.floordiv",
     [](ShapeContext& c) { Quotient(c, FloorDiv(c.integer(0), c.integer(1))); }},
    {"_operator.mod", [](ShapeContext& c) { Quotient(c, c.integer(0) % c.integer(1)); }},
    {"_operator.truediv", TrueQuotient},
    {"_operator.lshift _operator.rshift", [](ShapeContext& c) { Compute(c, {}); }},
    {"torch.sym_float", [](ShapeContext& c) { SetReal(c, RealOperand(c, 0)); }},
    {"torch._sym_sqrt", [](ShapeContext& c) { SetReal(c, {}); }},
    {"math.trunc torch.sym_int",
     [](ShapeContext& c) { Rounded(c, [](double x) { return std::trunc(x); }); }},
    {"math.floor", [](ShapeContext& c) { Rounded(c, [](double x) { return std::floor(x); }); }},
    {"math.ceil", [](ShapeContext& c) { Rounded(c, [](double x) { return std::ceil(x); }); }},
    {"_operator.lt", [](ShapeContext& c) { Compare(c, true, false, false); }},
    {"_operator.le", [](ShapeContext& c) { Compare(c, true, true, false); }},
    {"_operator.eq", [](ShapeContext& c) { Compare(c, false, true, false); }},
    {"_operator.ne", [](ShapeContext& c) { Compare(c, true, false, true); }},
    {"_operator.ge", [](ShapeContext& c) { Compare(c, false, true, true); }},
    {"_operator.gt", [](ShapeContext& c) { Compare(c, false, false, true); }},
    {"_operator.and_", [](ShapeContext& c) { Bitwise(c, Min(c.integer(0), c.integer(1))); }},
    {"_operator.or_", [](ShapeContext& c) { Bitwise(c, Max(c.integer(0), c.integer(1))); }},
    {"_operator.not_ torch.sym_not",
     [](ShapeContext& c) {
       SetNumber(c, DType::kBool, c.dtype(0) == DType::kBool ? 1 - c.integer(0) : Dim());
     }},
};

}  // namespace rules

/// Python's operators also take tensors, which their rules do not.
inline bool HasOnlyNumbers(const ShapeContext& c) {
  for (size_t i = 0; i < c.input_count(); ++i) {
    if (c.kind(i) != ValueKind::kOther || c.dtype(i) == DType::kUnknown) return false;
  }
  return c.input_count() > 0;
}

inline OpSchema FunctionSchema(const Operator& function) {
  OpSchema op = SchemaOfArgumentList(function.name);
  if (std::string_view(function.entry->parameters) != "...") {
    const std::vector<Parameter> parameters = function.parameters();
    const size_t most = parameters.size();
    const auto fewest = static_cast<size_t>(std::count_if(
        parameters.begin(), parameters.end(), [](const Parameter& p) { return !p.has_default; }));
    op.AddShapeRule([most, fewest](ShapeContext& c) {
      const size_t count = ArgumentsOf(c).size();
      if (count >= fewest && count <= most) return;
      c.Merge(WrongArgumentCount(
          count, fewest == most ? std::to_string(most) : fmt::format("{} to {}", fewest, most)));
    });
  }
  op.AddShapeRule([rule = rules::FindIn(rules::kFunctionRules, function.name)](ShapeContext& c) {
    if (rule == nullptr || !HasOnlyNumbers(c)) return c.LeaveUnchecked();
    if (c.SetOutputCount(1)) rule(c);
  });
  return op;
}

}  // namespace opvet::aten::detail
