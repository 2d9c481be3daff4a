// What PyTorch's kernels refuse or allow, where no signature says so.
#include "infer.hpp"

namespace support::pt2::kernels_test {

TEST_CASE("Some out tensors need the result's own dtype") {
  CHECK(Infer("argmax.out self:f32[2,3] out:f32[0]") ==
        "error[dtype-mismatch]: input `out` has dtype float32, expected int64");
  CHECK(Infer("argmax.out self:f32[2,3] out:i64[0]") == "int64 []");
  CHECK(Infer("add.out self:i64[2] other:i64[2] out:f32[0]") == "float32 [2]");
  CHECK(Infer("float_power_.Scalar self:f32[2] exponent=2") ==
        "error[dtype-mismatch]: input `self` has dtype float32, expected float64");
}

TEST_CASE("Ranks, dtypes and ranges that a kernel insists on") {
  CHECK(Infer("nll_loss self:f32[2,3,4] target:i64[2,4]") ==
        "error[rank-mismatch]: input `self` [2, 3, 4] has rank 3, expected 1 or 2");
  CHECK(Infer("nll_loss2d self:f32[2,3] target:i64[2]") ==
        "error[rank-mismatch]: input `self` [2, 3] has rank 2, expected 4");
  CHECK(Infer("cross_entropy_loss self:f32[2,3] target:f32[2,3] weight:f32[4]") ==
        "error[dim-mismatch]: input `weight` [4] has an element count of 4, expected 3");
  CHECK(Infer("searchsorted.Scalar sorted_sequence:f32[2,3] self=1") ==
        "error[rank-mismatch]: input `sorted_sequence` [2, 3] has rank 2, expected 1");
  CHECK(Infer("searchsorted.Tensor sorted_sequence:f32[3] self:f32[2] sorter:i32[3]") ==
        "error[dtype-not-allowed]: input `sorter` has dtype int32, expected int64");
  CHECK(Infer("randint_like.Tensor self:f32[2] high:f32[2]") ==
        "error[rank-mismatch]: input `high` [2] has rank 1, expected 0");
  CHECK(Infer("bernoulli.p self:f32[2] p=1.5") ==
        "error[out-of-range]: attribute `p` is 1.5, expected in [0, 1]");
  CHECK(Infer("bernoulli.Tensor self:f32[4] p:f32[2]") ==
        "error[not-broadcastable]: input `p` [2] has 2 at axis 0, expected 1 or 4 from `self` [4]");
  CHECK(Infer("hamming_window window_length=4 dtype=int64") ==
        "error[dtype-not-allowed]: attribute `dtype` has dtype int64, expected a floating type or "
        "one of complex32, complex64, complex128");
  CHECK(Infer("norm.ScalarOpt_dtype self:f32[4] p=2 dtype=int64") ==
        "error[dtype-not-allowed]: attribute `dtype` has dtype int64, expected a floating type or "
        "one of complex32, complex64, complex128");
  CHECK(Infer("as_strided_scatter self:f32[9] src:f32[2,2] size=[2,2] stride=[1]") ==
        "error[wrong-length]: attribute `stride` [1] has 1 element, expected 2, one for each size");
  CHECK(Infer("allclose self:f32[2] other:f32[3]") ==
        "error[not-broadcastable]: input `other` [3] has 3 at axis 0, expected 1 or 2 from `self` "
        "[2]");
}

TEST_CASE("What a kernel resizes, and what it leaves") {
  CHECK(Infer("addbmm_ self:f32[] batch1:f32[1,6,4] batch2:f32[1,4,5]") == "float32 [6, 5]");
  CHECK(
      Infer("native_batch_norm.out input:f32[2,3] running_mean:f32[3] running_var:f32[3] "
            "training=false momentum=0.1 eps=0.1 out:f32[0] save_mean:f32[5] save_invstd:f32[5]") ==
      "float32 [2, 3], float32 [...], float32 [...]");
}

}  // namespace support::pt2::kernels_test
