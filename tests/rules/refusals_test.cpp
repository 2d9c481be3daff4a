// What each rule gives, and each way in which it refuses.
#include <cstdint>
#include <string>
#include <vector>

#include "opvet/rules.hpp"
#include "support/outcome.hpp"

namespace opvet::refusals_test {

ConvOptions Dilated(int64_t dilation) {
  ConvOptions options;
  options.dilations = {dilation};
  return options;
}

TEST_CASE("MatMulShape") {
  CHECK(Outcome(MatMulShape({"b", 1, 2, 3}, {5, "k", 4})) == "[b, 5, 2, 4]");
  CHECK(Outcome(MatMulShape({3}, {3})) == "[]");
  CHECK(Outcome(MatMulShape({}, {3})) ==
        "error[rank-mismatch]: `a` [] has rank 0, expected at least 1");
  CHECK(Outcome(MatMulShape({2, 2, 3}, {5, 4, 1})) ==
        "error[dim-mismatch]: `b` [5, 4, 1] has 4 at axis 1, expected 3 from `a` [2, 2, 3]\n"
        "error[not-broadcastable]: `b` [5, 4, 1] has 5 at axis 0, expected 1 or 2 from `a` [2, 2, "
        "3]");
}

TEST_CASE("EinsumShape") {
  CHECK(Outcome(EinsumShape("bij,bjk->bik", {{"n", 2, 3}, {4, 3, 5}})) == "[4, 2, 5]");
  CHECK(Outcome(EinsumShape("ij,jk", {{2, 3}, {4, 5}})) ==
        "error[not-broadcastable]: `shapes[1]` [4, 5] has 4 at axis 0, expected 1 or 3 from "
        "`shapes[0]` [2, 3]");
  CHECK(Outcome(EinsumShape("ij,jk", {{2, 3}})) ==
        "error[wrong-input-count]: `equation` \"ij,jk\" has 2 input terms, expected 1, one for "
        "each operand");
  CHECK(Outcome(EinsumShape("ij->ik", {{2, 3}})) ==
        "error[bad-pattern]: `equation` \"ij->ik\" has \"k\" at position 5, which no input has");
  CHECK(Outcome(EinsumShape("ij", {{2, 3, 4}})) ==
        "error[rank-mismatch]: `shapes[0]` [2, 3, 4] has rank 3, expected 2\n"
        "  help: its subscripts are \"ij\"");
  CHECK(Outcome(EinsumShape(std::string(4097, ' '), {{2}})) ==
        "error[limit-exceeded]: `equation` has 4097 bytes, expected at most 4096");
}

TEST_CASE("GatherShape") {
  CHECK(Outcome(GatherShape({5, "n"}, {2, 3}, 0)) == "[2, 3, n]");
  CHECK(Outcome(GatherShape({5}, {2}, INT64_MIN)) ==
        "error[axis-out-of-range]: `axis` is -9223372036854775808, expected in [-1, 0] for rank 1");
  CHECK(Outcome(GatherShape({0}, {2}, 0)) ==
        "error[empty-tensor]: `x` [0] has 0 at axis 0, expected > 0\n"
        "  help: no index is valid for an empty axis");
  CHECK(Outcome(GatherShape(std::vector<int>(40, 1), std::vector<int>(40, 1), 0)) ==
        "error[limit-exceeded]: `indices` gives a result of rank 79, expected at most 64");
}

TEST_CASE("ConcatShape and StackShape") {
  CHECK(Outcome(ConcatShape({{2, "n"}, {3, 4}}, 0)) == "[5, 4]");
  CHECK(Outcome(ConcatShape({}, 0)) ==
        "error[wrong-input-count]: `shapes` has 0 shapes, expected at least 1");
  CHECK(Outcome(ConcatShape({{2}, {2, 2}}, 0)) ==
        "error[rank-mismatch]: `shapes[1]` [2, 2] has rank 2, expected 1 from `shapes[0]` [2]");
  CHECK(Outcome(ConcatShape({{INT64_MAX}, {1}}, 0)) ==
        "error[overflow]: `shapes[1]` [1] makes the joined size overflow int64");
  CHECK(Outcome(StackShape({{2, "n"}, {"m", 4}}, -1)) == "[2, 4, 2]");
  CHECK(Outcome(StackShape({{2}, {3}}, 0)) ==
        "error[dim-mismatch]: `shapes[1]` [3] has 3 at axis 0, expected 2 from `shapes[0]` [2]");
  CHECK(Outcome(StackShape({{2}}, 2)) ==
        "error[axis-out-of-range]: `axis` is 2, expected in [-2, 1] for rank 2");
  CHECK(Outcome(StackShape({std::vector<int>(64, 1)}, 0)) ==
        "error[limit-exceeded]: `shapes[0]` gives a result of rank 65, expected at most 64");
}

TEST_CASE("SplitShapes") {
  CHECK(Outcome(SplitShapes({6}, 0, {2, 3})) ==
        "error[dim-mismatch]: `sizes` [2, 3] adds up to 5, expected 6 from axis 0 of `x` [6]");
  CHECK(Outcome(SplitShapes({6}, 0, {7, -1})) ==
        "error[out-of-range]: `sizes[1]` is -1, expected >= 0");
  CHECK(Outcome(SplitShapes({6}, 0, {INT64_MAX, 1})) ==
        "error[overflow]: `sizes` [9223372036854775807, 1] makes its sum overflow int64");
}

TEST_CASE("ReshapeShape and FlattenShape") {
  CHECK(Outcome(ReshapeShape({2, 3}, {4, 2})) ==
        "error[dim-mismatch]: `target` [4, 2] holds 8 elements, expected 6 from `x` [2, 3]");
  CHECK(Outcome(ReshapeShape({2, 3}, {4, -1})) ==
        "error[not-divisible]: `target` [4, -1] holds a multiple of 4 elements, expected 6 from "
        "`x` [2, 3]");
  CHECK(
      Outcome(ReshapeShape({0}, {0, -1})) ==
      "error[division-by-zero]: `target` [0, -1] has -1 beside a size of 0, so any size would do");
  CHECK(
      Outcome(ReshapeShape({2}, {INT64_MAX, 2})) ==
      "error[overflow]: `target` [9223372036854775807, 2] makes the element count overflow int64");
  CHECK(Outcome(FlattenShape({2, "n", 3, 4}, 2, -1)) == "[2, n, 12]");
  CHECK(Outcome(FlattenShape({2, 3}, 1, 0)) ==
        "error[axis-out-of-range]: `last` is 0, expected an axis that is not before `first` = 1");
  CHECK(Outcome(FlattenShape({INT64_MAX, 2}, 0, 1)) ==
        "error[overflow]: `x` [9223372036854775807, 2] makes the flattened size overflow int64");
}

TEST_CASE("TransposeShape, SqueezeShape and UnsqueezeShape") {
  CHECK(Outcome(TransposeShape({2, "n", 4}, {2, 0, -2})) == "[4, 2, n]");
  CHECK(
      Outcome(TransposeShape({2, 3}, {0})) ==
      "error[wrong-length]: `perm` [0] has 1 element, expected 2, one for each axis of `x` [2, 3]");
  CHECK(Outcome(TransposeShape({2, 3}, {0, -2})) ==
        "error[repeated-axis]: `perm[1]` is -2, the same axis as `perm[0]` = 0");
  CHECK(Outcome(SqueezeShape({1, "n", 1}, {1, -1})) == "[1]");
  CHECK(Outcome(SqueezeShape({1, "n"})) == "[...]");
  CHECK(Outcome(SqueezeShape({2, 1}, {0})) ==
        "error[dim-mismatch]: `x` [2, 1] has 2 at axis 0, expected 1");
  CHECK(Outcome(UnsqueezeShape({2}, {-1, 0})) == "[1, 2, 1]");
  CHECK(Outcome(UnsqueezeShape({2}, {2})) ==
        "error[axis-out-of-range]: `axes[0]` is 2, expected in [-2, 1] for rank 2");
  CHECK(Outcome(UnsqueezeShape(std::vector<int>(64, 1), {0})) ==
        "error[limit-exceeded]: `axes` gives a result of rank 65, expected at most 64");
}

TEST_CASE("ConvShape and ConvTransposeShape") {
  CHECK(Outcome(ConvShape({1, 3, 8}, {4, 2, 3})) ==
        "error[dim-mismatch]: `w` [4, 2, 3] has 2 at axis 1, expected 3 from `x` [1, 3, 8]");
  CHECK(Outcome(ConvShape({1, 3, 2}, {4, 3, 3})) ==
        "error[dim-mismatch]: `x` [1, 3, 2] has 2 at axis 2, expected at least 3\n"
        "  help: the output would be empty, with kernel 3, stride 1, dilation 1 and pads 0 and 0");
  CHECK(Outcome(ConvShape({1, 3, 8}, {4, 3, 3}, {5}, {})) ==
        "error[dim-mismatch]: `bias` [5] has 5 at axis 0, expected 4 from `w` [4, 3, 3]");
  CHECK(Outcome(ConvShape({1, 3, 8}, {4, 3, 3}, Dilated(INT64_MAX))) ==
        "error[overflow]: `x` [1, 3, 8] has a window at axis 2 that overflows int64");
  CHECK(Outcome(ConvTransposeShape({"n", 3, 8}, {3, 4, 3}, Dilated(2))) == "[n, 4, 12]");
  CHECK(Outcome(ConvTransposeShape({1, 3, 8}, {2, 4, 3})) ==
        "error[dim-mismatch]: `w` [2, 4, 3] has 2 at axis 0, expected 3 from `x` [1, 3, 8]");
  CHECK(Outcome(ConvTransposeShape({1, 3, INT64_MAX}, {3, 4, 3})) ==
        "error[overflow]: `x` [1, 3, 9223372036854775807] has a window at axis 2 that overflows "
        "int64");
}

TEST_CASE("A bias needs no options") {
  CHECK(Outcome(ConvShape({1, 3, 8}, {4, 3, 3}, Shape{4})) == "[1, 4, 6]");
}

TEST_CASE("PoolShape") {
  CHECK(Outcome(PoolShape({1, 3, 8}, {0})) ==
        "error[out-of-range]: `kernel[0]` is 0, expected > 0");
  CHECK(
      Outcome(PoolShape({1, 3, 8}, {2, 2})) ==
      "error[wrong-length]: `kernel` [2, 2] has 2 elements, expected 1, one for each spatial axis");
  CHECK(Outcome(PoolShape({1, 3}, {2})) ==
        "error[rank-mismatch]: `x` [1, 3] has rank 2, expected at least 3");
}

TEST_CASE("SliceShape, PadShape and TileShape") {
  CHECK(Outcome(SliceShape({4}, {0}, {4}, {0}, {0})) ==
        "error[out-of-range]: `steps[0]` is 0, expected non-zero");
  CHECK(Outcome(SliceShape({4}, {0, 0}, {4})) ==
        "error[wrong-length]: `ends` [4] has 1 element, expected 2, one for each sliced axis\n"
        "error[rank-mismatch]: `x` [4] has rank 1, expected at least 2\n"
        "  help: each start is for one axis");
  CHECK(Outcome(PadShape({4}, {-1}, {0})) ==
        "error[out-of-range]: `pads_begin[0]` is -1, expected >= 0");
  CHECK(Outcome(PadShape({4}, {INT64_MAX}, {0})) ==
        "error[overflow]: `x` [4] makes the padded size of axis 0 overflow int64");
  CHECK(Outcome(TileShape({2, "n"}, {3, 2, 1})) == "[3, 4, n]");
  CHECK(Outcome(TileShape({2}, {-1})) == "error[out-of-range]: `repeats[0]` is -1, expected >= 0");
}

TEST_CASE("SIZE_MAX is clamped as a slice's index, and is an overflow elsewhere") {
  const std::vector<uint64_t> most = {UINT64_MAX};
  CHECK(Outcome(SliceShape({5}, {1}, most)) == "[4]");
  CHECK(Outcome(SliceShape({"n"}, {0}, {UINT64_MAX})) == "[n]");
  CHECK(Outcome(SliceShape({5}, most, {5})) == "[0]");
  const auto overflow = [](const std::string& list) {
    return "error[overflow]: `" + list + "[0]` is >=2^63, expected a size that fits int64";
  };
  CHECK(Outcome(SliceShape({5}, {0}, {5}, {}, most)) == overflow("steps"));
  CHECK(Outcome(ReshapeShape({2, 3}, most)) == overflow("target"));
  CHECK(Outcome(TileShape({2}, most)) == overflow("repeats"));
  CHECK(Outcome(PadShape({2}, {0}, most, {}, {true})) == overflow("pads_end"));
  CHECK(Outcome(SplitShapes({2}, 0, most).report()) == overflow("sizes"));
}

TEST_CASE("an empty axis is refused where PyTorch and ONNX Runtime both refuse it") {
  PoolOptions global;
  global.global = true;
  PoolOptions padded;
  padded.pads_begin = padded.pads_end = {1, 1};
  const std::string empty =
      "error[empty-tensor]: `x` [2, 3, 0, 7] has 0 at axis 2, expected > 0\n"
      "  help: only the batch may be empty";
  CHECK(Outcome(PoolShape({2, 3, 0, 7}, {}, global)) == empty);
  CHECK(Outcome(PoolShape({2, 3, 0, 7}, {2, 2}, padded)) == empty);
  ConvOptions same;
  same.auto_pad = AutoPad::kSameUpper;
  CHECK(Outcome(ConvShape({2, 3, 0, 7}, {4, 3, 3, 3}, same)) == empty);
  CHECK(Outcome(ConvTransposeShape({2, 3, 0, 7}, {3, 4, 3, 3}, same)) == empty);
  CHECK(Outcome(ConvTransposeShape({2, 3, 0, 7}, {3, 4, 1, 1})) == empty);
  CHECK(Outcome(ConvTransposeShape({2, 3, 0, 7}, {3, 4, 3, 3})) ==
        "[2, 4, 2, 9]");  // as ONNX Runtime
  CHECK(PoolShape({2, 0, 4, 7}, {2, 2}).report()[0].code == "empty-tensor");
  CHECK(Outcome(PoolShape({0, 3, 4, 7}, {}, global)) == "[0, 3, 1, 1]");
  CHECK(Outcome(PoolShape({"n", 3, 0, 7}, {}, global)) == "[n, 3, 1, 1]");
  CHECK(Outcome(ConvTransposeShape({0, 3, 0, 7}, {3, 4, 3, 3})) == "[0, 4, 2, 9]");
}

}  // namespace opvet::refusals_test
