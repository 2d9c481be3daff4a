// The syntax of an einsum equation, read in place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opvet/core/limits.hpp"
#include "opvet/core/result.hpp"

namespace opvet::detail {

/// Subscripts are numbered in ASCII order, which is also the order of an implicit output.
inline constexpr size_t kSubscriptCount = 'z' - 'A' + 1;

constexpr bool IsSubscript(char c) { return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z'); }
constexpr size_t SubscriptIndex(char c) { return static_cast<size_t>(c - 'A'); }
constexpr uint64_t SubscriptBit(char c) { return uint64_t{1} << SubscriptIndex(c); }

/// The subscripts of one operand, or of the output, in a well-formed equation.
struct EinsumTerm {
  explicit EinsumTerm(std::string_view written) : text(written) {
    for (const char c : text) {
      if (IsSubscript(c)) ++subscripts;
      if (c == '.') ellipsis_at = subscripts;
    }
  }

  bool has_ellipsis() const { return ellipsis_at >= 0; }

  std::string_view text;
  int64_t subscripts = 0;
  int64_t ellipsis_at = -1;  // how many subscripts precede it
};

struct EinsumEquation {
  std::string_view inputs;  // separated by commas
  std::string_view output;
  bool has_output = false;
  size_t input_count = 1;
  uint64_t used = 0;      // the subscripts of the inputs
  uint64_t repeated = 0;  // those used more than once
};

OPVET_COLD inline Report BadEquation(std::string_view equation, size_t position, size_t length,
                                     std::string_view why) {
  if (length == 1) length = FirstCharacter(equation.substr(position)).bytes;
  return Fail(code::kBadPattern, "equation", "{} has {} at position {}, {}",
              {Quote(equation), Quote(equation.substr(position, length)), position, why});
}

inline Result<EinsumEquation> ParseEinsum(std::string_view text) {
  if (text.size() > kMaxPatternBytes) {
    return Mismatch(code::kLimitExceeded, "equation", "has {} bytes, expected {}",
                    {text.size(), Format("at most {}", {kMaxPatternBytes})});
  }
  EinsumEquation equation;
  equation.inputs = text;
  uint64_t in_output = 0;
  bool has_ellipsis = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (IsSubscript(c)) {
      const uint64_t bit = SubscriptBit(c);
      if (equation.has_output) {
        if ((equation.used & bit) == 0) return BadEquation(text, i, 1, "which no input has");
        if ((in_output & bit) != 0) return BadEquation(text, i, 1, "which the output already has");
        in_output |= bit;
      } else {
        equation.repeated |= equation.used & bit;
        equation.used |= bit;
      }
    } else if (text.substr(i, 3) == "...") {
      if (has_ellipsis) return BadEquation(text, i, 3, "the second in one term");
      has_ellipsis = true;
      i += 2;
    } else if (c == ',' && !equation.has_output) {
      ++equation.input_count;
      has_ellipsis = false;
    } else if (text.substr(i, 2) == "->" && !equation.has_output) {
      equation.inputs = text.substr(0, i++);
      equation.output = text.substr(i + 1);
      equation.has_output = true;
      has_ellipsis = false;
    } else if (c != ' ') {
      return BadEquation(text, i, 1,
                         equation.has_output ? R"(expected a letter or "...")"
                                             : R"(expected a letter, "...", "," or "->")");
    }
  }
  return equation;
}

}  // namespace opvet::detail
