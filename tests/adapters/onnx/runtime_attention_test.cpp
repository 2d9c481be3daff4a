#include "support/runtime_calls.hpp"

namespace onnx_runtime_attention_test {

using support::CheckRuntimeCalls;

TEST_CASE("ONNX Runtime rules: Attention") {
  CheckRuntimeCalls({
      {"com.microsoft.Attention-1 [b,s,8] [8,48] [48] int32[b] <num_heads=2>",
       "float32 [b, s, 16]"},
      {"com.microsoft.Attention-1 [b,s,8] [8,48] [48] - [2,b,2,p,8] <num_heads=2> ->2",
       "float32 [b, s, 16], float32 [2, b, 2, p + s, 8]"},
      {"com.microsoft.Attention-1 [2,3,8] [8,40] [40] <num_heads=2,qkv_hidden_sizes=[16,16,8]>",
       "float32 [2, 3, 8]"},
      {"com.microsoft.Attention-1 [2,3,8] [8,40] [40] <num_heads=2,qkv_hidden_sizes=[16,8,16]>",
       "error[not-equal]: `qkv_hidden_sizes[1]` is 8, expected 16"},
      {"com.microsoft.Attention-1 [2,3,8] [8,48] [47] <num_heads=2>",
       "error[dim-mismatch]: `bias` [47] has 47 at axis 0, expected 48 from `weights` [8, 48]"},
      {"com.microsoft.Attention-1 [2,3,8] [8,48] [48] <num_heads=3>",
       "float32 [2, 3, 16]\n"
       "warning[not-multiple]: `weights` [8, 48] makes `v_hidden` = 16, expected a multiple of 3"},
      {"com.microsoft.Attention-1 [2,3,8] [8,48] [48] int32[2,4] <num_heads=2>",
       "error[dim-mismatch]: `mask_index` [2, 4] has 4 at axis 1, expected `total` = 3"},
      {"com.microsoft.Attention-1 [2,3,8] [8,48] [48] - [2,2,2,5,8] <num_heads=2>",
       "error[missing-tensor]: `present` is missing, but `past` needs it"},
      {"com.microsoft.Attention-1 [2,3,8] [8,48] [48] - [2,2,2,5,8] [1,1,3,8] <num_heads=2> ->2",
       "error[mutually-exclusive]: `attention_bias` cannot be given with `past`"},
      {"com.microsoft.Attention-1 [2,1,8] [8,48] [48] - [2,2,2,9,8] - int32[1]=4 "
       "<num_heads=2,past_present_share_buffer=1> ->2",
       "float32 [2, 1, 16], float32 [2, 2, 2, 9, 8]"},
      {"com.microsoft.QAttention-1 uint8[2,3,8] int8[8,48] [48] [] [48] <num_heads=2>",
       "float32 [2, 3, 16]"},
      {"com.microsoft.QAttention-1 uint8[2,3,8] int8[8,48] [48] [2] [] <num_heads=2>",
       "error[wrong-length]: `input_scale` has shape [2], expected a scalar"},
      {"com.microsoft.DecoderMaskedSelfAttention-1 [2,1,8] [8,48] [48] - [2,2,2,9,8] - int32[1] "
       "<num_heads=2> ->2",
       "float32 [2, 1, 16], float32 [2, 2, 2, 9, 8]"},
      {"com.microsoft.LongformerAttention-1 [2,6,8] [8,24] [24] [2,6] [8,24] [24] int32[2,6] "
       "<num_heads=2,window=2>",
       "error[not-multiple]: `input` [2, 6, 8] has `length` = 6 at axis 1, expected a multiple of "
       "4"},
      {"com.microsoft.DecoderAttention-1 [3,2,8] [5,2,8] [8,8] [8,16] [24] - - - bool[1] bool[1] "
       "bool[1] bool[1] <num_heads=2> ->3",
       "float32 [3, 2, 8], float32 [2, 2, ?, 4], float32 [2, 2, ?, 4]"},
  });
}

TEST_CASE("ONNX Runtime rules: MultiHeadAttention") {
  CheckRuntimeCalls({
      {"com.microsoft.MultiHeadAttention-1 [b,s,16] [b,t,16] [b,t,8] [40] <num_heads=2>",
       "float32 [b, s, 8]"},
      {"com.microsoft.MultiHeadAttention-1 [b,s,16] [b,s,16] [b,s,16] - - - [b,2,p,8] [b,2,p,8] "
       "<num_heads=2> ->4",
       "float32 [b, s, 16], float32 [b, 2, p + s, 8], float32 [b, 2, p + s, 8], unknown [b, 2, s, "
       "p + s]"},
      {"com.microsoft.MultiHeadAttention-1 [2,3,16] [2,2,9,8] [2,2,9,8] <num_heads=2>",
       "float32 [2, 3, 16]"},
      {"com.microsoft.MultiHeadAttention-1 [2,3,16] [2,9,2,2,8] <num_heads=2>",
       "float32 [2, 3, 16]"},
      {"com.microsoft.MultiHeadAttention-1 [2,3,2,3,8] <num_heads=2>", "float32 [2, 3, 16]"},
      {"com.microsoft.MultiHeadAttention-1 [2,3,16] [2,9,16] <num_heads=2>",
       "error[missing-tensor]: `value` is missing, but a `key` of rank 3 needs it"},
      {"com.microsoft.MultiHeadAttention-1 [2,3,16] [2,9,16] [2,8,16] <num_heads=2>",
       "error[dim-mismatch]: `value` [2, 8, 16] has 8 at axis 1, expected `kv_length` = 9 from "
       "`key` [2, 9, 16]"},
      {"com.microsoft.MultiHeadAttention-1 [2,3,16] [2,9,16] [2,9,16] - - [1,1,3,8] <num_heads=2>",
       "error[dim-mismatch]: `attention_bias` [1, 1, 3, 8] has 8 at axis 3, expected `total` = 9"},
      {"com.microsoft.DecoderMaskedMultiHeadAttention-1 [2,1,48] - - - - [2,2,9,8] [2,2,9,8] "
       "int32[1] <num_heads=2,past_present_share_buffer=1> ->3",
       "float32 [2, 1, 16], float32 [2, 2, 9, 8], float32 [2, 2, 9, 8]"},
      {"com.microsoft.DecoderMaskedMultiHeadAttention-1 [2,2,16] [2,2,9,8] [2,2,9,8] <num_heads=2>",
       "error[not-equal]: `query` [2, 2, 16] has `length` = 2 at axis 1, expected 1"},
      {"com.microsoft.LinearAttention-1 [2,3,16] [2,3,16] [2,3,8] "
       "<q_num_heads=2,kv_num_heads=2,update_rule=\"linear\"> ->2",
       "float32 [2, 3, 8], float32 [2, 2, 8, 4]"},
  });
}

TEST_CASE("ONNX Runtime rules: GroupQueryAttention and its kin") {
  CheckRuntimeCalls({
      {"com.microsoft.GroupQueryAttention-1 [b,s,64] [b,s,32] [b,s,32] [b,2,p,16] [b,2,p,16] "
       "int32[b] int32[]=t <num_heads=4,kv_num_heads=2> ->3",
       "float32 [b, s, 64], float32 [b, 2, max(p, t), 16], float32 [b, 2, max(p, t), 16]"},
      {"com.microsoft.GroupQueryAttention-1 [1,3,128] - - - - int32[1] int32[]=3 [9,8] [9,8] "
       "<num_heads=4,kv_num_heads=2,do_rotary=1> ->3",
       "float32 [1, 3, 64], float32 [1, 2, 3, 16], float32 [1, 2, 3, 16]"},
      {"com.microsoft.GroupQueryAttention-1 float16[1,1,128] - - uint8[1,2,9,8] uint8[1,2,9,8] "
       "int32[1] int32[]=5 - - - - - [1] [1] "
       "<num_heads=4,kv_num_heads=2,kv_cache_bit_width=4,k_quant_type=\"PER_TENSOR\",v_quant_type="
       "\"PER_TENSOR\"> ->3",
       "float16 [1, 1, 64], uint8 [1, 2, 9, 8], uint8 [1, 2, 9, 8]"},
      {"com.microsoft.GroupQueryAttention-1 [1,3,128] - - - - int32[1] int32[] "
       "<num_heads=4,kv_num_heads=3> ->3",
       "error[not-multiple]: `num_heads` is 4, expected a multiple of 3"},
      {"com.microsoft.GroupQueryAttention-1 [1,1,64] - - [1,2,7,16] [1,2,7,16] int32[1] int32[] "
       "<num_heads=4,kv_num_heads=2> ->3",
       "error[dim-mismatch]: `past_key` [1, 2, 7, 16] has 16 at axis 3, expected `head` = 8 from "
       "`query` [1, 1, 64]"},
      {"com.microsoft.GroupQueryAttention-1 [2,3,128] - - [2,2,7,16] [2,2,7,16] int32[2] "
       "int32[]=10 <num_heads=4,kv_num_heads=2> ->3",
       "error[check-failed]: `query` adds several tokens to a past, which needs a batch of 1"},
      {"com.microsoft.GroupQueryAttention-1 [1,3,128] - - - - int32[1] int32[]=3 [2,8] [2,8] "
       "<num_heads=4,kv_num_heads=2> ->3",
       "error[out-of-range]: `cos_cache` [2, 8] has `cos_rows` = 2 at axis 0, expected >= 3"},
      {"com.microsoft.GroupQueryAttention-1 [1,3,128] - - - - int32[2] int32[]=3 "
       "<num_heads=4,kv_num_heads=2,do_rotary=1> ->3",
       "error[wrong-length]: `seqlens_k` has 2 elements, expected 1, one for each sequence\n"
       "error[missing-tensor]: `cos_cache` is missing, but `do_rotary` needs it"},
      {"com.microsoft.SparseAttention-1 [1,3,128] - - [1,2,32,16] [1,2,32,16] int32[2,3] "
       "int32[2,3] int32[]=3 int32[1] <num_heads=4,kv_num_heads=2,sparse_block_size=16> ->3",
       "float32 [1, 3, 64], float32 [1, 2, 32, 16], float32 [1, 2, 32, 16]"},
      {"com.microsoft.PagedAttention-1 float16[t,128] - - float16[4,256,2,16] float16[4,256,2,16] "
       "int32[3] int32[2] int32[2,2] <num_heads=4,kv_num_heads=2>",
       "float16 [t, 64]"},
  });
}

TEST_CASE("ONNX Runtime rules: attention without padding") {
  CheckRuntimeCalls({
      {"com.microsoft.RemovePadding-1 [b,s,8] int32[b] ->4",
       "float32 [?, 8], int32 [b, s], int32 [b + 1], int32 [1]"},
      {"com.microsoft.PackedAttention-1 [t,8] [8,48] [48] int32[2,5] int32[3] <num_heads=2>",
       "float32 [t, 16]"},
      {"com.microsoft.PackedMultiHeadAttention-1 [t,2,3,8] - - - int32[2,5] int32[2] <num_heads=2>",
       "error[dim-mismatch]: `cumulative_sequence_length` [2] has 2 at axis 0, expected `batch+1` "
       "= 3\n"
       "help: `batch` = 2 from `token_offset` [2, 5]"},
      {"com.microsoft.RestorePadding-1 [t,8] int32[b,s]", "float32 [b, s, 8]"},
  });
}

TEST_CASE("ONNX Runtime rules: RotaryEmbedding") {
  CheckRuntimeCalls({
      {"com.microsoft.RotaryEmbedding-1 [b,s,32] int64[b,s] [64,4] [64,4]", "float32 [b, s, 32]"},
      {"com.microsoft.RotaryEmbedding-1 [2,4,3,16] int64[1] [64,2] [64,2] "
       "<num_heads=4,rotary_embedding_dim=4>",
       "float32 [2, 4, 3, 16]"},
      {"com.microsoft.RotaryEmbedding-1 [2,3,30] int64[1] [64,4] [64,4]",
       "error[dim-mismatch]: `input` [2, 3, 30] has 30 at axis 2, expected `heads*head` for some "
       "size `heads`\n"
       "help: `head` = 8"},
      {"com.microsoft.RotaryEmbedding-1 [2,4,3,16] int64[1] [64,4] [64,4]",
       "error[dim-mismatch]: `cos_cache` [64, 4] has 4 at axis 1, expected `head//2` = 8\n"
       "help: `head` = 16 from `input` [2, 4, 3, 16]"},
      {"com.microsoft.RotaryEmbedding-1 [2,3,32] int64[1] [64,2] [64,2] <rotary_embedding_dim=4>",
       "error[missing-attribute]: `num_heads` is missing, but `rotary_embedding_dim` needs it"},
      {"com.microsoft.RotaryEmbedding-1 [2,3,32] int64[1]=62 [64,4] [64,4]",
       "error[out-of-range]: `position_ids[0]` is 62, expected in [0, 61]"},
  });
}

}  // namespace onnx_runtime_attention_test
