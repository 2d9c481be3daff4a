// Reads what tracing assumed of the inputs' sizes, which PyTorch checks before it runs a program.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "opvet/adapters/torch_export/expression.hpp"
#include "opvet/adapters/torch_export/field.hpp"
#include "opvet/graph/graph.hpp"

namespace opvet::detail::pt2 {

/// The name that PyTorch gives the input at a path: `L['Cache'][0].keys` is `cache_0_keys`.
inline std::string InputNameOf(std::string_view path) {
  std::string name;
  for (const char c : path.substr(1)) {
    if (c == '[' || c == '.') name += name.empty() ? "" : "_";
    if (c == '[' || c == '.' || c == ']' || c == '\'') continue;
    const bool is_kept = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
    name += is_kept ? c : c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : '_';
  }
  return name;
}

/// A guard about anything but sizes and integer inputs, such as a stride, says nothing.
inline void ReadGuards(const Field& guards, Graph* graph) {
  if (guards.is_absent()) return;
  std::unordered_map<std::string_view, const ValueSpec*> inputs;
  for (const NamedValue& input : graph->inputs()) inputs.emplace(input.name, &input.spec);
  const auto resolve = [&inputs](std::string_view path) -> Dim {
    constexpr std::string_view kSize = ".size()[";
    const size_t mark = path.rfind(kSize);
    const auto found =
        path.rfind("L[", 0) == 0 ? inputs.find(InputNameOf(path.substr(0, mark))) : inputs.end();
    if (found == inputs.end()) return {};
    const bool is_size = mark != std::string_view::npos;
    const ShapeView sizes =
        is_size ? ShapeView(found->second->shape) : found->second->constant.integers();
    int64_t axis = is_size ? -1 : 0;
    if (is_size)
      std::from_chars(path.data() + mark + kSize.size(), path.data() + path.size(), axis);
    return axis >= 0 && axis < sizes.rank() ? sizes[axis] : Dim();
  };
  for (const Field& guard : guards.Items()) {
    ExpressionParser parser(guard.String(), resolve);
    graph->AddGuard(parser.Parse().truth);
    if (!parser.fault().code.empty()) guard.Refuse(parser.fault().code, parser.fault().expected);
  }
}

}  // namespace opvet::detail::pt2
