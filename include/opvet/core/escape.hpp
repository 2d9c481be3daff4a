// Makes text from a model safe to print: bounded, and inert in a terminal, JSON and Markdown.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "opvet/core/config.hpp"

namespace opvet::detail {

inline constexpr size_t kMaxValueBytes = 64;
inline constexpr size_t kMaxNameBytes = 256;
inline constexpr size_t kMaxMessageBytes = 1024;

constexpr bool IsContinuationByte(char byte) {
  return (static_cast<uint8_t>(byte) & 0xc0U) == 0x80U;
}

/// At most `limit` bytes, cut between characters.
inline std::string_view Prefix(std::string_view text, size_t limit) {
  if (text.size() <= limit) return text;
  for (int i = 0; i < 3 && IsContinuationByte(text[limit]); ++i) --limit;
  return text.substr(0, limit);
}

/// Appends at most `limit` bytes, which end in "..." if any were cut.
inline void AppendShortened(std::string_view text, size_t limit, std::string* out) {
  out->append(text.size() <= limit ? text : Prefix(text, limit - 3));
  if (text.size() > limit) out->append("...");
}

std::string Shorten(std::string_view text, size_t limit);

struct Character {
  static constexpr uint32_t kInvalid = ~uint32_t{0};

  uint32_t code;
  size_t bytes;
};

/// Decodes the first character of non-empty UTF-8. A byte that starts none is `kInvalid`.
Character FirstCharacter(std::string_view text);

/// Controls, line separators, and the invisible marks that hide or reorder text.
constexpr bool IsControl(uint32_t code) {
  return code < 0x20 || (code >= 0x7f && code <= 0x9f) || code == 0x61c || code == 0x200b ||
         code == 0x200e || code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069) || code == 0xfeff;
}

enum class Medium : uint8_t { kTerminal, kJson };

/// Spells out controls and stray bytes, and puts a backslash before each of `specials`.
std::string Escape(std::string_view text, std::string_view specials = {},
                   Medium medium = Medium::kTerminal);

/// A string value as a message shows it.
std::string Quote(std::string_view text);

inline std::string JsonString(std::string_view text) {
  return '"' + Escape(text, "\"\\", Medium::kJson) + '"';
}

/// Text that stays one plain cell of a Markdown table.
inline std::string MarkdownText(std::string_view text) { return Escape(text, "\\`*_[]<>|#&~!$"); }

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/core/escape.ipp"
#endif
