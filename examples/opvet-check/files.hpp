#pragma once

#include <opvet/core.hpp>
#include <string>
#include <vector>

namespace opvet_check {

struct Files {
  std::vector<std::string> paths;
  bool has_folder = false;
};

/// The arguments, with each folder replaced by the .onnx and .pt2 files within it, in sorted order.
/// A folder that has none, or cannot be read in full, is an error.
opvet::Result<Files> ListFiles(const std::vector<std::string>& arguments);

}  // namespace opvet_check
