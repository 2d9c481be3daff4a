// The ONNX adapter, on the bytes of a file.
#include "opvet/adapters/onnx.hpp"

#include <google/protobuf/stubs/logging.h>
#include <onnx/onnx_pb.h>

#include <string_view>
#include <vector>

#include "fuzz.hpp"

namespace fuzz {
namespace {

void Onnx(std::string_view input) {
  const google::protobuf::LogSilencer silencer;  // a debug build logs each name that is not UTF-8
  onnx::ModelProto model;
  if (!CheckReport(opvet::onnx::ParseModel(input, &model))) {
    return Require(model.ByteSizeLong() == 0, "a failed parse leaves the model as it was");
  }
  opvet::Findings findings;
  if (!CheckReport(opvet::onnx::ValidateModel(model, &findings))) return;
  for (const opvet::NamedValue& value : findings.values) CheckShape(value.spec.shape);
}

}  // namespace

std::vector<Target> Targets() { return {{"onnx", Onnx}}; }

}  // namespace fuzz
