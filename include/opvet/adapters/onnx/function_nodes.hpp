// What ONNX demands of a node because it is in a local function.
#pragma once

#include <cstdint>
#include <string_view>

#include "opvet/adapters/onnx/attribute_fields.hpp"
#include "opvet/adapters/onnx/versions.hpp"
#include "opvet/graph/graph.hpp"

namespace opvet::onnx::detail {

/// A runtime inlines the function, so its op must be the same in the model's opset as in its own.
inline Report CheckSameOp(const OpRegistry& registry, const Node& node, int64_t model_version) {
  if (model_version == node.version ||
      !IsKnownOpset(node.domain, Greater(model_version, node.version)))
    return {};
  const Result<const OpSchema*> own = registry.Find(node.domain, node.op, node.version);
  const Result<const OpSchema*> inlined = registry.Find(node.domain, node.op, model_version);
  if (!own.ok() || (inlined.ok() && *inlined == *own)) return {};
  return Mismatch(code::kOpsetConflict, node.op,
                  "is of the function's opset {}, and differs in the model's opset {}",
                  {node.version, model_version})
      .WithRole("op")
      .WithHelp("import the same opset in both");
}

/// A reference states a type of its own. ONNX Runtime ignores it, so a wrong one only warns.
inline Report CheckReferenceType(const OpRegistry& registry, const Node& node,
                                 std::string_view name, int type) {
  // The first eight of `kValueFields`; a tensor or a graph has no kind to compare.
  constexpr AttrKind kKinds[] = {AttrKind::kFloat,  AttrKind::kInt64,  AttrKind::kString,
                                 AttrKind::kOpaque, AttrKind::kOpaque, AttrKind::kFloat,
                                 AttrKind::kInt64,  AttrKind::kString};
  constexpr int kFirstList = 6;
  if (type < 1 || type > static_cast<int>(std::size(kKinds)) ||
      !registry.Has(node.domain, node.op, node.version))
    return {};
  for (const AttrInfo& info :
       (*registry.Find(node.domain, node.op, node.version))->attrs().attributes()) {
    if (info.name != name ||
        (info.type.kind == kKinds[type - 1] && info.type.is_list == (type >= kFirstList)))
      continue;
    return Mismatch(code::kWrongType, name,
                    "is a reference whose `type` calls for `{}`, expected {}",
                    {kValueFields[type - 1], info.type})
        .AsWarnings();
  }
  return {};
}

}  // namespace opvet::onnx::detail
