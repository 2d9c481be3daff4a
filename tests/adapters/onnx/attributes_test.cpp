#include "opvet/adapters/onnx_attributes.hpp"

#include "support/allocations.hpp"
#include "support/onnx_builder.hpp"
#include "support/onnx_checkers.hpp"
#include "support/outcome.hpp"

namespace onnx_attributes_test {

TEST_CASE("a NodeProto is read in place") {
  const opvet::OpAttrChecker conv = support::DeclareOnnxConv();
  onnx::NodeProto node = support::ConvNode();
  bool ok = false;
  CHECK(support::CountAllocations([&] { ok = conv.Validate(node).ok(); }) == 0);
  CHECK(ok);
  support::SetAttribute(&node, "strides", std::vector<int64_t>{1, 0});
  support::SetAttribute(&node, "group", 1.0F);
  *node.add_attribute() = node.attribute(0);
  CHECK(Outcome(conv.Validate(node)) ==
        "error[out-of-range]: Conv: attribute `strides[1]` is 0, expected > 0\n"
        "error[wrong-type]: Conv: attribute `group` is 1 (a float), expected an integer\n"
        "error[duplicate-attribute]: Conv: attribute `auto_pad` is given twice");
}

TEST_CASE("an attribute without a type goes by its content, and a reference passes") {
  onnx::NodeProto node = support::ConvNode();
  support::SetAttribute(&node, "group", 0);
  for (onnx::AttributeProto& attribute : *node.mutable_attribute()) attribute.clear_type();
  CHECK(Outcome(support::DeclareOnnxConv().Validate(node)) ==
        "error[out-of-range]: Conv: attribute `group` is 0, expected > 0");
  node.mutable_attribute(2)->set_ref_attr_name("outer_group");
  CHECK(Outcome(support::DeclareOnnxConv().Validate(node)) == "ok");
}

TEST_CASE("a graph is opaque, and a callback gets the host's own message") {
  opvet::OpAttrChecker loop("Loop");
  loop.AddAttrChecker<onnx::GraphProto>("body").AddCustomChecker(
      [](const onnx::GraphProto& body) { return !body.name().empty(); }, "named");
  onnx::NodeProto node;
  onnx::AttributeProto* body = node.add_attribute();
  body->set_name("body");
  body->set_type(onnx::AttributeProto::GRAPH);
  body->mutable_g()->set_name("g");
  CHECK(Outcome(loop.Validate(node)) == "ok");
  body->set_type(onnx::AttributeProto::TENSOR);
  CHECK(Outcome(loop.Validate(node)) ==
        "error[wrong-type]: Loop: attribute `body` is a `onnx::TensorProto`, expected a "
        "`onnx::GraphProto`");
}

}  // namespace onnx_attributes_test
