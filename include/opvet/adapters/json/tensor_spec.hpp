// Reads {"shape": [2, "n", null], "dtype": "Float16"}.
#pragma once

#include <initializer_list>
#include <nlohmann/json.hpp>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/adapters/json/reader.hpp"

namespace opvet {

/// Reads a tensor's description. Neither `shape` nor `dtype` is required; a key other than these
/// and the host's `other_keys` is an error.
inline Result<TensorSpec> ReadTensorSpec(const nlohmann::json& json,
                                         std::initializer_list<std::string_view> other_keys = {}) {
  std::vector<std::string_view> keys = {"shape", "dtype"};
  keys.insert(keys.end(), other_keys);
  detail::JsonReader reader;
  TensorSpec spec = reader.ReadObject("", json, keys) ? reader.ReadSpec("", json) : TensorSpec();
  return {std::move(spec), std::move(reader.report)};
}

/// `ReadTensorSpec`, from UTF-8 text.
inline Result<TensorSpec> ParseTensorSpec(std::string_view text,
                                          std::initializer_list<std::string_view> other_keys = {}) {
  OPVET_ASSIGN_OR_RETURN(const nlohmann::json json, detail::ParseJson(text));
  return ReadTensorSpec(json, other_keys);
}

}  // namespace opvet
