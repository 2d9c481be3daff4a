// The part of a schema that depends on shapes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/ops/port_types.hpp"
#include "opvet/ops/shape_context.hpp"

namespace opvet::detail {

/// Matches the patterns, runs the rules and works out the outputs.
class ShapePass : public ShapeContext {
 public:
  OPVET_ALWAYS_INLINE ShapePass(const Call& call, const AttrPass& attrs, const PortLayout& inputs,
                                PortLayout* output_layout, SpecList* outputs)
      : ShapeContext(call, attrs, inputs, output_layout, outputs), cut_(attrs.cut()) {
    for (const auto [attr, packed_name] : attrs.table().integers) {
      const AttrView& value = attrs.ViewAt(attr);
      const Dim size = Fits(value, kAttrType<int64_t>) ? Dim(Convert<int64_t>(value)) : Dim();
      if (!BindPacked(packed_name, size.size())) Bind(attrs.table().attrs[attr].name, size);
    }
  }

  using ShapeContext::Mention;

  /// Of an absent input, this only mentions the pattern's names.
  OPVET_ALWAYS_INLINE bool MatchInput(size_t index, const Port& port, const ShapeView& sizes) {
    if (port.pattern) return Match(index, port.pattern->pattern);
    return OPVET_LIKELY(IsWellFormed(sizes)) || Merge(ExplainMalformed(input_name(index), sizes));
  }

  /// Makes the outputs as their type variables and patterns give them.
  OPVET_ALWAYS_INLINE void StartOutputs(const PortTypes& types) {
    const auto& ports = output_layout_.ports().list;
    for (size_t i = 0; i < ports.size(); ++i) {
      if (OPVET_UNLIKELY(ports[i].is_variadic)) {
        StartList(types, i);
      } else if (outputs_.size() < output_count()) {
        types.Infer(ports[i], &outputs_.emplace_back());
        if (ports[i].pattern && has_output(outputs_.size() - 1))
          ApplyPattern(ports[i], &outputs_.back());
      }
    }
  }

  /// Runs each while all has passed. False if one gave up, or was cut off by a deferred attribute.
  OPVET_ALWAYS_INLINE bool RunRules(const HeapVector<ShapeRule>& rules) {
    cut_.listener = this;
    cut_.notify = [](void* pass) { static_cast<ShapePass*>(pass)->TakeSnapshot(); };

    for (const ShapeRule& rule : rules) {
      if (!ok()) break;
      rule(*this);
      if (OPVET_LIKELY(!snapshot_)) continue;
      // A later rule may rely on what this one would have refused.
      const bool may_go_on = ok();
      Rewind();

      if (!may_go_on) break;
    }
    return !was_cut_ && !is_unchecked_;
  }

  /// What the rules gave the outputs must agree with their patterns, and completes them.
  OPVET_ALWAYS_INLINE void FinishOutputs() {
    bool has_pattern = false;
    for (size_t i = 0; i < output_count(); ++i) {
      // A rule may take a size from a constant, which can be negative.
      if (OPVET_UNLIKELY(!IsWellFormed(outputs_[i].shape))) {
        Merge(ExplainMalformed(output_layout_.NameAt(i), outputs_[i].shape));
        continue;
      }
      for (const Dim& size : outputs_[i].shape) {
        if (OPVET_UNLIKELY(size.is_named()) && BoundsOf(size).low < 0)
          static_cast<void>(RequireAtMost(0, size, &report_));
      }
      if (HasPattern(i)) {
        has_pattern = true;
        MatchOutput(i);
      }
    }
    for (size_t i = 0; has_pattern && ok() && i < output_count(); ++i) {
      if (HasPattern(i)) Complete(i);
    }
  }

  /// For when no more checks can come.
  OPVET_ALWAYS_INLINE void CheckWaiting() {
    // A rule that failed or was cut off may not have come to the names that a check waits for.
    if (OPVET_LIKELY(!store().has_waitlist()) || !ok() || was_cut_) return;
    for (const Port& port : output_layout_.ports().list) Mention(port);  // a `Where` may name these
    Merge(CheckLeftovers());
  }

