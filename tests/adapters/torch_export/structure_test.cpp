#include "infer.hpp"

namespace support::pt2::structure_test {

TEST_CASE("Reshaping") {
  CheckRows({
      {"view self:f32[n,6] size=[-1,2,3]", "float32 [n, 2, 3]"},
      {"view self:f32[2,3] size=[4]",
       "error[dim-mismatch]: attribute `size` [4] holds 4 elements, expected 6 from `self` [2, 3]"},
      {"view.dtype self:u8[2,6] dtype=float32",
       "error[not-divisible]: input `self` [2, 6] has 6 at axis 1, expected a multiple of 4"},
      {"unflatten.int self:f32[n,6] dim=1 sizes=[2,-1]", "float32 [n, 2, 3]"},
      {"movedim.int self:f32[2,3,4] source=0 destination=-1", "float32 [3, 4, 2]"},
      {"t self:f32[2,3,4]",
       "error[rank-mismatch]: input `self` [2, 3, 4] has rank 3, expected 0 to 2"},
      {"squeeze.dims self:f32[1,3,1] dim=[0,1]", "float32 [3, 1]"},
      {"squeeze.dim self:f32[n,3] dim=0", "float32 [...]"},
      {"expand self:f32[n,1] size=[2,-1,4]", "float32 [2, n, 4]"},
      {"expand self:f32[3] size=[-1,3]",
       "error[out-of-range]: attribute `size[0]` is -1, expected >= 0"},
      {"expand self:f32[3] size=[4]",
       "error[not-broadcastable]: input `self` [3] has 3 at axis 0, expected 1 or 4 from `size` "
       "[4]"},
      {"repeat self:f32[2,3] repeats=[2]",
       "error[wrong-length]: attribute `repeats` [2] has 1 element, expected 2, one for each axis "
       "of `self`"},
      {"roll self:f32[2,3] shifts=[1,1] dims=[0]",
       "error[wrong-length]: attribute `shifts` [1, 1] has 2 elements, expected 1, one for each "
       "axis that is rolled"},
      {"pixel_shuffle self:f32[8,h,w] upscale_factor=2", "float32 [2, 2 * h, 2 * w]"},
      {"pixel_unshuffle self:f32[1,4,5] downscale_factor=2",
       "error[not-divisible]: input `self` [1, 4, 5] has 5 at axis 2, expected a multiple of 2"},
  });
}

TEST_CASE("Slicing, joining and splitting") {
  CheckRows({
      {"select.int self:f32[2,3] dim=17 index=0",
       "error[axis-out-of-range]: attribute `dim` is 17, expected in [-2, 1] for rank 2"},
      {"slice.Tensor self:f32[2,9] dim=1 start=-5 step=2", "float32 [2, 3]"},
      {"slice.Tensor self:f32[2] step=-1",
       "error[out-of-range]: attribute `step` is -1, expected >= 1"},
      {"slice_scatter self:f32[2,4] src:f32[2,3] dim=1 end=2",
       "error[dim-mismatch]: input `src` [2, 3] has 3 at axis 1, expected 2 from `self` [2, 4]"},
      {"narrow self:f32[5] dim=0 start=-2 length=3",
       "error[out-of-range]: attribute `length` is 3, expected in [0, 2] for `self` [5]"},
      {"diagonal self:f32[3,2,5] offset=3 dim1=0 dim2=2", "float32 [2, 2]"},
      {"diagonal self:f32[3,3] dim2=-2",
       "error[repeated-axis]: attribute `dim2` is axis 0, as `dim1` is"},
      {"unfold self:f32[7] dimension=0 size=3 step=2", "float32 [3, 3]"},
      {"cat tensors:f16[n,2]+f32[0]+f16[3,2]", "float32 [n + 3, 2]"},
      {"cat", "error[wrong-input-count]: input `tensors` has 0 values, expected at least 1"},
      {"split.Tensor self:f32[5] split_size=2", "float32 [2], float32 [2], float32 [1]"},
      {"chunk self:f32[6] chunks=4", "float32 [2], float32 [2], float32 [2]"},
      {"split_with_sizes self:f32[5] split_sizes=[2,2]",
       "error[dim-mismatch]: input `self` [5] has 5 at axis 0, expected 4 from `split_sizes` [2, "
       "2]"},
      {"unbind.int self:f32[2,3]", "float32 [3], float32 [3]"},
  });
}

TEST_CASE("Indexing") {
  CheckRows({
      {"gather self:f32[2,3] dim=1 index:i64[1,7]", "float32 [1, 7]"},
      {"gather self:f32[2,3] dim=1 index:i64[3,1]",
       "error[dim-mismatch]: input `index` [3, 1] has 3 at axis 0, expected at most 2 from `self` "
       "[2, 3]"},
      {"scatter.src self:f32[2,3] dim=0 index:i64[1,3] src:f64[1,3]",
       "error[dtype-mismatch]: input `src` has dtype float64, expected float32 from `self`"},
      {"index_select self:f32[2,3] dim=1 index:i64[2,2]",
       "error[rank-mismatch]: input `index` [2, 2] has rank 2, expected 0 or 1"},
      {"index_add self:f32[2,3] dim=0 index:i64[4] source:f32[3,3]",
       "error[dim-mismatch]: input `source` [3, 3] has 3 at axis 0, expected 4 from `self` [2, 3]"},
      {"index.Tensor self:f32[2,3,4,5] indices:None+i64[6,1]+i64[7]", "float32 [2, 6, 7, 5]"},
      {"index.Tensor self:f32[2,3,4,5] indices:None+i64[6]+None+i64[6]", "float32 [6, 2, 4]"},
      {"index.Tensor self:f32[2,3,4] indices:bool[2,3]", "float32 [?, 4]"},
      {"index.Tensor self:f32[2,3] indices:bool[3]",
       "error[dim-mismatch]: input `indices[0]` [3] has 3 at axis 0, expected 2 from `self` [2, "
       "3]"},
      {"index_put self:f32[5,3] indices:i64[4] values:f32[2,3]",
       "error[not-broadcastable]: input `values` [2, 3] has 2 at axis 0, expected 1 or 4 from "
       "`self[indices]` [4, 3]"},
      {"embedding weight:f32[9,4] indices:f32[2]",
       "error[dtype-not-allowed]: input `indices` has dtype float32, expected one of int32, int64"},
      {"one_hot self:i64[n] num_classes=0",
       "error[out-of-range]: attribute `num_classes` is 0, expected >= 1"},
      {"nonzero self:f32[2,3]", "int64 [?, 2]"},
  });
}

TEST_CASE("New tensors and numbers") {
  CheckRows({
      {"arange.start_step start=1 end=8 step=3", "int64 [3]"},
      {"arange.start_step start=0 end=1 step=0.3", "float32 [4]"},
      {"arange.start start=3 end=1", "error[out-of-range]: attribute `end` is 1, expected >= 3"},
      {"full size=[2] fill_value=true", "bool [2]"},
      {"zeros size=[2,-1]", "error[out-of-range]: attribute `size[1]` is -1, expected >= 0"},
      {"new_ones self:i32[2] size=[3]", "int32 [3]"},
      {"clone self:f32[2,3] memory_format=channels_last",
       "error[rank-mismatch]: attribute `memory_format` is \"channels_last\" for a tensor of rank "
       "2, expected rank 4"},
      {"item self:f32[2]",
       "error[dim-mismatch]: input `self` [2] has an element count of 2, expected 1"},
      {"_assert_tensor_metadata a:f16[2] dtype=float32",
       "error[dtype-mismatch]: input `a` has dtype float16, expected float32 from `dtype`"},
  });
}

}  // namespace support::pt2::structure_test
