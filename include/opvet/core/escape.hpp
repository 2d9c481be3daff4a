// Makes text from a model safe to print: bounded, and inert in a terminal, JSON and Markdown.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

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

inline std::string Shorten(std::string_view text, size_t limit) {
  if (text.size() <= limit) return std::string(text);
  std::string out;
  AppendShortened(text, limit, &out);
  return out;
}

struct Character {
  static constexpr uint32_t kInvalid = ~uint32_t{0};

  uint32_t code;
  size_t bytes;
};

/// Decodes the first character of non-empty UTF-8. A byte that starts none is `kInvalid`.
inline Character FirstCharacter(std::string_view text) {
  const uint32_t lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return {lead, 1};
  constexpr Character kStrayByte{Character::kInvalid, 1};
  const size_t bytes = 2U + (lead >= 0xe0 ? 1U : 0U) + (lead >= 0xf0 ? 1U : 0U);
  if (lead < 0xc2 || lead > 0xf4 || bytes > text.size()) return kStrayByte;
  uint32_t code = lead & (0x7fU >> bytes);
  for (size_t i = 1; i < bytes; ++i) {
    if (!IsContinuationByte(text[i])) return kStrayByte;
    code = code << 6U | (static_cast<uint8_t>(text[i]) & 0x3fU);
  }
  const bool overlong = (bytes == 3 && code < 0x800) || (bytes == 4 && code < 0x10000);
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  return overlong || surrogate || code > 0x10ffff ? kStrayByte : Character{code, bytes};
}

/// Controls, line separators, and the invisible marks that hide or reorder text.
constexpr bool IsControl(uint32_t code) {
  return code < 0x20 || (code >= 0x7f && code <= 0x9f) || code == 0x61c || code == 0x200b ||
         code == 0x200e || code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069) || code == 0xfeff;
}

enum class Medium : uint8_t { kTerminal, kJson };

/// Spells out controls and stray bytes, and puts a backslash before each of `specials`.
inline std::string Escape(std::string_view text, std::string_view specials = {},
                          Medium medium = Medium::kTerminal) {
  std::string out;
  while (!text.empty()) {
    const auto [code, bytes] = FirstCharacter(text);
    const bool stray = code == Character::kInvalid;
    if (code == '\n') {
      out += "\\n";
    } else if (!stray && !IsControl(code)) {
      if (specials.find(text[0]) != std::string_view::npos) out += '\\';
      out += text.substr(0, bytes);
    } else {
      const bool is_byte = medium == Medium::kTerminal && bytes == 1;
      const unsigned number = is_byte ? static_cast<uint8_t>(text[0]) : (stray ? 0xfffdU : code);
      char spelt[sizeof("\\uffffffff")];
      std::snprintf(spelt, sizeof(spelt), is_byte ? "\\x%02x" : "\\u%04x", number);
      out += spelt;
    }
    text.remove_prefix(bytes);
  }
  return out;
}

/// A string value as a message shows it.
inline std::string Quote(std::string_view text) {
  const std::string_view shown = Prefix(text, kMaxValueBytes);
  std::string out = '"' + Escape(shown, "\"\\") + '"';
  if (shown.size() < text.size()) out += "... (" + std::to_string(text.size()) + " bytes)";
  return out;
}

inline std::string JsonString(std::string_view text) {
  return '"' + Escape(text, "\"\\", Medium::kJson) + '"';
}

/// Text that stays one plain cell of a Markdown table.
inline std::string MarkdownText(std::string_view text) { return Escape(text, "\\`*_[]<>|#&~!$"); }

}  // namespace opvet::detail
