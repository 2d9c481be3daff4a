// Slices in NumPy's syntax: "[0, 1:5:2, ::-1]".
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "opvet/values/view.hpp"

namespace opvet::detail {

inline std::string_view TrimSpaces(std::string_view text) {
  text.remove_prefix((std::min)(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// Removes from `text` all up to and including the first `separator`, and returns what preceded it.
inline std::string_view TakeUntil(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix((std::min)(taken.size() + 1, text.size()));
  return TrimSpaces(taken);
}

/// Saturates on overflow, which gives an index past the end of any axis.
inline std::optional<int64_t> ParseSliceInteger(std::string_view text) {
  const bool negative = !text.empty() && text[0] == '-';
  if (negative || (!text.empty() && text[0] == '+')) text.remove_prefix(1);
  if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos) return {};
  int64_t value = 0;
  for (const char digit : text) {
    if (!CheckedMul(value, 10, &value) || !CheckedAdd(value, digit - '0', &value)) {
      value = kHighest<int64_t>;
    }
  }
  return negative ? -value : value;
}

/// What one item of a slice takes from its axis.
struct AxisPart {
  int64_t start = 0;
  int64_t step = 1;
  int64_t count = 1;
  bool keeps_axis = false;
};

/// Parses `item` into `part`. Returns "" on success, and otherwise what was expected.
inline std::string ReadSliceItem(std::string_view item, int64_t size, AxisPart* part) {
  constexpr const char* kSyntax = "an integer or start:stop:step";
  if (item.find(':') == std::string_view::npos) {
    const std::optional<int64_t> index = ParseSliceInteger(item);
    if (!index) return kSyntax;
    if (size == 0) return "a range, as the axis is empty";
    if (*index < -size || *index >= size) return Format("an index in [{}, {}]", {-size, size - 1});
    part->start = *index < 0 ? *index + size : *index;
    return {};
  }
  const std::string_view fields[] = {TakeUntil(item, ':'), TakeUntil(item, ':'), TrimSpaces(item)};
  for (const std::string_view field : fields) {
    if (!field.empty() && !ParseSliceInteger(field)) return kSyntax;
  }
  const int64_t step = ParseSliceInteger(fields[2]).value_or(1);
  if (step == 0) return "a step other than 0";
  const int64_t lowest = step > 0 ? 0 : -1;
  const int64_t highest = size + lowest;
  const auto place = [&](std::string_view field, int64_t fallback) {
    const std::optional<int64_t> index = ParseSliceInteger(field);
    if (!index) return fallback;
    return *index < 0 ? (std::max)(*index + size, lowest) : (std::min)(*index, highest);
  };
  const int64_t start = place(fields[0], step > 0 ? lowest : highest);
  const int64_t stop = place(fields[1], step > 0 ? highest : lowest);
  const int64_t distance = step > 0 ? stop - start : start - stop;
  const int64_t count = distance > 0 ? (distance - 1) / (step > 0 ? step : -step) + 1 : 0;
  *part = {count > 0 ? start : 0, count > 1 ? step : 1, count, true};
  return {};
}

/// Narrows a row-major tensor to the part that `slice` names: one item for each axis, of which at
/// most two are ranges. On failure `tensor` is unchanged.
inline Report ApplySlice(std::string_view subject, std::string_view slice, TensorView* tensor) {
  const Shape& shape = tensor->shape();
  const auto refuse = [&](Text found, Text expected) {
    return Mismatch(code::kBadSlice, subject, "{2} has {0} in the slice {3}, expected {1}",
                    {found, expected, shape, Quote(slice)});
  };
  if (slice.size() > kMaxPatternBytes) {
    return Mismatch(code::kLimitExceeded, subject, "has a slice of {} bytes, expected {}",
                    {slice.size(), Format("at most {}", {kMaxPatternBytes})});
  }
  std::string_view items = TrimSpaces(slice);
  if (items.size() < 2 || items.front() != '[' || items.back() != ']') {
    return refuse("no enclosing brackets", "[item, ...]");
  }
  items = TrimSpaces(items.substr(1, items.size() - 2));
  int64_t given = items.empty() ? 0 : 1;
  for (const char c : items) given += c == ',' ? 1 : 0;
  if (given != shape.rank()) return refuse(Count(given, "item"), shape.rank());

  IntList sizes;
  IntList strides;
  int64_t offset = 0;
  int64_t stride = CountOf(*tensor);
  for (int64_t axis = 0; axis < shape.rank(); ++axis) {
    const std::string_view item = TakeUntil(items, ',');
    const int64_t size = shape[axis].size();
    AxisPart part;
    const std::string expected = ReadSliceItem(item, size, &part);
    if (!expected.empty()) return refuse(Format("{} for axis {}", {Quote(item), axis}), expected);
    if (size > 0) stride /= size;
    offset += part.start * stride;
    if (!part.keeps_axis) continue;
    sizes.push_back(part.count);
    strides.push_back(part.step * stride);
  }
  if (sizes.size() > 2) return refuse(Count(sizes.size(), "range"), "at most 2");
  const char* first = static_cast<const char*>(tensor->data()) + offset * WidthOf(tensor->dtype());
  *tensor = TensorView(first, tensor->dtype(), sizes, strides);
  return {};
}

}  // namespace opvet::detail
