// Shares out the arguments of an operator among its node's inputs and attributes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/adapters/torch_export/attributes.hpp"
#include "opvet/adapters/torch_export/target.hpp"

namespace opvet::detail::pt2 {

struct NamedArg {
  std::string_view name;
  RawArg value;
  bool is_positional;
};

inline const NamedArg* FindArg(const std::vector<NamedArg>& arguments, std::string_view name) {
  for (const NamedArg& argument : arguments) {
    if (argument.name == name) return &argument;
  }
  return nullptr;
}

class CallBuilder {
 public:
  /// Gives the name that an item has in the graph; empty for None.
  using NameOf = std::function<std::string(const RawArg::Item&)>;

  CallBuilder(const Target& target, const NameOf& name_of, Node* node)
      : target_(target), name_of_(name_of), node_(*node) {}

  /// Returns the faults that the operator's schema cannot see.
  Report Build(const std::vector<NamedArg>& arguments) {
    for (const ops::Parameter& parameter : target_.parameters) {
      const NamedArg* given = FindArg(arguments, parameter.name);
      if (given != nullptr && given->is_positional && parameter.is_keyword_only()) {
        Refuse(parameter, code::kWrongType, "positional", "a keyword argument");
      }
      if (parameter.type == 'T') {
        AddTensors(parameter, given != nullptr ? &given->value : nullptr);
      } else if (given != nullptr && !(given->value.is_none() && parameter.may_be_none())) {
        AddAttribute(*given, parameter.type);
      } else if (given != nullptr && parameter.type == 'd' && !parameter.default_text.empty()) {
        node_.attrs.Set(parameter.name, ops::rules::kDefaultFloat);  // None overrides the default
      }
    }
    for (const NamedArg& argument : arguments) AddIfUnexpected(arguments, argument);
    Finish();
    return std::move(report_).WithNode(node_.name).WithOp(node_.op);
  }

 private:
  void Refuse(const ops::Parameter& parameter, std::string_view code, Text actual, Text expected) {
    report_.Merge(Expected(code, parameter.name, actual, expected)
                      .WithRole(parameter.type == 'T' ? "input" : "attribute"));
  }

  void AddTensors(const ops::Parameter& parameter, const RawArg* given) {
    const bool is_absent = given == nullptr || given->is_none();
    const char* expected = parameter.is_list() ? "a list of tensors" : "a tensor";
    const bool has_form = !is_absent && !given->is_nested &&
                          (parameter.is_list() ? given->is_list : given->is_single());
    if (!is_absent && !has_form) {
      Refuse(parameter, code::kWrongType, given->is_single() ? "one value" : "a container",
             expected);
    }
    // The items of the wrong form are still used, so that the fault is not reported twice.
    const size_t count = is_absent ? 0 : given->items.size();
    if (!parameter.is_list()) {
      inputs_.push_back(count > 0 ? name_of_(given->items[0]) : "");
      if (count > 0 || !parameter.may_be_none()) needed_ = inputs_.size();
      return;
    }
    if (is_absent && !parameter.has_default && !parameter.may_be_none()) {
      Refuse(parameter, code::kMissingTensor, "missing", expected);
    }

    for (size_t i = 0; i < count; ++i) {
      inputs_.push_back(name_of_(given->items[i]));
      if (!inputs_.back().empty() || parameter.may_hold_none()) continue;
      report_.Merge(
          Fail(code::kMissingTensor, Indexed(parameter.name, i), "is missing").WithRole("input"));
    }
    needed_ = inputs_.size();
    if (ops::IsCounted(target_.parameters, parameter)) {
      node_.attrs.Set(ops::LengthAttr(parameter.name), static_cast<int64_t>(count));
    }
  }

  void AddAttribute(const NamedArg& argument, char type) {
    node_.attrs.Set(argument.name, ToAttribute(argument.value, type));
    const auto& items = argument.value.items;
    const auto is_value = [](const RawArg::Item& item) { return !item.name.empty(); };
    if (std::none_of(items.begin(), items.end(), is_value)) return;
    for (const RawArg::Item& item : items) {
      symbols_.push_back(name_of_(item));
      uses_.emplace_back(argument.name);
    }
  }

  /// An argument that the signature lacks becomes an attribute, for the schema to refuse.
  void AddIfUnexpected(const std::vector<NamedArg>& arguments, const NamedArg& argument) {
    const auto is_its = [&](const ops::Parameter& parameter) {
      return parameter.name == argument.name;
    };
    const bool is_known = std::any_of(target_.parameters.begin(), target_.parameters.end(), is_its);
    if (is_known ? FindArg(arguments, argument.name) != &argument
                 : node_.attrs.contains(argument.name)) {
      report_.Merge(
          Fail(code::kDuplicateAttribute, argument.name, "is given twice").WithRole("attribute"));
    } else if (!is_known) {
      AddAttribute(argument, 0);
    }
  }

  void Finish() {
    if (symbols_.empty()) {
      inputs_.resize(needed_);  // without the optional ones at the end
    } else {
      inputs_.insert(inputs_.end(), symbols_.begin(), symbols_.end());
      node_.attrs.Set(ops::kSymbolCount, static_cast<int64_t>(symbols_.size()));
      node_.attrs.Set(ops::kSymbolUses, std::move(uses_));
    }
    node_.inputs = std::move(inputs_);
  }

  const Target& target_;
  const NameOf& name_of_;
  Node& node_;
  std::vector<std::string> inputs_;
  size_t needed_ = 0;
  std::vector<std::string> symbols_;
  std::vector<std::string> uses_;
  Report report_;
};

}  // namespace opvet::detail::pt2
