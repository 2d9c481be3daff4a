// The options where frameworks disagree, and the names that errors give to lists and axes.
#include <string>

#include "opvet/rules.hpp"
#include "opvet/shapes.hpp"
#include "support/outcome.hpp"

namespace opvet::options_test {

TEST_CASE("Weights come in any layout") {
  struct Case {
    WeightLayout layout;
    Shape w;           // 3 x 2, from 4 channels to 6 in 2 groups
    Shape transposed;  // the same, for a transposed convolution
  };
  const Case cases[] = {{WeightLayout::kDefault, {6, 2, 3, 2}, {4, 3, 3, 2}},
                        {WeightLayout::kOHWI, {6, 3, 2, 2}, {3, 3, 2, 4}},
                        {WeightLayout::kHWIO, {3, 2, 2, 6}, {3, 2, 4, 3}},
                        {WeightLayout::kHWOI, {3, 2, 6, 2}, {3, 2, 3, 4}},
                        {WeightLayout::kIHWO, {2, 3, 2, 6}, {4, 3, 2, 3}}};
  ConvOptions options;
  options.groups = 2;
  for (const Case& c : cases) {
    options.weight_layout = c.layout;
    CHECK(Outcome(ConvShape({1, 4, 8, 8}, c.w, {6}, options)) == "[1, 6, 6, 7]");
    CHECK(Outcome(ConvTransposeShape({1, 4, 8, 8}, c.transposed, {6}, options)) == "[1, 6, 10, 9]");
  }
}

TEST_CASE("An error quotes the weights as they were given") {
  ConvOptions options;
  options.channels_last = true;
  options.weight_layout = WeightLayout::kOHWI;
  const std::string fault =
      "error[dim-mismatch]: `w` [6, 3, 3, 5] has 5 at axis 3, expected 4 from `x` [1, 8, 8, 4]";
  CHECK(Outcome(ConvShape({1, 8, 8, 4}, {6, 3, 3, 5}, options)) == fault);
  CHECK(Outcome(ConvTransposeShape({1, 8, 8, 4}, {6, 3, 3, 5}, options)) == fault);
  options.weight_layout = WeightLayout::kHWIO;
  CHECK(Outcome(ConvShape({1, 8, 8, 4}, {0, 3, 4, 6}, options)) ==
        "error[empty-tensor]: `w` [0, 3, 4, 6] has 0 at axis 0, expected a kernel size > 0");
}

TEST_CASE("One list gives the pads of both ends") {
  ConvOptions options;
  const auto conv = [&] { return Outcome(ConvShape({1, 1, 8, 8}, {1, 1, 1, 1}, options)); };
  options.pads = {1, 2};
  CHECK(conv() == "[1, 1, 10, 12]");
  options.pads = {1, -2};
  CHECK(conv() == "error[out-of-range]: `pads[1]` is -2, expected >= 0");
  options.pads = {1, 2, 3, 4};
  CHECK(conv() ==
        "error[wrong-length]: `pads` [1, 2, 3, 4] has 4 elements, expected 2, one for each spatial "
        "axis");
  options.pad_order = PadOrder::kBeginsThenEnds;
  CHECK(conv() == "[1, 1, 12, 14]");
  options.pad_order = PadOrder::kPairs;
  CHECK(conv() == "[1, 1, 11, 15]");
  options.pads_end = {1, 1};
  CHECK(conv() ==
        "error[bad-argument]: `pads` is given beside `pads_begin` or `pads_end`, expected only one "
        "form");
  options.pads_end = {};
  options.pads = {1, 2, 3};
  CHECK(Outcome(ConvShape(Shape::UnknownRank(), Shape::UnknownRank(), options)) ==
        "error[wrong-length]: `pads` [1, 2, 3] has 3 elements, expected 4, one for each end of a "
        "spatial axis");
}

TEST_CASE("Paddle's ceil_mode keeps the last window") {
  PoolOptions options;
  options.strides = {2};
  options.pads = {1};
  options.ceil_mode = true;
  CHECK(Outcome(PoolShape({1, 1, 5}, {2}, options)) == "[1, 1, 3]");
  options.keep_last_window = true;
  CHECK(Outcome(PoolShape({1, 1, 5}, {2}, options)) == "[1, 1, 4]");
}

TEST_CASE("Errors call a window's lists by their labels") {
  PoolOptions pool;
  pool.pads = IntView({0, 0, 2, 0}).Labelled("paddings");
  pool.pad_order = PadOrder::kPairs;
  pool.limit_pads = true;
  CHECK(Outcome(PoolShape({1, 1, 8, 8}, IntView({5, 3}).Labelled("ksize"), pool)) ==
        "error[out-of-range]: `paddings[2]` is 2, expected <= 1, half of `ksize[1]` = 3");

  ConvOptions conv;
  conv.strides = IntView({0}).Labelled("stride");
  conv.pads_begin = conv.pads_end = IntView({-1}).Labelled("pad");
  CHECK(Outcome(ConvShape({1, 1, 8}, {1, 1, 1}, conv)) ==
        "error[out-of-range]: `stride[0]` is 0, expected > 0\n"
        "error[out-of-range]: `pad[0]` is -1, expected >= 0");
  conv = {};
  conv.output_padding = IntView({1}).Labelled("adj");
  CHECK(Outcome(ConvTransposeShape({1, 1, 8}, {1, 1, 1}, conv)) ==
        "error[out-of-range]: `adj[0]` is 1, expected < 1\n"
        "  help: it must be less than the stride or the dilation");
}

TEST_CASE("Errors call an axis by its label") {
  const AxisView dim = AxisView(3).Labelled("dim");
  const std::string fault = "error[axis-out-of-range]: `dim` is 3, expected in [-2, 1] for rank 2";
  CHECK(Outcome(NormalizeAxis(dim, 2)) == fault);
  CHECK(Outcome(ConcatShape({{2, 3}}, dim)) == fault);
  CHECK(Outcome(StackShape({{2}}, dim)) == fault);
  CHECK(Outcome(SplitShapes({2, 3}, dim, {3})) == fault);
  CHECK(Outcome(GatherShape({2, 3}, {1}, dim)) == fault);
  CHECK(Outcome(FlattenShape({2, 3}, 0, dim)) == fault);
  CHECK(Outcome(FlattenToMatrixShape({2, 3}, dim)) ==
        "error[axis-out-of-range]: `dim` is 3, expected in [-2, 2] for rank 2");
  CHECK(Outcome(ConcatShape(ShapeListView().Labelled("tensors"), 0)) ==
        "error[wrong-input-count]: `tensors` has 0 shapes, expected at least 1");
}

TEST_CASE("PyTorch's concat skips a tensor of shape [0]") {
  const ConcatOptions torch{true};
  CHECK(Outcome(ConcatShape({{0}, {2, 3}, {0}, {2, 3}}, -1, torch)) == "[2, 6]");
  CHECK(Outcome(ConcatShape({{"n"}, {2, 3}}, 1, torch)) == "[2, 3]");
  CHECK(Outcome(ConcatShape({{"n"}, {0}}, 0, torch)) == "[n]");
  CHECK(Outcome(ConcatShape({{0}, {0}}, 5, torch)) == "[0]");
  CHECK(Outcome(ConcatShape({{0}, Shape::UnknownRank()}, 1, torch)) == "[...]");
  CHECK(Outcome(ConcatShape({{0}, {2, 3}, {1}}, 0, torch)) ==
        "error[rank-mismatch]: `shapes[2]` [1] has rank 1, expected 2 from `shapes[1]` [2, 3]");
  CHECK_FALSE(ConcatShape({{0}, {2, 3}}, 0).ok());
}

TEST_CASE("PyTorch's scalar has the axis 0 or -1") {
  const AxisOptions torch{true};
  CHECK(Outcome(NormalizeAxis(-1, 0, torch)) == "0");
  CHECK(Outcome(NormalizeAxes({-1}, 0, torch)) == "[0]");
  CHECK(Outcome(SqueezeShape({}, {0}, torch)) == "[]");
  CHECK(Outcome(SqueezeShape({}, {1}, torch)) ==
        "error[axis-out-of-range]: `axes[0]` is 1, expected in [-1, 0] for rank 1");
  CHECK(Outcome(GatherShape({}, {1}, -1, torch)) == "[]");
  CHECK(Outcome(GatherShape({}, {2}, 0, torch)) ==
        "error[dim-mismatch]: `indices` [2] has 2 at axis 0, expected 1 from `x` []");
}

TEST_CASE("Every rule refuses an invalid size") {
  const Dim bad = FloorDiv(1, 0);
  const Shape x = {1, 1, bad};
  const Shape good = {1, 1, 1};
  for (const Result<Shape>& result : {Broadcast(good, x),
                                      BroadcastTo(good, x),
                                      ReduceShape(x, {2}),
                                      MatMulShape(good, x),
                                      EinsumShape("ijk", {x}),
                                      GatherShape(good, x, 0),
                                      ConcatShape({good, x}, 2),
                                      StackShape({x}, 0),
                                      ReshapeShape(x, {-1}),
                                      ReshapeShape(good, x),
                                      TransposeShape(x),
                                      SqueezeShape(x),
                                      UnsqueezeShape(x, {0}),
                                      FlattenShape(x),
                                      FlattenToMatrixShape(x, 0),
                                      ConvShape(good, x),
                                      ConvShape(good, good, {bad}, {}),
                                      ConvTransposeShape(x, good),
                                      PoolShape(x, {1}),
                                      SliceShape(good, x, good),
                                      SliceShape(good, good, x),
                                      SliceShape(good, good, good, {}, x),
                                      PadShape(good, x, good, {}, {true}),
                                      TileShape(good, x)}) {
    REQUIRE(result.report().error_count() == 1);
    CHECK(result.report()[0].code == "overflow");
  }
  CHECK(Outcome(SplitShapes({4}, 0, {bad})) ==
        "error[overflow]: `sizes[0]` is invalid, expected a size that fits int64");
}

}  // namespace opvet::options_test
