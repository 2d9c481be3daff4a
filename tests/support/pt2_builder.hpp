// Writes the JSON of small exported programs, in PyTorch's schema.
#pragma once

#include <algorithm>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace support::pt2 {

using Json = nlohmann::json;
using Strings = std::vector<std::string>;

/// An object with one key, as a union is written.
inline Json One(const std::string& key, const Json& value) {
  Json object;
  object[key] = value;
  return object;
}

inline Json Tensor(const std::string& name) { return One("as_tensor", One("name", name)); }

inline Json Tensors(const Strings& names) {
  Json list = Json::array();
  for (const std::string& name : names) list.push_back(One("name", name));
  return One("as_tensors", list);
}

inline Json Symbol(const std::string& name) { return One("as_sym_int", One("as_name", name)); }
inline Json Int(int64_t value) { return One("as_int", value); }
inline Json Ints(const std::vector<int64_t>& values) { return One("as_ints", values); }

/// A size in SymPy's notation.
inline Json Expression(const std::string& text) {
  return One("as_expr", {{"expr_str", text}, {"hint", nullptr}});
}

/// Of a contiguous tensor, by default of float32.
inline Json Meta(const std::vector<int64_t>& sizes, int dtype = 7) {
  Json meta = Json::parse(R"({"sizes": [], "strides": [], "storage_offset": {"as_int": 0},
      "requires_grad": false, "device": {"type": "cpu", "index": null}, "layout": 7})");
  meta["dtype"] = dtype;
  int64_t stride = 1;
  for (size_t axis = sizes.size(); axis-- > 0; stride *= std::max<int64_t>(sizes[axis], 1)) {
    meta["sizes"][axis] = Int(sizes[axis]);
    meta["strides"][axis] = Int(stride);
  }
  return meta;
}

struct Arg {
  std::string name;
  Json value;
};

class GraphJson {
 public:
  GraphJson& Input(const std::string& name, const Json& meta) {
    json["inputs"].push_back(Tensor(name));
    json["tensor_values"][name] = meta;
    return *this;
  }

  /// A call of "torch.ops.<op>" that makes the tensor `name`. Only a `dtype` is given by keyword.
  GraphJson& Call(const std::string& name, const std::string& op, const std::vector<Arg>& args,
                  const Json& meta) {
    json["tensor_values"][name] = meta;
    return Add(name, "torch.ops." + op, args, Tensor(name));
  }

  /// A call of any target that makes the integer `name`, which is declared as `value`.
  GraphJson& Number(const std::string& name, const std::string& target,
                    const std::vector<Arg>& args, const Json& value) {
    json["sym_int_values"][name] = value;
    return Add(name, target, args, Symbol(name));
  }

  GraphJson& Output(const std::string& name) {
    json["outputs"].push_back(Tensor(name));
    return *this;
  }

  /// As the argument of a higher-order operator.
  Json As(const std::string& name) const {
    return One("as_graph", {{"name", name}, {"graph", json}});
  }

  Json json = Json::parse(R"({"inputs": [], "outputs": [], "nodes": [], "tensor_values": {},
                              "sym_int_values": {}, "sym_bool_values": {}})");

 private:
  GraphJson& Add(const std::string& name, const std::string& target, const std::vector<Arg>& args,
                 const Json& output) {
    Json node = {{"target", target}, {"name", name}, {"metadata", Json::object()}};
    node["inputs"] = Json::array();
    for (const Arg& arg : args) {
      node["inputs"].push_back(
          {{"name", arg.name}, {"arg", arg.value}, {"kind", arg.name == "dtype" ? 2 : 1}});
    }
    node["outputs"].push_back(output);
    json["nodes"].push_back(node);
    return *this;
  }
};

struct ProgramJson {
  /// All of the graph's inputs and outputs are the user's.
  explicit ProgramJson(const GraphJson& source) {
    graph() = source.json;
    for (const std::string side : {"input", "output"}) {
      for (const Json& value : source.json[side + 's']) {
        signature()[side + "_specs"].push_back(One("user_" + side, One("arg", value)));
      }
    }
  }

  Json& graph() { return model["graph_module"]["graph"]; }
  Json& signature() { return model["graph_module"]["signature"]; }

  Json model = Json::parse(R"({
      "graph_module": {"signature": {"input_specs": [], "output_specs": []}, "module_call_graph": []},
      "opset_version": {"aten": 10}, "range_constraints": {}, "torch_version": "2.13.0",
      "schema_version": {"major": 8, "minor": 20}, "verifiers": ["ATEN"]})");
  Json weights = One("config", Json::object());
  Json constants = weights;
};

/// `relu(linear(x, w))`, whose parameter "fc.weight" has 48 bytes in "weight_0".
inline ProgramJson Perceptron() {
  ProgramJson program(
      GraphJson()
          .Input("w", Meta({4, 3}))
          .Input("x", Meta({2, 3}))
          .Call("linear", "aten.linear.default", {{"input", Tensor("x")}, {"weight", Tensor("w")}},
                Meta({2, 4}))
          .Call("relu", "aten.relu.default", {{"self", Tensor("linear")}}, Meta({2, 4}))
          .Output("relu"));
  program.signature()["input_specs"][0] =
      One("parameter", {{"arg", One("name", "w")}, {"parameter_name", "fc.weight"}});
  program.weights["config"]["fc.weight"] = {{"path_name", "weight_0"},
                                            {"is_param", true},
                                            {"use_pickle", false},
                                            {"tensor_meta", Meta({4, 3})}};
  return program;
}

}  // namespace support::pt2
