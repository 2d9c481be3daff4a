// Makes models of the texts in the ONNX tests: fuzz_onnx_seeds FOLDER TEXT_FILE...
// A text may be a call as in support/onnx_calls.hpp, a graph, or the nodes of a graph whose inputs
// are the text before it. Any other is passed over.
#define DOCTEST_CONFIG_DISABLE
#define DOCTEST_CONFIG_EVALUATE_ASSERTS_EVEN_WHEN_DISABLED

#include <fstream>
#include <iterator>
#include <string>
#include <utility>

#include "support/onnx_calls.hpp"

namespace {

int32_t NumberOf(opvet::DType dtype) {
  int32_t number = 31;
  while (number > 0 && opvet::onnx::ToDType(number) != dtype) --number;
  return number;
}

void AddConstant(const std::string& name, const opvet::ValueSpec& spec, onnx::GraphProto* graph) {
  onnx::TensorProto& tensor = *graph->add_initializer();
  tensor.set_name(name);
  tensor.set_data_type(NumberOf(spec.dtype));
  for (int64_t axis = 0; axis < spec.shape.rank(); ++axis) tensor.add_dims(spec.shape[axis].size());
  if (const auto* reals = spec.constant.reals()) {
    for (const double real : *reals) tensor.add_float_data(static_cast<float>(real));
  }
  const opvet::ShapeView integers = spec.constant.integers();
  for (int64_t i = 0; i < integers.rank(); ++i) {
    if (spec.dtype == opvet::DType::kInt64) {
      tensor.add_int64_data(integers[i].size());
    } else {
      tensor.add_int32_data(static_cast<int32_t>(integers[i].size()));
    }
  }
}

void AddInput(const std::string& name, const opvet::ValueSpec& spec, onnx::GraphProto* graph) {
  onnx::ValueInfoProto& input = *graph->add_input();
  input.set_name(name);
  onnx::TypeProto::Tensor& type = *input.mutable_type()->mutable_tensor_type();
  type.set_elem_type(NumberOf(spec.dtype));
  if (spec.shape.has_rank()) type.mutable_shape();
  for (int64_t axis = 0; axis < spec.shape.rank(); ++axis) {
    onnx::TensorShapeProto::Dimension& dim = *type.mutable_shape()->add_dim();
    if (spec.shape[axis].is_known()) dim.set_dim_value(spec.shape[axis].size());
    if (spec.shape[axis].is_named()) dim.set_dim_param(std::string(spec.shape[axis].name()));
  }
}

onnx::ModelProto ModelOf(const support::OnnxCall& call) {
  onnx::ModelProto model;
  model.set_ir_version(8);
  model.add_opset_import()->set_version(call.opset);
  onnx::GraphProto* graph = model.mutable_graph();
  graph->set_name("g");
  *graph->add_node() = call.node;
  int index = 0;
  for (const opvet::ValueSpec& spec : call.inputs) {
    const std::string& name = call.node.input(index++);
    if (!name.empty()) (spec.constant.is_known() ? AddConstant : AddInput)(name, spec, graph);
  }
  return model;
}

bool IsCall(const std::string& text) {
  const size_t dash = text.find_first_of("- ");
  return dash != std::string::npos && text[dash] == '-' && std::isupper(text[0]) != 0 &&
         std::isdigit(text[dash + 1]) != 0;
}

}  // namespace

int main(int argc, char** argv) {
  int count = 0;
  const auto write = [&](const onnx::ModelProto& model) {
    std::ofstream(fmt::format("{}/{}.onnx", argv[1], count++), std::ios::binary)
        << model.SerializeAsString();
  };
  std::string previous;
  for (int i = 2; i < argc; ++i) {
    std::ifstream file(argv[i], std::ios::binary);
    std::string text(std::istreambuf_iterator<char>(file), {});
    if (IsCall(text)) write(ModelOf(support::OnnxCall(text)));
    for (const std::string& graph : {text, fmt::format("g ({}) => () {{ {} }}", previous, text)}) {
      // In IR version 3 an input with a value is a constant.
      for (const auto& [opset, ml_opset] : {std::pair{9, 1}, {17, 3}, {24, 5}}) {
        const std::string whole = fmt::format(
            R"(<ir_version: {}, opset_import: ["": {}, "ai.onnx.ml": {}, "local": 1]> {})",
            graph == text ? 8 : 3, opset, ml_opset, graph);
        onnx::ModelProto model;
        if (onnx::OnnxParser::Parse(model, whole.c_str()).IsOK() && !model.graph().node().empty()) {
          write(model);
        }
      }
    }
    previous = std::move(text);
  }
  return count > 0 ? 0 : 1;
}
