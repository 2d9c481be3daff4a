#include "opvet/rules.hpp"

#include <random>
#include <vector>

#include "support/allocations.hpp"
#include "support/outcome.hpp"
#include "support/soundness.hpp"

namespace opvet::rules_test {

TEST_CASE("ReshapeShape cancels shared names") {
  CHECK(Outcome(ReshapeShape({"b", "s", 768}, {"b", "s", -1, 64})) == "[b, s, 12, 64]");
  CHECK(Outcome(ReshapeShape({Dim(), 6}, {0, -1, 2}, {true})) == "[?, 3, 2]");
  const std::string fault =
      "[dim-mismatch]: `target` [n, 4] holds 4 * n elements, expected 6 * n from `x` [n, 6]";
  CHECK(Outcome(ReshapeShape({"n", 6}, {"n", 4})) ==
        "[n, 4]\nwarning" + fault + "\n  help: the counts agree only if the tensor is empty");
  CHECK(Outcome(ReshapeShape({"n", 6}, {"n", 4}, {false, true})) == "error" + fault);
}

TEST_CASE("Two -1s are refused when the input's rank is unknown") {
  CHECK(
      Outcome(ReshapeShape(Shape::UnknownRank(), {-1, -1})) ==
      "error[not-unique]: `target[1]` is -1, as is `target[0]`, but only one size can be inferred");
}

TEST_CASE("A stride of 0, or one stride where a pair is wanted, is refused") {
  ConvOptions options;
  options.strides = {1, 0};
  CHECK(Outcome(ConvShape({1, 3, 8, 8}, {4, 3, 3, 3}, options)) ==
        "error[out-of-range]: `strides[1]` is 0, expected > 0");
  options.strides = {2};
  CHECK(Outcome(ConvShape({1, 3, 8, 8}, {4, 3, 3, 3}, options)) ==
        "error[wrong-length]: `strides` [2] has 1 element, expected 2, one for each spatial axis");
}

TEST_CASE("Convolutions pad automatically and take channels last") {
  ConvOptions options;
  options.strides = {2, 1};
  options.auto_pad = AutoPad::kSameUpper;
  options.channels_last = true;
  CHECK(Outcome(ConvShape({"n", 7, "w", 3}, {4, 3, 3, 3}, options)) == "[n, 4, w, 4]");
  CHECK(Outcome(ConvTransposeShape({1, 7, 5, 3}, {3, 2, 3, 3}, options)) == "[1, 14, 5, 2]");
}

TEST_CASE("A convolution in plain numbers agrees with the general one") {
  std::mt19937 random(7);
  const auto pick = [&](int64_t usual) -> int64_t {
    const int64_t odd[] = {-1, 0, 1, 5, int64_t{1} << 31, (int64_t{1} << 31) + 1, INT64_MAX};
    return random() % 24 == 0 ? odd[random() % std::size(odd)] : usual;
  };
  const auto up_to = [&](unsigned high) { return static_cast<int64_t>(1 + random() % high); };
  int accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    const int64_t count = up_to(3);
    const int64_t groups = up_to(2);
    ConvOptions options;
    options.groups = pick(groups);
    options.auto_pad = static_cast<AutoPad>(random() % 4);
    options.channels_last = random() % 2 == 0;
    for (IntList* list :
         {&options.strides, &options.dilations, &options.pads_begin, &options.pads_end}) {
      const int64_t length = random() % 20 == 0 ? up_to(4) - 1 : count;
      for (int64_t i = 0; i < length; ++i) list->push_back(pick(up_to(3)));
    }
    std::vector<int64_t> x = {pick(2)};
    std::vector<int64_t> w = {pick(4), pick(3)};
    for (int64_t i = 0; i < count; ++i) {
      x.push_back(pick(up_to(12)));
      w.push_back(pick(up_to(3)));
    }
    x.insert(options.channels_last ? x.end() : x.begin() + 1, pick(3 * groups));
    const std::vector<int64_t> bias_sizes = {pick(4)};
    const ShapeView x_view(IntView(x), pick(-1));
    const ShapeView w_view(w);
    const ShapeView bias(bias_sizes);
    const Result<Shape> shape = ConvShape(x_view, w_view, bias, options);
    accepted += shape.ok() ? 1 : 0;
    Result<Shape> general(std::in_place);
    general.Merge(detail::InferConvSlow(x_view, w_view, &bias, options, &*general));
    REQUIRE(Outcome(shape) == Outcome(general));
  }
  CHECK(accepted > 1000);
}

TEST_CASE("The axis of a flatten to a matrix is in [-rank, rank]") {
  CHECK(Outcome(FlattenToMatrixShape({2, 3}, 2)) == "[6, 1]");
  CHECK(Outcome(FlattenToMatrixShape({2, 3}, 3)) ==
        "error[axis-out-of-range]: `axis` is 3, expected in [-2, 2] for rank 2");
}

TEST_CASE("A malformed einsum equation points at the position") {
  CHECK(Outcome(EinsumShape("ij->k", {{2, 3}})) ==
        R"(error[bad-pattern]: `equation` "ij->k" has "k" at position 4, which no input has)");
  CHECK(Outcome(EinsumShape(std::string(4097, 'i'), {{2}})) ==
        "error[limit-exceeded]: `equation` has 4097 bytes, expected at most 4096");
}

