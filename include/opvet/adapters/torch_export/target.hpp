// Parses a node's target, such as "torch.ops.aten.add.Tensor".
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "opvet/opsets/aten/catalog.hpp"

namespace opvet::detail::pt2 {

namespace ops = aten::detail;

struct Target {
  /// `release` is that of the PyTorch which wrote the program.
  Target(std::string_view text, int64_t release) {
    if (!ParseOperator(text)) {
      domain = ops::kPythonDomain;
      op = text;
      // A newer PyTorch may allow more functions than the table lists.
      const bool may_be_listed =
          release > ops::kTableRelease || ops::Catalog::Get().Find(domain, op) != nullptr;
      kind = may_be_listed ? ops::kListedFunctionNode : ops::kOtherFunctionNode;
    }
    if (kind == ops::kOperatorNode) known = ops::Catalog::Get().Find(domain, op);
    if (known != nullptr) parameters = known->parameters();
  }

  std::string_view domain;
  std::string_view op;
  std::string_view kind = ops::kOperatorNode;
  const ops::Operator* known = nullptr;  ///< null unless the table has its signature
  std::vector<ops::Parameter> parameters;

 private:
  /// False if the text names no operator.
  bool ParseOperator(std::string_view text) {
    constexpr std::string_view kOps = "torch.ops.";
    constexpr size_t kNone = std::string_view::npos;
    if (const size_t colon = text.find(':'); colon != kNone && text[0] == '#') {
      domain = text.substr(0, colon);  // an op added by a serializer extension
      op = text.substr(colon + 1);
      return true;
    }
    const size_t dot = text.find('.', kOps.size());
    if (text.substr(0, kOps.size()) != kOps || dot == kNone) return false;
    const std::string_view library = text.substr(kOps.size(), dot - kOps.size());
    domain = library == ops::kPythonDomain ? text.substr(0, dot) : library;
    op = text.substr(dot + 1);
    const size_t overload = op.find('.');
    if (overload != kNone && op.substr(overload) == ".default") op = op.substr(0, overload);
    if (library == ops::kHigherOrderDomain) kind = ops::kHigherOrderNode;
    // Without an overload, the target is the Python function that picks one.
    return library == ops::kHigherOrderDomain || overload != kNone;
  }
};

}  // namespace opvet::detail::pt2
