// Matrix products and determinants.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opvet/opsets/onnx/rules/rule.hpp"

namespace opvet::onnx::detail::rules {

inline void Gemm(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    c.Match("A", IntAttr(c, "transA") != 0 ? "K M" : "M K");
    c.Match("B", IntAttr(c, "transB") != 0 ? "N K" : "K N");
    const Shape product{c.Get("M"), c.Get("N")};
    if (c.ok()) c.SetShape("Y", BroadcastTo(c.shape("C"), ShapeView(product).Labelled("Y")));
  });
}

inline void MatMul(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) { c.SetShape("Y", MatMulShape(c.shape("A"), c.shape("B"))); });
}

/// Unlike NumPy, ONNX requires every "..." in an equation to cover the same number of axes.
inline void CheckEllipses(ShapeContext& c, std::string_view equation) {
  std::string_view rest = equation.substr(0, equation.find("->"));
  std::optional<int64_t> axes;
  size_t origin = 0;
  for (size_t i = 0; i < c.input_count(); ++i) {
    const std::string_view term = rest.substr(0, rest.find(','));
    rest.remove_prefix((std::min)(term.size() + 1, rest.size()));
    if (term.find('.') == std::string_view::npos || !c.shape(i).has_rank()) continue;
    const int64_t letters =
        std::count_if(term.begin(), term.end(), [](char ch) { return ch >= 'A'; });
    if (!axes) {
      axes = c.shape(i).rank() - letters;
      origin = i;
    } else if (c.shape(i).rank() != *axes + letters) {
      c.Merge(RankMismatch(c.shape(i), *axes + letters, c.shape(origin))
                  .WithHelp(R"(each "..." must stand for the same number of axes)"));
    }
  }
}

inline void Einsum(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    const std::string_view equation = StringAttr(c, "equation");
    if (c.SetShape("Output", EinsumShape(equation, c.shapes("Inputs")))) CheckEllipses(c, equation);
  });
}

inline void Det(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    if (c.Match("X", "*batch M M")) c.SetPattern("Y", "*batch");
  });
}

inline constexpr Rule kLinearAlgebraRules[] = {
    {"Det", Det}, {"Einsum", Einsum}, {"Gemm", Gemm}, {"MatMul", MatMul}};

}  // namespace opvet::onnx::detail::rules
