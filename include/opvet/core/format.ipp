#pragma once

#include "opvet/core/format.hpp"

namespace opvet::detail {

OPVET_INLINE std::string Text::ToString() const {
  if (show_ != nullptr) return show_(object_);
  return Shorten(verbatim(), kMaxBytes);
}

/// `Format`, which is cold and so would have its handling of strings compiled for size.
OPVET_NOINLINE inline std::string FillPattern(const char* pattern, Texts args) {
  InlineVector<std::string, 8> shown;
  const auto show = [&shown](const Text& arg) -> fmt::string_view {
    return arg.is_verbatim() ? arg.verbatim() : shown.emplace_back(arg.ToString());
  };
  const auto at = [&](size_t i) { return i < args.size() ? show(args.begin()[i]) : ""; };
  const fmt::string_view a[] = {at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)};
  return fmt::vformat(pattern,
                      fmt::make_format_args(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]));
}

OPVET_NOINLINE OPVET_INLINE std::string ShowInteger(bool is_negative, uint64_t magnitude) {
  return (is_negative ? "-" : "") + std::to_string(magnitude);
}

OPVET_NOINLINE OPVET_INLINE std::string Format(const char* pattern, Texts args) {
  return FillPattern(pattern, args);
}

}  // namespace opvet::detail
