#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>

#include "opvet/adapters/onnx/tensors.hpp"

namespace opvet::onnx::detail {

/// Reads the TypeProtos of one model, which must outlive it.
class TypeReader {
 public:
  /// `is_newer` says that the file may have data types that this library does not know.
  explicit TypeReader(bool is_newer) : is_newer_(is_newer) {}

  /// Fills in as much of `spec` as can be trusted. A type that no standard op takes, such as a
  /// sequence of sequences, is no tensor, and a sparse tensor is left unknown.
  template <typename TypeProto>
  Report Read(std::string_view name, const TypeProto& type, ValueSpec* spec) {
    const bool is_optional = type.has_optional_type();
    const TypeProto& present = is_optional ? type.optional_type().elem_type() : type;
    const bool is_sequence = present.has_sequence_type();
    const TypeProto& element = is_sequence ? present.sequence_type().elem_type() : present;
    if (element.has_map_type() && !is_optional) {
      spec->kind = is_sequence ? ValueKind::kMapSequence : ValueKind::kMap;
      spec->dtype = ToDType(element.map_type().value_type().tensor_type().elem_type());
    }
    if (element.has_sequence_type() || element.has_optional_type()) spec->kind = ValueKind::kOther;
    if (!element.has_tensor_type()) return {};
    if (is_optional) {
      spec->kind = is_sequence ? ValueKind::kOptionalSequence : ValueKind::kOptional;
    } else {
      spec->kind = is_sequence ? ValueKind::kSequence : ValueKind::kTensor;
    }
    const auto& tensor = element.tensor_type();
    spec->dtype = ToDType(tensor.elem_type());
    Report report;
    if (spec->dtype == DType::kOther && (!is_newer_ || tensor.elem_type() < 0)) {
      spec->dtype = DType::kUnknown;
      report = UnknownDataType(name, tensor.elem_type());
    }
    if (!tensor.has_shape()) return report;
    spec->shape = Shape();
    for (const auto& dim : tensor.shape().dim()) {
      if (!dim.has_dim_value()) {
        spec->shape.push_back(Named(dim.dim_param()));
      } else {
        spec->shape.push_back(dim.dim_value() == -1 ? Dim() : Dim(dim.dim_value()));
      }
    }
    if (is_sequence) ForgetNames(&spec->shape);
    if (Report faults = CheckDims(name, spec->shape); !faults.ok()) {
      spec->shape = Shape::UnknownRank();
      report.Merge(std::move(faults));
    }
    return report;
  }

 private:
  /// Exporters use names such as "?" for any dynamic size, so those become unknown, not named.
  /// A named size is at least 1: an empty input is checked as a number.
  Dim Named(std::string_view name) {
    if (name.empty() || name == "?" || name == "*" || name == "None" || name == "-1") return {};
    const auto [entry, is_new] = names_.try_emplace(name);
    if (is_new) entry->second = Dim::Bounded(name, 1);
    return entry->second;
  }

  bool is_newer_;
  std::unordered_map<std::string_view, Dim> names_;  // so that each is allocated once
};

}  // namespace opvet::onnx::detail
