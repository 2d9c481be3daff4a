// Shared by the rules of ONNX Runtime's operators. A rule refuses what the runtime refuses on every
// device. What breaks an operator's contract, but runs because a kernel does not check it, warns.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "opvet/opsets/onnx/rules/attr_limits.hpp"

namespace opvet::onnx::detail::rules::runtime {

inline bool IsSet(const ShapeContext& c, std::string_view flag) { return IntAttr(c, flag) != 0; }

/// Kernels read these attributes as `int`. The bound also keeps their sums far from overflow.
inline void Counts(OpSchema& op, const Names& attrs, int64_t lowest = 1) {
  NarrowEach<int64_t>(op, attrs, [=](auto& attr) { attr.AtLeast(lowest).AtMost(INT32_MAX); });
}

inline void IntOneOf(OpSchema& op, std::string_view name, const Ints& choices) {
  NarrowEach<int64_t>(op, {name}, [&](auto& attr) { attr.Must(InEnum(choices)); });
}

/// The number of weights that share a scale.
inline bool CheckBlockSize(ShapeContext& c) {
  const auto is_power_of_two = [](int64_t size) { return size > 0 && (size & (size - 1)) == 0; };
  return c.Value("block_size", IntAttr(c, "block_size"),
                 AtLeast(16) && Satisfies(is_power_of_two, "a power of 2"));
}

inline void OneElementEach(ShapeContext& c, std::initializer_list<PortRef> inputs) {
  for (const PortRef& input : inputs) c.OneElement(input);
}

/// `Match` for an input whose shape the kernels take on trust.
inline bool ShouldMatch(ShapeContext& c, PortRef input, const Pattern& pattern) {
  return c.OnlyWarn([&] { c.Match(input, pattern); });
}

/// Refuses `subject` if both it and `other` are given.
inline bool NotBoth(ShapeContext& c, std::string_view subject, std::string_view other) {
  return !c.has(subject) || !c.has(other) || c.Merge(Excludes(subject, fmt::format("`{}`", other)));
}

}  // namespace opvet::onnx::detail::rules::runtime
