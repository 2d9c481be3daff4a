// Takes the conditions out of each node's report, and says what is wrong with its named sizes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/graph/codes.hpp"
#include "opvet/graph/findings.hpp"
#include "opvet/graph/spec_sizes.hpp"
#include "opvet/ops/call.hpp"
#include "opvet/sizes/ledger.hpp"

namespace opvet::detail {

/// "`batch` = 2, `seq` = 5".
inline std::string DescribeValues(const SizeValues& values) {
  return Join(values, [](const SizeValues::Entry& entry) {
    return Format("`{}` = {}", {entry.name, entry.value});
  });
}

/// An error without its code and its node, to be quoted in another.
inline std::string Quoted(Diagnostic d) {
  d.node = d.op = d.help = "";
  const std::string line = d.ToString();
  return line.substr(line.find(": ") + 2);
}

/// The node that is being checked.
struct NodeView {
  const InputSpecs& inputs;
  std::string_view op;
  FunctionRef<std::string()> label;
  FunctionRef<Report(SizeMap)> retry;  ///< checks it again, with its inputs' named sizes replaced
  bool can_retry;
  Runs runs;
};

class SizeTracker {
 public:
  /// `judges_empty` keeps a condition's exception for an input that is empty.
  explicit SizeTracker(bool judges_empty) : judges_empty_(judges_empty) {}

  KnownBounds& bounds() { return ledger_.bounds(); }

  /// Notes the names of an input of the outermost graph.
  Report Declare(const ValueSpec& input) {
    Report report;
    VisitNames(input, [&](const Dim& name) {
      if (bounds().Declare(name) || !report.ok()) return;
      report = Fail(code::kNoValidSize, name.name(),
                    "has no value within all the bounds that the inputs give it")
                   .WithRole("size");
    });
    return report;
  }

  /// Gives the node's diagnostics.
  Report Review(Report report, const NodeView& node) {
    const HeapVector<Condition> conditions = ReportEditor::TakeConditions(report);
    if (node.runs == Runs::kMaybe) {
      // The branch may be there to keep just those sizes from this node.
      if (report.empty() || !CanRetry(node)) return report;
      Report blind = WithoutConditions(node.retry(kForgetSize));
      return blind.size() < report.size() ? blind : report;
    }
    if (report.ok()) return std::move(report).Merge(Record(conditions, node));
    if (!CanRetry(node) || !node.retry(kForgetSize).ok()) return report;
    // If it fails only within the bounds that earlier nodes set, the fault is between the nodes.
    if (Report alone = node.retry([this](const Dim& size) { return bounds().Declared(size); });
        alone.ok()) {
      if (Report clash = Record(ReportEditor::TakeConditions(alone), node); !clash.ok())
        return clash;
    }
    return std::move(report).WithHelp(Example(ConditionParts::Constant(false), node));
  }

  /// Records a guard, with any `values` for its names. One that they decide is left out: the
  /// verifier holds given sizes to the conditions that it found without them.
  Report AddGuard(Condition guard, const SizeValues* values) {
    if (values != nullptr) {
      guard = MapSizes(guard, [values](const Dim& size) { return size.Substitute(*values); });
      if (!ConditionParts(guard).is_open()) return {};
    }
    const auto label = [] { return std::string("(guards)"); };
    const auto retry = [](SizeMap /*map*/) { return Report(); };
    const NodeView source{{}, "", label, retry, /*can_retry=*/false, Runs::kAlways};
    Report report = guard.is_false() ? Contradiction(guard, {}, source) : Record({guard}, source);
    // A guard that fixes a size means to.
    return report.ok() ? Report() : std::move(report).WithNode(label());
  }

  std::vector<SizeCondition> Finish() {
    std::vector<SizeCondition> conditions;
    for (Ledger::Entry& entry : ledger_.Finish()) {
      conditions.push_back(
          {std::move(entry.condition), sources_[entry.source].node, sources_[entry.source].op});
    }
    return conditions;
  }

 private:
  struct Source {
    std::string node;
    std::string op;
  };

  static bool CanRetry(const NodeView& node) {
    for (const ValueSpec* input : node.inputs) {
      if (node.can_retry && input != nullptr && HasNamedSize(*input)) return true;
    }
    return false;
  }

  static Report WithoutConditions(Report report) {
    static_cast<void>(ReportEditor::TakeConditions(report));
    return report;
  }

  Report Record(const HeapVector<Condition>& conditions, const NodeView& node) {
    Report report;
    for (const Condition& whole : conditions) {
      for (const Condition& condition : ledger_.Sift(whole, judges_empty_)) {
        const Ledger::Outcome outcome =
            ledger_.Add(condition, static_cast<uint32_t>(sources_.size()));
        if (outcome.kind == Ledger::Outcome::kContradiction)
          return Contradiction(condition, outcome, node);
        if (outcome.kind == Ledger::Outcome::kNothingNew) continue;
        sources_.push_back({node.label(), std::string(node.op)});
        report.Merge(CheckStillDynamic(condition, outcome, node));
        if (outcome.variable.is_named()) bounds().Narrow(outcome.variable, outcome.hull);
      }
    }
    return report;
  }

