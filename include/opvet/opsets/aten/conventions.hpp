// How a node holds what ATen's signatures have no parameter for. The parentheses keep these names
// from clashing with any parameter's.
#pragma once

#include <string>
#include <string_view>

namespace opvet::aten::detail {

/// The last input, a list. A numeric argument that the program computes, such as the size
/// `[batch, -1]`, has its items here, and a tensor stands in for it among the attributes.
inline constexpr std::string_view kSymbols = "(symbols)";

/// An attribute: for each of `kSymbols`, the name of the argument that it is an item of.
inline constexpr std::string_view kSymbolUses = "(uses)";

/// An attribute: true in a region where autocast is on.
inline constexpr std::string_view kAutocast = "(autocast)";

/// An attribute: the type of the device that the call runs on, unless it is the CPU.
inline constexpr std::string_view kDevice = "(device)";

/// An attribute of `arange`: true if the program may write to the result, perhaps through a view.
inline constexpr std::string_view kMayChange = "(may change)";

/// The attribute that holds the length of a list of inputs, where their positions do not tell it.
inline std::string LengthAttr(std::string_view list) { return "len(" + std::string(list) + ')'; }
inline constexpr std::string_view kSymbolCount = "len(symbols)";

/// The value of an argument that no rule reads, such as a generator.
struct Object {
  static constexpr std::string_view kAttrName = "object";
};

}  // namespace opvet::aten::detail
