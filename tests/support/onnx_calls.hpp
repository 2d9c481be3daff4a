// Checks one ONNX node that is written on one line:
//
//     Pad-18 [n,3] int64[4]=0,1,0,1 - int32[2] <mode="edge"> ->1
//
// That is the op and the opset; each input's dtype (float32 if left out), shape ("[...]" if not
// known) and any constant elements, or "-" for none; the attributes in ONNX's own syntax; and the
// number of outputs, if not one. An op of another domain is written "com.microsoft.Gelu-1".
#pragma once

#include <doctest/doctest.h>
#include <onnx/defs/parser.h>

#include <cctype>
#include <initializer_list>
#include <sstream>
#include <string>
#include <vector>

#include "opvet/adapters/onnx.hpp"

namespace support {

inline std::vector<std::string> SplitAtCommas(const std::string& text) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, ',');) parts.push_back(part);
  return parts;
}

inline opvet::Shape ReadDims(const std::string& text) {
  if (text == "...") return opvet::Shape::UnknownRank();
  opvet::Shape shape;
  for (const std::string& dim : SplitAtCommas(text)) {
    if (dim == "?") {
      shape.push_back({});
    } else {
      shape.push_back(std::isalpha(dim[0]) != 0 ? opvet::Dim(dim) : opvet::Dim(std::stoll(dim)));
    }
  }
  return shape;
}

inline opvet::ValueSpec ReadOperand(const std::string& word) {
  const size_t open = word.find('[');
  const size_t close = word.find(']');
  opvet::ValueSpec spec(opvet::ParseDType(open == 0 ? "float32" : word.substr(0, open)).OrThrow(),
                        ReadDims(word.substr(open + 1, close - open - 1)));
  if (close + 1 == word.size()) return spec;
  const std::string elements = word.substr(close + 2);
  if (open == 0) {
    std::vector<double> reals;
    for (const std::string& real : SplitAtCommas(elements)) reals.push_back(std::stod(real));
    spec.constant = opvet::Constant::OfReals(reals);
  } else {
    spec.constant = opvet::Constant::OfIntegers(ReadDims(elements));
  }
  return spec;
}

struct OnnxCall {
  explicit OnnxCall(const std::string& text, const opvet::OpRegistry* registry = nullptr)
      : ops(registry) {
    std::istringstream words(text);
    std::string op;
    std::getline(words, op, '-') >> opset;
    const size_t dot = op.rfind('.');
    if (dot != std::string::npos) node.set_domain(op.substr(0, dot));
    node.set_op_type(op.substr(dot + 1));
    int outputs = 1;
    for (std::string word; words >> word;) {
      if (word[0] == '<') {
        REQUIRE(::onnx::OnnxParser::Parse(*node.mutable_attribute(), word.c_str()).IsOK());
      } else if (word.rfind("->", 0) == 0) {
        outputs = std::stoi(word.substr(2));
      } else {
        node.add_input(word == "-" ? "" : "x" + std::to_string(inputs.size()));
        inputs.push_back(word == "-" ? opvet::ValueSpec() : ReadOperand(word));
      }
    }
    for (int i = 0; i < outputs; ++i) node.add_output("y" + std::to_string(i));
  }

  opvet::Result<opvet::SpecList> Validate() const {
    return ops != nullptr ? opvet::onnx::ValidateNode(node, opset, inputs, *ops)
                          : opvet::onnx::ValidateNode(node, opset, inputs);
  }

  const opvet::OpRegistry* ops;  ///< null for the standard ones
  ::onnx::NodeProto node;
  int64_t opset = 0;
  std::vector<opvet::ValueSpec> inputs;
};

/// The outputs, if there is no error, and then a line for each diagnostic and each help.
inline std::string DescribeCall(const opvet::Result<opvet::SpecList>& result) {
  std::string text = result.ok() ? opvet::detail::Join(*result) : "";
  for (const opvet::Diagnostic& d : result.report()) {
    text += text.empty() ? "" : "\n";
    text += d.severity == opvet::Severity::kError ? "error[" : "warning[";
    text += std::string(d.code) + "]: " + (d.subject.empty() ? "" : '`' + d.subject + "` ");
    text += d.message + (d.help.empty() ? "" : "\nhelp: " + d.help);
  }
  // The values' names are this harness's own.
  for (size_t at = text.find(" (`"); at != std::string::npos; at = text.find(" (`", at)) {
    text.erase(at, text.find(')', at) + 1 - at);
  }
  return text;
}

/// Knowing less of an input of a valid call gives no error, and no other output.
inline void CheckWithLessKnown(const OnnxCall& call, const opvet::SpecList& outputs) {
  for (size_t input = 0; input < call.inputs.size(); ++input) {
    const opvet::ValueSpec& spec = call.inputs[input];
    for (const opvet::ValueSpec& vague :
         {opvet::ValueSpec(spec.dtype, spec.shape),
          opvet::ValueSpec(spec.dtype, opvet::Shape::OfRank(spec.shape.rank())),
          opvet::ValueSpec(spec.dtype), opvet::ValueSpec()}) {
      OnnxCall blurred = call;
      blurred.inputs[input] = vague;
      const opvet::Result<opvet::SpecList> result = blurred.Validate();
      bool agrees = result.ok();
      for (size_t i = 0; agrees && i < outputs.size(); ++i) {
        const opvet::ValueSpec& output = (*result)[i];
        agrees = !opvet::ShapesConflict(output.shape, outputs[i].shape) &&
                 (output.dtype == outputs[i].dtype || output.dtype == opvet::DType::kUnknown);
      }
      CHECK_MESSAGE(agrees, "with input ", input, " as ", vague, ": ", DescribeCall(result));
    }
  }
}

struct CallRow {
  const char* call;
  const char* outcome;
};

inline void CheckCalls(std::initializer_list<CallRow> rows,
                       const opvet::OpRegistry* ops = nullptr) {
  for (const CallRow& row : rows) {
    INFO(std::string(row.call));
    const OnnxCall call(row.call, ops);
    const opvet::Result<opvet::SpecList> result = call.Validate();
    CHECK(DescribeCall(result) == std::string(row.outcome));
    if (result.ok() && result.report().empty()) CheckWithLessKnown(call, *result);
  }
}

}  // namespace support
