// The rules of all operators, by family.
#pragma once

#include <string_view>

#include "opvet/opsets/aten/rules/convolution.hpp"
#include "opvet/opsets/aten/rules/creation.hpp"
#include "opvet/opsets/aten/rules/elementwise.hpp"
#include "opvet/opsets/aten/rules/embedding.hpp"
#include "opvet/opsets/aten/rules/extremes.hpp"
#include "opvet/opsets/aten/rules/indexing.hpp"
#include "opvet/opsets/aten/rules/joining.hpp"
#include "opvet/opsets/aten/rules/linear_algebra.hpp"
#include "opvet/opsets/aten/rules/normalization.hpp"
#include "opvet/opsets/aten/rules/pooling.hpp"
#include "opvet/opsets/aten/rules/queries.hpp"
#include "opvet/opsets/aten/rules/reduction.hpp"
#include "opvet/opsets/aten/rules/reshaping.hpp"
#include "opvet/opsets/aten/rules/resizing.hpp"
#include "opvet/opsets/aten/rules/sequences.hpp"
#include "opvet/opsets/aten/rules/slicing.hpp"

namespace opvet::aten::detail::rules {

/// Null if no row has this name or overload.
inline Rule FindRule(std::string_view op) {
  for (const Rule rule :
       {FindIn(kConvolutionRules, op), FindIn(kCreationRules, op), FindIn(kElementwiseRules, op),
        FindIn(kEmbeddingRules, op), FindIn(kIndexingRules, op), FindIn(kJoiningRules, op),
        FindIn(kLinearAlgebraRules, op), FindIn(kNormalizationRules, op), FindIn(kPoolingRules, op),
        FindIn(kQueryRules, op), FindIn(kReductionRules, op), FindIn(kReshapingRules, op),
        FindIn(kResizingRules, op), FindIn(kSequenceRules, op), FindIn(kSlicingRules, op)}) {
    if (rule != nullptr) return rule;
  }
  return nullptr;
}

inline Rule FindExtremeRule(std::string_view op) { return FindIn(kExtremeRules, op); }

}  // namespace opvet::aten::detail::rules
