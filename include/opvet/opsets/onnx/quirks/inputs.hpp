// Inputs that the specification forbids, but that exporters write and ONNX Runtime runs. They warn.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opvet/opsets/onnx/rules/rule.hpp"

namespace opvet::onnx::detail::rules {

/// Requires a scalar, or tolerates a vector of one element.
inline bool IsScalar(ShapeContext& c, PortRef input) {
  const ShapeView shape = c.shape(input);
  if (shape.rank() != 1 || !c.Require(Condition::Equal(shape[0], 1))) return c.RankIs(input, 0);
  return c.Merge(RankMismatch(shape, 0).AsWarnings());
}

/// Requires a list, or tolerates a scalar as a list of one.
inline bool IsListOrScalar(ShapeContext& c, std::string_view name) {
  if (c.attrs().Declares(name) || c.shape(name).rank() != 0) return IsList(c, name);
  return c.Merge(RankMismatch(c.shape(name), 1).AsWarnings());
}

/// `axes` without those that repeat, which runtimes ignore.
inline IntList DistinctAxes(ShapeContext& c, IntView axes, int64_t rank) {
  const Report report = NormalizeAxes(axes, rank).report();
  if (report.ok()) return axes;
  const auto is_repeat = [](const Diagnostic& d) { return d.code == code::kRepeatedAxis; };
  if (!c.Merge(std::all_of(report.begin(), report.end(), is_repeat) ? report.AsWarnings() : report))
    return {};
  IntList distinct;
  for (const int64_t given : axes) {
    const std::optional<int64_t> axis = c.Take(NormalizeAxis(given, rank));
    if (!axis) break;
    if (std::find(distinct.begin(), distinct.end(), *axis) == distinct.end())
      distinct.push_back(*axis);
  }
  return distinct;
}

/// Checks a string attribute, if the op has it. A bad value only warns if the specification has the
/// node ignore it.
template <typename Allowed>
void CheckIfUsed(ShapeContext& c, std::string_view attr, const Allowed& allowed, bool is_used) {
  if (!c.attrs().Declares(attr)) return;
  const Report report = Validate(attr, StringAttr(c, attr), allowed);
  c.Merge(is_used ? report : report.AsWarnings());
}

/// ONNX Runtime ignores the case of a recurrent cell's activations.
inline Report CheckActivation(std::string_view subject, std::string_view name) {
  static constexpr auto kActivation =
      InEnum({"Relu", "Tanh", "Sigmoid", "Affine", "LeakyRelu", "ThresholdedRelu", "ScaledTanh",
              "HardSigmoid", "Elu", "Softsign", "Softplus"});
  Report report = Validate(subject, name, kActivation);
  const auto same_letter = [](char a, char b) { return (a | ' ') == (b | ' '); };
  for (const std::string_view choice : kActivation.choices) {
    if (std::equal(choice.begin(), choice.end(), name.begin(), name.end(), same_letter))
      return report.AsWarnings();
  }
  return report;
}

}  // namespace opvet::onnx::detail::rules
