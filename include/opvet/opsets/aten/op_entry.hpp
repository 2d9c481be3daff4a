// The notation of the operator table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace opvet::detail::pt2 {

/// Encodes a PyTorch version as one number. Each part must be below 1000.
constexpr int64_t Release(int64_t first, int64_t second, int64_t third) {
  return (first * 1000 + second) * 1000 + third;
}

/// A group of operators that share a signature.
struct OpEntry {
  bool Has(char flag) const { return std::string_view(flags).find(flag) != std::string_view::npos; }

  /// Space-separated. A default overload has no suffix.
  const char* names;

  /// `c` core, `v` view copy, `p` pointwise, `m` mutating, `n` takes numbers for tensors.
  const char* flags;

  /// Space-separated `name:type` with marks, or `...` if unknown. The types are `T` tensor, `i`
  /// int, `f` float, `b` bool, `n` number, `s` string, `d` dtype, `l` layout, `m` memory format,
  /// `v` device and `x` anything. The marks are `?` may be None, `[` a list of what precedes, `~`
  /// one item may stand for the list, `*` keyword only and `=` has a default.
  const char* parameters;

  /// `T` for each tensor and `n` for each number, or `*` if their count may vary.
  const char* results;
};

inline std::vector<std::string_view> SplitWords(std::string_view text) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    const size_t end = text.find(' ');
    words.push_back(text.substr(0, end));
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
  }
  return words;
}

/// One word of `OpEntry::parameters`.
struct Parameter {
  explicit Parameter(std::string_view word)
      : name(word.substr(0, word.find(':'))), type(word.substr(name.size() + 1)) {}

  bool Has(std::string_view marks) const { return type.find(marks) != std::string_view::npos; }

  std::string_view name;
  std::string_view type;
};

}  // namespace opvet::detail::pt2
