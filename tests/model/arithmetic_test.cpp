#include <doctest/doctest.h>

#include "opvet/model.hpp"
#include "support/outcome.hpp"

namespace opvet::arithmetic_test {

using support::Outcome;

constexpr DType kF32 = DType::kFloat32;

ModelDesc Decoder(const Dim& total, const Dim& seq = "seq") {
  ModelDesc model;
  model.AddInput("mask", {kF32, {total}});
  model.AddInput("ids", {kF32, {seq}});
  model.AddInput("cache", {kF32, {"past"}}).Optional();
  model.AddOutput("old", {kF32, {"past"}});
  return model;
}

Report Fed(const ModelDesc& model, int64_t total, int64_t seq, int64_t past) {
  return model
      .ValidateInputs(
          {{"mask", {kF32, {total}}}, {"ids", {kF32, {seq}}}, {"cache", {kF32, {past}}}})
      .report();
}

TEST_CASE("arithmetic on a description's other names is checked") {
  for (const Dim& total : {Dim("past + seq"), Dim("past") + "seq"}) {
    CHECK(Outcome(Fed(Decoder(total), 8, 5, 3)) == "ok");
    CHECK(Outcome(Fed(Decoder(total), 9, 5, 3)) ==
          "error[dim-mismatch]: input `cache` [3] has 3 at axis 0, expected `past` = 4 from `mask` "
          "[9]");
  }
  const ModelDesc model = Decoder("past + seq");
  const DimBindings dims =
      model.ValidateInputs({{"mask", {kF32, {8}}}, {"ids", {kF32, {5}}}}).OrThrow();
  CHECK(dims.Get("past") == 3);
}

TEST_CASE("any other name stays a name") {
  for (const char* name : {"past + other", "past / seq", "past +", "3", "max seq"}) {
    CHECK(Outcome(Fed(Decoder(name), 9, 5, 3)) == "ok");
  }
}

TEST_CASE("a feed is held to the bounds of its names") {
  const ModelDesc model = Decoder("total", Dim::Bounded("seq", 1, 4));
  CHECK(Outcome(Fed(model, 9, 4, 3)) == "ok");
  CHECK(Outcome(Fed(model, 9, 5, 3)) ==
        "error[out-of-range]: input `ids` [5] has `seq` = 5 at axis 0, expected in [1, 4]");
  CHECK(Outcome(Decoder(Dim::Bounded("seq", 5), Dim::Bounded("seq", 1, 4)).Validate()) ==
        "error[no-valid-size]: size `seq` has no value within all the bounds that it is given");
}

}  // namespace opvet::arithmetic_test
