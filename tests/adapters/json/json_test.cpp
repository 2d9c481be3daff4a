#include "opvet/adapters/json.hpp"

#include <string>
#include <vector>

#include "support/outcome.hpp"

namespace opvet::json_test {

constexpr std::string_view kPlain =
    R"({"inputs": [["ids", ["batch", "seq"]]], "outputs": [["loss", [], true], ["y", [2]]]})";

TEST_CASE("ONNX Runtime's form is read, and written as Python writes it") {
  const Result<ModelDesc> model = ParseModelDesc(kPlain);
  REQUIRE(model.ok());
  CHECK(model->outputs()[0].is_loss);
  CHECK_FALSE(model->outputs()[1].is_loss);
  CHECK(ToJson(*model) == kPlain);
}

TEST_CASE("a byte-order mark and CRLF change nothing") {
  CHECK(ToJson(ParseModelDesc("\xef\xbb\xbf\r\n" + std::string(kPlain) + "\r\n").OrThrow()) ==
        kPlain);
}

TEST_CASE("all that a description holds survives a round trip") {
  ModelDesc model;
  model.AddInput("caf\xc3\xa9 \"1\"\n", {DType::kInt64, {"n", Dim::Unknown(), 0}});
  model.AddInput("any", {});
  model.AddOutput("loss", {DType::kFloat32, Shape{}}).AsLoss().WithAmpDType(DType::kFloat16);
  REQUIRE(model.SetSlot(ModelSlot::kAllFinite, "finite").ok());
  const std::string text = ToJson(model);
  CHECK(
      text ==
      R"({"inputs": [{"name": "caf\u00e9 \"1\"\n", "shape": ["n", null, 0], "dtype": "int64"}, {"name": "any", "shape": null}], )"
      R"("outputs": [{"name": "loss", "shape": [], "dtype": "float32", "dtype_amp": "float16", "is_loss": true}], "all_finite": "finite"})");
  CHECK(ParseModelDesc(text).OrThrow() == model);
}

TEST_CASE("every fault of a description has its path") {
  CHECK(Outcome(ParseModelDesc(
            R"({"inputs": [["a"], 7, [3, [1]], ["b", 2], {"shape": []}, ["c", [], true]],
      "outputs": [["l", [], true], ["m", [], true], ["n", [true, 2.5, -5, "", 9223372036854775808], "no"], ["c2", [4611686018427387904, 4]], ["l", []]]})")) ==
        "error[wrong-length]: `inputs[0]` has 1 element, expected [name, shape]\n"
        "error[wrong-type]: `inputs[1]` is 7 (an integer), expected [name, shape]\n"
        "error[wrong-type]: `inputs[2][0]` is 3 (an integer), expected a name\n"
        "error[wrong-type]: `inputs[3][1]` is 2 (an integer), expected a list of sizes\n"
        "error[missing-key]: `inputs[4].name` is missing\n"
        "error[wrong-length]: `inputs[5]` has 3 elements, expected [name, shape]\n"
        "error[wrong-type]: `outputs[2][1][0]` is true (a bool), expected an integer, a name or "
        "null\n"
        "error[wrong-type]: `outputs[2][1][1]` is 2.5 (a float), expected an integer, a name or "
        "null\n"
        "error[negative-size]: `outputs[2][1][2]` is -5, expected >= 0\n"
        "  help: write a name or null for a size that varies\n"
        "error[empty-name]: `outputs[2][1][3]` is \"\", expected the name of a size\n"
        "error[overflow]: `outputs[2][1][4]` is 9223372036854775808, expected a size that fits "
        "int64\n"
        "error[wrong-type]: `outputs[2][2]` is \"no\" (a string), expected true or false\n"
        "error[overflow]: `outputs[3][1]` [4611686018427387904, 4] makes the element count "
        "overflow int64\n"
        "error[second-loss]: `outputs[1]` is a loss, as `l` already is\n"
        "  help: sum the losses into one output\n"
        "error[duplicate-name]: `outputs[4]` is called `l`, as `outputs[0]` already is");
}

TEST_CASE("a description has its two keys, both non-empty lists") {
  CHECK(Outcome(ParseModelDesc(R"({"inputs": [], "output": []})")) ==
        "error[unknown-key]: `output` is not a known key\n  help: did you mean `outputs`?\n"
        "error[wrong-length]: `inputs` is empty, expected at least one entry");
  CHECK(Outcome(ParseModelDesc(R"({"inputs": {}})")) ==
        "error[wrong-type]: `inputs` is an object, expected a list\nerror[missing-key]: `outputs` "
        "is missing");
  CHECK(Outcome(ParseModelDesc("[]")) ==
        "error[wrong-type]: `document` is a list, expected an object");
}

