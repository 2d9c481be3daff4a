#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "opvet/core/report.hpp"
#include "opvet/graph/size_options.hpp"
#include "opvet/ops/op_registry.hpp"

namespace opvet::onnx {

/// Whose rules a model is held to. The defaults are the specification's.
struct Runtime {
  std::string name;                       ///< for errors: "ONNX Runtime 1.26"
  const OpRegistry* operators = nullptr;  ///< borrowed; null for `StandardOps()`
  bool has_pure_rules = false;            ///< as `Dialect::PureRules`; true of `StandardOps()`
  bool sorts_nodes = false;               ///< so that a file may list them in any order

  // The newest versions that it loads. A later one is `unsupported-version`.
  int64_t ir_version = kLatestVersion;
  std::map<std::string, int64_t, std::less<>> opsets;  ///< by domain; any version of one not listed

  /// The model may be meant for a later release. So a version that this one lacks, or an operator
  /// of a domain that is not ONNX's own, is only a warning.
  bool may_be_later = false;
};

struct ModelOptions {
  Runtime runtime;
  SizeOptions sizes;

  /// If set, it is called for each side file, with the number of bytes that the file must have.
  std::function<Report(const std::string& location, int64_t bytes)> check_side_file;
};

}  // namespace opvet::onnx
