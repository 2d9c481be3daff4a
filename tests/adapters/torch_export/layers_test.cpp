#include "infer.hpp"

namespace support::pt2::layers_test {

TEST_CASE("Products and attention") {
  CheckRows({
      {"mm self:f32[2,3] mat2:f32[4,5]",
       "error[dim-mismatch]: input `mat2` [4, 5] has 4 at axis 0, expected `k` = 3 from `self` [2, "
       "3]"},
      {"bmm self:f32[1,2,3] mat2:f32[4,3,5]",
       "error[dim-mismatch]: input `mat2` [4, 3, 5] has 4 at axis 0, expected `b` = 1 from `self` "
       "[1, 2, 3]"},
      {"addmm self:f32[3] mat1:f32[2,3] mat2:f32[3,5]",
       "error[not-broadcastable]: input `self` [3] has 3 at axis 0, expected 1 or 5 from `return` "
       "[2, 5]"},
      {"matmul self:f32[n,2,3] other:f16[3]",
       "error[dtype-mismatch]: input `other` has dtype float16, expected float32 from `self`"},
      {"linear input:f32[n,s,3] weight:f32[4,3] bias:f32[4]", "float32 [n, s, 4]"},
      {"linear input:f32[2,3] weight:f32[3,4]",
       "error[dim-mismatch]: input `weight` [3, 4] has 4 at axis 1, expected 3 from `input` [2, "
       "3]"},
      {"einsum equation=ij,jk->ik tensors:f32[2,3]+f64[3,4]",
       "error[dtype-mismatch]: input `tensors[1]` has dtype float64, expected float32 from "
       "`tensors[0]`"},
      {"_cdist_forward x1:f32[5,2,3] x2:f32[4,3] p=2.0", "float32 [5, 2, 4]"},
      {"scaled_dot_product_attention query:f32[n,8,s,4] key:f32[n,2,t,4] value:f32[n,2,t,6] "
       "enable_gqa=true",
       "float32 [n, 8, s, 6]"},
      {"scaled_dot_product_attention query:f32[2,5,4] key:f32[2,4,5] value:f32[2,5,4]",
       "error[dim-mismatch]: input `key` [2, 4, 5] has 5 at axis 2, expected `E` = 4 from `query` "
       "[2, 5, 4]"},
      {"scaled_dot_product_attention query:f32[5,4] key:f32[6,4] value:f32[6,4] "
       "attn_mask:bool[5,5]",
       "error[not-broadcastable]: input `attn_mask` [5, 5] has 5 at axis 1, expected 1 or 6 from "
       "`query @ key.mT` [5, 6]"},
  });
}

TEST_CASE("Convolutions and pools") {
  CheckRows({
      {"conv2d input:f32[n,2,h,9] weight:f32[4,2,3,3] stride=2 padding=1",
       "float32 [n, 4, (h + 1) // 2, 5]"},
      {"conv1d input:f32[2,9] weight:f32[4,2,3]", "float32 [4, 7]"},
      {"conv2d.padding input:f32[1,2,5,5] weight:f32[4,2,3,3] padding=same stride=2",
       "error[not-equal]: attribute `stride[0]` is 2, expected 1; error[not-equal]: attribute "
       "`stride[1]` is 2, expected 1"},
      {"conv2d input:f32[2,2,5,5] weight:f32[4,2,3,3] padding=[1,1,1]",
       "error[wrong-length]: attribute `padding` [1, 1, 1] has 3 elements, expected 2, one for "
       "each spatial axis"},
      {"conv2d input:f32[2,2,5,5] weight:f32[4,2,3,3] bias:f16[4]",
       "error[dtype-mismatch]: input `bias` has dtype float16, expected float32 from `input`"},
      {"conv2d input:f32[1,2,5,5] weight:f32[4,2,3,3] bias:f16[4]",
       "warning[dtype-mismatch]: input `bias` has dtype float16, expected float32 from `input`, "
       "float32 [1, 4, 3, 3]"},
      {"conv_transpose1d input:f32[1,2,5] weight:f32[2,3,3] stride=2 output_padding=1",
       "float32 [1, 3, 12]"},
      {"col2im self:f32[8,5] output_size=[3,3] kernel_size=2 dilation=1 padding=0 stride=1",
       "error[dim-mismatch]: input `self` [8, 5] has 5 at axis 1, expected 4 from `output_size` "
       "[3, 3]"},
      {"im2col self:f32[1,2,3,3] kernel_size=2 dilation=1 padding=0 stride=1", "float32 [1, 8, 4]"},
      {"max_pool2d_with_indices self:f32[3,5,5] kernel_size=2 ceil_mode=true",
       "float32 [3, 3, 3], int64 [3, 3, 3]"},
      {"avg_pool2d self:f32[1,3,5,5] kernel_size=2 padding=2",
       "error[out-of-range]: attribute `padding[0]` is 2, expected <= 1, half of `kernel_size[0]` "
       "= 2; error[out-of-range]: attribute `padding[1]` is 2, expected <= 1, half of "
       "`kernel_size[1]` = 2"},
      {"avg_pool2d_backward grad_output:f32[1,3,3,2] self:f32[1,3,4,4] kernel_size=2 stride=2 "
       "padding=0 ceil_mode=false count_include_pad=true",
       "error[dim-mismatch]: input `grad_output` [1, 3, 3, 2] has 3 at axis 2, expected 2 from "
       "`self` [1, 3, 4, 4]"},
      {"adaptive_avg_pool2d self:f32[n,3,h,w] output_size=[1,1]", "float32 [n, 3, 1, 1]"},
  });
}

TEST_CASE("Padding and resizing") {
  CheckRows({
      {"constant_pad_nd self:f32[n,5] pad=[-1,3,1,0]", "float32 [n + 1, 7]"},
      {"constant_pad_nd self:f32[5] pad=[1]",
       "error[wrong-length]: attribute `pad` [1] has a length of 1, expected an even one up to 2"},
      {"pad self:f32[1,2,3] pad=[3,0] mode=reflect",
       "error[dim-mismatch]: input `self` [1, 2, 3] has 3 at axis 2, expected at least 4 from "
       "`pad` [3, 0]"},
      {"pad self:f32[1,2,3] pad=[3,0] mode=circular", "float32 [1, 2, 6]"},
      {"upsample_nearest2d.vec input:f32[1,2,h,5] scale_factors=[0.5,1.5]",
       "float32 [1, 2, h // 2, 7]"},
      {"upsample_nearest2d.vec input:f32[1,2,4,5]",
       "error[missing-attribute]: needs exactly one of `output_size` and `scale_factors`"},
      {"grid_sampler_2d input:f32[2,3,4,4] grid:f32[2,5,6,3] interpolation_mode=0 padding_mode=0 "
       "align_corners=false",
       "error[dim-mismatch]: input `grid` [2, 5, 6, 3] has 3 at axis 3, expected 2 from `input` "
       "[2, 3, 4, 4]"},
  });
}

TEST_CASE("Normalisations, transforms and recurrent layers") {
  CheckRows({
      {"native_layer_norm input:f32[n,3,4] normalized_shape=[3,4] eps=0.1",
       "float32 [n, 3, 4], float32 [n, 1, 1], float32 [n, 1, 1]"},
      {"layer_norm input:f16[2,4] normalized_shape=[4] weight:f32[4]", "float16 [2, 4]"},
      {"layer_norm input:f32[2,4] normalized_shape=[4] weight:f16[4]",
       "error[dtype-mismatch]: input `weight` has dtype float16, expected float32 from `input`"},
      {"rms_norm input:f32[2,4] normalized_shape=[2]",
       "error[dim-mismatch]: input `input` [2, 4] has 4 at axis 1, expected 2 from "
       "`normalized_shape` [2]"},
      {"group_norm input:f32[2,6,3] num_groups=4",
       "error[not-divisible]: attribute `num_groups` is 4, which does not divide 6 channels"},
      {"batch_norm input:f32[2,3] training=false momentum=0.1 eps=0.1 cudnn_enabled=false",
       "error[missing-tensor]: input `running_mean` is missing, but evaluation needs it"},
      {"_native_batch_norm_legit_no_training input:f32[2,3] running_mean:f32[3] running_var:f32[3] "
       "momentum=0.1 eps=0.1",
       "float32 [2, 3], float32 [0], float32 [0]"},
      {"_native_batch_norm_legit_no_training input:f32[2,3] running_mean:f32[3] running_var:f32[3] "
       "momentum=0.1 eps=0.1 (device)=cuda",
       "float32 [2, 3], float32 [?], float32 [?]"},
      {"_fft_r2c self:f32[2,n] dim=[1] normalization=0 onesided=true", "complex64 [2, n // 2 + 1]"},
      {"lstm.input input:f32[s,n,3] hx:f32[2,n,4]+f32[2,n,4] len(hx)=2 params:f32[16,3] "
       "has_biases=false num_layers=1 dropout=0.0 train=false bidirectional=true batch_first=false",
       "float32 [s, n, 8], float32 [2, n, 4], float32 [2, n, 4]"},
  });
}

}  // namespace support::pt2::layers_test
