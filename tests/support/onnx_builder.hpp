// Builds ONNX nodes for tests and benchmarks.
#pragma once

#include <onnx/onnx_pb.h>

#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

namespace support {

/// Adds or replaces an attribute: an int, a float, a string or a vector of `int64_t`.
template <typename T>
void SetAttribute(onnx::NodeProto* node, const std::string& name, const T& value) {
  onnx::AttributeProto* attribute = nullptr;
  for (onnx::AttributeProto& other : *node->mutable_attribute()) {
    if (other.name() == name) attribute = &other;
  }
  if (attribute == nullptr) attribute = node->add_attribute();
  attribute->Clear();
  attribute->set_name(name);
  if constexpr (std::is_integral_v<T>) {
    attribute->set_type(onnx::AttributeProto::INT);
    attribute->set_i(value);
  } else if constexpr (std::is_same_v<T, float>) {
    attribute->set_type(onnx::AttributeProto::FLOAT);
    attribute->set_f(value);
  } else if constexpr (std::is_same_v<T, std::vector<int64_t>>) {
    attribute->set_type(onnx::AttributeProto::INTS);
    attribute->mutable_ints()->Add(value.begin(), value.end());
  } else {
    attribute->set_type(onnx::AttributeProto::STRING);
    attribute->set_s(value);
  }
}

/// A 3x3 convolution of `x` and `w` into `y`, with every attribute given.
inline onnx::NodeProto ConvNode() {
  onnx::NodeProto node;
  node.set_op_type("Conv");
  node.add_input("x");
  node.add_input("w");
  node.add_output("y");
  SetAttribute(&node, "auto_pad", "NOTSET");
  SetAttribute(&node, "dilations", std::vector<int64_t>{1, 1});
  SetAttribute(&node, "group", 1);
  SetAttribute(&node, "kernel_shape", std::vector<int64_t>{3, 3});
  SetAttribute(&node, "pads", std::vector<int64_t>{1, 1, 1, 1});
  SetAttribute(&node, "strides", std::vector<int64_t>{2, 2});
  return node;
}

}  // namespace support
