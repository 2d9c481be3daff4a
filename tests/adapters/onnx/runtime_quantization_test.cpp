#include "support/runtime_calls.hpp"

namespace onnx_runtime_quantization_test {

using support::CheckRuntimeCalls;

TEST_CASE("ONNX Runtime rules: weights in blocks") {
  CheckRuntimeCalls({
      {"com.microsoft.MatMulNBits-1 [b,s,40] uint8[6,3,8] [6,3] uint8[6,2] - [6] "
       "<K=40,N=6,block_size=16>",
       "float32 [b, s, 6]"},
      {"com.microsoft.MatMulNBits-1 [2,40] uint8[6,3,8] [18] [18] <K=40,N=6,block_size=16>",
       "float32 [2, 6]"},
      {"com.microsoft.MatMulNBits-1 [2,32] uint8[6,3,8] [6,3] <K=40,N=6,block_size=16>",
       "error[dim-mismatch]: `A` [2, 32] has 32 at axis 1, expected `K` = 40"},
      {"com.microsoft.MatMulNBits-1 [2,40] uint8[6,3,8] [6,3] <K=40,N=6,block_size=16,bits=8>",
       "error[dim-mismatch]: `B` [6, 3, 8] has 8 at axis 2, expected `block_size*bits/8` = 16\n"
       "help: `block_size` = 16; `bits` = 8"},
      {"com.microsoft.MatMulNBits-1 [2,40] uint8[6,24] [6,3] <K=40,N=6,block_size=16>",
       "float32 [2, 6]\n"
       "warning[rank-mismatch]: `B` [6, 24] has rank 2, expected 3 for \"N blocks "
       "block_size*bits/8\""},
      {"com.microsoft.MatMulNBits-1 [2,40] uint8[6,3,8] [6] <K=40,N=6,block_size=16>",
       "error[dim-mismatch]: `scales` [6] has 6 at axis 0, expected `N*blocks` = 18\n"
       "help: `N` = 6; `blocks` = 3"},
      {"com.microsoft.MatMulNBits-1 [2,40] uint8[6,2,10] [6,2] <K=40,N=6,block_size=20>",
       "error[check-failed]: `block_size` is 20, expected >= 16 and a power of 2"},
      {"com.microsoft.MatMulBnb4-1 [n,32] uint8[96] [12] <K=32,N=6,block_size=16,quant_type=1>",
       "float32 [n, 6]"},
      {"com.microsoft.MatMulBnb4-1 [n,32] uint8[95] [12] <K=32,N=6,block_size=16,quant_type=1>",
       "error[wrong-length]: `B` has 95 elements, expected 96, one for each pair of weights"},
      {"com.microsoft.MatMulBnb4-1 [n,32] uint8[96] [13] <K=32,N=6,block_size=16,quant_type=1>",
       "float32 [n, 6]\n"
       "warning[wrong-length]: `absmax` has 13 elements, expected 12, one for each block"},
      {"com.microsoft.GatherBlockQuantized-1 int4[9,48] int64[b,s] [9,3] <block_size=16>",
       "float32 [b, s, 48]"},
      {"com.microsoft.GatherBlockQuantized-1 uint8[9,24] int64[b] float16[9,3] uint8[9,2] "
       "<block_size=16>",
       "float16 [b, 48]"},
      {"com.microsoft.GatherBlockQuantized-1 int4[9,48] int64[2] [9,2] <block_size=16>",
       "error[dim-mismatch]: `scales` [9, 2] has 2 at axis 1, expected 3 from `data` [9, 48]"},
  });
}

TEST_CASE("ONNX Runtime rules: products of 8 bits") {
  CheckRuntimeCalls({
      {"com.microsoft.DynamicQuantizeMatMul-1 [b,s,4] int8[4,5] [5] int8[5] [5]",
       "float32 [b, s, 5]"},
      {"com.microsoft.DynamicQuantizeMatMul-1 [2,4] int8[4,5] [] int8[4]",
       "error[dim-mismatch]: `b_zero_point` [4] has 4 at axis 0, expected 5 from `B` [4, 5]"},
      {"com.microsoft.MatMulIntegerToFloat-1 uint8[2,4] int8[4,5] [] [3]",
       "error[not-broadcastable]: `b_scale` [3] has 3 at axis 0, expected 1 or 5 from `Y` [2, 5]"},
      {"com.microsoft.QGemm-1 uint8[n,4] [] uint8[] int8[4,5] [5] int8[5] int32[5]",
       "float32 [n, 5]"},
      {"com.microsoft.QGemm-1 uint8[n,4] [] uint8[] int8[4,5] [] int8[] - [] uint8[]",
       "uint8 [n, 5]"},
      {"com.microsoft.QGemm-1 uint8[2,4] [] uint8[] int8[4,5] [5] int8[]",
       "error[rank-mismatch]: `b_zero_point` [] has rank 0, expected 1 from `b_scale` [5]"},
      {"com.microsoft.DynamicQuantizeLSTM-1 [s,b,4] int8[1,4,12] int8[1,3,12] [1,24] - - - - [1] "
       "int8[1] [1] int8[1] <hidden_size=3> ->3",
       "float32 [s, 1, b, 3], float32 [1, b, 3], float32 [1, b, 3]"},
      {"com.microsoft.DynamicQuantizeLSTM-1 [5,2,4] int8[1,4,12] int8[1,3,12] [1,24] - - - - [1] "
       "int8[1] [1] int8[1] <hidden_size=3,direction=\"bidirectional\">",
       "error[dim-mismatch]: `W_scale` [1] has 1 at axis 0, expected `directions` = 2"},
  });
}

TEST_CASE("ONNX Runtime rules: quantized tensors") {
  CheckRuntimeCalls({
      {"com.microsoft.QuantizeLinear-1 [n,3] [3]", "uint8 [n, 3]"},
      {"com.microsoft.QuantizeLinear-1 [2,3] [3] int8[3] <axis=0>",
       "error[dim-mismatch]: `y_scale` [3] has 3 at axis 0, expected 2 from `x` [2, 3]"},
      {"com.microsoft.DequantizeLinear-1 int8[2,3] [3] int8[]",
       "error[rank-mismatch]: `x_zero_point` [] has rank 0, expected 1 from `x_scale` [3]"},
      {"com.microsoft.QLinearAdd-1 uint8[n,1] [] uint8[] uint8[3] [] uint8[] []", "uint8 [n, 3]"},
      {"com.microsoft.QLinearMul-1 uint8[3] [1] uint8[] uint8[3] [] - []",
       "error[rank-mismatch]: `A_scale` [1] has rank 1, expected 0\n"
       "error[missing-tensor]: `B_zero_point` is missing, but ONNX Runtime needs it"},
      {"com.microsoft.QLinearSigmoid-1 int8[n] [2] - []",
       "error[wrong-length]: `X_scale` has shape [2], expected a scalar"},
      {"com.microsoft.QLinearSoftmax-1 int8[2,3] [] - [] int8[] <axis=2,opset=13>",
       "error[axis-out-of-range]: `axis` is 2, expected in [-2, 1] for rank 2"},
      {"com.microsoft.QLinearWhere-1 bool[n,1] int8[3] [2] int8[] int8[] [] int8[] [] int8[]",
       "int8 [n, 3]\n"
       "warning[wrong-length]: `x_scale` has shape [2], expected a scalar"},
      {"com.microsoft.QLinearConcat-1 [] uint8[] uint8[n,2] [] uint8[] uint8[n,k] [] uint8[] "
       "<axis=1>",
       "uint8 [n, k + 2]"},
      {"com.microsoft.QLinearConcat-1 [] uint8[] uint8[2,2] [] uint8[] uint8[3,2] [] uint8[] "
       "<axis=1>",
       "error[dim-mismatch]: `inputs[3]` [3, 2] has 3 at axis 0, expected 2 from `inputs[0]` [2, "
       "2]"},
      {"com.microsoft.QLinearConcat-1 [] uint8[] uint8[2,2] [] uint8[] uint8[2,2] <axis=1>",
       "error[wrong-input-count]: `inputs` has 4 values, expected a tensor, a scale and a zero "
       "point for each part"},
      {"com.microsoft.QLinearConcat-1 [] uint8[] int8[2,2] - uint8[] <axis=1>",
       "error[dtype-mismatch]: `inputs[0]` has dtype int8, expected uint8 from `Y_zero_point`\n"
       "error[missing-tensor]: `inputs[1]` is missing"},
      {"com.microsoft.QLinearConv-1 uint8[n,8,8,4] [] uint8[] int8[6,2,3,3] [6] int8[] [] uint8[] "
       "<group=2,channels_last=1>",
       "uint8 [n, 6, 6, 6]"},
      {"com.microsoft.QLinearAveragePool-1 uint8[n,3,9] [] uint8[] [] uint8[] "
       "<kernel_shape=[3],strides=[2],auto_pad=\"SAME_UPPER\">",
       "uint8 [n, 3, 5]"},
      {"com.microsoft.QLinearGlobalAveragePool-1 uint8[n,h,w,3] [] uint8[] [] uint8[] "
       "<channels_last=1>",
       "uint8 [n, 1, 1, 3]"},
  });
}

}  // namespace onnx_runtime_quantization_test
