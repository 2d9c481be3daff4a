// Uses each op well, and then as its users get it wrong. Last, it tests a kernel.
#include <iostream>

#include "framework.hpp"
#include "kernel.hpp"

namespace {

using maker::Variable;
using opvet::DType;
using Ints = std::vector<int>;
using namespace std::string_literals;  // NOLINT(google-build-using-namespace): only literals

void Show(const char* op, const maker::Inputs& inputs, const maker::Attributes& attrs) {
  static const opvet::OpRegistry kOps = maker::MakeOps();
  const auto outputs = kOps.Find(op).OrThrow()->Validate(inputs, attrs);
  if (!outputs.ok()) return void(std::cout << outputs.report() << "\n");
  std::cout << op << ":";
  for (const opvet::ValueSpec& output : *outputs) std::cout << " " << output;
  std::cout << "\n";
}

}  // namespace

int main() {
  const Variable image{"image", DType::kFloat32, {-1, 3, 5, 5}};
  maker::Attributes pool = {{"pooling_type", "max"s},
                            {"ksize", Ints{2, 2}},
                            {"strides", Ints{2, 2}},
                            {"paddings", Ints{1, 1}},
                            {"ceil_mode", true}};
  Show("pool2d", {{"X", {&image}}}, pool);
  pool["paddings"] = Ints{1, -1};
  Show("pool2d", {{"X", {&image}}}, pool);

  const int32_t side = 32;
  const Variable height{"height", DType::kInt32, {1}, &side};
  const Variable width{"width", DType::kInt32, {1}};
  Show("interpolate", {{"X", {&image}}}, {{"scale", 2.0F}});
  Show("interpolate", {{"X", {&image}}, {"SizeTensor", {&height, &width}}, {"OutSize", {}}}, {});
  Show("interpolate", {{"X", {&image}}, {"SizeTensors", {&height, &width}}}, {});

  const Variable nhwc{"conv_0.out", DType::kFloat32, {8, 7, 7, 64}};
  const Variable scale{"bn_0.w", DType::kFloat32, {64}};
  const Variable bias{"bn_0.b", DType::kFloat32, {64}};
  const maker::Inputs norm = {{"X", {&nhwc}},
                              {"Scale", {&scale}},
                              {"Bias", {&bias}},
                              {"Mean", {&bias}},
                              {"Variance", {&scale}}};
  Show("batch_norm", norm, {{"data_layout", "NHWC"s}});
  Show("batch_norm", norm, {});

  const int64_t sorted[] = {0, 2, 2, 5};
  const int64_t unsorted[] = {0, 3, 2, 5};
  const Variable rows{"rows", DType::kInt64, {4}, sorted};
  const Variable bad_rows{"bad_rows", DType::kInt64, {4}, unsorted};
  const Variable words{"words", DType::kFloat32, {5, 16}};
  const Variable picks{"picks", DType::kInt64, {2}, sorted};
  const maker::Attributes ragged = {
      {"PARAMS_RAGGED_RANK", 1}, {"OUTPUT_RAGGED_RANK", 1}, {"Tsplits", 9}};
  Show("ragged_gather", {{"splits", {&rows}}, {"values", {&words}}, {"indices", {&picks}}}, ragged);
  Show("ragged_gather", {{"splits", {&bad_rows}}, {"values", {&words}}, {"indices", {&picks}}},
       ragged);
  Show("ragged_gather", {{"splits", {&rows, &rows}}, {"values", {&words}}, {"indices", {&picks}}},
       ragged);

  const Variable filters{"filters", DType::kFloat32, {16, 3, 3, 64}};
  maker::Attributes conv = {{"kernel", "(3, 3)"s},
                            {"num_filter", "16"s},
                            {"stride", "2"s},
                            {"no_bias", "True"s},
                            {"layout", "NHWC"s}};
  Show("Convolution", {{"data", {&nhwc}}, {"weight", {&filters}}}, conv);
  conv["kernel"] = "(3, 5)"s;
  Show("Convolution", {{"data", {&nhwc}}, {"weight", {&filters}}}, conv);
  conv["kernel"] = "(3, 3"s;
  Show("Convolution", {{"data", {&nhwc}}, {"weight", {&filters}}}, conv);

  std::cout << "The first max_pool1d " << maker::TestKernel(maker::FirstMaxPool) << "\n";
  std::cout << "The mended one " << maker::TestKernel(maker::MendedMaxPool) << "\n";
}
