// Attributes as text, as dmlc, MXNet and OpenVINO spell them. Nothing here depends on the locale.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "opvet/attrs/attr_view.hpp"

namespace opvet::detail {

enum class ParseStatus : uint8_t { kOk, kMalformed, kOverflow };

std::string_view TrimWhitespace(std::string_view text);

/// Reads a bool, an integer, a float, or for `kScalar` any of these. `text` must be trimmed.
ParseStatus ParseNumber(std::string_view text, AttrKind kind, AttrView* number);

/// Splits "(1, 2)", "[1, 2]", "1, 2" or "1" into its elements.
class TextList {
 public:
  /// `text` must be trimmed.
  explicit TextList(std::string_view text);

  /// False if a bracket is not closed, or an element is empty.
  bool is_valid() const { return is_valid_; }

  /// True for one element with neither brackets nor a comma.
  bool is_bare() const { return is_bare_; }

  size_t size() const { return size_; }

  /// The next element, trimmed.
  std::string_view Next();

 private:
  std::string_view rest_;
  size_t size_ = 0;
  bool is_valid_ = false;
  bool is_bare_ = false;
};

/// Appends text that reads back as `value`. Returns false if there is none.
OPVET_COLD bool AppendAsText(const AttrView& value, std::string* text);

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/attrs/attr_text.ipp"
#endif
