#include "support/onnx_calls.hpp"

namespace opvet::onnx::compute_layer_test {

using support::CheckCalls;

TEST_CASE("ONNX rules: activations and Dropout") {
  CheckCalls({
      {"Elu-22 [n,3] <alpha=0.5>", "float32 [n, 3]"},
      {R"(Gelu-20 [3] <approximate="Tanh">)",
       "error[not-in-enum]: `approximate` is \"Tanh\", expected one of \"none\", \"tanh\"\n"
       R"(help: did you mean "tanh"?)"},
      {"PRelu-16 [n,3,4] [3,1]", "float32 [n, 3, 4]"},
      {"PRelu-16 [2,3] [4]",
       "error[not-broadcastable]: `slope` [4] has 4 at axis 0, expected 1 or 3 from `X` [2, 3]"},
      {"PRelu-16 [3] [2,3]",
       "float32 [...]\n"
       "warning[not-broadcastable]: `slope` [2, 3] has rank 2, expected at most 1 from `X` [3]"},
      {"PRelu-6 [2,3,4] [3]", "float32 [2, 3, 4]"},
      {"Softmax-13 [2,3] <axis=2>",
       "error[axis-out-of-range]: `axis` is 2, expected in [-2, 1] for rank 2"},
      {"Softmax-9 [3]", "float32 [3]"},
      {"Dropout-22 [n,3] []=0.5 bool[] ->2", "float32 [n, 3], bool [n, 3]"},
      {"Dropout-22 [3] []=1 bool[1]",
       "error[out-of-range]: `ratio` is 1, expected >= 0 and < 1\n"
       "error[rank-mismatch]: `training_mode` [1] has rank 1, expected 0"},
      {"Dropout-10 [3] <ratio=1.5>", "error[out-of-range]: `ratio` is 1.5, expected in [0, 1]"},
  });
}

TEST_CASE("ONNX rules: normalizations") {
  CheckCalls({
      {"BatchNormalization-15 [n,?,4] [3] [3] [3] [3] <training_mode=1> ->3",
       "float32 [n, ?, 4], float32 [3], float32 [3]"},
      {"BatchNormalization-15 [n,?,4] [3] [3] [4] [3]",
       "error[dim-mismatch]: `input_mean` [4] has 4 at axis 0, expected `C` = 3 from `scale` [3]"},
      {"BatchNormalization-15 [n,3] [3] [3] [3] [3] ->3",
       "error[wrong-output-count]: has 3 outputs, expected 1"},
      {"BatchNormalization-7 [n,3,4] [3,4] [3,4] [3,4] [3,4] <spatial=0>", "float32 [n, 3, 4]"},
      {"BatchNormalization-9 [5] [1] [1] [1] [1]", "float32 [5]"},
      {"InstanceNormalization-22 [n,3,4] [3] [4]",
       "error[dim-mismatch]: `B` [4] has 4 at axis 0, expected `C` = 3 from `input` [n, 3, 4]"},
      {"GroupNormalization-21 [n,4,2] [4] [4] <num_groups=2>", "float32 [n, 4, 2]"},
      {"GroupNormalization-21 [n,4,2] [4] [2] <num_groups=3>",
       "error[not-divisible]: `X` [n, 4, 2] has 4 at axis 1, expected a multiple of `num_groups` = "
       "3\n"
       "error[dim-mismatch]: `bias` [2] has 2 at axis 0, expected `C` = 4 from `X` [n, 4, 2]"},
      {"LayerNormalization-17 float16[n,3,4] float16[3,4] <axis=1> ->3",
       "float16 [n, 3, 4], float32 [n, 1, 1], float32 [n, 1, 1]"},
      {"LayerNormalization-17 [n,4] [4] [5]",
       "error[not-broadcastable]: `B` [5] has 5 at axis 0, expected 1 or 4 from `X` [n, 4]"},
      {"RMSNormalization-23 [n,4] [4] <stash_type=7>",
       "error[check-failed]: `stash_type` is 7, expected the number of a floating type"},
      {"LpNormalization-22 [2,3] <p=3>", "error[out-of-range]: `p` is 3, expected in [1, 2]"},
      {"MeanVarianceNormalization-13 [2,3,4]",
       "error[axis-out-of-range]: `axes[2]` is 3, expected in [-3, 2] for rank 3"},
      {"LRN-13 [1,2,3,3] <size=0>", "error[out-of-range]: `size` is 0, expected >= 1"},
  });
}

TEST_CASE("ONNX rules: matrix products") {
  CheckCalls({
      {"Gemm-13 [4,m] [5,4] [5] <transA=1,transB=1>", "float32 [m, 5]"},
      {"Gemm-13 [3,4] [5,4]",
       "error[dim-mismatch]: `B` [5, 4] has 5 at axis 0, expected `K` = 4 from `A` [3, 4]"},
      {"Gemm-13 [3,4] [4,5] [3]",
       "error[not-broadcastable]: `C` [3] has 3 at axis 0, expected 1 or 5 from `Y` [3, 5]"},
      {"MatMul-13 [b,1,3,4] [2,4,5]", "float32 [b, 2, 3, 5]"},
      {R"(Einsum-12 [2,3,4] [2,4,5] <equation="...ij,...jk->...ik">)", "float32 [2, 3, 5]"},
      {R"(Einsum-12 [2,3,4] [4,5] <equation="...ij,...jk->...ik">)",
       "error[rank-mismatch]: `Inputs[1]` [4, 5] has rank 2, expected 3 from `Inputs[0]` [2, 3, "
       "4]\n"
       R"(help: each "..." must stand for the same number of axes)"},
      {"Det-22 [b,3,3]", "float32 [b]"},
      {"Det-22 [3,4]",
       "error[dim-mismatch]: `X` [3, 4] has 4 at axis 1, expected `M` = 3 from `X` [3, 4]"},
  });
}

TEST_CASE("ONNX rules: recurrent layers") {
  CheckCalls({
      {"LSTM-22 [t,b,4] [2,12,4] [2,12,3] [2,24] int32[b] - - [2,9] <direction=\"bidirectional\"> "
       "->3",
       "float32 [t, 2, b, 3], float32 [2, b, 3], float32 [2, b, 3]"},
      {"LSTM-22 [5,2,4] [1,12,4] [1,12,3] <hidden_size=4>",
       "error[dim-mismatch]: `W` [1, 12, 4] has 12 at axis 1, expected `gates*hidden_size` = 16\n"
       "help: `gates` = 4; `hidden_size` = 4"},
      {"LSTM-22 [5,2,4] [1,12,4] [1,12,3] - int32[2]=5,6",
       "error[out-of-range]: `sequence_lens[1]` is 6, expected in [0, 5]"},
      {R"(GRU-22 [b,t,4] [1,9,4] [1,9,3] <layout=1,activations=["sigmoid","Tanh"]> ->2)",
       "float32 [b, t, 1, 3], float32 [b, 1, 3]\n"
       "warning[not-in-enum]: `activations[0]` is \"sigmoid\", expected one of \"Relu\", \"Tanh\", "
       "\"Sigmoid\", \"Affine\", \"LeakyRelu\", \"ThresholdedRelu\", \"ScaledTanh\", "
       "\"HardSigmoid\", \"Elu\", \"Softsign\", \"Softplus\"\n"
       R"(help: did you mean "Sigmoid"?)"},
      {R"(GRU-22 [5,2,4] [1,9,4] [1,9,3] <activations=["Tanh"]>)",
       "error[wrong-length]: `activations` has 1 element, expected 2, 2 for each direction"},
      {R"(RNN-22 [5,2,4] [1,3,4] [1,3,3] <activations=["Tanh","Tanh"]>)", "float32 [5, 1, 2, 3]"},
      {"RNN-22 [5,2,4] [1,3,4] [1,3,3] <clip=0.0>",
       "float32 [5, 1, 2, 3]\nwarning[out-of-range]: `clip` is 0, expected > 0"},
      {R"(RNN-22 [5,2,4] [1,3,4] [1,3,3] <direction="backward",clip=-1.0>)",
       "error[out-of-range]: `clip` is -1, expected >= 0\n"
       "error[not-in-enum]: `direction` is \"backward\", expected one of \"forward\", \"reverse\", "
       "\"bidirectional\""},
  });
}

TEST_CASE("ONNX rules: attention") {
  CheckCalls({
      {"Attention-23 [b,4,3,8] [b,2,5,8] [b,2,5,6] bool[3,12] [b,2,7,8] [b,2,7,6] ->4",
       "float32 [b, 4, 3, 6], float32 [b, 2, 12, 8], float32 [b, 2, 12, 6], float32 [b, 4, 3, 12]"},
      {"Attention-23 [b,s,32] [b,s,16] [b,s,12] <q_num_heads=4,kv_num_heads=2>",
       "float32 [b, s, 24]"},
      {"Attention-23 [1,4,3,8] [1,2,5,8] [1,2,5,8] <q_num_heads=0,kv_num_heads=0>",
       "float32 [1, 4, 3, 8]"},
      {"Attention-23 [b,s,32] [b,s,16] [b,s,12] <q_num_heads=4>",
       "error[missing-attribute]: `kv_num_heads` is missing, but an input of rank 3 needs it"},
      {"Attention-23 [1,4,3,8] [1,3,5,8] [1,3,5,8]",
       "error[not-multiple]: `Q` [1, 4, 3, 8] has `q_heads` = 4 at axis 1, expected a multiple of "
       "3"},
      {"Attention-23 [1,2,3,8] [1,2,5,8] [1,2,5,8] - [1,2,7,8]",
       "error[missing-tensor]: `past_value` is missing, but `past_key` needs it"},
      {"Attention-23 [1,2,3,8] [1,2,5,8] [1,2,5,8] - [1,2,7,8] [1,2,7,8] ->2",
       "error[missing-tensor]: `present_value` is missing, but `present_key` needs it"},
      {"Attention-23 [1,2,3,8] [1,2,5,8] [1,2,5,8] [3,4]",
       "error[not-broadcastable]: `attn_mask` [3, 4] has 4 at axis 1, expected 1 or 5 from "
       "`qk_matmul_output` [1, 2, 3, 5]"},
      {"Attention-24 [1,2,3,8] [1,2,5,8] [1,2,5,8] [3,4] - - int64[1]=4", "float32 [1, 2, 3, 8]"},
      {"LinearAttention-27 [b,t,32] [b,t,16] [b,t,12] - [b,t,2] [b,t,1] "
       "<q_num_heads=4,kv_num_heads=2> ->2",
       "float32 [b, t, 24], unknown [b, 2, 8, 6]"},
      {"LinearAttention-27 [b,t,16] [b,t,16] [b,t,16] "
       "<q_num_heads=2,kv_num_heads=2,update_rule=\"gated\"> ->2",
       "error[missing-tensor]: `decay` is missing, but a gated update needs it"},
      {"RotaryEmbedding-23 [2,3,32] [50,4] [50,4] int64[2,3] <num_heads=4>", "float32 [2, 3, 32]"},
      {"RotaryEmbedding-23 [2,4,3,7] [2,3,3] [2,3,3]",
       "error[not-multiple]: `X` [2, 4, 3, 7] has `head` = 7 at axis 3, expected a multiple of 2"},
      {"RotaryEmbedding-23 [1,4,2,8] [5,2] [5,2] int64[1,2]=0,5 <rotary_embedding_dim=4>",
       "error[out-of-range]: `position_ids[1]` is 5, expected in [0, 4]"},
      {R"(TensorScatter-24 [2,8,4] [2,3,4] int64[2]=0,6 <mode="circular">)", "float32 [2, 8, 4]"},
      {"TensorScatter-24 [2,8,4] [2,3,4] int64[2]=0,6",
       "error[out-of-range]: `write_indices[1]` is 6, expected in [0, 5]"},
      {"TensorScatter-24 [2,8,4] [2,9,4]",
       "error[dim-mismatch]: `update` [2, 9, 4] has 9 at axis 1, expected at most 8 from "
       "`past_cache` [2, 8, 4]"},
      {"TensorScatter-24 [2,8] [2,3]",
       "error[check-failed]: `axis` names the batch axis, expected a later one"},
  });
}

TEST_CASE("ONNX rules: quantization") {
  CheckCalls({
      {"QuantizeLinear-21 [5] [] int8[1]", "int8 [5]"},
      {"QuantizeLinear-21 [3,5] [3,3] <block_size=2>", "uint8 [3, 5]"},
      {"QuantizeLinear-21 [3,5] [3,2] <block_size=2>",
       "error[dim-mismatch]: `y_scale` [3, 2] has 2 at axis 1, expected 3 from `x` [3, 5]"},
      {"QuantizeLinear-21 [3,5] [3] uint8[3]",
       "error[dim-mismatch]: `y_scale` [3] has 3 at axis 0, expected 5 from `x` [3, 5]"},
      {"QuantizeLinear-21 [3,5] [5] uint8[]",
       "error[rank-mismatch]: `y_zero_point` [] has rank 0, expected 1 from `y_scale` [5]"},
      {"QuantizeLinear-21 [3] [] uint8[] <output_dtype=3>",
       "error[dtype-mismatch]: `y_zero_point` has dtype uint8, expected int8 from `output_dtype`"},
      {"QuantizeLinear-10 [3,5] [5]",
       "error[wrong-length]: `y_scale` has shape [5], expected a scalar"},
      {"DequantizeLinear-23 int8[3,5] float16[3] <axis=0>", "float16 [3, 5]"},
      {"DequantizeLinear-23 int32[3] [] int32[]=1",
       "error[out-of-range]: `x_zero_point[0]` is 1, expected in [0, 0]"},
      {"DynamicQuantizeLinear-11 [n,3] ->3", "uint8 [n, 3], float32 [], uint8 []"},
      {"MatMulInteger-10 uint8[2,3,4] uint8[4,5] uint8[2,3,1] uint8[5]", "int32 [2, 3, 5]"},
      {"MatMulInteger-10 uint8[3,4] uint8[4,5] uint8[4] uint8[4,5]",
       "error[dim-mismatch]: `a_zero_point` [4] has 4 at axis 0, expected 3 from `A` [3, 4]\n"
       "error[not-broadcastable]: `b_zero_point` [4, 5] has 4 at axis 0, expected 1 from `columns` "
       "[1, 5]"},
      {"QLinearMatMul-21 int8[3,4] [] int8[] int8[4,5] [5] int8[5] [2] int8[]",
       "error[wrong-length]: `y_scale` has shape [2], expected a scalar"},
      {"ConvInteger-10 uint8[1,2,4] uint8[3,2,2] uint8[] uint8[3]", "int32 [1, 3, 3]"},
      {"QLinearConv-10 uint8[1,2,4] [] uint8[] uint8[3,2,2] [2] uint8[3] [] uint8[] int32[3]",
       "error[dim-mismatch]: `w_scale` [2] has 2 at axis 0, expected 3 from `w` [3, 2, 2]"},
  });
}

}  // namespace opvet::onnx::compute_layer_test
