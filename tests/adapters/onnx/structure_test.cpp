#include "support/onnx_text.hpp"

namespace onnx_structure_test {

using support::CheckNodes;

TEST_CASE("elementwise ops broadcast") {
  CheckNodes(
      17, {{"float[N,1,3] a, float[4,1] b", "y = Add(a, b)", "float32 [N, 4, 3]"},
           {"float[2,3] a, float[4] b", "y = Less(a, b)",
            "error[not-broadcastable]: node `#0` (Less): input `B` (`b`) [4] has 4 at axis 0, "
            "expected 1 or 3 from `A` (`a`) [2, 3]"},
           {"bool[2,1] c, float[3] a, float b", "y = Where(c, a, b)", "float32 [2, 3]"},
           {"float[2,1] a, float[3] b, float[4,1,1] c", "y = Sum(a, b, c)", "float32 [4, 2, 3]"},
           {"float[2] a, float[2] b", "y = Mod(a, b)",
            "error[not-equal]: node `#0` (Mod): attribute `fmod` is 0, expected 1 for float32"},
           {"int64[2] a, int64[2] b = {1, 0}", "y = Div(a, b)",
            "error[division-by-zero]: node `#0` (Div): input `B[1]` (`b`) is 0, expected non-zero"},
           {"uint8[2] a", "y = BitShift <direction = \"left\"> (a, a)",
            "error[not-in-enum]: node `#0` (BitShift): attribute `direction` is \"left\", "
            "expected one of \"LEFT\", \"RIGHT\"\n"
            "  help: did you mean \"LEFT\"?"},
           {"int64[2] x", "y = Mod <fmod = 2> (x, x)",
            "error[out-of-range]: node `#0` (Mod): attribute `fmod` is 2, expected "
            "in [0, 1]"},
           {"float[4] x, float[1] low", "y = Clip(x, low)",
            "float32 [4]\nwarning[rank-mismatch]: node `#0` (Clip): input `min` (`low`) [1] has "
            "rank 1, expected 0"},
           {"float[4] x, float[2] high", "y = Clip(x, , high)",
            "error[rank-mismatch]: node `#0` (Clip): input `max` (`high`) [2] has rank 1, expected "
            "0"}});
}

TEST_CASE("old opsets have their own rules") {
  CheckNodes(6,
             {{"float[2,3] x", "y = Flatten <axis = -1> (x)",
               "error[out-of-range]: node `#0` (Flatten): attribute `axis` is -1, expected >= 0"},
              {"float[2,3,4] a, float[3] b", "y = Add <broadcast = 1, axis = 1> (a, b)",
               "float32 [2, 3, 4]"},
              {"float[2,3] a, float[2,1] b", "y = Max(a, b)",
               "error[dim-mismatch]: node `#0` (Max): input `data_0[1]` (`b`) [2, 1] has 1 at axis "
               "1, expected 3 from `data_0[0]` (`a`) [2, 3]"},
              {"", "y = Constant <value = int64[1] {7}> ()", "int64 [1] = [7]"}});
}

TEST_CASE("constants and casts") {
  CheckNodes(
      17,
      {{"", "y = Constant <value_floats = [0.5, 2.0]> ()", "float32 [2] = [0.5, 2]"},
       {"", "y = Constant <value_string = \"a\"> ()", "string []"},
       {"", "y = Constant()",
        "error[missing-attribute]: node `#0` (Constant): attribute `value` is missing\n"
        "  help: give one of `value`, `sparse_value`, `value_int`, `value_ints`, `value_float`, "
        "`value_floats`, `value_string`, `value_strings`"},
       {"", "y = Constant <value_int = 1, value_float = 1.0> ()",
        "error[mutually-exclusive]: node `#0` (Constant): attribute `value_float` cannot be given "
        "together with `value_int`"},
       {"int64[3] s", "y = ConstantOfShape(s)", "float32 [?, ?, ?]"},
       {"int64[1] s = {2}", "y = ConstantOfShape <value = int32[1] {7}> (s)", "int32 [2] = [7, 7]"},
       {"int64[1] s = {2}", "y = ConstantOfShape <value = int32[2] {7, 8}> (s)",
        "error[wrong-length]: node `#0` (ConstantOfShape): attribute `value` [2] has 2 elements, "
        "expected 1"},
       {"int64[2] s = {2, -1}", "y = ConstantOfShape(s)",
        "error[out-of-range]: node `#0` (ConstantOfShape): input `input[1]` (`s`) is -1, expected "
        ">= 0"},
       {"float[3] x = {-1.5, 2.5, 300.0}", "y = Cast <to = 3> (x)", "int8 [3] = [-1, 2, ?]"},
       {"int64[2] x = {0, 5}, bool like", "y = CastLike(x, like)", "bool [2] = [0, 1]"},
       {"float[3] x", "y = Cast <to = 99> (x)",
        "error[unknown-dtype]: node `#0` (Cast): attribute `to` is 99, expected the number of an "
        "ONNX data type"},
       {"float[3] x", "y = Cast <to = 17> (x)",
        "error[dtype-not-allowed]: node `#0` (Cast): output `output` (`y`) has dtype "
        "float8_e4m3fn, expected one of bool, int8, int16, int32, int64, uint8, uint16, uint32, "
        "uint64, float16, bfloat16, float32, float64, string"},
       {"int64 a = {10}, int64 b = {3}, int64 d = {-3}", "y = Range(a, b, d)",
        "int64 [3] = [10, 7, 4]"},
       {"float a = {0.0}, float b = {1.0}, float d = {0.25}", "y = Range(a, b, d)", "float32 [4]"},
       {"int64 a, int64 d = {0}", "y = Range(a, a, d)",
        "error[division-by-zero]: node `#0` (Range): input `delta` (`d`) is 0, expected non-zero"},
       {"int64 a = {0}, int64 b = {1000000000000}, int64 d = {1}", "y = Range(a, b, d)",
        "int64 [1000000000000]"},
       {"float[N,3,4] x", "y = Shape <start = -9, end = -1> (x)", "int64 [2] = [N, 3]"},
       {"float[2,3] x", "y = Size(x)", "int64 [] = [6]"}});
}

TEST_CASE("ops of the newest opsets") {
  CheckNodes(26,
             {{"float[2] x", "y = BitCast <to = 6> (x)", "int32 [2]"},
              {"float[2] x", "y = BitCast <to = 7> (x)",
               "error[dtype-mismatch]: node `#0` (BitCast): attribute `to` is int64, expected a "
               "dtype of 32 bits, as `input` (`x`) is float32"},
              {"float[2] x", "y = Cast <to = 24, round_mode = \"even\"> (x)",
               "error[not-in-enum]: node `#0` (Cast): attribute `round_mode` is \"even\", expected "
               "one of \"up\", \"down\", \"nearest\""},
              {"float[2] x", "y = Cast <to = 11, round_mode = \"even\"> (x)",
               "float64 [2]\nwarning[not-in-enum]: node `#0` (Cast): attribute `round_mode` is "
               "\"even\", expected one of \"up\", \"down\", \"nearest\""},
              {"float[2] x", "y = CastLike <round_mode = \"even\"> (x, x)",
               "float32 [2]\nwarning[not-in-enum]: node `#0` (CastLike): attribute `round_mode` is "
               "\"even\", expected one of \"up\", \"down\", \"nearest\""},
              {"float[2] x", "e = Cast <to = 24> (x) y = CastLike <round_mode = \"even\"> (x, e)",
               "error[not-in-enum]: node `#1` (CastLike): attribute `round_mode` is \"even\", "
               "expected one of \"up\", \"down\", \"nearest\""},
              {"float[7] x", "a, b, c = Split <num_outputs = 3> (x)",
               "float32 [3]; float32 [3]; float32 [1]"},
              {"float[5] x", "a, b, c, d = Split <num_outputs = 4> (x)",
               "error[not-divisible]: node `#0` (Split): attribute `num_outputs` is 4, but parts "
               "of 2 use up axis 0 of `input` (`x`) [5] before the last"},
              {"float[6] x", "a, b = Split <num_outputs = 3> (x)",
               "error[wrong-output-count]: node `#0` (Split): attribute `num_outputs` is 3, "
               "expected 2, the number of outputs"},
              {"float[6] x", "a, b = Split(x)",
               "error[missing-attribute]: node `#0` (Split): attribute `num_outputs` is missing\n"
               "  help: give it, or the input `split`"},
              {"float[6] x, int64[2] s", "a, b = Split <num_outputs = 2> (x, s)",
               "error[mutually-exclusive]: node `#0` (Split): attribute `num_outputs` cannot be "
               "given with the input `split` (`s`)"}});
}

TEST_CASE("reshaping") {
  CheckNodes(
      17, {{"float[N,6] x, int64[3] s = {0, -1, 2}", "y = Reshape(x, s)", "float32 [N, 3, 2]"},
           {"float[2,6] x, int64[3] s", "y = Reshape(x, s)", "float32 [?, ?, ?]"},
           {"float[2,6] x, int64[1] s = {13}", "y = Reshape(x, s)",
            "error[dim-mismatch]: node `#0` (Reshape): input `shape` (`s`) [13] holds 13 elements, "
            "expected 12 from `data` (`x`) [2, 6]"},
           {"float[0,6] x, int64[2] s = {0, -1}", "y = Reshape <allowzero = 1> (x, s)",
            "error[mutually-exclusive]: node `#0` (Reshape): input `shape` (`s`) [0, -1] has both "
            "0 and -1, but `allowzero` is 1"},
           {"float[N,2,3] x", "y = Flatten(x)", "float32 [N, 6]"},
           {"float[1,3,1] x", "y = Squeeze(x)", "float32 [3]"},
           {"float[1,3] x, int64[2] a = {0, -2}", "y = Squeeze(x, a)",
            "float32 [3]\nwarning[repeated-axis]: node `#0` (Squeeze): input `axes[1]` (`a`) is "
            "-2, the same axis as `axes[0]` = 0"},
           {"float[1,3,1] x, int64[1] a", "y = Squeeze(x, a)", "float32 [?, ?]"},
           {"float[1,3] x, int64[1] a = {1}", "y = Squeeze(x, a)",
            "error[dim-mismatch]: node `#0` (Squeeze): input `data` (`x`) [1, 3] has 3 at axis 1, "
            "expected 1"},
           {"float[3] x, int64 a = {0}", "y = Unsqueeze(x, a)",
            "float32 [1, 3]\nwarning[rank-mismatch]: node `#0` (Unsqueeze): input `axes` (`a`) [] "
            "has rank 0, expected 1"},
           {"float[3] x, int64[2] a = {0, -3}", "y = Unsqueeze(x, a)",
            "error[repeated-axis]: node `#0` (Unsqueeze): input `axes[1]` (`a`) is -3, the same "
            "axis as `axes[0]` = 0"},
           {"int64[2,3] x = {1, 2, 3, 4, 5, 6}", "y = Transpose(x)",
            "int64 [3, 2] = [1, 4, 2, 5, 3, 6]"},
           {"float[2,3] x", "y = Transpose <perm = [0, -1]> (x)",
            "error[not-permutation]: node `#0` (Transpose): attribute `perm[1]` is -1, expected a "
            "permutation of 0 to 1"},
           {"int64[2,1] x = {1, 2}, int64[1] s = {2}", "y = Expand(x, s)",
            "int64 [2, 2] = [1, 1, 2, 2]"},
           {"float[3,1] x, int64[2] s = {-1, 4}", "y = Expand(x, s)",
            "error[out-of-range]: node `#0` (Expand): input `shape[0]` (`s`) is -1, expected >= "
            "0\n  help: 1, not -1, keeps a size"},
           {"int64[1,2] x = {1, 2}, int64[2] r = {2, 2}", "y = Tile(x, r)",
            "int64 [2, 4] = [1, 2, 1, 2, 1, 2, 1, 2]"},
           {"float[2,3] x, int64[1] r", "y = Tile(x, r)",
            "error[wrong-length]: node `#0` (Tile): input `repeats` (`r`) [?] has 1 element, "
            "expected 2, one for each axis"}});
}

TEST_CASE("joining and cutting") {
  CheckNodes(
      17,
      {{"int64[2,1] a = {1, 2}, int64[2,2] b", "y = Concat <axis = -1> (a, b)",
        "int64 [2, 3] = [1, ?, ?, 2, ?, ?]"},
       {"float[2,3] a, float[3,3] b", "y = Concat <axis = 1> (a, b)",
        "error[dim-mismatch]: node `#0` (Concat): input `inputs[1]` (`b`) [3, 3] has 3 at axis 0, "
        "expected 2 from `inputs[0]` (`a`) [2, 3]"},
       {"int64[3] x = {4, 5, 6}, int64[2] s = {1, 2}", "a, b = Split(x, s)",
        "int64 [1] = [4]; int64 [2] = [5, 6]"},
       {"float[7] x", "a, b = Split(x)",
        "error[not-divisible]: node `#0` (Split): input `input` (`x`) [7] has 7 at axis 0, "
        "expected a multiple of 2, the number of outputs"},
       {"float[7] x, int64[2] s = {3, 3}", "a, b = Split(x, s)",
        "error[dim-mismatch]: node `#0` (Split): input `split` (`s`) [3, 3] adds up to 6, expected "
        "7 from axis 0 of `input` (`x`) [7]"},
       {"float[7] x, int64[3] s", "a, b = Split(x, s)",
        "error[wrong-length]: node `#0` (Split): input `split` (`s`) [?, ?, ?] has 3 elements, "
        "expected 2, one for each output"},
       {"int64[3,2] x = {1, 2, 3, 4, 5, 6}, int64[1] s = {-1}, int64[1] e = {-9}, int64[1] a = "
        "{0}, int64[1] d = {-2}",
        "y = Slice(x, s, e, a, d)", "int64 [2, 2] = [5, 6, 1, 2]"},
       {"float[4,5] x, int64[1] s, int64[1] a = {1}", "y = Slice(x, s, s, a)", "float32 [4, ?]"},
       {"float[4,5] x, int64[1] s", "y = Slice(x, s, s, s)", "float32 [?, ?]"},
       {"float[4] x, int64[1] z = {0}", "y = Slice(x, z, z, z, z)",
        "error[out-of-range]: node `#0` (Slice): input `steps[0]` (`z`) is 0, expected non-zero"},
       {"int64[2,2] x = {1, 2, 3, 4}, int64 i = {-1}", "y = Gather <axis = 1> (x, i)",
        "int64 [2] = [2, 4]"},
       {"float[3,2] x, int64[2] i = {0, 3}", "y = Gather(x, i)",
        "error[out-of-range]: node `#0` (Gather): input `indices[1]` (`i`) is 3, expected in [-3, "
        "2]"}});
}

TEST_CASE("shape arithmetic is followed, with named sizes") {
  CheckNodes(17, {{"int64[3] a = {7, -7, 7}, int64[3] b = {2, 2, -2}", "y = Mod(a, b)",
                   "int64 [3] = [1, 1, -1]"},
                  {"int64[3] a = {7, -7, 7}, int64[3] b = {2, 2, -2}", "y = Div(a, b)",
                   "int64 [3] = [3, -3, -3]"},
                  {"int32[2] a = {2147483647, 1}", "y = Add(a, a)", "int32 [2] = [?, 2]"},
                  {"int64[1] a = {9223372036854775807}", "y = Mul(a, a)", "int64 [1] = [?]"},
                  {"float[2] a = {7.0, -7.0}, float b = {2.0}", "q = Div(a, b) y = Ceil(q)",
                   "float32 [2] = [4, -3]"},
                  {"float[N,3] x, int64 m = {-1}, int64 one = {1}",
                   "s = Shape(x) e = Equal(s, m) y = Where(e, one, s)", "int64 [2] = [N, 3]"},
                  {"float[N,3] x", "s = Shape(x) y = Sub(s, s)", "int64 [2] = [0, 0]"},
                  {"float[N] x, int64 z = {0}, int64 one = {1}", "n = Size(x) y = Range(z, n, one)",
                   "int64 [N]"},
                  {"float[B,S,64] x, int64[2] h = {4, 16}",
                   "s = Shape <end = 2> (x) t = Concat <axis = 0> (s, h) y = Reshape(x, t)",
                   "float32 [B, S, 4, 16]"},
                  {"float[B,S,64] x, int64[2] h = {4, 15}",
                   "s = Shape <end = 2> (x) t = Concat <axis = 0> (s, h) y = Reshape(x, t)",
                   "error[dim-mismatch]: node `#2` (Reshape): input `shape` (`t`) [B, S, 4, 15] "
                   "holds 60 * B * S elements, expected 64 * B * S from `data` (`x`) [B, S, 64]\n"
                   "  help: at `B` = 1, `S` = 1, input `shape` (`t`) [1, 1, 4, 15] holds 60 "
                   "elements, expected 64 from `data` (`x`) [1, 1, 64]"},
                  {"float[S,8] x, float[512,8] p, int64[1] z = {0}",
                   "n = Shape <end = 1> (x) y = Slice(p, z, n)", "float32 [min(S, 512), 8]"},
                  {"float[S,8] x, float[512,8] p, int64[1] z = {0}",
                   "n = Shape <end = 1> (x) q = Slice(p, z, n) y = Add(x, q)", "float32 [S, 8]"}});
}

TEST_CASE("an empty axis is refused where ONNX Runtime refuses it") {
  CheckNodes(17, {{"float[2,3,0,7] x", "y = GlobalMaxPool(x)",
                   "error[empty-tensor]: node `#0` (GlobalMaxPool): input `X` (`x`) [2, 3, 0, 7] "
                   "has 0 at axis 2, expected > 0\n  help: only the batch may be empty"},
                  {"float[2,3,0] x, float[3,4,1] w", "y = ConvTranspose(x, w)",
                   "error[empty-tensor]: node `#0` (ConvTranspose): input `X` (`x`) [2, 3, 0] has "
                   "0 at axis 2, expected > 0\n  help: only the batch may be empty"},
                  {"float[2,3,0] x, float[3,4,3] w",
                   "y = ConvTranspose <output_shape = [2]> (x, w)", "float32 [2, 4, 2]"},
                  {"float[0,3,4,7] x", "y = GlobalMaxPool(x)", "float32 [0, 3, 1, 1]"}});
}

TEST_CASE("a data type of a newer IR version is kOther, and no error") {
  onnx::ModelProto model =
      support::ModelOf("g (float[2] x) => (float[2] y) { y = Add(x, w) }", 99, 99);
  onnx::GraphProto& graph = *model.mutable_graph();
  for (onnx::ValueInfoProto* value : {graph.mutable_input(0), graph.mutable_output(0)}) {
    value->mutable_type()->mutable_tensor_type()->set_elem_type(99);
  }
  onnx::TensorProto& weight = *graph.add_initializer();
  weight.set_name("w");
  weight.set_data_type(99);
  weight.set_raw_data("abc");
  CHECK(support::Inferred(model) ==
        "other [2]\n"
        "warning[newer-version]: `ir_version` is 99, but opvet knows those up to 13, so newer "
        "types and fields went unchecked\n"
        "warning[newer-version]: opset `ai.onnx` is 99, but opvet knows those up to 27, so its "
        "nodes went unchecked");
}

}  // namespace onnx_structure_test
