// One application of a schema to the inputs of a call.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/ops/port_storage.hpp"
#include "opvet/ops/port_types.hpp"
#include "opvet/ops/port_values.hpp"
#include "opvet/ops/shape_pass.hpp"

namespace opvet::detail {

class SchemaPass {
 public:
  /// Adds to `report`, which holds the faults of the attributes.
  SchemaPass(const OpSignature& signature, const Call& call, const AttrPass& attrs, Report* report)
      : signature_(signature),
        call_(call),
        attrs_(attrs),
        report_(*report),
        inputs_(signature.inputs),
        outputs_(signature.outputs) {}

  /// `outputs` stays empty if they could not be worked out. False if some check could not run.
  OPVET_ALWAYS_INLINE bool Run(const HeapVector<ShapeRule>& rules, SpecList* outputs) {
    has_inputs_ = call_.port_counts != nullptr
                      ? inputs_.ArrangeAsGiven(call_.port_counts, attrs_, &report_)
                      : inputs_.Arrange(call_.inputs.size(), attrs_, &report_);
    has_outputs_ = call_.node != nullptr
                       ? outputs_.Arrange(call_.node->output_names.size(), attrs_, &report_)
                       : has_inputs_ && outputs_.ArrangeFewest(attrs_, &report_);
    if (call_.node != nullptr && has_outputs_) {
      report_.Merge(CheckOutputNames(outputs_, call_.node->output_names));
    }
    const bool lacks_count = (!has_inputs_ || !has_outputs_) && report_.ok();
    if (OPVET_UNLIKELY(lacks_count) && call_.node == nullptr) {
      // A graph lists the node as unchecked, but this caller would expect outputs.
      report_.Merge(
          Fail(code::kMissingAttribute, "",
               "the length of a list is not known yet, so the places of the ports cannot be told"));
    }
    is_complete_ = !attrs_.IsIncomplete() && !lacks_count;
    if (OPVET_LIKELY(has_inputs_)) CheckValues(rules, outputs);
    if (OPVET_UNLIKELY(!report_.empty())) NameSubjects();
    return is_complete_;
  }

 private:
  OPVET_ALWAYS_INLINE void CheckValues(const HeapVector<ShapeRule>& rules, SpecList* outputs) {
    bool can_run_rules = report_.ok() && has_outputs_ && !rules.empty();
    PortTypes types(signature_, inputs_, &report_);
    ShapePass shapes(call_, attrs_, inputs_, &outputs_, outputs);
    types.BindAttrs(attrs_);
    for (size_t i = 0; i < call_.inputs.size(); ++i) {
      const Port& port = inputs_.at(i);
      const Operand& input = call_.inputs[i];
      if (OPVET_UNLIKELY(!types.CheckInput(i, port, input))) {
        shapes.Mention(port);
        can_run_rules = false;
      } else if (shapes.MatchInput(i, port, input.shape) && !port.checks.empty() &&
                 input.is_present) {
        is_complete_ &= CheckStorage(inputs_, i, input, &report_);
      }
    }
    for (size_t i = 0; i < signature_.inputs.list.size(); ++i) {
      const Port& port = signature_.inputs.list[i];
      if (port.pattern && inputs_.count(i) == 0) shapes.Mention(port);
    }
    for (const DeviceGroup& group : signature_.device_groups) {
      is_complete_ &= CheckDevices(inputs_, call_, group, &report_);
    }
    types.Overrule();

    if (shapes.ok() && has_outputs_) shapes.StartOutputs(types);
    if (can_run_rules) is_complete_ &= !attrs_.LacksRequired() && shapes.RunRules(rules);
    if (can_run_rules && shapes.ok() && report_.ok()) {
      types.CheckOutputs(outputs_, *outputs);
      shapes.FinishOutputs();
    }
    shapes.CheckWaiting();
    if (OPVET_UNLIKELY(!shapes.ok() || !report_.ok())) outputs->clear();
    report_.Merge(shapes.TakeReport());
  }

  /// Says which subjects are inputs, outputs and attributes, and what the user calls the values.
  OPVET_COLD void NameSubjects() {
    ReportEditor::ForEach(report_, [this](Diagnostic& d) {
      const std::string_view name = std::string_view(d.subject).substr(0, d.subject.find('['));
      if (!d.role.empty()) return;
      if (attrs_.table().FindName(name) != kNotFound) d.role = "attribute";
      if (signature_.inputs.list.Find(name) != nullptr) d.role = "input";
      if (signature_.outputs.list.Find(name) != nullptr) d.role = "output";
    });
    KeyedList<PortValue> values;
    const auto add = [&values](const PortLayout& layout, size_t index, std::string value) {
      if (!value.empty()) values.Add(PortValue{layout.NameAt(index), std::move(value)});
    };
    for (size_t i = 0; has_inputs_ && i < inputs_.total(); ++i) add(inputs_, i, call_.NameOf(i));
    for (size_t i = 0; has_outputs_ && call_.node != nullptr && i < outputs_.total(); ++i) {
      add(outputs_, i, call_.node->output_names[i]);
    }
    NameValues(values, &report_);
  }

  const OpSignature& signature_;
  const Call& call_;
  const AttrPass& attrs_;
  Report& report_;
  PortLayout inputs_;
  PortLayout outputs_;
  bool has_inputs_ = false;  // whether the layout holds
  bool has_outputs_ = false;
  bool is_complete_ = true;
};

}  // namespace opvet::detail