TEST_CASE("text that is no JSON names the cause") {
  // The rest of this message is nlohmann-json's.
  const Report report = ParseModelDesc("{\"inputs\": [],\n}").report();
  CHECK(report[0].code == "bad-json");
  CHECK(report[0].message.rfind("the text is not JSON in UTF-8: parse error at line 2, column 1",
                                0) == 0);
  CHECK(ParseModelDesc("").report()[0].code == "bad-json");
  CHECK(Outcome(ParseTensorSpec(std::string_view("{}\0junk", 7))) ==
        "error[bad-json]: the text is not JSON in UTF-8: it has a NUL at offset 2");
  CHECK(Outcome(ParseModelDesc(std::string(1'000'000, '['))) ==
        "error[limit-exceeded]: the JSON nests more than 1000 deep");
  CHECK(Outcome(ParseTensorSpec(R"({"shape": [1], "dtype": "int8", "shape": [2]})")) ==
        "error[bad-json]: key `shape` is in one object twice");
}

TEST_CASE("a tensor description has only allowed keys, none of them required") {
  CHECK(Outcome(ParseTensorSpec(R"({"shape": [2, 3], "dtype": "Float16"})")) == "float16 [2, 3]");
  CHECK(Outcome(ParseTensorSpec("{}")) == "unknown [...]");
  CHECK(Outcome(ParseTensorSpec(R"({"shape": [2.0]})")) ==
        "error[wrong-type]: `shape[0]` is 2.0 (a float), expected an integer, a name or null");
  CHECK(Outcome(ParseTensorSpec(R"({"format": "NCHW"})", {"format"})) == "unknown [...]");
  CHECK(Outcome(ParseTensorSpec(R"({"shape": 4, "dtype": 16, "format": "NCHW"})")) ==
        "error[unknown-key]: `format` is not a known key\n  help: the keys are `shape`, `dtype`\n"
        "error[wrong-type]: `shape` is 4 (an integer), expected a list of sizes\n"
        "error[wrong-type]: `dtype` is 16 (an integer), expected the name of a dtype");
  CHECK(Outcome(ParseTensorSpec(R"({"dtype": "flaot16"})")) ==
        "error[unknown-dtype]: `dtype` is \"flaot16\", expected the name of a dtype\n  help: did "
        "you mean `float16`?");
}

OpAttrChecker Pool() {
  OpAttrChecker pool("pool");
  pool.AddAttrChecker<std::vector<int>>("kernel").GreaterThan(0).Alias("ksize");
  pool.AddAttrChecker<double>("scale").SetDefault(1);
  pool.AddAttrChecker<DType>("dtype").SetDefault(DType::kFloat32);
  pool.AddAttrChecker<uint64_t>("seed").Optional();
  return pool;
}

TEST_CASE("a JSON object is an attribute map") {
  auto attrs = nlohmann::json::parse(
      R"({"ksize": [3, 2.0], "scale": null, "dtype": "Half", "seed": 18446744073709551615})");
  CHECK(Outcome(Pool().Normalize(&attrs)) == "ok");
  CHECK(attrs.dump() ==
        R"({"dtype":"float16","kernel":[3,2],"scale":1.0,"seed":18446744073709551615})");
  CHECK(Outcome(Pool().Validate(nlohmann::ordered_json::parse(
            R"({"kernel": [1, true, [2], null], "scale": {}, "seed": -1})"))) ==
        "error[wrong-type]: pool: attribute `kernel[1]` is true (a bool), expected an integer\n"
        "error[wrong-type]: pool: attribute `kernel[2]` is [2] (a list of values), expected an "
        "integer\n"
        "error[wrong-type]: pool: attribute `kernel[3]` is no value, expected an integer\n"
        "error[wrong-type]: pool: attribute `scale` is a `JSON object`, expected a float\n"
        "error[lossy-conversion]: pool: attribute `seed` is -1, expected an integer in [0, "
        "18446744073709551615]");
  CHECK(Outcome(Pool().Validate(nlohmann::json::parse("[1]"))) ==
        "error[wrong-type]: pool: `attrs` is a list, expected an object");
}

TEST_CASE("an integer past 64 bits is not read as another") {
  OpAttrChecker op;
  op.AddAttrChecker<int64_t>("a");
  const auto read = [&op](const std::string& number) {
    return Outcome(op.Validate(nlohmann::json::parse("{\"a\": " + number + "}")));
  };
  CHECK(read("-9223372036854775808") == "ok");
  CHECK(read("-9223372036854775809") ==
        "error[lossy-conversion]: attribute `a` is -9.223372036854776e+18, expected an integer in "
        "[-9223372036854775808, 9223372036854775807]");
  CHECK(Outcome(ParseTensorSpec(R"({"shape": [18446744073709551616]})")) ==
        "error[overflow]: `shape[0]` is 1.8446744073709552e+19, expected a size that fits int64");
}

TEST_CASE("dtypes that opvet has no name for are written and read back") {
  constexpr std::string_view kText =
      R"({"inputs": [{"name": "x", "shape": [2], "dtype": "host7"}], )"
      R"("outputs": [{"name": "y", "shape": [2], "dtype": "other"}]})";
  const ModelDesc model = ParseModelDesc(kText).OrThrow();
  CHECK(model.inputs()[0].spec.dtype == HostDType(7));
  CHECK(ToJson(model) == kText);
}

}  // namespace opvet::json_test
