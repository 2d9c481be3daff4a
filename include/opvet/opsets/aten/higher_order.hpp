// The rules of higher-order operators: what each passes to its subgraphs, and what it gets back.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/graph/graph.hpp"
#include "opvet/ops/shape_context.hpp"
#include "opvet/opsets/aten/argument_list.hpp"

namespace opvet::aten::detail {

/// A call whose arguments passed `HigherOrderRule::CheckForm`.
class HigherOrderCall {
 public:
  explicit HigherOrderCall(ShapeContext* context)
      : context_(*context), arguments_(ArgumentsOf(*context)) {}

  /// cond(predicate, true graph, false graph, operands)
  void Cond() const {
    CheckPredicate("predicate", Values(0, 1)[0]);
    const SpecList operands = Values(3, 4);
    const std::optional<SpecList> a = Run(1, operands, context_.output_count(), Runs::kMaybe);
    const std::optional<SpecList> b = Run(2, operands, context_.output_count(), Runs::kMaybe);
    if (!a || !b || !Agree(2, *b, *a, '`' + arguments_[1].graph + '`')) return;
    // The branches may differ in sizes, for which PyTorch creates new symbols.
    for (size_t i = 0; i < a->size(); ++i) {
      ValueSpec& output = context_.output(i) = (*a)[i];
      output.constant = {};
      if (output.shape != (*b)[i].shape) output.shape = Shape::OfRank(output.shape.rank());
    }
  }

  /// while_loop(condition, body, carried, additional)
  void WhileLoop() const {
    const SpecList carried = Varying(Values(2, 3));
    const SpecList inputs = Joined(carried, Values(3, 4));
    if (const std::optional<SpecList> verdict = Run(0, inputs, 1)) {
      CheckPredicate(arguments_[0].graph, (*verdict)[0]);
    }
    const std::optional<SpecList> next = Run(1, inputs, carried.size(), Runs::kMaybe);
    if (next && Agree(1, *next, carried, "the carried values")) Emit(carried);
  }

  /// map_impl(body, mapped, additional)
  void Map() const {
    const SpecList mapped = Values(1, 2);
    std::optional<SpecList> results =
        Run(0, Joined(Sliced(mapped), Values(2, 3)), context_.output_count());
    if (results) Emit(Stacked(std::move(*results), 0, mapped));
  }

  /// scan(body, initial, scanned, additional)
  void Scan() const {
    const SpecList initial = Varying(Values(1, 2));
    const SpecList scanned = Values(2, 3);
    std::optional<SpecList> results = Run(0, Joined(Joined(initial, Sliced(scanned)), Values(3, 4)),
                                          (std::max)(context_.output_count(), initial.size()));
    if (results && Agree(0, *results, initial, "the initial values")) {
      Emit(Stacked(std::move(*results), initial.size(), scanned));
    }
  }

  /// associative_scan(body, scanned, additional)
  void AssociativeScan() const {
    const size_t count = arguments_[1].count;
    SpecList pairs;  // unknown: a slice's shape depends on how the scan is lowered
    pairs.resize(2 * count);
    if (Run(0, Joined(std::move(pairs), Values(2, 3)), count)) Emit(Varying(Values(1, 2)));
  }

  /// A region that runs once, on the arguments from `kFirst` up to `kLast`.
  template <size_t kGraph, size_t kFirst, size_t kLast = SIZE_MAX>
  void Region() const {
    const std::optional<SpecList> results =
        context_.CheckSubgraph(arguments_[kGraph].graph, Values(kFirst, kLast), Runs::kAlways);
    // A region with no results is serialized as returning None.
    if (!results || (results->empty() && context_.output_count() == 1 && !context_.has_output(0))) {
      return;
    }
    if (HasOutputs(kGraph, *results, context_.output_count())) Emit(*results);
  }

 private:
  /// The items of the arguments from `first` up to `last`. Nothing is known of a literal.
  SpecList Values(size_t first, size_t last) const {
    SpecList values;
    for (size_t i = first; i < last && i < arguments_.size(); ++i) {
      for (size_t item = 0; item < arguments_[i].count; ++item) {
        values.push_back(context_.input(arguments_[i].first + item));
      }
    }
    return values;
  }

  /// Forgets the elements of values that change from one step to the next.
  static SpecList Varying(SpecList values) {
    for (ValueSpec& value : values) value.constant = {};
    return values;
  }

  static SpecList Joined(SpecList first, const SpecList& second) {
    for (const ValueSpec& value : second) first.push_back(value);
    return first;
  }

  /// Removes the first axis of each value.
  static SpecList Sliced(SpecList values) {
    for (ValueSpec& value : values) {
      const int64_t rank = value.shape.rank();
      value.shape = rank > 0 ? Shape(ShapeView(value.shape).Axes(1, rank)) : Shape::UnknownRank();
    }
    return Varying(std::move(values));
  }

  /// Prepends the first axis of `sources` to each result from `first` on.
  static SpecList Stacked(SpecList results, size_t first, const SpecList& sources) {
    const Dim steps = !sources.empty() && sources[0].shape.rank() > 0 ? sources[0].shape[0] : Dim();
    for (size_t i = first; i < results.size(); ++i) {
      Shape shape{steps};
      shape.Append(results[i].shape);
      results[i].shape = std::move(shape);
    }
    return Varying(std::move(results));
  }

