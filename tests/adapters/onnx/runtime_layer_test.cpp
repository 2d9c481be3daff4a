#include "support/runtime_calls.hpp"

namespace onnx_runtime_layer_test {

using support::CheckRuntimeCalls;

TEST_CASE("ONNX Runtime rules: normalizations") {
  CheckRuntimeCalls({
      {"LayerNormalization-11 [n,3,4] [3,4] [4] <axis=1> ->3",
       "float32 [n, 3, 4], float32 [n, 1, 1], float32 [n, 1, 1]"},
      {"SimplifiedLayerNormalization-14 [n,4] [5]",
       "error[not-broadcastable]: `scale` [5] has 5 at axis 0, expected 1 or 4 from `X` [n, 4]"},
      {"com.microsoft.SkipLayerNormalization-1 [b,s,4] [s,4] [4] [4] [4] ->4",
       "float32 [b, s, 4], float32 [b, s, 1], float32 [b, s, 1], float32 [b, s, 4]"},
      {"com.microsoft.SkipSimplifiedLayerNormalization-1 [3,4] [2,3,4] [4]",
       "error[rank-mismatch]: `skip` [2, 3, 4] has rank 3, expected 2"},
      {"com.microsoft.SkipSimplifiedLayerNormalization-1 [4,3,4] [2,3,4] [4]",
       "float32 [4, 3, 4]\n"
       "warning[not-broadcastable]: `skip` [2, 3, 4] has 2 at axis 0, expected 1 or 4 from `input` "
       "[4, 3, 4]"},
      {"com.microsoft.SkipLayerNormalization-1 [2,3,4] [2,3,4] [5] [4]",
       "error[dim-mismatch]: `gamma` [5] has 5 at axis 0, expected `hidden` = 4 from `input` [2, "
       "3, 4]"},
      {"com.microsoft.EmbedLayerNormalization-1 int32[b,s] - [99,4] [16,4] - [4] [4] ->3",
       "float32 [b, s, 4], int32 [b], float32 [b, s, 4]"},
      {"com.microsoft.EmbedLayerNormalization-1 int32[2,17] - [99,4] [16,4] - [4] [4] ->2",
       "error[out-of-range]: `input_ids` [2, 17] has `length` = 17 at axis 1, expected <= 16"},
      {"com.microsoft.EmbedLayerNormalization-1 int32[2,3] int32[2,3] [99,4] [16,4] - [4] [4] ->2",
       "error[missing-tensor]: `segment_embedding` is missing, but `segment_ids` needs it"},
      {"com.microsoft.SkipGroupNorm-1 [n,5,5,8] [8] [8] [n,8] <groups=4,activation=1> ->2",
       "float32 [n, 5, 5, 8], float32 [n, 5, 5, 8]"},
      {"com.microsoft.GroupNorm-1 [2,5,5,8] [8] [8] <groups=3,activation=0>",
       "error[not-divisible]: `X` [2, 5, 5, 8] has 8 at axis 3, expected a multiple of `groups` = "
       "3"},
  });
}

TEST_CASE("ONNX Runtime rules: activations") {
  CheckRuntimeCalls({
      {"com.microsoft.FastGelu-1 [n,4]", "float32 [n, 4]"},
      {"com.microsoft.BiasGelu-1 [n,4] [1]",
       "error[dim-mismatch]: `B` [1] has 1 at axis 0, expected 4 from `A` [n, 4]"},
      {"com.microsoft.BiasSplitGelu-1 [b,s,8] [8]", "float32 [b, s, 4]"},
      {"com.microsoft.BiasAdd-1 [2,3,4] [4] [2,5,4]",
       "error[dim-mismatch]: `skip` [2, 5, 4] has 5 at axis 1, expected `length` = 3 from `X` [2, "
       "3, 4]"},
  });
}

TEST_CASE("ONNX Runtime rules: fused products") {
  CheckRuntimeCalls({
      {"com.microsoft.FusedMatMul-1 [n,2,3,4] [n,2,5,4] <transB=1>", "float32 [n, 2, 3, 5]"},
      {"com.microsoft.FusedMatMul-1 [3,5,6,4] [5,6,4,9] <transBatchA=1>", "float32 [5, 6, 3, 9]"},
      {"com.microsoft.FusedMatMul-1 [4,3] [3,5] <transA=1>",
       "error[dim-mismatch]: `B` [3, 5] has 3 at axis 0, expected 4 from `transposed(A)` [3, 4]"},
      {"com.microsoft.FusedMatMul-1 [3,4] [4,5] <transBatchA=1>",
       "error[rank-mismatch]: `A` [3, 4] has rank 2, expected at least 3"},
      {R"(com.microsoft.FusedGemm-1 [n,4] [5,4] [5] <transB=1,activation="Relu">)",
       "float32 [n, 5]"},
      {R"(com.microsoft.FusedGemm-1 [2,4] [4,5] <activation="LeakyRelu">)",
       R"(error[missing-attribute]: `activation_alpha` is missing, but "LeakyRelu" needs it)"},
      {"com.microsoft.GemmFastGelu-1 [b,s,4] [4,5] [5]", "float32 [b, s, 5]"},
      {"com.microsoft.CDist-1 [2,4] [3,5]",
       "error[dim-mismatch]: `B` [3, 5] has 5 at axis 1, expected `features` = 4 from `A` [2, 4]"},
      {"com.microsoft.Inverse-1 [2,3,4]",
       "error[dim-mismatch]: `X` [2, 3, 4] has 4 at axis 2, expected `M` = 3 from `X` [2, 3, 4]"},
  });
}

TEST_CASE("ONNX Runtime rules: mixtures of experts") {
  CheckRuntimeCalls({
      {"com.microsoft.MoE-1 [b,s,8] [t,3] [3,32,8] [3,32] [3,8,16] "
       "<activation_type=\"swiglu\",swiglu_fusion=1,k=2>",
       "float32 [b, s, 8]"},
      {"com.microsoft.MoE-1 [5,8] [5,3] [3,8,16] - [3,16,8]", "float32 [5, 8]"},
      {"com.microsoft.MoE-1 [2,5,8] [5,3] [3,16,8] - [3,8,16]",
       "error[dim-mismatch]: `router_probs` [5, 3] has 5 at axis 0, expected `tokens` = 10"},
      {R"(com.microsoft.MoE-1 [5,8] [5,3] [3,16,8] - [3,8,16] <activation_type="swiglu">)",
       "error[dim-mismatch]: `fc1_experts_weights` [3, 16, 8] has 16 at axis 1, expected "
       "`fc1_width` = 32"},
      {"com.microsoft.MoE-1 [5,8] [5,3] [3,16,8] - [3,8,16] <k=4>",
       "error[out-of-range]: `k` is 4, expected <= 3"},
      {"com.microsoft.QMoE-1 [5,32] [5,3] uint8[3,16,16] [3,16,2] - uint8[3,32,8] [3,32,1] "
       "<block_size=16>",
       "float32 [5, 32]"},
      {"com.microsoft.QMoE-1 [5,32] [5,3] uint8[3,16,16] [3,16] - uint8[3,32,8] [3,16]",
       "error[dim-mismatch]: `fc2_scales` [3, 16] has 16 at axis 1, expected 32 from "
       "`fc2_experts_weights` [3, 32, 8]"},
  });
}

TEST_CASE("ONNX Runtime rules: convolutions and pools") {
  CheckRuntimeCalls({
      {"com.microsoft.FusedConv-1 [n,3,h,8] [4,3,3,3] [4] "
       "<activation=\"Clip\",activation_params=[0.0,6.0]>",
       "float32 [n, 4, h - 2, 6]"},
      {"com.microsoft.FusedConv-1 [1,3,8,8] [4,3,3,3] "
       "<activation=\"Clip\",activation_params=[0.0]>",
       "error[wrong-length]: `activation_params` has 1 element, expected 2, one for each parameter "
       "of the activation"},
      {"com.microsoft.FusedConv-1 [1,3,8,8] [4,3,3,3] [5]",
       "float32 [1, 4, 6, 6]\n"
       "warning[dim-mismatch]: `B` [5] has 5 at axis 0, expected 4 from `W` [4, 3, 3, 3]"},
      {"com.microsoft.FusedConv-1 [1,3,8,8] [4,3,3,3] - [1,4,8,8]",
       "error[dim-mismatch]: `Z` [1, 4, 8, 8] has 8 at axis 2, expected 6 from `X` [1, 3, 8, 8]"},
      {"com.microsoft.NhwcConv-1 [n,8,8,3] [4,3,3,3] [4] <strides=[2,2]>", "float32 [n, 3, 3, 4]"},
      {"com.microsoft.NhwcMaxPool-1 uint8[n,9,9,3] <kernel_shape=[2,2],strides=[2,2],ceil_mode=1>",
       "uint8 [n, 5, 5, 3]"},
      {"com.microsoft.NhwcMaxPool-1 uint8[1,9,9,3] <kernel_shape=[2,2],pads=[0,0,2,0]>",
       "error[out-of-range]: `pads[2]` is 2, expected < 2"},
      {"com.microsoft.NhwcMaxPool-1 uint8[1,2,9,3] <kernel_shape=[3,3]>",
       "uint8 [1, ?, ?, 3]\n"
       "warning[dim-mismatch]: `x` [1, 2, 9, 3] has 2 at axis 1, expected at least 3\n"
       "help: the output would be empty, with kernel 3, stride 1, dilation 1 and pads 0 and 0"},
      {"com.microsoft.CausalConvWithState-1 [b,4,s] [4,1,3] ->2",
       "float32 [b, 4, s], float32 [b, 4, 2]"},
      {"com.microsoft.nchwc.ReorderInput-1 [n,5,5,12] <channels_last=1>", "float32 [n, 16, 5, 5]"},
      {"com.microsoft.nchwc.ReorderInput-1 [n,20,5,5]", "float32 [n, ?, 5, 5]"},
      {"com.microsoft.nchwc.Conv-1 [n,16,8,8] [32,16,3,3] [32] [n,32,6,6] <activation=\"Relu\">",
       "float32 [n, 32, 6, 6]"},
      {"com.microsoft.nchwc.MaxPool-1 [n,12,8,8] <kernel_shape=[2,2]>",
       "error[not-multiple]: `X` [n, 12, 8, 8] has `C` = 12 at axis 1, expected a multiple of 8"},
      {"com.microsoft.nchwc.GlobalAveragePool-1 [n,16,h,w]", "float32 [n, 16, 1, 1]"},
      {"com.microsoft.nchwc.Upsample-1 [n,16,h,4] <scales=[1,1,2,3]>",
       "float32 [n, 16, 2 * h, 12]"},
      {"com.microsoft.nchwc.ReorderOutput-1 [n,16,5,5] <channels=10,channels_last=1>",
       "float32 [n, 5, 5, 10]"},
      {"com.microsoft.nchwc.ReorderOutput-1 [n,16,5,5] <channels=17>",
       "error[out-of-range]: `channels` is 17, expected >= 1 and <= 16"},
  });
}

TEST_CASE("ONNX Runtime rules: tensors and former experimental ops") {
  CheckRuntimeCalls({
      {"com.microsoft.ExpandDims-1 [2,3] int32[]=-1", "float32 [2, 3, 1]"},
      {"com.microsoft.GridSample-1 [n,3,8,8] [n,4,5,2]", "float32 [n, 3, 4, 5]"},
      {"com.microsoft.Trilu-1 [3]",
       "error[rank-mismatch]: `X` [3] has rank 1, expected at least 2"},
      {"MemcpyToHost-17 int64[n,2]", "int64 [n, 2]"},
      {"Crop-9 [n,3,8,8] <border=[1,2,1,2]>", "float32 [n, 3, 4, 6]"},
      {"ImageScaler-9 [n,3,8,8] <bias=[0.0,0.0]>",
       "error[wrong-length]: `bias` has 2 elements, expected 3, one for each channel"},
      {"ScaledTanh-9 [3] <alpha=1.0>",
       "error[missing-attribute]: `beta` is missing, but the activation needs it"},
  });
}

}  // namespace onnx_runtime_layer_test
