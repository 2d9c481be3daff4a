// What a store does for someone who looks for the tensor that went wrong.
#include "opvet/values/store.hpp"
#include "values/fixture.hpp"

namespace opvet::sweep_test {

const Watch kNoNan(Metric::kNanCount, EqualTo(0));

TensorStore Trained(int64_t last_step, int64_t kept) {
  StoreLimits limits;
  limits.steps = kept;
  TensorStore store(limits);
  for (int64_t step = 0; step <= last_step; ++step) {
    REQUIRE(store.SetStep(step).ok());
    REQUIRE(store.Put("fc.weight", Longs({step})).ok());
  }
  return store;
}

std::string Why(const TensorStore& store, const TensorKey& key) {
  return Outcome(store.Read(key).report());
}

TEST_CASE("A sweep goes through this step's tensors in the order that they were put") {
  TensorStore store;
  REQUIRE(store.Put("logits", Floats({kNan})).ok());
  REQUIRE(store.Put(TensorKey("table").AsConstant(), Floats({kNan})).ok());
  REQUIRE(store.SetStep(1).ok());
  REQUIRE(store.Put("scores", Floats({-kInf, 1})).ok());
  REQUIRE(store.Put("probs", Floats({0})).ok());
  REQUIRE(store.Put(TensorKey("shard").OnRank(1), Floats({kNan})).ok());
  REQUIRE(store.Put("logits", Floats({kNan})).ok());
  REQUIRE(store.Put("probs", Floats({0, kNan})).ok());  // keeps its place
  REQUIRE(store.PutSpec("loss", Floats({0})).ok());
  CHECK(Outcome(store.ValidateAll(kNoNan)) ==
        "error[watch-hit]: `probs[1]` is nan, making the nan count 1, expected 0 (step 1)\n"
        "error[watch-hit]: `shard[0]` is nan, making the nan count 1, expected 0 (step 1, rank 1)\n"
        "error[watch-hit]: `logits[0]` is nan, making the nan count 1, expected 0 (step 1)\n"
        "error[missing-tensor]: `loss` has no value in the store (step 1)\n"
        "  help: only its spec was put");
  CHECK(detail::Show(store.Names()) == R"(["scores", "probs", "logits", "loss"])");
  CHECK(detail::Show(store.Names(0)) == R"(["logits"])");
  CHECK(detail::Show(store.Names(1, /*rank=*/1)) == R"(["shard"])");
  CHECK(store.Names(-1).empty());
  CHECK(Outcome(store.ValidateAll(kNoNan.OnlyAtStep(0))) == "ok");
  CHECK(Outcome(store.ValidateAll({Metric::kNorm, AtMost(-1)})) ==
        "error[bad-definition]: `threshold` of norm is -1, expected >= 0");
}

TEST_CASE("The order survives eviction") {
  TensorStore store;
  std::vector<std::string> names;
  for (int i = 40; i > 0; --i) {
    names.push_back(std::to_string(i));
    for (const int step : {0, 2})
      REQUIRE(store.Put(TensorKey(names.back()).AtStep(step), Longs({})).ok());
  }
  REQUIRE(store.SetStep(2).ok());
  CHECK(store.Names() == names);
}

TEST_CASE("A sweep of nothing says so") {
  CHECK(Outcome(TensorStore().ValidateAll(kNoNan)) ==
        "warning[missing-tensor]: `step` is 0, which has no tensors to check");
}

TEST_CASE("The limits say how many steps are kept") {
  CHECK(Trained(5, 1).bytes() == 8);
  CHECK(Trained(5, 4).bytes() == 32);
  CHECK(Trained(5, INT64_MAX).bytes() == 48);
  StoreLimits none;
  none.steps = 0;
  CHECK(Outcome(TensorStore(none).SetStep(1)) ==
        "error[bad-argument]: `StoreLimits::steps` is 0, expected >= 1");
  const std::string help =
      "\n  help: the store keeps only step 5; raise `StoreLimits::steps` to keep more";
  CHECK(Outcome(Trained(5, 1).Diff("fc.weight").report()) ==
        "error[missing-previous-step]: `fc.weight` has no previous step, which a difference needs "
        "(step 5)" +
            help);
  CHECK(Outcome(Trained(5, 1).ValidateAll({Metric::kUpdateRatio, AtMost(1)})) ==
        "error[missing-previous-step]: `fc.weight` has no previous step, which its update ratio "
        "needs (step 5)" +
            help);
}

TEST_CASE("A failed read tells an evicted step from a misspelt name") {
  TensorStore store = Trained(5, 2);
  const TensorKey weight("fc.weight");
  CHECK(Why(store, weight.AtStep(3)) ==
        "error[missing-tensor]: `fc.weight` has no value, as its step was evicted (step 3)\n"
        "  help: the store keeps steps 4 to 5; raise `StoreLimits::steps` to keep more");
  CHECK(Why(store, "fc.wieght") ==
        "error[missing-tensor]: `fc.wieght` has no value in the store (step 5)\n"
        "  help: did you mean `fc.weight`?");
  CHECK(Why(store, weight.AtStep(6)) ==
        "error[missing-tensor]: `fc.weight` has no value in the store (step 6)");
  REQUIRE(store.AddParameter(weight).ok());
  REQUIRE(store.Clean(5).ok());
  CHECK(Why(store, weight) ==
        "error[missing-tensor]: `fc.weight` has no value in the store (step 5)\n"
        "  help: put a parameter again after each `Clean`");
  store.Reset();
  REQUIRE(store.SetStep(5).ok());
  CHECK(Why(store, weight.AtStep(3)) ==
        "error[missing-tensor]: `fc.weight` has no value in the store (step 3)");
}

TEST_CASE("The statistics of a stored tensor follow its value") {
  TensorStore store;
  REQUIRE(store.Put("z", Floats({1})).ok());
  CHECK(store.Read("z")->statistics->norm == 1);
  REQUIRE(store.Put("z", Complexes({3, -4})).ok());
  CHECK(store.Read("z", "[0]")->statistics->norm == 5);
  CHECK(detail::Show(store.Read("z")->values) == "[(3-4j)]");
  REQUIRE(store.PutSpec("z", Floats({1})).ok());
  CHECK_FALSE(store.Read("z")->statistics);
}

}  // namespace opvet::sweep_test
