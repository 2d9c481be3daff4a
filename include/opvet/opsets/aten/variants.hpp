// Applies an operator's rule to it, or to its in-place, `out` or `_copy` variant.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "opvet/ops/shape_context.hpp"
#include "opvet/opsets/aten/op_entry.hpp"
#include "opvet/opsets/aten/rules/dtypes.hpp"
#include "opvet/opsets/aten/rules/rule.hpp"

namespace opvet::aten::detail {

/// Whether its kernel takes only an `out` tensor of the result's own dtype, where most cast to any.
inline bool NeedsExactOut(std::string_view op) {
  return op == "max.dim_max" || op == "min.dim_min" ||
         HasWord(
             "_embedding_bag _embedding_bag_forward_only _unique2 adaptive_max_pool2d "
             "adaptive_max_pool3d argmax argmin "
             "argsort bitwise_not bucketize count_nonzero cummax cummin float_power float_power_ "
             "frexp index_add isinf isnan "
             "isneginf isposinf kthvalue max_pool2d_with_indices median mode multinomial nanmedian "
             "native_dropout nonzero "
             "nonzero_static searchsorted signbit sort topk view_as_real_copy",
             op.substr(0, op.find('.')));
}

class VariantRule {
 public:
  /// `rule` is null if there is none.
  VariantRule(const Operator& op, rules::Rule rule)
      : rule_(rule), is_exact_(NeedsExactOut(op.name)) {
    const std::vector<Parameter> parameters = op.parameters();
    for (const Parameter& parameter : parameters) {
      if (parameter.type != 'T' || parameter.is_list()) continue;
      if (!parameter.may_be_none()) required_.push_back(parameter.name);
      if (parameter.is_out()) outs_.push_back(parameter.name);
    }
    is_in_place_ = !parameters.empty() && parameters[0].is_written() && !parameters[0].is_out() &&
                   std::string_view(op.entry->results) == "T" && !op.entry->Has('r') &&
                   op.name != "addbmm_";  // which resizes `self`
  }

  void operator()(ShapeContext& c) const {
    if (rule_ == nullptr || !AreOperandsKnown(c)) return c.LeaveUnchecked();
    rule_(c);
    if (!c.ok()) return;
    if (rules::IsAutocast(c)) ForgetPrecision(c);
    if (is_in_place_) WriteInPlace(c);
    // An `out` tensor is resized to fit.
    for (size_t i = 0; i < outs_.size(); ++i) CastTo(c, outs_[i], &c.output(i));
  }

 private:
  /// Rules may count on the rank and the dtype of each tensor.
  bool AreOperandsKnown(const ShapeContext& c) const {
    for (const std::string_view name : required_) {
      if (!c.has_input(name)) return false;
    }
    for (size_t i = 0; i < c.input_index(kSymbols); ++i) {
      const bool is_named = c.dtype(i) != DType::kUnknown && c.dtype(i) != DType::kOther;
      if (c.has_input(i) && !(is_named && c.shape(i).has_rank())) return false;
    }
    return true;
  }

  /// Which operators autocast runs at which precision depends on the device.
  static void ForgetPrecision(ShapeContext& c) {
    for (size_t i = 0; i < c.output_count(); ++i) {
      if (rules::kAutocastTypes.contains(c.output(i).dtype)) c.output(i).dtype = DType::kUnknown;
    }
  }

  void WriteInPlace(ShapeContext& c) const {
    ValueSpec& result = c.output(0);
    const Shape shape = result.shape;
    rules::HasShape(c, c.shape(0), ShapeView(shape).Labelled("return"));
    result.shape = c.shape(0);
    CastTo(c, 0, &result);
  }

  void CastTo(ShapeContext& c, PortRef port, ValueSpec* result) const {
    const DType dtype = c.dtype(port);
    if (!rules::CanCast(result->dtype, dtype)) {
      c.Merge(Mismatch(code::kDTypeMismatch, c.shape(port).label_or(""),
                       "has dtype {}, which cannot hold a result of dtype {}",
                       {dtype, result->dtype}));
    } else if (is_exact_ && dtype != result->dtype && result->dtype != DType::kUnknown &&
               !rules::IsEmpty(c.shape(0))) {
      c.Merge(Mismatch(code::kDTypeMismatch, c.shape(port).label_or(""),
                       "has dtype {}, expected {}", {dtype, result->dtype}));
    }
    result->dtype = dtype;
  }

  rules::Rule rule_;
  std::vector<std::string_view> required_;
  std::vector<std::string_view> outs_;
  bool is_exact_;
  bool is_in_place_;
};

}  // namespace opvet::aten::detail