  /// The outputs of the subgraph that is argument `graph`, if it has `count` of them.
  std::optional<SpecList> Run(size_t graph, const SpecList& inputs, size_t count,
                              Runs runs = Runs::kAlways) const {
    std::optional<SpecList> results = context_.CheckSubgraph(arguments_[graph].graph, inputs, runs);
    if (results && !HasOutputs(graph, *results, count)) results.reset();
    return results;
  }

  bool HasOutputs(size_t graph, const SpecList& results, size_t count) const {
    return results.size() == count ||
           context_.Merge(Mismatch(code::kWrongOutputCount, arguments_[graph].graph,
                                   "has {0} output{2}, expected {1}",
                                   {results.size(), count, results.size() == 1 ? "" : "s"})
                              .WithRole("subgraph"));
  }

  /// Whether the first outputs of a subgraph have the types and ranks of `expected`.
  bool Agree(size_t graph, const SpecList& results, const SpecList& expected,
             std::string_view source) const {
    for (size_t i = 0; i < expected.size(); ++i) {
      const bool types_differ = TypesConflict(results[i], expected[i]);
      if (!types_differ &&
          !ShapesConflict(results[i].shape, Shape::OfRank(expected[i].shape.rank()))) {
        continue;
      }
      return context_.Merge(Mismatch(types_differ ? code::kDTypeMismatch : code::kRankMismatch,
                                     arguments_[graph].graph,
                                     "gives {0} as output {2}, expected {1} from {3}",
                                     {results[i], expected[i], i, source})
                                .WithRole("subgraph"));
    }
    return true;
  }

  void CheckPredicate(std::string_view subject, const ValueSpec& predicate) const {
    for (const Dim& size : predicate.shape) {
      if (!Conflict(size, 1)) continue;
      context_.Merge(Mismatch(code::kDimMismatch, subject, "gives {}, expected {}",
                              {predicate, "one element"}));
      return;
    }
  }

  void Emit(const SpecList& results) const {
    if (!context_.SetOutputCount(results.size())) return;
    for (size_t i = 0; i < results.size(); ++i) context_.output(i) = results[i];
  }

  ShapeContext& context_;
  const std::vector<Argument>& arguments_;
};

struct HigherOrderRule {
  void Apply(ShapeContext* context) const {
    if (context->Merge(CheckForm(ArgumentsOf(*context)))) (HigherOrderCall(context).*check)();
  }

  Report CheckForm(const std::vector<Argument>& arguments) const {
    const bool is_open = form.back() == '+';
    const size_t count = form.size() - (is_open ? 1 : 0);
    if (arguments.size() < count || (arguments.size() > count && !is_open)) {
      return WrongArgumentCount(arguments.size(),
                                (is_open ? "at least " : "") + std::to_string(count));
    }
    Report report;
    for (size_t i = 0; i < count; ++i) {
      const std::string_view given = arguments[i].form();
      const char* expected = form[i] == 'g' ? "a graph" : form[i] == 'l' ? "a list" : "one value";
      if (given == expected) continue;
      report.Merge(Mismatch(code::kWrongValueKind, fmt::format("arguments[{}]", i),
                            "is {}, expected {}", {given, expected}));
    }
    return report;
  }

  std::string_view op;
  /// A letter for each argument: `g` a graph, `l` a list, `v` one value. `+` allows more.
  std::string_view form;
  void (HigherOrderCall::*check)() const;
};

/// Null if the operator has no rule.
inline const HigherOrderRule* FindHigherOrderRule(std::string_view op) {
  using Call = HigherOrderCall;
  static constexpr HigherOrderRule kRules[] = {
      {"cond", "vggl", &Call::Cond},
      {"while_loop", "ggll+", &Call::WhileLoop},
      {"map_impl", "gll", &Call::Map},
      {"scan", "glll+", &Call::Scan},
      {"associative_scan", "gll", &Call::AssociativeScan},
      {"wrap_with_set_grad_enabled", "vg+", &Call::Region<1, 2>},
      {"wrap_with_autocast", "vvvvg+", &Call::Region<4, 5>},
      {"invoke_subgraph", "gv+", &Call::Region<0, 2>},
      {"hints_wrapper", "gl+", &Call::Region<0, 1, 2>},
      {"strict_mode", "gl", &Call::Region<0, 1>},
  };
  for (const HigherOrderRule& rule : kRules) {
    if (rule.op == op) return &rule;
  }
  return nullptr;
}

/// False if the operator's rule does not take such arguments.
inline bool HasKnownForm(const Node& node) {
  const HigherOrderRule* rule = FindHigherOrderRule(node.op);
  const auto* arguments = node.attrs.View(ArgumentList::kAttrName).original<ArgumentList>();
  return rule == nullptr || arguments == nullptr || rule->CheckForm(arguments->list).ok();
}

inline OpSchema HigherOrderSchema(const Operator& source) {
  OpSchema op = SchemaOfArgumentList(source.name);
  op.AddShapeRule([rule = FindHigherOrderRule(source.name)](ShapeContext& c) {
    return rule != nullptr ? rule->Apply(&c) : c.LeaveUnchecked();
  });
  return op;
}

}  // namespace opvet::aten::detail
