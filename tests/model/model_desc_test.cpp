#include <map>
#include <string>
#include <vector>

#include "opvet/model.hpp"
#include "support/allocations.hpp"
#include "support/host_tensor.hpp"
#include "support/outcome.hpp"

namespace opvet::model_desc_test {

constexpr DType kF32 = DType::kFloat32;
constexpr DType kI64 = DType::kInt64;

TensorSpec Untyped(Shape shape) { return {DType::kUnknown, std::move(shape)}; }

ModelDesc Bert() {
  ModelDesc model;
  model.AddInput("input_ids", {kI64, {"batch", "seq"}});
  model.AddInput("mask", Untyped({"batch", "seq"}));
  model.AddOutput("loss", Untyped({})).AsLoss();
  model.AddOutput("logits", {kF32, {"batch", "seq", 8}}).WithAmpDType(DType::kFloat16);
  return model;
}

TEST_CASE("a description needs inputs and outputs") {
  CHECK(Outcome(Bert().Validate()) == "ok");
  CHECK(Outcome(ModelDesc().Validate()) ==
        "error[wrong-length]: `inputs` is empty, expected at least one entry\n"
        "error[wrong-length]: `outputs` is empty, expected at least one entry");
}

TEST_CASE("errors are collected, by key and entry index") {
  ModelDesc model = Bert();
  model.AddInput("", Untyped({}));
  model.AddInput("a", Untyped({""}));
  model.AddInput("b", Untyped({-5}));
  model.AddInput("mask", Untyped({}));
  model.AddInput("__learning_rate", Untyped({}));
  model.AddOutput("input_ids", Untyped({}));
  CHECK(Outcome(model.Validate()) ==
        "error[empty-name]: `inputs[2]` has an empty name\n"
        "error[empty-name]: `inputs[3]` has a size with an empty name at axis 0\n"
        "error[negative-size]: `inputs[4]` [-5] has -5 at axis 0, expected >= 0\n"
        "  help: if -5 stands for an unknown size, pass it as the shape's `dynamic` marker\n"
        "error[duplicate-name]: `inputs[5]` is called `mask`, as `inputs[1]` already is\n"
        "error[duplicate-name]: `inputs[6]` is called `__learning_rate`, as `learning_rate` "
        "already is\n"
        "error[duplicate-name]: `outputs[2]` is called `input_ids`, as `inputs[0]` already is");
  static_assert(!std::is_convertible_v<bool, Dim>);
}

TEST_CASE(
    "of the flags true, true, false only the second is blamed, however often it is validated") {
  ModelDesc model;
  model.AddInput("x", {});
  model.AddOutput("a", {}).AsLoss();
  model.AddOutput("b", {}).AsLoss();
  model.AddOutput("c", {});
  for (int round = 0; round < 2; ++round) {
    CHECK(Outcome(model.Validate()) ==
          "error[second-loss]: `outputs[1]` is a loss, as `a` already is\n  help: sum the losses "
          "into one output");
    CHECK(Outcome(Bert().Validate()) == "ok");
  }
}

TEST_CASE("dtypes are set by index, and setting again replaces both") {
  ModelDesc model = Bert();
  CHECK(Outcome(model.SetInputDType(1, DType::kBool)) == "ok");
  CHECK(model.inputs()[1].spec.dtype == DType::kBool);
  CHECK(Outcome(model.SetOutputDType(0, kF32, DType::kBFloat16)) == "ok");
  CHECK(model.outputs()[0].amp_dtype == DType::kBFloat16);
  CHECK(Outcome(model.SetOutputDType(0, DType::kFloat64)) == "ok");
  CHECK(model.outputs()[0].ToString() == "`loss` float64 [], the loss");
  CHECK(Outcome(model.SetInputDType(-1, kF32)) ==
        "error[out-of-range]: `index` is -1, expected >= 0 and < 2");
  CHECK(Outcome(model.SetOutputDType(2, kF32)) ==
        "error[out-of-range]: `index` is 2, expected >= 0 and < 2");
}

TEST_CASE("slots are absent until named, can be renamed, and stay outside the lists") {
  ModelDesc model = Bert();
  CHECK(model.learning_rate() == ModelEntry{"__learning_rate", {kF32, {1}}});
  CHECK(model.slot(ModelSlot::kAllFinite) == nullptr);
  CHECK(Outcome(model.SetSlot(ModelSlot::kAllFinite, "")) ==
        "error[empty-name]: `all_finite` has an empty name");
  CHECK(Outcome(model.SetSlot(ModelSlot::kAllFinite, "old")) == "ok");
  CHECK(Outcome(model.SetSlot(ModelSlot::kAllFinite, "finite")) == "ok");
  CHECK(Outcome(model.SetSlot(ModelSlot::kAllFinite, "finite")) == "ok");
  CHECK(Outcome(model.SetSlot(ModelSlot::kLossScaleInput, "finite")) ==
        "error[duplicate-name]: `loss_scale_input` is called `finite`, as `all_finite` already is");
  CHECK(Outcome(model.SetSlot(ModelSlot::kLossScaleInput, "scale")) == "ok");
  CHECK(Outcome(model.TryAddSlot(ModelSlot::kGradientAccumulation, "accumulated")) == "ok");
  CHECK(Outcome(model.TryAddSlot(ModelSlot::kAllFinite, "other")) ==
        "error[duplicate-name]: `all_finite` is already `finite`");
  CHECK(Outcome(model.TryAddSlot(ModelSlot::kAllFinite, "other", IfTaken::kSkip)) == "ok");
  CHECK(model.ToString() ==
        "inputs[0]: `input_ids` int64 [batch, seq]\n"
        "inputs[1]: `mask` [batch, seq]\n"
        "outputs[0]: `loss` [], the loss\n"
        "outputs[1]: `logits` float32 [batch, seq, 8], float16 under mixed precision\n"
        "learning_rate: `__learning_rate` float32 [1]\n"
        "loss_scale_input: `scale` float32 []\n"
        "all_finite: `finite` bool [1]\n"
        "gradient_accumulation: `accumulated` bool [1]");
  model.AddInput("scale", {});
  CHECK(Outcome(model.Validate()) ==
        "error[duplicate-name]: `inputs[2]` is called `scale`, as `loss_scale_input` already is");
}

TEST_CASE("a checked add compares whole names, keeps dtype_amp, and on an error changes nothing") {
  ModelDesc model = Bert();
  CHECK(Outcome(model.TryAddInput({"mask"})) ==
        "error[duplicate-name]: `inputs[2]` is called `mask`, as `inputs[1]` already is");
  CHECK(Outcome(model.TryAddInput({"mask"}, IfTaken::kSkip)) == "ok");
  CHECK(Outcome(model.TryAddOutput({"loss", {}, true}, IfTaken::kSkip)) == "ok");
  CHECK(Outcome(model.TryAddOutput({"aux", {}, true}, IfTaken::kSkip)) ==
        "error[second-loss]: `outputs[2]` is a loss, as `loss` already is\n  help: sum the losses "
        "into one output");
  CHECK(Outcome(model.TryAddInput({"x", Untyped({""})})) ==
        "error[empty-name]: `inputs[2]` has a size with an empty name at axis 0");
  CHECK(Outcome(model.TryAddInput({"x", {}, true})) ==
        "error[bad-argument]: `inputs[2]` is an input, so it is no loss and has no mixed-precision "
        "dtype");
  CHECK(model == Bert());
  CHECK(Outcome(model.TryAddInput({"input"})) == "ok");
  CHECK(Outcome(model.TryAddOutput({"hidden", {kF32}, false, DType::kFloat16})) == "ok");
  CHECK(model.outputs().back().amp_dtype == DType::kFloat16);
}

TEST_CASE("named sizes agree across real inputs and outputs") {
  const ModelDesc model = Bert();
  const Result<DimBindings> dims =
      model.ValidateInputs({{"mask", {DType::kBool, {8, 128}}}, {"input_ids", {kI64, {8, 128}}}});
  REQUIRE(Outcome(dims) == "`batch` = 8, `seq` = 128");
  CHECK(model
            .ValidateOutputs({{"loss", {kF32, {}}}, {"logits", {DType::kFloat16, {8, 128, 8}}}},
                             *dims)
            .ok());
  CHECK(Outcome(model.ValidateOutputs({{"loss", {kF32, {1}}}, {"logits", {kI64, {4, 128, 9}}}},
                                      *dims)) ==
        "error[rank-mismatch]: output `loss` [1] has rank 1, expected 0 for []\n"
        "error[dtype-not-allowed]: output `logits` has dtype int64, expected one of float16, "
        "float32\n"
        "error[dim-mismatch]: output `logits` [4, 128, 9] has 4 at axis 0, expected `batch` = 8 "
        "from `input_ids` [8, 128]\n"
        "error[dim-mismatch]: output `logits` [4, 128, 9] has 9 at axis 2, expected 8 for [batch, "
        "seq, 8]");
}

TEST_CASE("a missing or unexpected tensor is named, and a slip is one error") {
  const ModelDesc model = Bert();
  CHECK(Outcome(model.ValidateInputs({{"input_id", {kI64, {8, 128}}},
                                      {"labels", {kI64, {8}}},
                                      {"__learning_rate", {kF32, {1}}}})) ==
        "error[missing-tensor]: input `mask` is missing, expected [batch, seq]\n"
        "error[unexpected-tensor]: input `input_id` is not an input of the model\n"
        "  help: did you mean `input_ids`?\n"
        "error[unexpected-tensor]: input `labels` is not an input of the model");
}

TEST_CASE("a feed is any map of the host's tensors, checked without allocation") {
  const ModelDesc model = Bert();
  const std::map<std::string, support::HostTensor> feed = {{"input_ids", {kI64, {-1, 128}}},
                                                           {"mask", {kI64, {8, 128}}}};
  bool ok = false;
  CHECK(support::CountAllocations([&] { ok = model.ValidateInputs(feed).ok(); }) == 0);
  CHECK(ok);
}

TEST_CASE("an entry may be described by one of the host's tensors") {
  ModelDesc model;
  model.AddInput(std::string_view("x"), support::HostTensor{kI64, {-1, 2}});
  CHECK(model.inputs()[0].ToString() == "`x` int64 [?, 2]");
}

TEST_CASE("thousands of names, spelt in any way, are bound") {
  ModelDesc model;
  std::vector<std::pair<std::string, TensorSpec>> feed;
  for (int i = 0; i < 3000; ++i) {
    model.AddInput("x" + std::to_string(i), Untyped({"size of #" + std::to_string(i % 1500)}));
    feed.emplace_back("x" + std::to_string(i), Untyped({i == 2999 ? 0 : i % 1500}));
  }
  model.AddOutput("y", {});
  CHECK(Outcome(model.ValidateInputs(feed)) ==
        "error[dim-mismatch]: input `x2999` [0] has 0 at axis 0, expected `size of #1499` = 1499 "
        "from `x1499` [1499]");
}

}  // namespace opvet::model_desc_test
