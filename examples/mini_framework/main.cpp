// Builds two networks with every op checked, and then shows what a user's mistakes look like.
#include <fmt/format.h>

#include <map>
#include <opvet/model.hpp>
#include <string>

#include "framework.hpp"

namespace {

using mini::Builder;
using mini::Ints;
using mini::Tensor;
using mini::Type;

template <typename Build>
void Show(const char* title, const opvet::OpRegistry& ops, const Build& build) {
  fmt::print("# {}\n", title);
  Builder net(&ops);
  try {
    const Tensor output = build(&net);
    fmt::print("{} ops checked, {} parameters, output {}\n\n", net.op_count(),
               net.parameter_count(), opvet::ShapeView(output.dims, -1));
  } catch (const opvet::Error& error) {
    fmt::print("{}\n\n", error.report());
  }
}

void ShowFeeds() {
  opvet::ModelDesc model;
  model.AddInput("tokens", {opvet::DType::kFloat32, {"batch", "seq", 768}});
  model.AddInput("mask", {opvet::DType::kFloat32, {"batch", "seq"}});
  model.AddOutput("hidden", {opvet::DType::kFloat32, {"batch", "seq", 768}});

  std::map<std::string, Tensor> feed = {{"tokens", {Type::kFloat, {8, 128, 768}}},
                                        {"mask", {Type::kFloat, {8, 128}}}};
  fmt::print("# A feed, against the model's description\n{}\n\n",
             model.ValidateInputs(feed).OrThrow());
  feed["mask"] = {Type::kHalf, {4, 128}};
  fmt::print("# A faulty feed\n{}\n", model.ValidateInputs(feed).report());
}

}  // namespace

int main() {
  const opvet::OpRegistry ops = mini::DeclareOps();
  const auto resnet = [](Builder* net) {
    return mini::ResNet50(net, {Type::kFloat, {-1, 3, 224, 224}});
  };
  Show("ResNet-50, with a dynamic batch", ops, resnet);
  Show("A transformer block, with a dynamic batch", ops, [](Builder* net) {
    return mini::TransformerBlock(net, {Type::kFloat, {-1, 128, 768}}, 12);
  });

  // A backend extends an op with a lambda, in its own copy of the registry.
  opvet::OpRegistry backend = ops;
  const auto is_small = [](const Ints& padding) { return padding[0] + padding[1] <= 4; };
  const auto narrow = [&](opvet::OpSchema& conv) {
    conv.attrs().GetAttrChecker<Ints>("padding").AddCustomChecker(
        is_small, "at most 4 in all on this backend");
  };
  backend.Narrow("", "conv2d", narrow).OrThrow();
  Show("ResNet-50 on a backend with a rule of its own", backend, resnet);

  Show("A faulty layer", ops, [](Builder* net) {
    return net->Op("conv2d", {{Type::kFloat, {-1, 64, 56, 56}}, {Type::kHalf, {64, 64, 3}}},
                   {{"strides", Ints{1, 0}}, {"data_format", std::string("nhwc")}, {"group", 2}});
  });
  Show("A faulty transformer block", ops, [](Builder* net) {
    return mini::TransformerBlock(net, {Type::kFloat, {-1, 128, 768}}, 10);
  });
  ShowFeeds();
}