  /// In a subgraph that may never run, faults of shapes are only warnings.
  Report TakeReport() {
    if (OPVET_LIKELY(report_.empty())) return std::move(report_);
    const auto is_settled = [this](const Dissent& d) { return store().At(d.topic).is_settled(); };
    Overrule(dissents_, is_settled, &report_);
    const bool may_not_run = call_.node != nullptr && call_.node->runs == Runs::kMaybe;
    const bool is_tolerated =
        may_not_run && std::all_of(report_.begin(), report_.end(), IsOfShapes);
    return is_tolerated ? report_.AsWarnings() : std::move(report_);
  }

 private:
  /// All that a rule can change, as it was when the rule was cut off.
  struct Snapshot {
    Progress progress;
    SpecList outputs;
    PortLayout output_layout;
  };

  OPVET_COLD void TakeSnapshot() {
    snapshot_.reset(new Snapshot{Save(), outputs_, output_layout_});
  }

  OPVET_COLD void Rewind() {
    Restore(std::move(snapshot_->progress));
    report_.Merge(std::exchange(cut_.mistakes, {}));
    was_cut_ = true;
    outputs_ = std::move(snapshot_->outputs);
    output_layout_ = std::move(snapshot_->output_layout);
    snapshot_.reset();
    cut_.cause = RuleCut::kNone;
  }

  /// A wrong type or count is wrong whether or not the node runs.
  static bool IsOfShapes(const Diagnostic& diagnostic) {
    for (const std::string_view other :
         {code::kDTypeMismatch, code::kDTypeNotAllowed, code::kWrongValueKind,
          code::kWrongInputCount, code::kWrongOutputCount, code::kBadDefinition,
          code::kBadPattern}) {
      if (diagnostic.code == other) return false;
    }
    return true;
  }

  void StartList(const PortTypes& types, size_t position) {
    const Port& port = output_layout_.ports().list[position];
    ValueSpec each;
    types.Infer(port, &each);
    if (port.pattern) ApplyPattern(port, &each);
    outputs_.resize(outputs_.size() + output_layout_.count(position), each);
    if (port.count_attr.empty() || !PortLayout::CountOf(port, attrs_))
      next_output_.emplace(std::move(each));
  }

  void ApplyPattern(const Port& port, ValueSpec* spec) {
    Result<Shape> result = Evaluate(port.name, port.pattern->pattern);
    if (result.ok()) spec->shape = std::move(*result);
    Merge(std::move(result).report());
  }

  bool HasPattern(size_t index) const {
    return output_layout_.at(index).pattern && has_output(index);
  }

  void MatchOutput(size_t index) {
    const std::string name = output_layout_.NameAt(index);
    const size_t dissent_count = dissents_.size();
    if (MatchShape(name, outputs_[index].shape, output_layout_.at(index).pattern->pattern)) return;
    while (dissents_.size() > dissent_count) dissents_.pop_back();  // an output outvotes nothing
    ReportEditor::ForEach(report_, [&name](Diagnostic& d) {
      if (d.subject != name || (d.code != code::kRankMismatch && d.code != code::kDimMismatch))
        return;
      d.code = code::kBadDefinition;
      d.help = "the shape rule contradicts the output's pattern";
    });
  }

  void Complete(size_t index) {
    ValueSpec declared;
    ApplyPattern(output_layout_.at(index), &declared);
    Shape& sizes = outputs_[index].shape;
    if (!sizes.has_rank()) sizes = declared.shape;
    for (int64_t axis = 0; axis < declared.shape.rank(); ++axis) {
      sizes[axis] = Refine(sizes[axis], declared.shape[axis]);
    }
  }

  RuleCut& cut_;
  std::unique_ptr<Snapshot>
      snapshot_;  // large and rare, and a pass is on the stack at each level of nesting
};

}  // namespace opvet::detail
