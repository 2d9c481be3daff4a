// Parses an .onnx file and verifies it. Weights in side files are never opened.
#include <onnx/onnx_pb.h>

#include <cerrno>
#include <climits>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <opvet/adapters/onnx.hpp>
#include <string>
#include <system_error>

#include "check.hpp"

namespace opvet_check {
namespace {

opvet::Report ReadModel(const std::string& path, onnx::ModelProto* model) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return CannotRead("the file cannot be read: " + error.message());
  if (size > INT_MAX) {
    return CannotRead("the file has 2 GiB or more, which protobuf cannot read")
        .WithHelp("save the weights in side files");
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary)
           .read(bytes.data(), static_cast<std::streamsize>(size))) {
    return CannotRead(std::string("the file cannot be read: ") + std::strerror(errno));
  }
  return opvet::onnx::ParseModel(bytes, model);
}

}  // namespace

Checked CheckOnnx(const std::string& path, const opvet::SizeOptions& sizes) {
  onnx::ModelProto model;
  if (opvet::Report report = ReadModel(path, &model); !report.ok()) {
    return Unreadable(std::move(report));
  }
  Checked checked;
  checked.report = opvet::onnx::ValidateModel(model, sizes, &checked.findings);
  return checked;
}

}  // namespace opvet_check
