// The codes of graphs and dialects.
#pragma once

#include <string_view>

namespace opvet::code {

inline constexpr std::string_view kUndefinedValue = "undefined-value";
inline constexpr std::string_view kUseBeforeDefinition = "use-before-definition";
inline constexpr std::string_view kDeclarationMismatch = "declaration-mismatch";
inline constexpr std::string_view kRecursiveFunction = "recursive-function";

inline constexpr std::string_view kFixedSize = "fixed-size";
inline constexpr std::string_view kUnknownName = "unknown-name";
inline constexpr std::string_view kSearchGaveUp = "search-gave-up";
inline constexpr std::string_view kOpNotAllowed = "op-not-allowed";
inline constexpr std::string_view kKindNotAllowed = "kind-not-allowed";
inline constexpr std::string_view kNotFunctional = "not-functional";
inline constexpr std::string_view kMissingTag = "missing-tag";
inline constexpr std::string_view kMissingMetadata = "missing-metadata";

}  // namespace opvet::code
