// The notation of the operator table.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace opvet::aten::detail {

/// Encodes a PyTorch version as one number. Each part must be below 1000.
constexpr int64_t Release(int64_t first, int64_t second, int64_t third) {
  return (first * 1000 + second) * 1000 + third;
}

inline bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Whether `word` is one of the space-separated `words`.
inline bool HasWord(std::string_view words, std::string_view word) {
  for (size_t at = words.find(word); at < words.size(); at = words.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
      return true;
  }
  return false;
}

inline std::vector<std::string_view> Split(std::string_view text, char separator = ' ') {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    words.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix((std::min)(words.back().size() + 1, text.size()));
  }
  return words;
}

/// One parameter, written as `name:type`, then marks, then `=` and its default if it has one.
///
/// The types are `T` tensor, `i` int, `f` float, `b` bool, `n` number, `s` string, `d` dtype, `l`
/// layout, `m` memory format, `v` device and `x` anything. The marks are `?` may be None, `[` a
/// list of what precedes, `~2` one item may stand for a list of two, `*` keyword only and `!`
/// written to. A default of None is left empty.
struct Parameter {
  explicit Parameter(std::string_view word) : name(word.substr(0, word.find(':'))) {
    word.remove_prefix(name.size() + 1);
    type = word[0];
    marks = word.substr(1, word.find('=') - 1);
    has_default = Contains(word, "=");
    if (has_default) default_text = word.substr(word.find('=') + 1);
  }

  bool is_list() const { return Contains(marks, "["); }
  bool may_be_none() const { return Contains(marks, is_list() ? "[?" : "?"); }
  bool may_hold_none() const { return Contains(marks, "?["); }
  bool is_keyword_only() const { return Contains(marks, "*"); }
  bool is_written() const { return Contains(marks, "!"); }
  bool is_out() const { return is_keyword_only() && is_written(); }
  bool is_numeric() const { return type == 'i' || type == 'f' || type == 'b' || type == 'n'; }

  /// How many items one stands for; 0 if it must be a list.
  int single_count() const { return Contains(marks, "~") ? marks[marks.find('~') + 1] - '0' : 0; }

  std::string_view name;
  std::string_view marks;
  std::string_view default_text;
  char type;
  bool has_default;
};

/// A group of operators that share a signature.
struct OpEntry {
  bool Has(char flag) const { return Contains(flags, {&flag, 1}); }

  /// Space-separated. A default overload has no suffix. An in-place, `out` or `_copy` variant is
  /// followed by `=` and the operator whose rule it shares.
  const char* names;

  /// `c` core, `v` view copy, `m` mutating, `r` reshapes in place, `n` takes numbers for tensors.
  const char* flags;

  /// Space-separated `Parameter`s, or `...` if unknown.
  const char* parameters;

  /// `T` for each tensor and `n` for each number; `L` for one list of tensors; else `*`.
  const char* results;
};

/// One operator of the table.
struct Operator {
  Operator(const OpEntry& group, std::string_view word)
      : entry(&group),
        name(word.substr(0, word.find('='))),
        base(word.substr(word.find('=') + 1)) {}

  std::vector<Parameter> parameters() const {
    const std::vector<std::string_view> words = Split(entry->parameters);
    return {words.begin(), words.end()};
  }

  const OpEntry* entry;
  std::string_view name;
  std::string_view base;  ///< `name`, unless it is a variant
};

}  // namespace opvet::aten::detail
