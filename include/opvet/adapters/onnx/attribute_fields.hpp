// Checks that an AttributeProto holds what its `type` says.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>

#include "opvet/adapters/onnx/codes.hpp"
#include "opvet/opsets/onnx/types.hpp"

namespace opvet::onnx::detail {

/// Indexed by `AttributeProto.AttributeType` minus 1. The index is also the field's bit in a mask.
inline constexpr std::string_view kValueFields[] = {"f",
                                                    "i",
                                                    "s",
                                                    "t",
                                                    "g",
                                                    "floats",
                                                    "ints",
                                                    "strings",
                                                    "tensors",
                                                    "graphs",
                                                    "sparse_tensor",
                                                    "sparse_tensors",
                                                    "tp",
                                                    "type_protos"};

template <typename... Flags>
constexpr uint32_t PackBits(Flags... flags) {
  uint32_t bits = 0;
  uint32_t next = 0;
  ((bits |= uint32_t{flags} << next++), ...);
  return bits;
}

OPVET_COLD inline Report ExplainFields(std::string_view name, size_t own, uint32_t given) {
  for (size_t field = 0; field < std::size(kValueFields); ++field) {
    if (field == own || (given >> field & 1U) == 0) continue;
    return Mismatch(code::kWrongType, name, "has a value in `{}`, but its `type` calls for `{}`",
                    {kValueFields[field], kValueFields[own]});
  }
  return Fail(code::kMalformedModel, name, "has no value in `{}`", {kValueFields[own]});
}

/// The value must be in the field for its `type`, and in no other. A writer may leave out a number
/// that is 0, and a string or a list that is empty.
template <typename AttributeProto>
Report CheckFields(const AttributeProto& a, int64_t ir_version) {
  if (a.type() == AttributeProto::UNDEFINED) {
    return ir_version < 2 ? Report() : Fail(code::kMalformedModel, a.name(), "has no `type`");
  }
  const auto own = static_cast<size_t>(a.type()) - 1;
  const uint32_t given = PackBits(
      a.has_f(), a.has_i(), a.has_s(), a.has_t(), a.has_g(), a.floats_size() > 0, a.ints_size() > 0,
      a.strings_size() > 0, a.tensors_size() > 0, a.graphs_size() > 0, a.has_sparse_tensor(),
      a.sparse_tensors_size() > 0, a.has_tp(), a.type_protos_size() > 0);
  if (own >= std::size(kValueFields) || given == uint32_t{1} << own) return {};
  const bool is_message = a.type() == AttributeProto::TENSOR || a.type() == AttributeProto::GRAPH ||
                          a.type() == AttributeProto::SPARSE_TENSOR ||
                          a.type() == AttributeProto::TYPE_PROTO;
  return given == 0 && !is_message ? Report() : ExplainFields(a.name(), own, given);
}

}  // namespace opvet::onnx::detail
