#pragma once

#include <cstdio>

#include "opvet/core/escape.hpp"

namespace opvet::detail {

OPVET_NOINLINE OPVET_INLINE std::string Shorten(std::string_view text, size_t limit) {
  if (text.size() <= limit) return std::string(text);
  std::string out;
  AppendShortened(text, limit, &out);
  return out;
}

OPVET_INLINE Character FirstCharacter(std::string_view text) {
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

OPVET_INLINE std::string Escape(std::string_view text, std::string_view specials, Medium medium) {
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

OPVET_NOINLINE OPVET_INLINE std::string Quote(std::string_view text) {
  const std::string_view shown = Prefix(text, kMaxValueBytes);
  std::string out = '"' + Escape(shown, "\"\\") + '"';
  if (shown.size() < text.size()) out += "... (" + std::to_string(text.size()) + " bytes)";
  return out;
}

}  // namespace opvet::detail
