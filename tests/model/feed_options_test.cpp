#include <map>
#include <string>

#include "opvet/model.hpp"
#include "support/allocations.hpp"
#include "support/host_tensor.hpp"
#include "support/outcome.hpp"

namespace opvet::feed_options_test {

using support::HostTensor;

constexpr DType kF32 = DType::kFloat32;

ModelDesc Classifier() {
  ModelDesc model;
  model.AddInput("x", {kF32, {"batch", 4}});
  model.AddInput("labels", {kF32, {"batch"}}).Optional().Must(OnDevice("cpu"), Contiguous());
  model.AddOutput("loss", {kF32, Shape{}}).Optional().AsLoss();
  return model;
}

TEST_CASE("an optional entry is checked only if it is given") {
  const ModelDesc model = Classifier();
  const HostTensor x{kF32, {2, 4}};
  const HostTensor labels{kF32, {2}};
  const HostTensor on_gpu{kF32, {2}, {}, {"cuda", 0}};
  CHECK(model.inputs()[1].ToString() == "`labels` float32 [batch], optional, on cpu, contiguous");
  CHECK(Outcome(model.ValidateInputs({{"x", x}, {"labels", nullptr}})) == "`batch` = 2");
  CHECK(Outcome(model.ValidateInputs(
            std::map<std::string, const HostTensor*>{{"x", &x}, {"labels", &on_gpu}})) ==
        "error[wrong-device]: input `labels` is on cuda:0, expected cpu");
  CHECK(model.ValidateOutputs({}).ok());
  bool ok = false;
  CHECK(support::CountAllocations(
            [&] { ok = model.ValidateInputs({{"x", x}, {"labels", labels}}).ok(); }) == 0);
  CHECK(ok);
}

TEST_CASE("a checker runs only on a tensor of the right shape") {
  ModelDesc model = Classifier();
  model.AddInput("w", {kF32, {"n", "m"}})
      .Must(Satisfies([](const HostTensor& w) { return w.sizes.at(1) > 1; }, "wide"));
  CHECK(Outcome(model.ValidateInputs({{"x", {kF32, {2, 4}}}, {"w", HostTensor{kF32, {3}}}})) ==
        "error[rank-mismatch]: input `w` [3] has rank 1, expected 2 for [n, m]");
}

TEST_CASE("a TensorRef does not pass for a CPU tensor") {
  ModelDesc model;
  model.AddInput("x", {}).Must(OnDevice("cpu"));
  model.AddOutput("y", {});
  const HostTensor x{kF32, {2}, {}, {"cuda", 0}};
  CHECK(Outcome(model.ValidateInputs({{"x", TensorRef(x)}}).report()) ==
        "warning[check-skipped]: input `x` was not checked for \"on cpu\"\n"
        "  help: pass the tensor itself, not a `TensorRef`");
}

TEST_CASE("AllowUnknown lets a feed hold more, but warns of a misspelling") {
  ModelDesc model = Classifier();
  CHECK(model.AllowUnknown() != Classifier());
  const HostTensor x{kF32, {2, 4}};
  CHECK(Outcome(model.ValidateInputs({{"x", x}, {"step", x}})) == "`batch` = 2");
  CHECK(Outcome(model.ValidateInputs({{"x", x}, {"label", x}})) ==
        "`batch` = 2\nwarning[unexpected-tensor]: input `label` is not an input of the model\n"
        "  help: did you mean `labels`?");
}

TEST_CASE("an output may have the name of an input of the same spec") {
  ModelDesc model = Classifier();
  CHECK(Outcome(model.TryAddOutput({"x", {kF32, {"batch", 5}}})) ==
        "error[duplicate-name]: `outputs[1]` is called `x`, as `inputs[0]` already is");
  CHECK(Outcome(model.TryAddOutput({"x", {kF32, {"batch", 4}}})) == "ok");
  CHECK(Outcome(model.Validate()) == "ok");
  CHECK_FALSE(model.TryAddOutput({"x", {kF32, {"batch", 4}}}).ok());
}

TEST_CASE("the learning rate is [] or [1]") {
  const auto feed = [](ShapeView rate) {
    return Outcome(
        Classifier().ValidateInputs({{"x", {kF32, {2, 4}}}, {"__learning_rate", {kF32, rate}}}));
  };
  CHECK(feed({}) == "`batch` = 2");
  CHECK(feed({1}) == "`batch` = 2");
  CHECK(feed({2}) ==
        "error[dim-mismatch]: input `__learning_rate` [2] has 2 at axis 0, expected 1 for [1]");
}

TEST_CASE("a description refuses an invalid size") {
  ModelDesc model = Classifier();
  model.AddOutput("y", {kF32, {FloorDiv(1, 0)}});
  CHECK(Outcome(model.Validate()) ==
        "error[overflow]: `outputs[1]` [invalid] has invalid at axis 0, expected a size that fits "
        "int64");
}

}  // namespace opvet::feed_options_test
