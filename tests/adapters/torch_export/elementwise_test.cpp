#include "infer.hpp"

namespace support::pt2::elementwise_test {

TEST_CASE("Tensors with axes outrank 0-d tensors, which outrank numbers, within a category") {
  CheckRows({
      {"add.Tensor self:f16[2,1] other:f64[3]", "float64 [2, 3]"},
      {"add.Tensor self:f16[2] other:f64[]", "float16 [2]"},
      {"add.Tensor self:i32[2] other:f64[]", "float64 [2]"},
      {"add.Tensor self:i32[2] other:f64", "float32 [2]"},
      {"add.Tensor self:u8[] other:i64", "uint8 []"},
      {"add.Scalar self:bool[2] other=1", "int64 [2]"},
      {"mul.Tensor self:f64[2] other:c64[]", "complex128 [2]"},
      {"div.Tensor self:i32[2] other:i32[2]", "float32 [2]"},
      {"div.Tensor_mode self:i32[2] other:i32[2] rounding_mode=floor", "int32 [2]"},
      {"lt.Scalar self:f32[n] other=0.5", "bool [n]"},
      {"sin self:i64[2]", "float32 [2]"},
      {"abs self:c64[2]", "float32 [2]"},
      {"where.ScalarOther condition:bool[2,1] self:i32[3] other=0.5", "float32 [2, 3]"},
  });
}

TEST_CASE("Elementwise operators refuse what their kernels refuse") {
  CheckRows({
      {"add.Tensor self:f32[2,3] other:f32[4]",
       "error[not-broadcastable]: input `other` [4] has 4 at axis 0, expected 1 or 3 from `self` "
       "[2, 3]"},
      {"add.Tensor self:i32[2] other:i32[2] alpha=0.5",
       "error[dtype-mismatch]: attribute `alpha` is of dtype float32, which cannot scale a result "
       "of int32"},
      {"sub.Tensor self:f32[2] other:bool[2]",
       "error[dtype-not-allowed]: input `other` has dtype bool, expected a numeric type\n  help: "
       "use `logical_xor`"},
      {"bitwise_and.Tensor self:i32[2] other:f32[2]",
       "error[dtype-not-allowed]: input `other` has dtype float32, expected an integer type or "
       "bool"},
      {"div.Tensor_mode self:f32[2] other:f32[2] rounding_mode=flor",
       "error[not-in-enum]: attribute `rounding_mode` is \"flor\", expected one of \"trunc\", "
       "\"floor\"\n  help: did you mean \"floor\"?"},
      {"pow.Tensor_Scalar self:i64[2] exponent=-1",
       "error[out-of-range]: attribute `exponent` is -1, expected >= 0"},
      {"clamp self:f32[2]", "error[check-failed]: needs `min` or `max`"},
      {"masked_fill.Scalar self:f32[2] mask:u8[2] value=0",
       "error[dtype-not-allowed]: input `mask` has dtype uint8, expected bool"},
      {"prelu self:f32[2,3] weight:f32[2]",
       "error[dim-mismatch]: input `weight` [2] has 2 at axis 0, expected 3 from `self` [2, 3]"},
      {"glu self:f32[2,3]",
       "error[not-divisible]: input `self` [2, 3] has 3 at axis 1, expected a multiple of 2"},
      {"gelu self:i64[2]",
       "error[dtype-not-allowed]: input `self` has dtype int64, expected a floating type"},
      {"gelu self:i64[0]", "int64 [0]"},
  });
}

TEST_CASE("A variant shares its operator's rule") {
  CheckRows({
      {"add_.Tensor self:f16[2,3] other:f32[3]", "float16 [2, 3]"},
      {"add_.Tensor self:f32[1,3] other:f32[2,3]",
       "error[dim-mismatch]: input `self` [1, 3] has 1 at axis 0, expected 2 from `return` [2, 3]"},
      {"div_.Tensor self:i64[2] other:i64[2]",
       "error[dtype-mismatch]: input `self` has dtype int64, which cannot hold a result of dtype "
       "float32"},
      {"eq_.Scalar self:f32[2] other=0", "float32 [2]"},
      {"add.out self:f32[2] other:f32[3,1] out:f64[0]", "float64 [3, 2]"},
      {"sin.out self:f32[2] out:i64[2]",
       "error[dtype-mismatch]: input `out` has dtype int64, which cannot hold a result of dtype "
       "float32"},
      {"max.dim_max self:f32[2,3] dim=1 max:f32[0] max_values:i64[0]", "float32 [2], int64 [2]"},
      {"unsqueeze_ self:f32[2] dim=0", "float32 [1, 2]"},
      {"select_copy.int self:f32[2,3] dim=1 index=3",
       "error[out-of-range]: attribute `index` is 3, expected in [-3, 2] for `self` [2, 3]"},
      {"split_copy.Tensor_out self:f32[5] split_size=2 out:f32[2]+f32[2]",
       "error[wrong-output-count]: has 2 outputs, expected 3"},
  });
}

TEST_CASE("Reductions") {
  CheckRows({
      {"sum.dim_IntList self:i32[2,n,4] dim=[0,-1] keepdim=true", "int64 [1, n, 1]"},
      {"sum.dim_IntList self:f32[2,3] dim=[1,-1]",
       "error[repeated-axis]: attribute `dim[1]` is -1, the same axis as `dim[0]` = 1"},
      {"mean self:i64[2]",
       "error[dtype-not-allowed]: input `self` has dtype int64, expected a floating type or one of "
       "complex32, complex64, complex128"},
      {"mean self:i64[2] dtype=float64", "float64 []"},
      {"any.dims self:f32[2,3] dim=[]", "bool [2, 3]"},
      {"amax self:f32[2,0] dim=1",
       "error[empty-tensor]: input `self` [2, 0] has 0 at axis 1, expected > 0\n  help: this "
       "reduction has no value for an empty axis"},
      {"var_mean.correction self:c64[2,3] dim=[1]", "float32 [2], complex64 [2]"},
      {"linalg_vector_norm self:f64[2] dtype=float32",
       "error[dtype-mismatch]: attribute `dtype` is float32, expected float64 from `self`, or a "
       "wider type"},
      {"_softmax self:f16[2] dim=0 half_to_float=true", "float32 [2]"},
      {"softmax.int self:f32[2,3] dim=2",
       "error[axis-out-of-range]: attribute `dim` is 2, expected in [-2, 1] for rank 2"},
      {"topk self:f32[2,3] k=4",
       "error[out-of-range]: attribute `k` is 4, expected in [0, 3] for `self` [2, 3]"},
      {"topk self:f32[n,3] k=2", "float32 [n, 2], int64 [n, 2]"},
      {"diff self:f32[2,n] prepend:f64[2,1]", "float64 [2, n]"},
  });
}

}  // namespace support::pt2::elementwise_test
