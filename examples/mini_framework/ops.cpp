// Each op is declared once. Its schema both checks a use and infers the output.
#include <initializer_list>
#include <opvet/rules.hpp>
#include <string_view>
#include <utility>

#include "framework.hpp"

namespace mini {
namespace {

using opvet::IntList;
using opvet::OpSchema;
using opvet::ShapeContext;

/// An op on floats, from the name and the pattern of each input, and the pattern of its output.
OpSchema FloatOp(std::string_view name,
                 std::initializer_list<std::pair<const char*, const char*>> inputs,
                 std::string_view output = "...") {
  OpSchema op(name);
  op.AddTypeVar("T", {opvet::DType::kFloat32, opvet::DType::kFloat16});
  for (const auto& [input, pattern] : inputs) op.AddInput(input, "T", pattern);
  op.AddOutput("y", "T", output);
  return op;
}

void AddWindowAttrs(OpSchema* op) {
  op->AddAttr<Ints>("strides").SetDefault({1, 1}).Must(opvet::SizeIs(2)).GreaterThan(0);
  op->AddAttr<Ints>("padding").SetDefault({0, 0}).Must(opvet::SizeIs(2)).AtLeast(0);
  op->AddAttr<std::string>("data_format").SetDefault("NCHW").InEnum({"NCHW", "NHWC"});
}

template <typename Options>
Options ReadWindow(const opvet::AttrValues& attrs) {
  Options options;
  options.strides = attrs.GetOr("strides", IntList());
  options.pads_begin = options.pads_end = attrs.GetOr("padding", IntList());
  options.channels_last = attrs.Find<std::string_view>("data_format") == "NHWC";
  return options;
}

OpSchema Conv2d() {
  OpSchema op = FloatOp("conv2d", {{"x", "_ _ _ _"}, {"weight", "_ _ _ _"}});
  AddWindowAttrs(&op);
  op.AddAttr<int>("groups").SetDefault(1).GreaterThan(0);
  op.SetShapeRule([](ShapeContext& c) {
    auto options = ReadWindow<opvet::ConvOptions>(c.attrs());
    options.groups = c.attrs().GetOr("groups", 1);
    return opvet::ConvShape(c.shape(0), c.shape(1), options);
  });
  return op;
}

OpSchema MaxPool2d() {
  OpSchema op = FloatOp("max_pool2d", {{"x", "_ _ _ _"}});
  AddWindowAttrs(&op);
  op.AddAttr<Ints>("kernel").Must(opvet::SizeIs(2)).GreaterThan(0);
  op.SetShapeRule([](ShapeContext& c) {
    return opvet::PoolShape(c.shape(0), c.attrs().GetOr("kernel", IntList()),
                            ReadWindow<opvet::PoolOptions>(c.attrs()));
  });
  return op;
}

OpSchema Add() {
  OpSchema op = FloatOp("add", {{"a", "..."}, {"b", "..."}});
  op.SetShapeRule([](ShapeContext& c) { return opvet::Broadcast(c.shape(0), c.shape(1)); });
  return op;
}

OpSchema SplitHeads() {
  OpSchema op = FloatOp("split_heads", {{"x", "b s d"}}, "b heads s d/heads");
  op.AddAttr<int>("heads").GreaterThan(0);
  return op;
}

}  // namespace

opvet::OpRegistry DeclareOps() {
  opvet::OpRegistry ops;
  for (const OpSchema& op : {
           Conv2d(),
           MaxPool2d(),
           Add(),
           SplitHeads(),
           FloatOp("relu", {{"x", "*all"}}, "*all"),
           FloatOp("batch_norm", {{"x", "N C H W"}, {"scale", "C"}, {"shift", "C"}}, "N C H W"),
           FloatOp("layer_norm", {{"x", "*batch d"}, {"scale", "d"}, {"shift", "d"}}, "*batch d"),
           FloatOp("global_pool", {{"x", "N C H W"}}, "N C"),
           FloatOp("linear", {{"x", "*batch in"}, {"weight", "out in"}, {"bias", "out"}},
                   "*batch out"),
           FloatOp("attention", {{"q", "b h sq d"}, {"k", "b h sk d"}, {"v", "b h sk dv"}},
                   "b sq h*dv"),
       }) {
    ops.Add(op).OrThrow();
  }
  return ops;
}

}  // namespace mini
