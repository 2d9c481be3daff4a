// Parses JSON without throwing, and says why text is not JSON.
#pragma once

#include <algorithm>
#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/adapters/json/codes.hpp"
#include "opvet/core/result.hpp"

namespace opvet::detail {

/// Deep enough for subgraphs nested up to their own limit, at several JSON levels each.
inline constexpr size_t kMaxJsonDepth = 1000;

/// A SAX handler that builds nothing. It finds syntax errors, which `parse` explains only by
/// throwing, and what `parse` accepts: deep nesting, and repeated keys (it keeps the last).
class JsonInspector {
 public:
  static bool null() { return true; }
  static bool boolean(bool /*value*/) { return true; }
  static bool number_integer(int64_t /*value*/) { return true; }
  static bool number_unsigned(uint64_t /*value*/) { return true; }
  static bool number_float(double /*value*/, const std::string& /*text*/) { return true; }
  static bool string(const std::string& /*value*/) { return true; }
  static bool binary(const nlohmann::json::binary_t& /*value*/) { return true; }

  bool start_array(size_t /*size*/) { return Open(); }
  bool start_object(size_t /*size*/) { return Open(); }
  bool end_array() { return Close(); }
  bool end_object() { return Close(); }

  bool key(std::string& name) {
    keys_.push_back(std::move(name));
    return true;
  }

  bool parse_error(size_t /*offset*/, const std::string& /*token*/, const std::exception& error) {
    const std::string_view what =
        error.what();  // "[json.exception.parse_error.101] parse error at ..."
    report_ = Fail(code::kBadJson, "", "the text is not JSON in UTF-8: {}",
                   {what.substr(what.find(' ') + 1)});
    return false;
  }

  Report Finish() { return std::move(report_); }

 private:
  bool Open() {
    first_keys_.push_back(keys_.size());
    if (first_keys_.size() <= kMaxJsonDepth) return true;
    report_ = Fail(code::kLimitExceeded, "", "the JSON nests more than {} deep", {kMaxJsonDepth});
    return false;
  }

  bool Close() {
    const auto first = keys_.begin() + static_cast<std::ptrdiff_t>(first_keys_.back());
    std::sort(first, keys_.end());
    if (const auto repeat = std::adjacent_find(first, keys_.end()); repeat != keys_.end()) {
      report_ = Fail(code::kBadJson, *repeat, "is in one object twice").WithRole("key");
      return false;
    }
    keys_.erase(first, keys_.end());
    first_keys_.pop_back();
    return true;
  }

  std::vector<std::string> keys_;   // of the objects that are open
  std::vector<size_t> first_keys_;  // index in `keys_` at which each open level starts
  Report report_;
};

/// Runs a `JsonInspector`, or a handler that extends it, over the text.
template <typename Inspector>
Report InspectJson(std::string_view text, Inspector* inspector) {
  // nlohmann-json would take a NUL for the end of the text.
  if (const size_t nul = text.find('\0'); nul != std::string_view::npos) {
    return Fail(code::kBadJson, "", "the text is not JSON in UTF-8: it has a NUL at offset {}",
                {nul});
  }
  return nlohmann::json::sax_parse(text, inspector) ? Report() : inspector->Finish();
}

inline Result<nlohmann::json> ParseJson(std::string_view text) {
  JsonInspector inspector;
  OPVET_RETURN_IF_ERROR(InspectJson(text, &inspector));
  return Result<nlohmann::json>(std::in_place,
                                nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false));
}

}  // namespace opvet::detail
