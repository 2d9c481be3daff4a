// Makes ONNX models from text, and says what opvet infers of them.
#pragma once

#include <onnx/defs/parser.h>
#include <onnx/onnx_pb.h>

#include <string>
#include <vector>

#include "opvet/adapters/onnx.hpp"
#include "support/outcome.hpp"

namespace support {

template <typename Proto = onnx::ModelProto>
Proto FromText(const std::string& text) {
  Proto proto;
  const auto status = onnx::OnnxParser::Parse(proto, text.c_str());
  REQUIRE_MESSAGE(status.IsOK(), status.ErrorMessage());
  return proto;
}

/// `graph` may be followed by functions of the domain "local".
inline onnx::ModelProto ModelOf(const std::string& graph, int opset = 17, int ir_version = 8,
                                int ml_opset = 3) {
  return FromText(
      fmt::format(R"(<ir_version: {}, opset_import: ["": {}, "ai.onnx.ml": {}, "local": 1]> {})",
                  ir_version, opset, ml_opset, graph));
}

/// The outputs of the last node, with any known elements, and then any warnings; or the errors.
inline std::string Inferred(const onnx::ModelProto& model) {
  opvet::Findings findings;
  const opvet::Report report = opvet::onnx::ValidateModel(model, &findings);
  if (!report.ok()) return report.ToString();
  std::string text;
  for (const std::string& name : model.graph().node().rbegin()->output()) {
    const opvet::ValueSpec& spec = *findings.Find(name);
    text += (text.empty() ? "" : "; ") + spec.ToString();
    if (spec.constant.reals() != nullptr) {
      text += " = " + opvet::detail::Show(*spec.constant.reals());
    } else if (spec.constant.is_known()) {
      text += " = " + spec.constant.integers().ToString();
    }
  }
  return report.empty() ? text : text + "\n" + report.ToString();
}

struct NodesCase {
  const char* inputs;  ///< one with a value is a constant, as the model is of IR version 3
  const char* nodes;
  const char* inferred;
};

inline void CheckNodes(int opset, const std::vector<NodesCase>& cases, int ml_opset = 3) {
  for (const NodesCase& each : cases) {
    const std::string graph = fmt::format("g ({}) => () {{ {} }}", each.inputs, each.nodes);
    CAPTURE(graph);
    CHECK(Inferred(ModelOf(graph, opset, 3, ml_opset)) == std::string(each.inferred));
  }
}

}  // namespace support
