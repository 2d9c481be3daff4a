#pragma once

#include <onnx/onnx_pb.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

#include "opvet/adapters/onnx.hpp"

namespace conformance {

inline onnx::ModelProto LoadOnnx(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  onnx::ModelProto model;
  opvet::onnx::ParseModel(std::string(std::istreambuf_iterator<char>(file), {}), &model).OrThrow();
  return model;
}

}  // namespace conformance
