#pragma once

#include "opvet/attrs/tensor_attr.hpp"
#include "opvet/core/dtype_set.hpp"

namespace opvet::detail {

inline bool RefersToTensors(const AttrView& value) {
  if (!value.is_list()) return value.kind() == AttrKind::kTensor;
  for (const AttrView element : value) {
    if (element.kind() != AttrKind::kTensor || element.is_list()) return false;
  }
  return value.size() > 0;
}

inline DTypeSet DTypesFor(AttrKind kind) {
  if (kind == AttrKind::kBool) return DType::kBool;
  if (kind == AttrKind::kString) return DType::kString;
  if (IsIntegerKind(kind)) return kIndexTypes;
  return IsRealKind(kind) ? kFloatingTypes | kIntegerTypes : kNumericTypes | DType::kBool;
}

OPVET_COLD inline Report CheckStandIn(std::string_view subject, const TensorRef& tensor,
                                      AttrKind kind, bool is_list) {
  if (!tensor.is_present()) return Fail(code::kMissingTensor, subject, "refers to no tensor");
  Report report;
  if (const DTypeSet allowed = DTypesFor(kind); !Admits(allowed, tensor.dtype())) {
    report = Mismatch(code::kDTypeNotAllowed, subject, "is a tensor of dtype {}, expected {}",
                      {tensor.dtype(), DescribeDTypes(allowed)});
  }
  const ShapeView shape = tensor.shape();
  if (shape.rank() > 1) {
    report.Merge(Mismatch(code::kRankMismatch, subject, "is a tensor {2} of rank {0}, expected {1}",
                          {shape.rank(), "at most 1", shape}));
  } else if (!is_list && shape.rank() == 1 && shape[0].is_known() && shape[0] != 1) {
    report.Merge(Mismatch(code::kWrongLength, subject, "is a tensor of {} elements, expected {}",
                          {shape[0], 1}));
  }
  return report;
}

OPVET_INLINE Report CheckStandIns(std::string_view subject, const AttrView& value,
                                  const AttrType& type, Conversion conversion) {
  if (!RefersToTensors(value) || (value.is_list() && !type.is_list))
    return ExplainMisfit(subject, value, type, conversion);
  if (!value.is_list()) return CheckStandIn(subject, value.tensor(), type.kind, type.is_list);
  ElementErrors errors;
  for (size_t i = 0; i < value.size(); ++i) {
    if (CheckStandIn("", value[i].tensor(), type.kind, false).ok()) continue;
    errors.Add(
        [&] { return CheckStandIn(Indexed(subject, i), value[i].tensor(), type.kind, false); });
  }
  return errors.Finish();
}

}  // namespace opvet::detail
