// Makes an `OpSchema` from an entry of the operator table. Each argument is an attribute, and the
// values that the arguments name are the inputs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/ops/op_schema.hpp"
#include "opvet/opsets/aten/argument.hpp"
#include "opvet/opsets/aten/higher_order.hpp"
#include "opvet/opsets/aten/op_entry.hpp"
#include "opvet/opsets/aten/shape_rules.hpp"

namespace opvet::detail::pt2 {

/// opvet's own tag; PyTorch has no such tag.
inline constexpr std::string_view kAssertionTag = "assertion";

/// What a letter of the table's notation stands for.
struct ParameterType {
  char letter;
  uint32_t named;
  uint32_t converted;  ///< kinds that PyTorch converts implicitly in a call from Python
};

inline constexpr uint32_t kRealItems = kIntItem | kFloatItem | kBoolItem;

inline ParameterType TypeOf(const Parameter& parameter) {
  constexpr ParameterType kTypes[] = {
      {'T', kTensorItem, 0},
      {'i', kIntItem, kBoolItem | kDTypeItem | kLayoutItem | kMemoryFormatItem},
      {'f', kFloatItem, kRealItems},
      {'b', kBoolItem, kIntItem},
      {'n', kRealItems | kComplexItem, 0},
      {'s', kStringItem, 0},
      {'d', kDTypeItem, kIntItem},
      {'l', kLayoutItem, kIntItem},
      {'m', kMemoryFormatItem, kIntItem},
      {'v', kDeviceItem, kStringItem | kIntItem},
  };
  for (const ParameterType& type : kTypes) {
    if (type.letter == parameter.type[0]) return type;
  }
  return {'x', 0, 0};
}

inline bool Accepts(const Parameter& parameter, bool takes_numbers, const Argument& given) {
  const ParameterType type = TypeOf(parameter);
  const bool is_list = parameter.Has("[");
  const bool is_none = !given.is_list && given.kinds == kNoneItem;
  if (type.letter == 'x' || (is_none && parameter.Has(is_list ? "[?" : "?"))) return true;
  uint32_t allowed = type.named | type.converted;
  if (type.letter == 'T') {
    // None is an undefined tensor, which backward operators treat as absent.
    if (parameter.name != "self" && parameter.name != "input") allowed |= kNoneItem;
    if (takes_numbers) allowed |= kRealItems | kComplexItem;
  }
  if (parameter.Has("?[")) allowed |= kNoneItem;
  const bool has_form = given.is_list ? is_list : !is_list || parameter.Has("~");
  return has_form && (given.kinds & ~allowed) == 0;
}

/// `given` is null if the call leaves the argument out.
inline Report CheckArgument(const Parameter& parameter, bool takes_numbers, const Argument* given) {
  if (given != nullptr && given->is_positional && parameter.Has("*")) {
    return Expected(code::kWrongType, parameter.name, "positional", "a keyword argument");
  }
  if (given == nullptr ? parameter.Has("=") : Accepts(parameter, takes_numbers, *given)) return {};
  Argument expected;
  expected.kinds = TypeOf(parameter).named;
  expected.is_list = parameter.Has("[");
  return given == nullptr ? Expected(code::kMissingAttribute, parameter.name, "missing", expected)
                          : Expected(code::kWrongType, parameter.name, *given, expected);
}

/// The parentheses keep the port names from clashing with any parameter's.
inline OpSchema SchemaOfAnyValues(const std::string& name) {
  OpSchema schema(name);
  schema.AddTypeVar("Any", kAllTypes).AddTypeVar("Any", kAllTypes, ValueKind::kOther);
  schema.AddInput("(values)", "Any").Variadic(0).Heterogeneous();
  schema.AddOutput("(results)", "Any").Variadic(0).Heterogeneous();
  return schema;
}

inline OpSchema OperatorSchema(const std::string& name, const OpEntry& entry) {
  OpSchema schema = SchemaOfAnyValues(name);
  if (entry.Has('c')) schema.AddTag("core");
  if (entry.Has('v')) schema.AddTag("view_copy");
  if (entry.Has('m')) schema.AsMutating();
  for (const std::string_view word : SplitWords(entry.parameters)) {
    const Parameter parameter(word);
    schema.AddAttr<Argument>(parameter.name).Optional();
    schema.attrs().AddRule({parameter.name}, [parameter, &entry](const AttrValues& attrs) {
      return CheckArgument(parameter, entry.Has('n'),
                           attrs.View(parameter.name).original<Argument>());
    });
  }
  if (const std::string_view results = entry.results; results != "*") {
    schema.AddShapeRule([results](ShapeContext& context) {
      if (!context.SetOutputCount(results.size())) return;
      for (size_t i = 0; i < results.size(); ++i) {
        context.output(i).kind = results[i] == 'T' ? ValueKind::kTensor : ValueKind::kOther;
      }
    });
  }
  return schema;
}

inline OpSchema AtenSchema(const std::string& name, const OpEntry& entry) {
  OpSchema schema = OperatorSchema(name, entry);
  // The default decompositions keep these. They have no results, so a runtime may skip them.
  if (name.rfind("_assert_", 0) == 0 || name.rfind("sym_constrain_range", 0) == 0) {
    schema.AddTag(kAssertionTag);
  }
  if (const AtenRule rule = FindAtenRule(name, entry)) {
    schema.AddShapeRule([rule, &entry](ShapeContext& context) { rule(AtenCall(&context, entry)); });
  }
  return schema;
}

inline OpSchema SchemaOfArgumentList(const std::string& name) {
  OpSchema schema = SchemaOfAnyValues(name);
  schema.AddTag("core");  // Core ATen restricts only the operators that have a schema
  schema.AddAttr<ArgumentList>(ArgumentList::kAttrName);
  schema.attrs().AllowUnknown();  // the subgraphs
  return schema;
}

inline OpSchema HigherOrderSchema(const std::string& name, const OpEntry& /*entry*/) {
  OpSchema schema = SchemaOfArgumentList(name);
  if (const HigherOrderRule* rule = FindHigherOrderRule(name)) {
    schema.AddShapeRule([rule](ShapeContext& context) { rule->Apply(&context); });
  }
  return schema;
}

inline OpSchema FunctionSchema(const std::string& name, const OpEntry& entry) {
  OpSchema schema = SchemaOfArgumentList(name);
  if (std::string_view(entry.parameters) == "...") return schema;
  size_t most = 0;
  size_t fewest = 0;
  for (const std::string_view word : SplitWords(entry.parameters)) {
    ++most;
    if (!Parameter(word).Has("=")) ++fewest;
  }
  schema.AddShapeRule([most, fewest](ShapeContext& context) -> Report {
    const size_t count = ArgumentsOf(context).size();
    if (count >= fewest && count <= most) return {};
    return WrongCount(code::kWrongInputCount, "argument", count,
                      Format(fewest == most ? "{}" : "{} to {}", {fewest, most}));
  });
  return schema;
}

}  // namespace opvet::detail::pt2
