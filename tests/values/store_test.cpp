#include "opvet/values/store.hpp"

#include "values/fixture.hpp"

namespace opvet::store_test {

const TensorKey kW("w:0");

TensorStore WithSteps(std::initializer_list<int> steps) {
  TensorStore store;
  for (const int step : steps) REQUIRE(store.Put(kW.AtStep(step), Longs({step})).ok());
  return store;
}

std::string Values(const TensorStore& store, const TensorKey& key) {
  const Result<TensorReading> reading = store.Read(key);
  return reading.ok() ? detail::Show(reading->values) : Outcome(reading.report());
}

std::string StepsKept(const TensorStore& store, int rank = 0) {
  IntList kept;
  for (int step = 0; step < 10; ++step) {
    if (store.Read(kW.AtStep(step).OnRank(rank)).ok()) kept.push_back(step);
  }
  return kept.ToString();
}

std::string Listed(const std::vector<TensorKey>& keys) {
  return detail::Join(keys,
                      [](const TensorKey& k) { return fmt::format("{}@{}", k.name, *k.step); });
}

TEST_CASE("Put says whether the dtype, the shape or the bytes changed") {
  TensorStore store;
  CHECK(*store.Put(kW, Floats({1, 1})));
  CHECK_FALSE(*store.Put(kW, Floats({1, 1})));
  CHECK(*store.Put(kW, Floats({1, 1}).Shaped({1, 2})));
  CHECK(*store.Put(kW, Floats({1})));
  CHECK(*store.Put(kW, Doubles({1})));
  CHECK(*store.Put(kW, Doubles({0})));
  CHECK(*store.Put(kW, Longs({0})));  // the same bytes
  CHECK(*store.Put(kW, Floats({kNan})));
  CHECK_FALSE(*store.Put(kW, Floats({kNan})));
  CHECK(store.bytes() == 4);
}

TEST_CASE("Put copies, in row-major order") {
  TensorStore store;
  int32_t data[] = {1, 2, 3, 4};
  REQUIRE(store.Put(kW, {data, DType::kInt32, {2, 2}, {1, 2}}).ok());
  data[0] = 9;
  CHECK(Values(store, kW) == "[1, 3, 2, 4]");
}

TEST_CASE("A previous value goes to the step before, and 0 stays 0") {
  TensorStore store;
  REQUIRE(store.Put(kW.AtStep(5).Previous(), Longs({4})).ok());
  REQUIRE(store.Put(kW.Previous(), Longs({0})).ok());
  CHECK(StepsKept(store) == "[0, 4]");
  CHECK(Values(store, kW.AtStep(5).Previous()) == "[4]");
  CHECK(Values(store, kW.Previous()) ==
        "error[missing-tensor]: `w:0` has no value in the store (step -1)");
}

TEST_CASE("Ranks are apart, and share the step") {
  TensorStore store;
  CHECK(Values(store, kW) == "error[missing-tensor]: `w:0` has no value in the store (step 0)");
  CHECK(Values(store, kW.OnRank(2)) ==
        "error[unknown-device-rank]: `rank` is 2, expected one of 0");
  REQUIRE(store.SetStep(3).ok());
  REQUIRE(store.Put(kW.OnRank(2), Longs({7})).ok());
  CHECK(store.ranks() == std::vector<int>{0, 2});
  CHECK(StepsKept(store, 2) == "[3]");  // created later, yet not at step 0
  CHECK(StepsKept(store, 0) == "[]");
  REQUIRE(store.SetStep(4).ok());
  CHECK(Values(store, kW.OnRank(2)) ==
        "error[missing-tensor]: `w:0` has no value in the store (step 4, rank 2)");
  CHECK(Values(store, kW.OnRank(2).Previous()) == "[7]");
  store.Reset();
  CHECK(store.ranks() == std::vector<int>{0});
  CHECK(IntList{store.step(), store.bytes()} == IntList{0, 0});
}

TEST_CASE("A reading describes the whole tensor, even when sliced") {
  TensorStore store;
  REQUIRE(store.Put(kW.AtStep(2), Floats({1, 2, 3, 6}).Shaped({2, 2})).ok());
  const TensorReading row = *store.Read(kW.AtStep(2), "[0, :]");
  CHECK(fmt::format("{} {} {} {} {}", row.name, row.step, row.spec, row.slice_shape,
                    detail::Show(row.values)) == "w:0 2 float32 [2, 2] [2] [1, 2]");
  CHECK(row.statistics->mean == 3);
  CHECK(row.has_value);
}

TEST_CASE("A read above 100,000 elements is too large, with or without a slice") {
  TensorStore store;
  const std::vector<uint8_t> data(100001);
  for (const int step : {0, 1}) {
    REQUIRE(store.Put(kW.AtStep(step), {data.data(), DType::kUInt8, {data.size()}}).ok());
  }
  for (const TensorReading& reading :
       {*store.Read(kW), *store.Read(kW, "[:]"), store.Diff(kW.AtStep(1))->current}) {
    CHECK((reading.too_large && reading.values.empty() && reading.statistics->count == 100001));
  }
  CHECK(store.Diff(kW.AtStep(1))->values.empty());
  CHECK(store.Read(kW, "[1:]")->values.size() == 100000);
}

TEST_CASE("Constants are kept apart, and found by the last part of a node's name") {
  TensorStore store;
  const TensorKey node("Default/net/cst1:0");
  REQUIRE(store.Put(TensorKey("cst1:0").AsConstant(), Longs({8})).ok());
  CHECK(*store.PutText("mode", "same"));
  CHECK_FALSE(*store.PutText("mode", "same"));
  REQUIRE(store.Clean(9).ok());
  CHECK(Values(store, "cst1:0") == "[8]");
  CHECK(Values(store, node.AsConstant()) == "[8]");
  CHECK_FALSE(store.Read(node).ok());
  REQUIRE(store.Put(node, Longs({1})).ok());
  CHECK(Values(store, node.AsConstant()) == "[1]");  // the constant is only a fallback
  const TensorReading text = *store.Read("mode");
  CHECK((text.text == "same" && text.spec.dtype == DType::kString && !text.statistics));
  CHECK(store.Diff("mode").report()[0].code == "dtype-not-allowed");
}

TEST_CASE("Only the current and the previous step are kept, wherever the step goes") {
  TensorStore store = WithSteps({1, 2, 3, 4, 5});
  REQUIRE(store.Clean(5).ok());
  CHECK(StepsKept(store) == "[4, 5]");
  CHECK(store.bytes() == 16);
  store = WithSteps({1, 2, 3, 4, 5});
  REQUIRE(store.SetStep(5).ok());
  REQUIRE(store.Clean(5).ok());
  CHECK(StepsKept(store) == "[4, 5]");
  store = WithSteps({1, 2, 3, 4, 5});
  REQUIRE(store.SetStep(2).ok());
  CHECK(StepsKept(store) == "[1, 2]");
  CHECK(Outcome(store.SetStep(-1)) == "error[bad-argument]: `step` is -1, expected >= 0");
  CHECK(store.step() == 2);
}

TEST_CASE("Every cleaning drops all steps of a parameter") {
  TensorStore store = WithSteps({4, 5});
  REQUIRE(store.AddParameter(kW).ok());
  REQUIRE(store.SetStep(5).ok());
  CHECK(StepsKept(store) == "[4, 5]");
  REQUIRE(store.Clean(5).ok());
  CHECK(StepsKept(store) == "[]");
  CHECK(Listed(*store.Missing(kW)) == "w:0@5, w:0@4");
}

TEST_CASE("What is absent or has no value is missing") {
  TensorStore store = WithSteps({1});
  CHECK(Listed(*store.Missing(kW)) == "w:0@0");
  CHECK(store.Missing(kW.AtStep(1))->empty());
  CHECK(store.Missing(kW.AtStep(-1))->empty());
  CHECK(*store.PutSpec(kW.AtStep(2), TensorSpec{DType::kInt64, {1}}));
  CHECK_FALSE(*store.PutSpec(kW.AtStep(1), Longs({0})));  // keeps the value
  CHECK(Listed(*store.Missing(kW.AtStep(2))) == "w:0@2");
  CHECK_FALSE(store.Read(kW.AtStep(2))->has_value);
  REQUIRE(store.AddParameter(kW).ok());
  CHECK(Listed(*store.Missing(kW.AtStep(1))) == "w:0@0");
  CHECK(Listed(*store.Missing(kW.AtStep(0))) == "w:0@0");
}

TEST_CASE("An empty tensor is a value") {
  TensorStore store;
  REQUIRE(store.Put(kW, Floats({})).ok());
  CHECK(store.Missing(kW)->empty());
  CHECK(store.Read(kW)->spec.ToString() == "float32 [0]");
  CHECK(store.Read(kW)->statistics->count == 0);
}

TEST_CASE("has_prev_step needs a parameter with both values") {
  TensorStore store = WithSteps({0, 1, 3});
  const auto has = [&store](int step) {
    return store.Summarize({kW.AtStep(step)}, SummaryKind::kHistory)->tensors[0].has_prev_step;
  };
  CHECK_FALSE(has(1));
  REQUIRE(store.AddParameter(kW).ok());
  CHECK(has(1));
  CHECK(store.Read(kW.AtStep(1))->has_prev_step);
  for (const int step : {0, 2, 3, 7}) CHECK_FALSE(has(step));
}

TEST_CASE("Summaries give scalars or statistics, and what is missing, at the current step") {
  TensorStore store;
  REQUIRE(store.SetStep(4).ok());
  REQUIRE(store.Put("loss", Floats({2}).Shaped({})).ok());
  REQUIRE(store.Put(kW, Floats({1, 3})).ok());
  REQUIRE(store.AddParameter(kW).ok());
  const TensorSummary history = *store.Summarize({"loss", kW, "gone"}, SummaryKind::kHistory);
  const TensorSummary graph = *store.Summarize({"loss", kW, "gone"}, SummaryKind::kGraph);
  CHECK(detail::Show(history.tensors[0].values) == "[2]");
  CHECK((history.tensors[1].values.empty() && !history.tensors[1].statistics));
  CHECK((graph.tensors[0].values.empty() && graph.tensors[1].statistics->mean == 2));
  for (const TensorSummary& summary : {history, graph}) {
    CHECK(summary.tensors[1].spec.ToString() == "float32 [2]");
    CHECK_FALSE(summary.tensors[2].has_value);
    CHECK(Listed(summary.missing) == "w:0@3, gone@4");
  }
}

TEST_CASE("What is refused leaves the store as it was") {
  TensorStore store({/*max_bytes=*/24, /*max_tensor_bytes=*/16});
  REQUIRE(store.Put(kW, Longs({1, 2})).ok());
  CHECK(Outcome(store.Put(kW, Longs({1, 2, 3}))) ==
        "error[limit-exceeded]: `w:0` takes 24 bytes, expected at most 16 for one tensor");
  CHECK(Outcome(store.Put(kW.OnRank(1), Longs({1, 2}))) ==
        "error[limit-exceeded]: `w:0` takes 16 bytes, expected at most 8, which is what is left of "
        "the store's 24\n"
        "  help: raise `StoreLimits::max_bytes`, or move to a later step to drop old ones");
  const char byte = 0;
  CHECK(store.Put(kW, {&byte, DType::kInt8, {INT64_MAX}, {0}}).report()[0].code ==
        "limit-exceeded");
  CHECK(store.PutText("t", "nine byte").report()[0].code == "limit-exceeded");
  CHECK(store.Put(kW, {nullptr, DType::kInt64, {2}}).report()[0].code == "null-data");
  CHECK(store.Put(kW, Longs({1}).Shaped({2})).report()[0].code == "buffer-overrun");
  CHECK(Outcome(store.Put(TensorKey("").OnRank(-1).AtStep(-2), Longs({1}))) ==
        "error[empty-name]: `name` is empty\n"
        "error[bad-argument]: `rank` is -1, expected >= 0\n"
        "error[bad-argument]: `step` is -2, expected >= 0");
  CHECK(Values(store, kW) == "[1, 2]");
  CHECK((store.bytes() == 16 && store.ranks().size() == 1));
  CHECK(store.Put(kW, Longs({3, 4})).ok());  // takes the place of the old one
}

TEST_CASE("A watch on a store names the step") {
  const TensorStore store = WithSteps({1, 2});
  const Watch gentle(Metric::kUpdateRatio, AtMost(0.1));
  CHECK(store.Validate(kW.AtStep(2), gentle)[0].code == "watch-hit");
  CHECK(Outcome(store.Validate(kW.AtStep(1), gentle)) ==
        "error[missing-previous-step]: `w:0` has no previous step, which its update ratio needs "
        "(step 1)");
  CHECK(store.Validate(kW, gentle)[0].code == "missing-tensor");
}

}  // namespace opvet::store_test
