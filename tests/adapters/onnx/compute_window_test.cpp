#include "support/allocations.hpp"
#include "support/onnx_calls.hpp"

namespace opvet::onnx::compute_window_test {

using support::CheckCalls;

TEST_CASE("ONNX rules: convolutions") {
  CheckCalls({
      {"Conv-22 [n,4,9,9] [6,2,3,3] [6] <group=2,strides=[2,2],pads=[1,0,1,0]>",
       "float32 [n, 6, 5, 4]"},
      {"Conv-22 [...] [...] <kernel_shape=[3,3]>", "float32 [?, ?, ?, ?]"},
      {R"(Conv-22 [1,4,h,8] [6,4,3,3] <auto_pad="SAME_UPPER">)", "float32 [1, 6, h, 8]"},
      {R"(Conv-22 [1,4,8] [6,4,3] <auto_pad="">)",
       "float32 [1, 6, 6]\n"
       "warning[not-in-enum]: `auto_pad` is \"\", expected one of \"NOTSET\", \"SAME_UPPER\", "
       "\"SAME_LOWER\", \"VALID\""},
      {R"(Conv-22 [1,4,8] [6,4,3] <auto_pad="valid",strides=[0]>)",
       "error[not-in-enum]: `auto_pad` is \"valid\", expected one of \"NOTSET\", \"SAME_UPPER\", "
       "\"SAME_LOWER\", \"VALID\"\n"
       "help: did you mean \"VALID\"?\n"
       "error[out-of-range]: `strides[0]` is 0, expected >= 1"},
      {R"(Conv-22 [1,4,8] [6,4,3] <auto_pad="VALID",pads=[0,0]>)",
       R"(error[mutually-exclusive]: `pads` cannot be given with `auto_pad` = "VALID")"},
      {"Conv-22 [1,4,8] [6,4,3] <pads=[1]>",
       "error[wrong-length]: `pads` [1] has 1 element, expected 2, one for each end of a spatial "
       "axis"},
      {"Conv-22 [1,4,8] [6,4,3] <kernel_shape=[2]>",
       "error[dim-mismatch]: `kernel_shape[0]` is 2, expected 3 from `W` [6, 4, 3]"},
      {"Conv-22 [1,4,8] [7,2,3] <group=2>",
       "error[not-divisible]: `W` [7, 2, 3] has 7 at axis 0, expected a multiple of `group` = 2"},
      {"Conv-22 [1,4,8] [6,4,3,3]",
       "error[rank-mismatch]: `X` [1, 4, 8] has rank 3, expected 4 from `W` [6, 4, 3, 3]"},
      {"Conv-22 [1,4,8] [6,4,3,3] <strides=[1]>",
       "error[rank-mismatch]: `W` [6, 4, 3, 3] has rank 4, expected 3 from `X` [1, 4, 8]"},
      {"Conv-22 [1,4,8] [6,4,3] [7]",
       "error[dim-mismatch]: `B` [7] has 7 at axis 0, expected 6 from `W` [6, 4, 3]"},
      {"ConvTranspose-22 [1,4,3] [4,2,3] <strides=[3],output_padding=[1]>", "float32 [1, 2, 10]"},
      {"ConvTranspose-22 [1,4,3] [4,2,3] <strides=[3],output_shape=[10]>", "float32 [1, 2, 10]"},
      {"ConvTranspose-22 [1,4,3] [4,2,3] <strides=[3],output_shape=[1,2,10]>",
       "float32 [1, 2, 10]\n"
       "warning[wrong-length]: `output_shape` [1, 2, 10] has 3 elements, expected 1, one for each "
       "spatial axis"},
      {"ConvTranspose-22 [1,4,3] [4,2,3] <strides=[3],output_shape=[10,10]>",
       "error[wrong-length]: `output_shape` [10, 10] has 2 elements, expected 1, one for each "
       "spatial axis"},
      {"ConvTranspose-22 [1,4,3] [4,2,3] <strides=[2],output_padding=[2]>",
       "float32 [1, 2, ?]\n"
       "warning[out-of-range]: `output_padding[0]` is 2, expected < 2\n"
       "help: it must be less than the stride or the dilation"},
      {R"(ConvTranspose-22 [1,4,3] [4,2,3] <strides=[2],auto_pad="SAME_LOWER">)",
       "float32 [1, 2, 6]"},
      {R"(ConvTranspose-22 [1,4,3] [4,2,1] <strides=[2],auto_pad="SAME_LOWER">)",
       "float32 [1, 2, ?]"},
      {"DeformConv-22 [1,2,4,4] [3,2,2,2] [1,8,3,3] [3] [1,4,3,3]", "float32 [1, 3, 3, 3]"},
      {"DeformConv-22 [1,2,4,4] [3,2,2,2] [1,9,3,3] - [1,4,3,2]",
       "error[dim-mismatch]: `offset` [1, 9, 3, 3] has 9 at axis 1, expected "
       "`offset_group*kernel*spatial` = 8\n"
       "help: `offset_group` = 1; `kernel` = 4; `spatial` = 2\n"
       "error[dim-mismatch]: `mask` [1, 4, 3, 2] has 2 at axis 3, expected 3 from `X` [1, 2, 4, "
       "4]"},
      {"DeformConv-22 [1,2,4,4] [3,2,2,2] [1,24,3,3] <offset_group=3>",
       "error[not-divisible]: `X` [1, 2, 4, 4] has 2 at axis 1, expected a multiple of "
       "`offset_group` = 3"},
      {"CausalConvWithState-27 [b,4,t] [4,1,3] [4] [b,4,2] ->2",
       "float32 [b, 4, t], float32 [b, 4, 2]"},
      {"CausalConvWithState-27 [b,4,t] [4,1,3] - [b,4,3] ->2",
       "error[dim-mismatch]: `past_state` [b, 4, 3] has 3 at axis 2, expected `k-1` = 2\n"
       "help: `k` = 3 from `weight` [4, 1, 3]"},
  });
}

TEST_CASE("ONNX rules: pools") {
  CheckCalls({
      {"MaxPool-22 [n,3,7,7] <kernel_shape=[2,2],strides=[2,2],ceil_mode=1> ->2",
       "float32 [n, 3, 4, 4], int64 [n, 3, 4, 4]"},
      {"MaxPool-22 [1,1,7,8] <kernel_shape=[1,3],strides=[4,2],ceil_mode=1>",
       "float32 [1, 1, 2, 4]"},
      {"MaxPool-12 [1,1,7,8] <kernel_shape=[1,3],strides=[4,2],ceil_mode=1>",
       "float32 [1, 1, ?, 4]"},
      {"MaxPool-22 [1,1,4] <kernel_shape=[2],storage_order=2>",
       "float32 [1, 1, 3]\n"
       "warning[out-of-range]: `storage_order` is 2, expected 0 or 1"},
      {"MaxPool-22 [1,1,4] <kernel_shape=[2],pads=[0,2]>",
       "float32 [1, 1, 5]\n"
       "warning[out-of-range]: `pads[1]` is 2, expected < `kernel_shape[0]` = 2"},
      {"MaxPool-22 [1,1,4] <kernel_shape=[5]>",
       "float32 [1, 1, ?]\n"
       "warning[dim-mismatch]: `X` [1, 1, 4] has 4 at axis 2, expected at least 5\n"
       "help: the output would be empty, with kernel 5, stride 1, dilation 1 and pads 0 and 0"},
      {"MaxPool-22 [1,1,4] <kernel_shape=[6]>",
       "error[dim-mismatch]: `X` [1, 1, 4] has 4 at axis 2, expected at least 6\n"
       "help: the output would be empty, with kernel 6, stride 1, dilation 1 and pads 0 and 0"},
      {"AveragePool-22 [1,1,4] <kernel_shape=[2,2]>",
       "error[rank-mismatch]: `X` [1, 1, 4] has rank 3, expected 4 from `kernel_shape` [2, 2]"},
      {"AveragePool-22 [1,1,4] <kernel_shape=[2,2],strides=[1]>",
       "error[wrong-length]: `kernel_shape` [2, 2] has 2 elements, expected 1, one for each "
       "spatial axis"},
      {R"(AveragePool-22 [1,1,4] <kernel_shape=[3],auto_pad="VALID",pads=[1,1]>)",
       "float32 [1, 1, ?]\n"
       R"(warning[mutually-exclusive]: `pads` cannot be given with `auto_pad` = "VALID")"},
      {"LpPool-22 [1,1,4] <kernel_shape=[2],p=0>", "error[out-of-range]: `p` is 0, expected >= 1"},
      {"GlobalAveragePool-22 [n,3,h,w]", "float32 [n, 3, 1, 1]"},
      {"GlobalMaxPool-22 [3]", "error[rank-mismatch]: `X` [3] has rank 1, expected at least 3"},
      {"MaxUnpool-22 [1,2,2] int64[1,2,2] <kernel_shape=[2],strides=[2]>", "float32 [1, 2, 4]"},
      {"MaxUnpool-22 [1,2,2] int64[1,2,2] int64[3]=1,3,5 <kernel_shape=[2]>",
       "error[not-equal]: `output_shape[1]` is 3, expected 2"},
      {"MaxUnpool-22 [1,1,2] int64[1,1,2]=0,3 <kernel_shape=[2]>",
       "error[out-of-range]: `I[1]` is 3, expected in [0, 2]"},
      {"Col2Im-18 [n,8,9] int64[2]=4,4 int64[2]=2,2", "float32 [n, 2, 4, 4]"},
      {"Col2Im-18 [n,8,8] int64[2]=4,4 int64[2]=2,2",
       "error[dim-mismatch]: `input` [n, 8, 8] has 8 at axis 2, expected `blocks` = 9"},
      {"Col2Im-18 [n,9,9] int64[2]=4,4 int64[2]=2,2",
       "error[not-divisible]: `input` [n, 9, 9] has 9 at axis 1, expected a multiple of "
       "`prod(block_shape)` = 4"},
      {"Col2Im-18 [n,8,9] int64[2] int64[3]",
       "error[wrong-length]: `block_shape` [?, ?, ?] has 3 elements, expected 2, one for each axis "
       "of the image"},
  });
}

TEST_CASE("ONNX rules: a valid Conv allocates nothing") {
  const OpRegistry registry = StandardOps();
  const OpSchema& conv = *registry.Find("", "Conv", 22).OrThrow();
  const TensorSpec x{DType::kFloat32, {1, 4, 9, 9}};
  const TensorSpec w{DType::kFloat32, {6, 2, 3, 3}};
  const TensorSpec bias{DType::kFloat32, {6}};
  const AttributeMap attrs{{"auto_pad", "NOTSET"},
                           {"group", int64_t{2}},
                           {"kernel_shape", std::vector<int64_t>{3, 3}},
                           {"pads", std::vector<int64_t>{1, 1, 1, 1}},
                           {"strides", std::vector<int64_t>{2, 2}},
                           {"dilations", std::vector<int64_t>{1, 1}}};
  bool ok = false;
  CHECK(support::CountAllocations([&] { ok = conv.Validate({x, w, bias}, attrs).ok(); }) == 0);
  CHECK(ok);
}

}  // namespace opvet::onnx::compute_window_test
