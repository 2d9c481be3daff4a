// Parses an .onnx file and verifies it. Of a side file, only the size and the first bytes are read.
#include <fcntl.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <onnx/onnx_pb.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>
#include <filesystem>
#include <opvet/adapters/onnxruntime.hpp>
#include <string>
#include <system_error>
#include <utility>

#include "check.hpp"
#include "reserve.hpp"

namespace opvet_check {
namespace {

opvet::Report ReadModel(const std::filesystem::path& file, onnx::ModelProto* model) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(file, error);
  if (error) return CannotRead("the file cannot be read: " + error.message());
  if (size > INT_MAX) {
    return CannotRead("the file has 2 GiB or more, which protobuf cannot read")
        .WithHelp("save the weights in side files");
  }
  const int descriptor = open(file.c_str(), O_RDONLY);
  if (descriptor < 0)
    return CannotRead(std::string("the file cannot be read: ") + std::strerror(errno));
  google::protobuf::io::FileInputStream first_pass(descriptor);
  ReserveWeights(&first_pass, static_cast<int>(size), model);
  lseek(descriptor, 0, SEEK_SET);
  google::protobuf::io::FileInputStream input(descriptor, /*block_size=*/1 << 16);
  input.SetCloseOnDelete(true);
  return opvet::onnx::ParseModel(&input, model);
}

opvet::Report CheckSideFile(const std::filesystem::path& file, const std::string& location,
                            int64_t bytes) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(file, error);
  opvet::Report report;
  if (error) {
    report = opvet::Fail(kMissingWeights, location, "cannot be read: {}", {error.message()});
  } else if (IsLfsPointer(file)) {
    report = opvet::Fail(kMissingWeights, location, "is a Git LFS pointer");
  } else if (size < static_cast<uintmax_t>(bytes)) {
    report = opvet::Mismatch(kMissingWeights, location, "has {} bytes, expected at least {}",
                             {size, bytes});
  }
  return std::move(report)
      .WithRole("side file")
      .WithHelp("put the whole file beside the model, or pass `--ignore missing-weights`");
}

}  // namespace

Checked CheckOnnx(const std::filesystem::path& file, const std::filesystem::path& folder,
                  const Options& options) {
  onnx::ModelProto model;
  if (opvet::Report report = ReadModel(file, &model); !report.ok())
    return Unreadable(std::move(report));

  Checked checked;
  opvet::onnx::ModelOptions model_options;
  model_options.sizes = options.sizes;
  const auto is_microsoft = [](const onnx::OperatorSetIdProto& opset) {
    return opset.domain() == "com.microsoft";
  };
  if (options.runtime == "onnxruntime") {
    model_options.runtime = opvet::onnx::OnnxRuntime();
  } else if (options.runtime.empty() &&
             std::any_of(model.opset_import().begin(), model.opset_import().end(), is_microsoft)) {
    model_options.runtime = opvet::onnx::OnnxRuntime();
    model_options.runtime.may_be_later = true;
    checked.remark = "checked for onnxruntime, as it imports com.microsoft";
  }
  if (opvet::onnx::Runtime& runtime = model_options.runtime; !options.ops.empty()) {
    static const opvet::OpRegistry kStandard = opvet::onnx::StandardOps();
    runtime.operators =
        options.ops.AddedTo(runtime.operators != nullptr ? *runtime.operators : kStandard);
    runtime.has_pure_rules = true;
  }
  // A report keeps only so many errors, and the rest could not be told from others to be ignored.
  if (options.ignored.count(kMissingWeights) == 0) {
    model_options.check_side_file = [&folder](const std::string& location, int64_t bytes) {
      return CheckSideFile(folder / location, location, bytes);
    };
  }
  checked.report = opvet::onnx::ValidateModel(model, model_options, &checked.findings);
  return checked;
}

}  // namespace opvet_check
