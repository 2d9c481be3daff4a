// Tensors whose data is in a side file. No file is opened here.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "opvet/adapters/onnx/codes.hpp"
#include "opvet/shapes/size.hpp"

namespace opvet::onnx::detail {

/// True if a path, with either kind of slash, could escape the folder that it is relative to.
inline bool LeavesFolder(std::string_view path) {
  const auto is_slash = [path](size_t i) {
    return i < path.size() && (path[i] == '/' || path[i] == '\\');
  };
  if (is_slash(0) || (is_slash(2) && path[1] == ':')) return true;
  for (int64_t depth = 0; !path.empty();) {
    const std::string_view part = path.substr(0, path.find_first_of("/\\"));
    if (part == ".." && --depth < 0) return true;
    if (part != ".." && part != "." && !part.empty()) ++depth;
    path.remove_prefix((std::min)(part.size() + 1, path.size()));
  }
  return false;
}

class SideFiles {
 public:
  /// Checks a tensor's `external_data`, and notes how long its file must be. `tensor` is
  /// well-formed.
  template <typename Entries>
  Report Add(std::string_view name, const TensorSpec& tensor, const Entries& entries) {
    if (tensor.dtype == DType::kString) {
      return Fail(code::kBadTensorData, name, "holds strings, which a side file cannot");
    }
    // Of a key that is repeated, readers take the last, but check them all.
    std::string_view location;
    int64_t offset = 0;
    int64_t length = 0;
    for (const auto& entry : entries) {
      if (entry.key() == "location")
        OPVET_RETURN_IF_ERROR(CheckLocation(name, location = entry.value()));
      if (entry.key() == "offset")
        OPVET_RETURN_IF_ERROR(ReadCount(name, "offset", entry.value(), &offset));
      if (entry.key() == "length")
        OPVET_RETURN_IF_ERROR(ReadCount(name, "length", entry.value(), &length));
    }
    OPVET_RETURN_IF_ERROR(CheckLocation(name, location));
    OPVET_ASSIGN_OR_RETURN(const Dim bytes, CountBytes(name, tensor));
    if (length != 0 && Conflict(length, bytes)) {
      return Mismatch(code::kBadTensorData, name,
                      "{2} has {0} bytes in its side file, expected {1}", {length, bytes, tensor});
    }
    int64_t& size = sizes_[std::string(location)];
    size = Greater(size, SaturatingAdd(offset, Greater(bytes.size(), length)));
    return {};
  }

  /// The bytes that each file must have, by its location.
  const std::map<std::string, int64_t>& sizes() const { return sizes_; }

 private:
  static Report CheckLocation(std::string_view name, std::string_view location) {
    if (location.empty())
      return Fail(code::kBadTensorData, name, "is stored in a side file, but has no `location`");
    if (!LeavesFolder(location)) return {};
    return Fail(code::kBadTensorData, name, "is stored in {}, which is outside the model's folder",
                {Quote(location)});
  }

  static Report ReadCount(std::string_view name, std::string_view key, std::string_view text,
                          int64_t* count) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), *count);
    if (text.empty() || (error == std::errc() && end == text.data() + text.size() && *count >= 0))
      return {};
    return Mismatch(code::kBadTensorData, name, "has the `{2}` {0} in its side file, expected {1}",
                    {Quote(text), "a number of bytes", key});
  }

  std::map<std::string, int64_t> sizes_;
};

}  // namespace opvet::onnx::detail
