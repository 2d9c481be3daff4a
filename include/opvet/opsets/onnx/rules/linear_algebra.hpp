// Matrix products and determinants.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opvet/opsets/onnx/rules/operands.hpp"
#include "opvet/rules/einsum_equation.hpp"

namespace opvet::onnx::detail::rules {

inline void Gemm(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) {
    c.Match(0, IntAttr(c, "transA") != 0 ? "K M" : "M K");
    c.Match(1, IntAttr(c, "transB") != 0 ? "N K" : "K N");
    const Shape product{c.Get("M"), c.Get("N")};
    if (c.ok()) c.SetShape(0, BroadcastTo(c.shape(2), ShapeView(product).Labelled("Y")));
  });
}

inline void MatMul(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) { c.SetShape(0, MatMulShape(c.shape(0), c.shape(1))); });
}

/// Unlike NumPy, ONNX requires every "..." in an equation to cover the same number of axes.
inline void CheckEllipses(ShapeContext& c, std::string_view equation) {
  std::string_view rest = equation.substr(0, equation.find("->"));
  std::optional<int64_t> axes;
  size_t origin = 0;
  for (size_t i = 0; i < c.input_count(); ++i) {
    const EinsumTerm term(rest.substr(0, rest.find(',')));
    rest.remove_prefix((std::min)(term.text.size() + 1, rest.size()));
    if (!term.has_ellipsis() || !c.shape(i).has_rank()) continue;
    if (!axes) {
      axes = c.shape(i).rank() - term.subscripts;
      origin = i;
    } else if (c.shape(i).rank() != *axes + term.subscripts) {
      c.Merge(WrongRankFrom(c.input_name(i), c.shape(i), *axes + term.subscripts,
                            c.input_name(origin), c.shape(origin))
                  .WithHelp(R"(each "..." must stand for the same number of axes)"));
    }
  }
}

inline void Einsum(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) {
    const std::string_view equation = StringAttr(c, "equation");
    if (c.SetShape(0, EinsumShape(equation, c.shapes()))) CheckEllipses(c, equation);
  });
}

inline void Det(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) {
    if (c.Match(0, "*batch M M")) c.SetPattern(0, "*batch");
  });
}

inline constexpr Rule kLinearAlgebraRules[] = {
    {"Det", Det}, {"Einsum", Einsum}, {"Gemm", Gemm}, {"MatMul", MatMul}};

}  // namespace opvet::onnx::detail::rules
