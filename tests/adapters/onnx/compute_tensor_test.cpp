#include "support/onnx_calls.hpp"

namespace opvet::onnx::compute_tensor_test {

using support::CheckCalls;

TEST_CASE("ONNX rules: reductions and losses") {
  CheckCalls({
      {"ReduceSum-13 [n,3,4] int64[1]=-1 <keepdims=0>", "float32 [n, 3]"},
      {"ReduceSum-13 [n,3] int64[0] <noop_with_empty_axes=1>", "float32 [n, 3]"},
      {"ReduceMean-18 [1,3,4] int64[1]", "float32 [1, ?, ?]"},
      {"ReduceMax-18 [2,3,4] int64[2] <keepdims=0>", "float32 [?]"},
      {"ReduceMin-13 [2,3] <axes=[1,-1]>",
       "float32 [2, 1]\n"
       "warning[repeated-axis]: `axes[1]` is -1, the same axis as `axes[0]` = 1"},
      {"ReduceSum-9 [] <axes=[0]>", "float32 []"},
      {"ReduceProd-13 [2,3] <axes=[2]>",
       "error[axis-out-of-range]: `axes[0]` is 2, expected in [-2, 1] for rank 2"},
      {"ReduceL2-18 [2,3] int64[1000000000000]",
       "error[wrong-length]: `axes` has 1000000000000 elements, expected at most 128"},
      {"ArgMax-13 [n,3] <axis=-1,keepdims=0>", "int64 [n]"},
      {"ArgMin-13 [0,3]",
       "error[empty-tensor]: `data` [0, 3] has 0 at axis 0, expected > 0\n"
       "help: this reduction has no value for an empty axis"},
      {"CumSum-14 [2,3] int32[]=2",
       "error[axis-out-of-range]: `axis` is 2, expected in [-2, 1] for rank 2"},
      {"CumProd-26 [2,3] int64[] <reverse=2>",
       "float32 [2, 3]\nwarning[out-of-range]: `reverse` is 2, expected 0 or 1"},
      {"CumSum-14 [2,3] int64[] <exclusive=-1>",
       "float32 [2, 3]\nwarning[out-of-range]: `exclusive` is -1, expected 0 or 1"},
      {"TopK-11 [2,n] int64[1]=k ->2", "float32 [2, k], int64 [2, k]"},
      {"TopK-11 [2,4] int64[1]=5 ->2",
       "error[out-of-range]: `K` is 5, expected <= 4 from axis 1 of `X` [2, 4]"},
      {"TopK-11 [2,4] int64[]=1 ->2",
       R"(error[rank-mismatch]: `K` [] has rank 0, expected 1 for "1")"},
      {"TopK-9 [2,4] <k=3> ->2", "float32 [2, 3], int64 [2, 3]"},
      {R"(SoftmaxCrossEntropyLoss-13 [n,5,2] int64[n,2] <reduction="none"> ->2)",
       "float32 [n, 2], float32 [n, 5, 2]"},
      {"NegativeLogLikelihoodLoss-22 [2,5] int64[2]=-100,4 [5] <ignore_index=-100>", "float32 []"},
      {"NegativeLogLikelihoodLoss-22 [2,5] int64[2]=0,5 [4]",
       "error[dim-mismatch]: `weight` [4] has 4 at axis 0, expected `C` = 5 from `input` [2, 5]\n"
       "error[out-of-range]: `target[1]` is 5, expected in [0, 4]"},
  });
}

TEST_CASE("ONNX rules: resizing and padding") {
  CheckCalls({
      {"Resize-19 [n,3,10] - [3]=1,1,0.7", "float32 [n, 3, 7]"},
      {"Resize-11 [1,3,4] [0] [0] int64[3]=1,3,w", "float32 [1, 3, w]"},
      {R"(Resize-19 [1,4,8] - - int64[2]=3,3 <axes=[1,2],keep_aspect_ratio_policy="not_larger">)",
       "float32 [1, 2, 3]"},
      {"Resize-19 [2,4] - [?] int64[?]", "float32 [?, ?]"},
      {"Resize-19 [2,4] - [2] int64[2]",
       "error[mutually-exclusive]: `sizes` cannot be given with `scales`"},
      {"Resize-19 [2,4]",
       "error[missing-tensor]: `scales` is missing, but a node without `sizes` needs it"},
      {"Resize-19 [2,4] - [2]=1,0", "error[out-of-range]: `scales[1]` is 0, expected > 0"},
      {"Resize-19 [2,4] - [2]=1,1e30",
       "error[overflow]: `X` [2, 4] makes the scaled size of axis 1 overflow int64"},
      {"Resize-19 [2,4] - - int64[2]=2,0",
       "error[empty-tensor]: `sizes` would resize axis 1 of `X` [2, 4] to 0"},
      {R"(Resize-19 [2,4] [2] - int64[2] <coordinate_transformation_mode="tf_crop_and_resize">)",
       "error[wrong-length]: `roi` has 2 elements, expected 4, one for each end of a resized axis"},
      {"Resize-10 [2,4] [3]",
       "error[wrong-length]: `scales` has 3 elements, expected 2, one for each resized axis"},
      {"Resize-19 [2,4] - [1,2]=1,2",
       "float32 [2, 8]\nwarning[rank-mismatch]: `scales` [1, 2] has rank 2, expected 1"},
      {"Resize-19 [2,4] - [2,2]",
       "error[wrong-length]: `scales` has 4 elements, expected 2, one for each resized axis"},
      {R"(Resize-19 [2,4] [2,2] [2] <coordinate_transformation_mode="tf_crop_and_resize">)",
       "error[rank-mismatch]: `roi` [2, 2] has rank 2, expected 1"},
      {R"(Resize-19 [2,4] - [2]=1,2 <nearest_mode="even">)",
       "error[not-in-enum]: `nearest_mode` is \"even\", expected one of \"round_prefer_floor\", "
       "\"round_prefer_ceil\", \"floor\", \"ceil\""},
      {R"(Resize-19 [2,4] - [2]=1,2 <mode="linear",nearest_mode="even">)",
       "float32 [2, 8]\n"
       "warning[not-in-enum]: `nearest_mode` is \"even\", expected one of \"round_prefer_floor\", "
       "\"round_prefer_ceil\", \"floor\", \"ceil\""},
      {"Upsample-9 [2,4] [2,1]=1,2",
       "float32 [2, 8]\nwarning[rank-mismatch]: `scales` [2, 1] has rank 2, expected 1"},
      {"Upsample-7 [2,4] <scales=[1.0,2.5]>", "float32 [2, 10]"},
      {"Upsample-9 [2,4] [2]=1,0.5", "error[out-of-range]: `scales[1]` is 0.5, expected >= 1"},
      {"CenterCropPad-18 [n,8,8] int64[2]=4,10 <axes=[1,-1]>", "float32 [n, 4, 10]"},
      {"Pad-18 [n,3] int64[2]=2,-1 - int32[1]=-1", "float32 [n, 4]"},
      {"Pad-18 [n,3] int64[2] - int32[1]", "float32 [?, ?]"},
      {"Pad-2 [n,3] <pads=[0,1,0,1]>", "float32 [n, 5]"},
      {"Pad-18 [2,3] int64[3]",
       "error[wrong-length]: `pads` [?, ?, ?] has 3 elements, expected 4, one for each end of a "
       "padded axis"},
      {"Pad-18 [2,3] int64[4]=0,-2,0,-2",
       "error[dim-mismatch]: `data` [2, 3] has 3 at axis 1, expected at least 4\n"
       "help: the pads of this axis are -2 and -2"},
      {R"(Pad-19 [0] int64[2]=1,1 <mode="edge">)",
       "error[empty-tensor]: `data` [0] has 0 at axis 0, expected > 0\n"
       R"(help: only the mode "constant" can pad an empty axis)"},
  });
}

TEST_CASE("ONNX rules: images and regions") {
  CheckCalls({
      {"DepthToSpace-13 [n,8,2,3] <blocksize=2>", "float32 [n, 2, 4, 6]"},
      {"DepthToSpace-13 [n,6,2,3] <blocksize=2>",
       "error[not-divisible]: `input` [n, 6, 2, 3] has 6 at axis 1, expected a multiple of "
       "`blocksize*blocksize` = 4"},
      {"DepthToSpace-13 [n,6,2,3] <blocksize=4294967296>",
       "error[overflow]: `blocksize` is 4294967296, whose square overflows int64"},
      {"SpaceToDepth-13 [n,2,4,6] <blocksize=2>", "float32 [n, 8, 2, 3]"},
      {"SpaceToDepth-13 [n,2,4,5] <blocksize=2>",
       "error[not-divisible]: `input` [n, 2, 4, 5] has 5 at axis 3, expected a multiple of "
       "`blocksize` = 2"},
      {"GridSample-22 [n,3,4,4] [n,5,6,2]", "float32 [n, 3, 5, 6]"},
      {"GridSample-22 [n,3,4,4] [n,5,6,3]",
       "error[dim-mismatch]: `grid` [n, 5, 6, 3] has 3 at axis 3, expected `spatial` = 2"},
      {"GridSample-16 [n,3,4,4,4] [n,5,6,7,3]",
       "float32 [n, 3, 5, 6, 7]\n"
       "warning[rank-mismatch]: `X` [n, 3, 4, 4, 4] has rank 5, expected 4 before opset 20"},
      {"AffineGrid-20 [2,2,3] int64[4]=2,3,5,6", "float32 [2, 5, 6, 2]"},
      {"AffineGrid-20 [2,3,4] int64[4]",
       "error[dim-mismatch]: `size` [4] has 4 at axis 0, expected `spatial+2` = 5\n"
       "help: `spatial` = 3 from `theta` [2, 3, 4]"},
      {"RoiAlign-22 [2,3,8,8] [r,4] int64[r] <output_height=2>", "float32 [r, 3, 2, 1]"},
      {"RoiAlign-22 [2,3,8,8] [1,4] int64[1]=2",
       "error[out-of-range]: `batch_indices[0]` is 2, expected in [0, 1]"},
      {"MaxRoiPool-22 [2,3,8,8] [r,5] <pooled_shape=[2,3]>", "float32 [r, 3, 2, 3]"},
      {"MaxRoiPool-22 [2,3,8,8] [r,4] <pooled_shape=[2]>",
       "error[wrong-length]: `pooled_shape` [2] has 1 element, expected 2, one for each spatial "
       "axis\n"
       "error[dim-mismatch]: `rois` [r, 4] has 4 at axis 1, expected 5"},
      {"NonMaxSuppression-11 [1,6,4] [1,2,6] int64[1] []=0.5", "int64 [?, 3]"},
      {"NonMaxSuppression-11 [1,6,4] [1,2,7] - []=1.5",
       "error[dim-mismatch]: `scores` [1, 2, 7] has 7 at axis 2, expected `count` = 6 from `boxes` "
       "[1, 6, 4]\n"
       "error[out-of-range]: `iou_threshold` is 1.5, expected in [0, 1]"},
      {R"(ImageDecoder-20 uint8[n] <pixel_format="Grayscale">)", "uint8 [?, ?, 1]"},
  });
}

TEST_CASE("ONNX rules: indexing") {
  CheckCalls({
      {"GatherElements-13 [2,3] int64[2,1]=-3,2 <axis=1>", "float32 [2, 1]"},
      {"GatherElements-13 [2,3] int64[3,1] <axis=1>",
       "error[dim-mismatch]: `indices` [3, 1] has 3 at axis 0, expected at most 2 from `data` [2, "
       "3]"},
      {"ScatterElements-18 [2,3] int64[1,2]=0,2 [1,2]",
       "error[out-of-range]: `indices[1]` is 2, expected in [-2, 1]"},
      {R"(ScatterElements-16 [2,3] int64[1,2] [1,2] <reduction="max">)",
       "float32 [2, 3]\n"
       R"(warning[not-in-enum]: `reduction` is "max", expected one of "none", "add", "mul")"},
      {R"(ScatterElements-18 [2,3] int64[1,2] [1,2] <reduction="sum">)",
       "error[not-in-enum]: `reduction` is \"sum\", expected one of \"none\", \"add\", \"mul\", "
       "\"max\", \"min\""},
      {"Scatter-9 [2,3] int64[1,2] [1,3]",
       "error[dim-mismatch]: `updates` [1, 3] has 3 at axis 1, expected 2 from `indices` [1, 2]"},
      {"GatherND-13 [2,3,4] int64[2,5,1] <batch_dims=1>", "float32 [2, 5, 4]"},
      {"GatherND-13 [2,3] int64[2,2]=1,2,2,0",
       "error[out-of-range]: `indices[2]` is 2, expected in [-2, 1]"},
      {"GatherND-13 [2,3] int64[3]",
       "error[dim-mismatch]: `indices` [3] has 3 at axis 0, expected 1 to 2 from `data` [2, 3]"},
      {"GatherND-13 [2,3] int64[2,1] <batch_dims=2>",
       "error[out-of-range]: `batch_dims` is 2, expected < 2, the rank of `data` [2, 3]"},
      {"ScatterND-18 [4,5] int64[2,1] [2,5]", "float32 [4, 5]"},
      {"ScatterND-18 [4,5] int64[2,1] [2,4]",
       "error[dim-mismatch]: `updates` has shape [2, 4], expected [2, 5] from `indices` [2, 1] and "
       "`data` [4, 5]"},
      {"OneHot-11 int64[n,2] []=3.5 int32[2] <axis=1>", "int32 [n, 3, 2]"},
      {"OneHot-11 int64[n] int64[]=0 [3]",
       "error[out-of-range]: `depth` is 0, expected >= 1\n"
       "error[dim-mismatch]: `values` [3] has 3 at axis 0, expected 2"},
      {"Compress-11 [2,3] bool[3] <axis=1>", "float32 [2, ?]"},
      {"Unique-11 [2,3] ->4", "float32 [?], int64 [?], int64 [6], int64 [?]"},
      {"NonZero-13 [2,n]", "int64 [2, ?]"},
      {"Trilu-14 [3] int64[2]",
       "error[rank-mismatch]: `input` [3] has rank 1, expected at least 2\n"
       "error[wrong-length]: `k` has shape [2], expected a scalar"},
      {"ReverseSequence-10 [4,2] int64[2]=4,5",
       "error[out-of-range]: `sequence_lens[1]` is 5, expected in [0, 4]"},
      {"ReverseSequence-10 [4,2] int64[4] <batch_axis=0>",
       "error[check-failed]: `time_axis` is the same axis as `batch_axis`"},
  });
}

TEST_CASE("ONNX rules: random tensors") {
  CheckCalls({
      {"RandomNormal-22 <shape=[2,3],dtype=11>", "float64 [2, 3]"},
      {"RandomUniform-22 <shape=[2],dtype=7>",
       "error[dtype-not-allowed]: `output` has dtype int64, expected one of float16, bfloat16, "
       "float32, float64"},
      {"RandomUniformLike-22 float16[n]", "float16 [n]"},
      {"Bernoulli-22 [n] <dtype=99>",
       "error[unknown-dtype]: `dtype` is 99, expected the number of an ONNX data type"},
      {"EyeLike-22 [3]", "error[rank-mismatch]: `input` [3] has rank 1, expected 2"},
      {"Multinomial-22 [n,5] <sample_size=2>", "int32 [n, 2]"},
  });
}

TEST_CASE("ONNX rules: signals") {
  CheckCalls({
      {"DFT-20 [b,10,1] <onesided=1>", "float32 [b, 6, 2]"},
      {"DFT-17 [b,6,2] <onesided=1,inverse=1>", "float32 [b, 10, 1]"},
      {"DFT-20 [b,10,1] int64[]=4 int64[]", "float32 [?, ?, 2]"},
      {"DFT-20 [b,10,1] - int64[]=-1",
       "error[axis-out-of-range]: `axis` is -1, expected an axis before the last, which holds the "
       "parts of a number"},
      {"DFT-20 [b,10,2] <onesided=1>",
       "error[dim-mismatch]: `input` [b, 10, 2] has 2 at axis 2, expected 1\n"
       "help: a one-sided transform takes real numbers, and its inverse complex ones"},
      {"STFT-17 [b,128,1] int64[]=8 [16]", "float32 [b, 15, 9, 2]"},
      {"STFT-17 [b,128] int64[]=8 - int64[]=16",
       "float32 [b, 15, 9, 2]\n"
       "warning[rank-mismatch]: `signal` [b, 128] has rank 2, expected 3"},
      {"STFT-17 [b,128,1] int64[]=8 [16] int64[]=32",
       "error[dim-mismatch]: `window` [16] has 16 at axis 0, expected `frame_length` = 32"},
      {"STFT-17 [b,128,1] int64[]=8",
       "float32 [b, ?, ?, 2]\n"
       "warning[missing-tensor]: `frame_length` is missing, and so is `window`\n"
       "help: ONNX Runtime needs one of them"},
      {"MelWeightMatrix-17 int32[]=0 int32[]=16 int32[]=8000 []=0 []=4000", "float32 [9, 0]"},
      {"STFT-17 [b,8,1] int64[]=8 [16]",
       "error[out-of-range]: `signal` [b, 8, 1] has `samples` = 8 at axis 1, expected >= 16"},
      {"HannWindow-17 int32[]=10 <output_datatype=11>", "float64 [10]"},
      {"MelWeightMatrix-17 int32[]=8 int32[]=16 int32[]=8000 []=0 []=4000", "float32 [9, 8]"},
      {"MelWeightMatrix-17 int32[]=8 int32[]=16 int32[]=8000 []=300 []=200",
       "error[out-of-range]: `upper_edge_hertz` is 200, expected >= 300"},
  });
}

TEST_CASE("ONNX rules: strings") {
  CheckCalls({
      {"StringConcat-20 string[2,1] string[3]", "string [2, 3]"},
      {"RegexFullMatch-20 string[2]",
       "error[missing-attribute]: `pattern` is missing, but a match needs it"},
      {"StringSplit-20 string[n] ->2", "string [n, ?], int64 [n]"},
      {R"(StringNormalizer-10 string[1,4] <stopwords=["a"]>)", "string [1, ?]"},
      {"StringNormalizer-10 string[2,4]",
       "error[dim-mismatch]: `X` [2, 4] has 2 at axis 0, expected 1"},
      {"TfIdfVectorizer-9 int32[n,6] "
       "<mode=\"TF\",min_gram_length=1,max_gram_length=2,max_skip_count=0,ngram_counts=[0,1],ngram_"
       "indexes=[4,0],pool_int64s=[1,2,3]>",
       "float32 [n, 5]"},
      {"TfIdfVectorizer-9 int32[6] "
       "<mode=\"TF\",min_gram_length=1,max_gram_length=2,max_skip_count=0,ngram_counts=[0,2],ngram_"
       "indexes=[4,0],pool_int64s=[1,2,3]>",
       "error[out-of-range]: `ngram_counts[1]` is 2, expected the start of whole 2-grams that end "
       "at 3"},
      {"TfIdfVectorizer-9 string[6] "
       "<mode=\"TF\",min_gram_length=1,max_gram_length=2,max_skip_count=0,ngram_counts=[0],ngram_"
       "indexes=[0],pool_int64s=[1]>",
       "error[missing-attribute]: `pool_strings` is missing, but the dtype of `X` needs it\n"
       "error[out-of-range]: `max_gram_length` is 2, expected in [1, 1]"},
  });
}

}  // namespace opvet::onnx::compute_tensor_test