TEST_CASE("Slices clamp, pads crop and tiles overflow") {
  CHECK(Outcome(SliceShape({"n", 10}, {0, -1}, {INT64_MAX, INT64_MIN}, {}, {1, -3})) == "[n, 4]");
  CHECK(Outcome(SliceShape({5}, {-9}, {INT64_MIN}, {}, {INT64_MIN})) == "[0]");
  CHECK(Outcome(SliceShape({5}, {-9}, {INT64_MIN}, {}, {-1}, {true})) == "[1]");
  CHECK(Outcome(PadShape({"n", 5}, {-2}, {1}, {-1}, {true})) == "[n, 4]");
  CHECK(Outcome(PadShape({5}, {-2}, {1})) ==
        "error[out-of-range]: `pads_begin[0]` is -2, expected >= 0");
  CHECK(Outcome(TileShape({3}, {2, 2})) == "[2, 6]");
  CHECK(Outcome(TileShape({INT64_MAX}, {2})) ==
        "error[overflow]: `repeats` [2] makes a tiled size overflow int64");
}

TEST_CASE("Numeric rules do not allocate, even over 100,000 shapes") {
  const std::vector<Shape> many(100000, Shape{2, 3});
  bool ok = false;
  CHECK(support::CountAllocations([&] {
          ok = ConcatShape(many, 0).ok() && StackShape(many, 0).ok() &&
               MatMulShape({2, 3}, {3}).ok() && EinsumShape("...j,j", {{2, 3}, {3}}).ok() &&
               ReshapeShape({6}, {2, -1}).ok() && PoolShape({1, 1, 4}, {2}).ok() &&
               ConvShape({1, 1, 4}, {1, 1, 2}).ok();
        }) == 0);
  CHECK(ok);
}

ConvOptions Padded(WeightLayout layout) {
  ConvOptions options;
  options.weight_layout = layout;
  options.pads = {0, 1};
  options.pad_order = PadOrder::kPairs;
  return options;
}

PoolOptions PaddlePool() {
  PoolOptions options;
  options.strides = {2};
  options.pads = {1};
  options.ceil_mode = options.keep_last_window = true;
  return options;
}

TEST_CASE("Hiding a size or a rank of a valid case is sound") {
  using support::Shapes;
  Result<Shape> (*const rules[])(const Shapes&) = {
      [](const Shapes& s) { return Broadcast(s[0], s[1]); },
      [](const Shapes& s) { return BroadcastTo(s[0], s[1]); },
      [](const Shapes& s) { return ReduceShape(s[0], {-1}); },
      [](const Shapes& s) { return MatMulShape(s[0], s[1]); },
      [](const Shapes& s) { return EinsumShape("...ii,i...", {s[0], s[1]}); },
      [](const Shapes& s) { return GatherShape(s[0], s[1], -1); },
      [](const Shapes& s) { return ConcatShape({s[0], s[1]}, -1); },
      [](const Shapes& s) { return StackShape({s[0], s[1]}, 1); },
      [](const Shapes& s) { return ReshapeShape(s[0], s[1]); },
      [](const Shapes& s) { return TransposeShape(s[0], {1, 0}); },
      [](const Shapes& s) { return SqueezeShape(s[0], {0}); },
      [](const Shapes& s) { return UnsqueezeShape(s[0], {-1, 0}); },
      [](const Shapes& s) { return FlattenShape(s[0], 1); },
      [](const Shapes& s) { return ConvShape(s[0], s[1]); },
      [](const Shapes& s) { return ConvTransposeShape(s[0], s[1]); },
      [](const Shapes& s) { return PoolShape(s[0], {2}); },
      [](const Shapes& s) { return ConcatShape({s[0], s[1], s[2]}, 1, {true}); },
      [](const Shapes& s) { return ConcatShape({{0}, s[0], s[1]}, -1, {true}); },
      [](const Shapes& s) { return GatherShape(s[0], s[1], -1, {true}); },
      [](const Shapes& s) { return SqueezeShape(s[0], {0}, {true}); },
      [](const Shapes& s) { return ConvShape(s[0], s[1], Padded(WeightLayout::kOHWI)); },
      [](const Shapes& s) { return ConvShape(s[0], s[1], Padded(WeightLayout::kHWIO)); },
      [](const Shapes& s) { return ConvTransposeShape(s[0], s[1], Padded(WeightLayout::kHWOI)); },
      [](const Shapes& s) { return ConvTransposeShape(s[0], s[1], Padded(WeightLayout::kIHWO)); },
      [](const Shapes& s) { return PoolShape(s[0], {2}, PaddlePool()); },
      [](const Shapes& s) { return SliceShape(s[0], s[1], s[2]); },
      [](const Shapes& s) { return PadShape(s[0], s[1], s[2]); },
      [](const Shapes& s) { return TileShape(s[0], s[1]); }};
  std::mt19937 random(1);
  for (const auto rule : rules) {
    int valid = 0;
    for (int tries = 0; valid < 30 && tries < 10000; ++tries) {
      Shapes inputs(3);
      for (Shape& shape : inputs) {
        for (auto rank = random() % 4; rank > 0; --rank) shape.push_back(random() % 4);
      }
      const Result<Shape> real = rule(inputs);
      if (!real.ok()) continue;
      ++valid;
      const auto hidden = [rule](const Shapes& s) { return support::AsShapes(rule(s)); };
      CHECK(support::FindUnsoundness(hidden, inputs, {*real}, &random) == std::string());
    }
    CHECK(valid == 30);
  }
}

}  // namespace opvet::rules_test
