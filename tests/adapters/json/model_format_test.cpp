#include <string>
#include <string_view>

#include "opvet/adapters/json.hpp"
#include "support/outcome.hpp"

namespace opvet::model_format_test {

TEST_CASE("descriptions that 0.1.0 wrote open whole") {
  // The output of its ToJson. Do not update these.
  constexpr std::string_view kEveryForm =
      R"({"inputs": [["ids", ["batch", 128, null]], {"name": "mask", "shape": ["batch", )"
      R"("past + seq", 0], "dtype": "bool"}, {"name": "state", "shape": null, )"
      R"("dtype": "bfloat16"}, ["gr\u00f6\u00dfe \"1\"", []]], "outputs": [["loss", [], true], )"
      R"({"name": "logits", "shape": ["batch", 10], "dtype": "float32", )"
      R"("dtype_amp": "float16"}, ["extra", ["batch"]]], "loss_scale_input": "scale", )"
      R"("all_finite": "finite", "gradient_accumulation": "accumulated"})";
  constexpr std::string_view kTypedLoss =
      R"({"inputs": [{"name": "x", "shape": [1], "dtype": "float32"}], )"
      R"("outputs": [{"name": "loss", "shape": [], "dtype": "float32", )"
      R"("dtype_amp": "bfloat16", "is_loss": true}]})";
  CHECK(Outcome(ParseModelDesc(kEveryForm)) ==
        "inputs[0]: `ids` [batch, 128, ?]\n"
        "inputs[1]: `mask` bool [batch, past + seq, 0]\n"
        "inputs[2]: `state` bfloat16 [...]\n"
        "inputs[3]: `gr\xc3\xb6\xc3\x9f"
        "e \"1\"` []\n"
        "outputs[0]: `loss` [], the loss\n"
        "outputs[1]: `logits` float32 [batch, 10], float16 under mixed precision\n"
        "outputs[2]: `extra` [batch]\n"
        "learning_rate: `__learning_rate` float32 [1]\n"
        "loss_scale_input: `scale` float32 []\n"
        "all_finite: `finite` bool [1]\n"
        "gradient_accumulation: `accumulated` bool [1]");
  for (const std::string_view text : {kEveryForm, kTypedLoss}) {
    CHECK(ToJson(ParseModelDesc(text).OrThrow()) == text);
  }
}

TEST_CASE("optional entries, checkers and AllowUnknown survive a round trip") {
  ModelDesc model;
  model.AddInput("x", {}).Optional().Must(OnDevice({"cuda", 1}), Contiguous(), AlignedTo(16));
  model.AddOutput("y", {DType::kUnknown, {1}}).Must(OnDevice("cpu"));
  model.AllowUnknown();
  CHECK(ToJson(model) ==
        R"({"inputs": [{"name": "x", "shape": null, "optional": true, "must": [{"device": )"
        R"("cuda:1"}, {"contiguous": true}, {"aligned_to": 16}]}], "outputs": [{"name": "y", )"
        R"("shape": [1], "must": [{"device": "cpu"}]}], "allow_unknown": true})");
  CHECK(ParseModelDesc(ToJson(model)).OrThrow() == model);
}

TEST_CASE("a check that JSON cannot hold is a warning when it is read, and at each feed") {
  ModelDesc model;
  model.AddInput("x", {}).Must(Satisfies([](const auto& /*x*/) { return false; }, "sorted"));
  model.AddOutput("y", {});
  const Result<ModelDesc> loaded = ParseModelDesc(ToJson(model));
  CHECK(Outcome(loaded.report()) ==
        "warning[check-skipped]: `inputs[0].must[0].opaque` is \"sorted\", a check that JSON "
        "cannot hold, so it will not run");
  CHECK(Outcome(loaded->ValidateInputs({{"x", TensorSpec()}}).report()) ==
        "warning[check-skipped]: input `x` was not checked for \"sorted\"\n"
        "  help: the description's file could not hold this check");
  CHECK(ToJson(*loaded) == ToJson(model));
  CHECK(*loaded != model);
}

TEST_CASE("a malformed check is located") {
  const auto read = [](const std::string& must) {
    return Outcome(ParseModelDesc(R"({"inputs": [{"name": "x", "must": [)" + must +
                                  R"(]}], "outputs": [["y", []]]})"));
  };
  CHECK(read(R"({"device": "cuda:x"})") ==
        R"(error[bad-argument]: `inputs[0].must[0].device` is "cuda:x", expected a device, such )"
        R"(as "cuda:1")");
  CHECK(read(R"({"aligned_to": 0})") ==
        "error[out-of-range]: `inputs[0].must[0].aligned_to` is 0, expected >= 1");
  CHECK(read(R"({"contiguous": 1})") ==
        "error[wrong-type]: `inputs[0].must[0].contiguous` is 1 (an integer), expected true");
  CHECK(read(R"({"pinned": true})") ==
        "error[unknown-key]: `inputs[0].must[0].pinned` is not a known key\n"
        "  help: the keys are `device`, `contiguous`, `aligned_to`, `stride`, `element_count`, "
        "`all_of`, `any_of`, `not`, `opaque`");
}

TEST_CASE("bounds and expressions survive the round trip") {
  using opvet::Dim;
  opvet::ModelDesc model;
  const Dim seq = Dim::Bounded("seq", 1, 4096);
  model.AddInput("x", {opvet::DType::kUnknown, {seq, seq + 1, "seq+2"}});
  model.AddOutput("y", {opvet::DType::kUnknown, {2 * Dim("half")}});
  const std::string json = opvet::ToJson(model);
  CHECK(json ==
        R"({"inputs": [["x", ["seq", "seq + 1", "seq+2"]]], "outputs": [["y", ["2 * half"]]], )"
        R"("bounds": {"seq": [1, 4096], "half": [0, null]}})");
  const opvet::ModelDesc read = opvet::ParseModelDesc(json).OrThrow();
  CHECK(read == model);
  CHECK(opvet::ToJson(read) == json);
  CHECK_FALSE(read.ValidateOutputs({{"y", {opvet::DType::kFloat32, {3}}}}).ok());

  const auto fault = [](const std::string& bounds) {
    return opvet::ParseModelDesc(
               R"({"inputs": [["x", ["seq"]]], "outputs": [["y", []]], "bounds": )" + bounds + '}')
        .report()
        .ToString();
  };
  CHECK(fault(R"({"sek": [1, 2]})") ==
        "error[unknown-key]: `bounds.sek` is no size of any entry\n  help: did you mean `seq`?");
  CHECK(fault(R"({"seq": [3, 2]})") ==
        "error[no-valid-size]: `bounds.seq` is [3, 2], which holds no size");
  CHECK(fault(R"({"seq": 2})") ==
        "error[wrong-type]: `bounds.seq` is 2 (an integer), expected [low, high] or [low, null], "
        "of integers");
}

}  // namespace opvet::model_format_test
