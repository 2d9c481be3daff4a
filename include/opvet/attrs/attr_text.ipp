#pragma once

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <system_error>

#include "opvet/attrs/attr_text.hpp"
#include "opvet/core/suggest.hpp"

namespace opvet::detail {

/// Removes the first character if it is one of `choices`.
inline bool SkipOneOf(std::string_view* text, std::string_view choices) {
  if (text->empty() || choices.find(text->front()) == std::string_view::npos) return false;
  text->remove_prefix(1);
  return true;
}

/// Removes the leading digits, and returns them.
inline std::string_view TakeDigits(std::string_view* text) {
  size_t count = 0;
  while (count < text->size() && (*text)[count] >= '0' && (*text)[count] <= '9') ++count;
  const std::string_view digits = text->substr(0, count);
  text->remove_prefix(count);
  return digits;
}

inline bool EqualsInAnyCase(std::string_view text, std::string_view lower) {
  return std::equal(text.begin(), text.end(), lower.begin(), lower.end(),
                    [](char a, char b) { return ToLower(a) == b; });
}

inline ParseStatus ParseBoolText(std::string_view text, AttrView* number) {
  const bool is_true = text == "1" || EqualsInAnyCase(text, "true");
  if (!is_true && text != "0" && !EqualsInAnyCase(text, "false")) return ParseStatus::kMalformed;
  *number = AttrView(is_true);
  return ParseStatus::kOk;
}

template <typename T>
ParseStatus ParseDigitsAs(std::string_view text, AttrView* number) {
  T value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) {
    return ParseStatus::kMalformed;
  }
  if (error != std::errc()) return ParseStatus::kOverflow;
  *number = AttrView(value);
  return ParseStatus::kOk;
}

inline ParseStatus ParseIntegerText(std::string_view text, AttrView* number) {
  if (!text.empty() && text.back() == 'L') text.remove_suffix(1);  // Python 2's long
  const ParseStatus status = ParseDigitsAs<int64_t>(text, number);
  if (status != ParseStatus::kOverflow || text.front() == '-') return status;
  return ParseDigitsAs<uint64_t>(text, number);
}

/// Rounds `whole`.`fraction` * 10^`exponent`. Returns false if that gives infinity, or 0 for what
/// is not. Not every standard library has `from_chars` for a double, so `strtod` does the rounding;
/// it is given no decimal point, whose spelling depends on the locale.
inline bool RoundDecimal(std::string_view whole, std::string_view fraction, int64_t exponent,
                         double* real) {
  // Past this many digits, rounding depends only on whether any of the rest is not 0.
  constexpr size_t kMaxDigits = 768;
  char buffer[kMaxDigits + 32];
  size_t size = 0;
  exponent -= static_cast<int64_t>(fraction.size());
  for (const std::string_view digits : {whole, fraction}) {
    for (const char digit : digits) {
      if (size > kMaxDigits) {
        ++exponent;
        if (digit != '0') buffer[kMaxDigits] = '1';
      } else if (size > 0 || digit != '0') {
        buffer[size++] = digit;
      }
    }
  }
  *real = 0;
  if (size == 0) return true;
  buffer[size++] = 'e';
  *std::to_chars(buffer + size, std::end(buffer) - 1, exponent).ptr = '\0';
  *real = std::strtod(buffer, nullptr);
  return IsFinite(*real) && MagnitudeBits(*real) != 0;
}

inline ParseStatus ParseRealText(std::string_view text, AttrView* number) {
  const bool is_negative = SkipOneOf(&text, "-");
  double real = 0;
  if (EqualsInAnyCase(text, "inf") || EqualsInAnyCase(text, "infinity")) {
    real = std::strtod("inf", nullptr);  // -ffast-math forbids the constants
  } else if (EqualsInAnyCase(text, "nan")) {
    real = std::strtod("nan", nullptr);
  } else {
    const std::string_view whole = TakeDigits(&text);
    const std::string_view fraction = SkipOneOf(&text, ".") ? TakeDigits(&text) : "";
    if (whole.empty() && fraction.empty()) return ParseStatus::kMalformed;
    int64_t exponent = 0;
    if (SkipOneOf(&text, "eE")) {
      constexpr int64_t kSaturated = int64_t{1} << 48;
      const int sign = !SkipOneOf(&text, "+") && SkipOneOf(&text, "-") ? -1 : 1;
      const std::string_view digits = TakeDigits(&text);
      if (digits.empty()) return ParseStatus::kMalformed;
      for (const char digit : digits)
        exponent = (std::min)(exponent * 10 + (digit - '0'), kSaturated);
      exponent *= sign;
    }
    SkipOneOf(&text, "fF");
    if (!text.empty()) return ParseStatus::kMalformed;
    if (!RoundDecimal(whole, fraction, exponent, &real)) return ParseStatus::kOverflow;
  }
  *number = AttrView(is_negative ? -real : real);
  return ParseStatus::kOk;
}

OPVET_INLINE std::string_view TrimWhitespace(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

OPVET_INLINE ParseStatus ParseNumber(std::string_view text, AttrKind kind, AttrView* number) {
  if (kind == AttrKind::kBool) return ParseBoolText(text, number);
  if (IsIntegerKind(kind)) return ParseIntegerText(text, number);
  if (IsRealKind(kind)) return ParseRealText(text, number);
  ParseStatus status = ParseIntegerText(text, number);
  if (status == ParseStatus::kMalformed) status = ParseBoolText(text, number);
  return status == ParseStatus::kMalformed ? ParseRealText(text, number) : status;
}

OPVET_INLINE TextList::TextList(std::string_view text) {
  if (text.empty()) return;
  if (text.front() == '(' || text.front() == '[') {
    if (text.back() != (text.front() == '(' ? ')' : ']')) return;
    text = TrimWhitespace(text.substr(1, text.size() - 2));
  } else {
    is_bare_ = text.find(',') == std::string_view::npos;
  }
  for (rest_ = text; !rest_.empty(); ++size_) {
    if (Next().empty()) return;
  }
  rest_ = text;
  is_valid_ = true;
}

OPVET_INLINE std::string_view TextList::Next() {
  const std::string_view element = rest_.substr(0, rest_.find(','));
  rest_.remove_prefix(element.size());
  SkipOneOf(&rest_, ",");
  return TrimWhitespace(element);
}

OPVET_INLINE bool AppendAsText(const AttrView& value, std::string* text) {
  if (value.is_list()) {
    *text += '(';
    for (size_t i = 0; i < value.size(); ++i) {
      if (i > 0) *text += ", ";
      if (!AppendAsText(value[i], text)) return false;
    }
    *text += ')';
    return true;
  }
  if (value.kind() == AttrKind::kString) {
    const std::string_view word = value.string();
    *text += word;
    return !word.empty() && TrimWhitespace(word) == word &&
           word.find(',') == std::string_view::npos;
  }
  *text += value.ToString();
  return IsNumberKind(value.kind()) && value.number().kind() != Scalar::Kind::kComplex;
}

}  // namespace opvet::detail
