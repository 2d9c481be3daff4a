// Two networks, written as a user of the framework would. No shape is computed here.
#include <cstdint>
#include <utility>

#include "framework.hpp"

namespace mini {
namespace {

Tensor ConvNorm(Builder* net, const Tensor& x, int64_t channels, int64_t kernel,
                int64_t stride = 1) {
  const Tensor weight = net->Parameter({channels, x.dims[1], kernel, kernel});
  const Tensor y =
      net->Op("conv2d", {x, weight},
              {{"strides", Ints{stride, stride}}, {"padding", Ints{kernel / 2, kernel / 2}}});
  return net->Op("batch_norm", {y, net->Parameter({channels}), net->Parameter({channels})});
}

Tensor Bottleneck(Builder* net, const Tensor& x, int64_t width, int64_t stride) {
  Tensor y = net->Op("relu", {ConvNorm(net, x, width, 1)});
  y = net->Op("relu", {ConvNorm(net, y, width, 3, stride)});
  y = ConvNorm(net, y, 4 * width, 1);
  const Tensor shortcut = y.dims == x.dims ? x : ConvNorm(net, x, 4 * width, 1, stride);
  return net->Op("relu", {net->Op("add", {y, shortcut})});
}

Tensor Linear(Builder* net, const Tensor& x, int64_t features) {
  return net->Op("linear",
                 {x, net->Parameter({features, x.dims.back()}), net->Parameter({features})});
}

Tensor AddNorm(Builder* net, const Tensor& x, const Tensor& y) {
  const Ints width = {x.dims.back()};
  return net->Op("layer_norm",
                 {net->Op("add", {x, y}), net->Parameter(width), net->Parameter(width)});
}

}  // namespace

Tensor ResNet50(Builder* net, const Tensor& images) {
  Tensor x = net->Op("relu", {ConvNorm(net, images, 64, 7, 2)});
  x = net->Op("max_pool2d", {x},
              {{"kernel", Ints{3, 3}}, {"strides", Ints{2, 2}}, {"padding", Ints{1, 1}}});
  for (const auto& [width, blocks] : {std::pair{64, 3}, {128, 4}, {256, 6}, {512, 3}}) {
    for (int block = 0; block < blocks; ++block) {
      x = Bottleneck(net, x, width, block == 0 && width > 64 ? 2 : 1);
    }
  }
  return Linear(net, net->Op("global_pool", {x}), 1000);
}

Tensor TransformerBlock(Builder* net, const Tensor& tokens, int heads) {
  const int64_t width = tokens.dims.back();
  const auto project = [&] {
    return net->Op("split_heads", {Linear(net, tokens, width)}, {{"heads", heads}});
  };
  const Tensor attended = net->Op("attention", {project(), project(), project()});
  const Tensor x = AddNorm(net, tokens, Linear(net, attended, width));
  return AddNorm(net, x, Linear(net, net->Op("relu", {Linear(net, x, 4 * width)}), width));
}

}  // namespace mini