  OPVET_COLD Report Contradiction(const Condition& condition, const Ledger::Outcome& outcome,
                                  const NodeView& node) {
    const std::string rivals = Join(outcome.rivals, [this](const Ledger::Entry* rival) {
      return Format("node `{}` needs `{}`", {sources_[rival->source].node, rival->condition});
    });
    return Fail(code::kNoValidSize, "",
                rivals.empty() ? "needs `{}`, which no size meets" : "needs `{}`, but {}",
                {condition, rivals})
        .WithHelp(Example(condition, node));
  }

  /// A quantity, and the one or two numbers that a condition equates it with.
  struct Pin {
    Dim size;
    InlineVector<int64_t, 2> values;
  };

  /// Whether every coefficient is positive and nothing caps it, so that few sizes give it one
  /// value.
  static bool Grows(const Dim& size) {
    for (const Monomial& term : ToPolynomial(size).terms) {
      if (term.coefficient < 0) return false;
      for (const ExpressionPtr& factor : term.factors) {
        if (factor->kind == Expression::kMin || factor->kind == Expression::kMod) return false;
        if (factor->kind == Expression::kFloorDiv && ToDim(factor->operands[1]).is_named())
          return false;
      }
    }
    return true;
  }

  /// Whether a size of the node's inputs is 1 when `size` is `value`.
  static bool MakesOne(const Dim& size, int64_t value, const NodeView& node) {
    bool makes_one = value == 1;
    for (const ValueSpec* input : node.inputs) {
      makes_one = makes_one || (input != nullptr && AnyNamedSize(*input, [&](const Dim& other) {
                                  return other - size + value == 1;
                                }));
    }
    return makes_one;
  }

  static std::optional<Pin> FindPin(const Condition& condition, const Ledger::Outcome& outcome,
                                    const NodeView& node) {
    if (outcome.variable.is_named() && outcome.hull.is_point() && Grows(outcome.variable)) {
      return Pin{outcome.variable, {outcome.hull.low}};
    }
    Pin pin;
    for (const Condition& option : OperandsOf(condition, ConditionParts::kOr)) {
      const ConditionParts parts(option);
      if (parts.kind != ConditionParts::kZero || pin.values.size() == 2) return std::nullopt;
      const Affine affine(ToPolynomial(parts.difference));
      const Dim size = ToDim(affine.form);
      if (!pin.values.empty() && size != pin.size) return std::nullopt;
      pin.size = size;
      pin.values.push_back(-affine.offset);
    }
    if (!Grows(pin.size)) return std::nullopt;
    if (pin.values.size() == 1 || MakesOne(pin.size, pin.values[1], node)) return pin;
    std::swap(pin.values[0], pin.values[1]);
    return MakesOne(pin.size, pin.values[1], node) ? std::optional(pin) : std::nullopt;
  }

  Report CheckStillDynamic(const Condition& condition, const Ledger::Outcome& outcome,
                           const NodeView& node) {
    const std::optional<Pin> pin = FindPin(condition, outcome, node);
    if (!pin || !pinned_.AddIsNew(std::string(pin->size.expression()))) return {};
    const std::string values =
        Format(pin->values.size() == 1 ? "{}" : "{}, or to {} by broadcasting",
               {pin->values[0], pin->values.back()});
    return Mismatch(code::kFixedSize, pin->size.name(),
                    "is declared {1}, but this node fixes it to {0}", {values, "dynamic"})
        .WithRole("size")
        .WithHelp(Example(condition, node))
        .AsWarnings();
  }

  /// Small sizes, within the bounds so far, that do not meet `condition`.
  SizeValues FindFailingSizes(const Condition& condition, const NodeView& node) {
    HeapVector<Dim> names = NamesOf(condition);
    const size_t varied = names.size();
    KeyedList<std::string_view> seen;
    for (const Dim& name : names) seen.Add(name.name());
    for (const ValueSpec* input : node.inputs) {
      if (input == nullptr) continue;
      VisitNames(*input, [&](const Dim& name) {
        if (seen.AddIsNew(name.name())) names.push_back(name);
      });
    }
    constexpr int64_t kRadix = 4;
    for (int64_t attempt = 0; attempt < kRadix * kRadix * kRadix; ++attempt) {
      SizeValues values;
      int64_t digits = attempt;
      for (size_t i = 0; i < names.size(); ++i, digits /= varied > 1 ? kRadix : kInfinity) {
        const Interval range = BoundsOf(bounds().Narrowed(names[i]));
        const int64_t offset = i >= varied ? 0 : varied > 1 ? digits % kRadix : digits;
        values.Add(names[i].name(),
                   Lesser(SaturatingAdd(Greater(range.low, 1), offset), range.high));
      }
      if (condition.Holds(values) == false) return values;
    }
    return {};
  }

  /// "at `batch` = 3, input `x` [3, 4] has 3 at axis 0, expected 2"; empty if none is found.
  OPVET_COLD std::string Example(const Condition& condition, const NodeView& node) {
    const SizeValues values = FindFailingSizes(condition, node);
    if (values.begin() == values.end()) return "";
    const Report found =
        node.can_retry ? node.retry([&values](const Dim& size) { return size.Substitute(values); })
                       : Report();
    if (!found.ok()) return Format("at {}, {}", {DescribeValues(values), Quoted(found[0])});
    return condition.is_false() ? ""
                                : Format("at {}, `{}` fails", {DescribeValues(values), condition});
  }

  Ledger ledger_;
  HeapVector<Source> sources_;
  KeyedList<std::string> pinned_;
  bool judges_empty_;
};

}  // namespace opvet::detail
