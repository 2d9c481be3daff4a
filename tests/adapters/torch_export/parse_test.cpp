#include <set>
#include <string>
#include <utility>
#include <vector>

#include "verdict.hpp"

namespace support::pt2::parse_test {

namespace torch_export = opvet::torch_export;

TEST_CASE("ParseProgram gives the graph, the signature and the stored state") {
  const auto program = Parse(Perceptron());
  REQUIRE(program.ok());
  CHECK(program->dialect.name() == "aten");
  const opvet::Node& linear = program->graph.nodes()[0];
  CHECK(linear.domain + ' ' + linear.op == "aten linear");
  CHECK(linear.inputs == Strings{"x", "w"});
  CHECK(program->signature.inputs[0].target == "fc.weight");
  CHECK(program->stored[0].spec.ToString() == "float32 [4, 3]");
  opvet::Findings findings;
  CHECK(Outcome(torch_export::ValidateProgram(*program, &findings)) == "ok");
  CHECK(findings.node_count == 2);
  CHECK(findings.Find("relu")->ToString() == "float32 [2, 4]");
}

TEST_CASE("One changed field gives one error, or none") {
  struct Case {
    const char* pointer;  // "/model/...", "/weights/...", or a path within the graph
    const char* value;    // null removes the field
    std::string expected;
  };
  const Case cases[] = {
      {"/model", "[]", "error[wrong-type]: field `model` is a list of 0 items, expected an object"},
      {"/model/graph_module", nullptr,
       "error[missing-key]: field `graph_module` is missing, expected an object"},
      {"/nodes/1/target", "3",
       "error[wrong-type]: field `graph_module.graph.nodes[1].target` is 3, expected a string"},
      {"/nodes/1/inputs/0/arg", R"({"as_int": 1, "as_bool": true})",
       "error[wrong-type]: field `graph_module.graph.nodes[1].inputs[0].arg` is an object with 2 "
       "keys, expected an object with one key"},
      {"/nodes/1/inputs/0/arg", R"({"as_blob": 1})",
       "error[unknown-key]: field `graph_module.graph.nodes[1].inputs[0].arg.as_blob` is not a "
       "kind of argument"},
      {"/inputs/1/as_tensor/name", R"("")",
       "error[wrong-type]: field `graph_module.graph.inputs[1].as_tensor.name` is \"\", expected a "
       "name"},
      {"/tensor_values/x/sizes", nullptr,
       "error[missing-key]: value `x` lacks `graph_module.graph.tensor_values.x.sizes`, expected a "
       "list"},
      {"/tensor_values/x/sizes/0/as_int", "9223372036854775808",
       "error[wrong-type]: value `x` has 9223372036854775808 at "
       "`graph_module.graph.tensor_values.x.sizes[0].as_int`, expected an integer below 2^63"},
      {"/tensor_values/x/sizes/0/as_int", "-2",
       "error[bad-metadata]: value `x` has -2 at "
       "`graph_module.graph.tensor_values.x.sizes[0].as_int`, expected >= 0"},
      {"/tensor_values/x/dtype", "14",
       "error[bad-metadata]: value `x` has 14 at `graph_module.graph.tensor_values.x.dtype`, "
       "expected a dtype: 1 to 13, or 28 to 35; unchecked aten.linear"},
      {"/tensor_values/x/layout", "0",
       "error[bad-metadata]: value `x` has 0 at `graph_module.graph.tensor_values.x.layout`, "
       "expected a layout from 1 to 7"},
      {"/tensor_values/x/strides", "[]",
       "error[bad-metadata]: value `x` has a list of 0 items at "
       "`graph_module.graph.tensor_values.x.strides`, expected 2, one for each size"},
      {"/tensor_values/x", nullptr,
       "error[missing-metadata]: value `x` is not declared, but the dialect `aten` requires that; "
       "unchecked aten.linear"},
      {"/nodes/1/name", nullptr, "ok"},
      {"/nodes/1/name", R"("linear")", "ok"},
      {"/model/verifiers", nullptr, "ok"},
      {"/model/verifiers/0", R"("EDGE")",
       "error[unknown-dialect]: dialect `EDGE` is not known, expected `TRAINING` or `ATEN`"},
      {"/model/schema_version/major", "7",
       "error[unknown-schema-version]: field `schema_version` is 7.20, expected 8.x"},
      {"/model/range_constraints/s0", R"({"min_val": -1, "max_val": 18446744073709551615})", "ok"},
      {"/model/range_constraints/s0", R"({"min_val": 2, "max_val": null})", "ok"},
      {"/model/range_constraints/s0", R"({"min_val": 2, "max_val": -1})",
       "error[empty-range]: symbol `s0` has a minimum of 2, above its maximum of -1"},
      {"/model/graph_module/module_call_graph/0",
       R"({"fqn": "fc", "signature": {"in_spec": "", "out_spec": "", "inputs": [{"as_int": 1}, {"as_tensor": {"name": "x"}}], "outputs": [{"as_tensor": {"name": "gone"}}]}})",
       "error[undefined-value]: output `gone` of the preserved module `fc` is not defined"},
      {"/model/graph_module/signature/input_specs/1/user_input/arg",
       R"({"as_sym_int": {"as_name": "x"}})",
       "error[signature-mismatch]: input `x` is a value that is no tensor in the signature, but a "
       "tensor in the graph"},
      {"/model/graph_module/signature/input_specs/0",
       R"({"buffer": {"arg": {"name": "w"}, "buffer_name": "b"}})",
       "error[missing-key]: buffer `b` lacks "
       "`graph_module.signature.input_specs[0].buffer.persistent`, expected true or false"},
      {"/weights/config", "null",
       "error[wrong-type]: field `weights_config.config` is null, expected an object"},
      {"/weights/config/fc.weight/is_param", "false",
       "error[stored-mismatch]: parameter `fc.weight` is stored, but not as a parameter"},
      {"/weights/config/fc.weight/path_name", R"("weight_9")",
       "error[bad-payload]: weight `fc.weight` is stored in `data/weights/weight_9`, which is "
       "missing"},
      {"/weights/config/fc.weight/path_name", R"("empty")",
       "warning[bad-payload]: weight `fc.weight` has no bytes in `data/weights/empty`, and loads "
       "as zeros\n  help: a fake tensor, or one on the meta device, is saved so"},
      {"/weights/config/fc.weight/path_name", R"("odd")",
       "error[bad-payload]: weight `fc.weight` has 49 bytes in `data/weights/odd`, expected a "
       "multiple of 4"},
      {"/tensor_values/x/device/type", R"("gpu")",
       "warning[bad-metadata]: device `gpu` is not built into PyTorch\n  help: the program loads "
       "only where a backend of this name is registered"},
      {"/weights/config/fc.weight/tensor_meta/storage_offset/as_int", "1",
       "error[bad-payload]: weight `fc.weight` has 48 bytes in `data/weights/weight_0`, expected "
       "at least 52"},
      {"/weights/config/fc.weight/tensor_meta/strides/0/as_int", "9223372036854775807",
       "error[bad-payload]: weight `fc.weight` has 48 bytes in `data/weights/weight_0`, expected "
       "at least 9223372036854775807"},
      {"/weights/config/fc.weight/tensor_meta/dtype", "6",
       "error[stored-mismatch]: parameter `fc.weight` is stored as float16 [4, 3], expected "
       "float32 [4, 3] from the input `w`"},
  };
  for (const Case& c : cases) {
    ProgramJson program = Perceptron();
    Json all = {{"model", program.model}, {"weights", program.weights}};
    const std::string path = c.pointer;
    const bool is_whole = path.rfind("/model", 0) == 0 || path.rfind("/weights", 0) == 0;
    const Json::json_pointer pointer(is_whole ? path : "/model/graph_module/graph" + path);
    if (c.value != nullptr) {
      all[pointer] = Json::parse(c.value);
    } else {
      all[pointer.parent_pointer()].erase(pointer.back());
    }
    program.model = all["model"];
    program.weights = all["weights"];
    CHECK(Verdict(program) == c.expected);
  }
}

TEST_CASE("A field of any other type is refused, and nothing throws") {
  const ProgramJson valid = Perceptron();
  const Json leaves = valid.model.flatten();
  std::set<std::string> tried;
  for (const auto& leaf : leaves.items()) {
    for (Json::json_pointer at(leaf.key()); !at.empty() && tried.insert(at.to_string()).second;
         at.pop_back()) {
      ProgramJson program = valid;
      program.model[at] = 0.5;
      CAPTURE(at.to_string());
      CHECK(Verdict(program).rfind("error[wrong-type]: ", 0) == 0);
    }
  }
}

TEST_CASE("Text that is not JSON is refused with the name of its part") {
  const auto loaded = torch_export::ParseProgram({"{}", "{", "{}"});
  REQUIRE(loaded.report().size() == 1);
  CHECK(loaded.report()[0].code == "bad-json");
  CHECK(loaded.report()[0].op == "weights_config");
}

TEST_CASE("Literal inputs and outputs are compared with the signature") {
  ProgramJson program = Perceptron();
  for (const Json& literal : {One("as_float", "NaN"), One("as_none", true), Int(2), Int(2)}) {
    program.graph()["inputs"].push_back(literal);
    program.graph()["outputs"].push_back(literal);
    Json& inputs = program.signature()["input_specs"];
    inputs.push_back(
        One("constant_input", {{"name", "c" + std::to_string(inputs.size())}, {"value", literal}}));
    program.signature()["output_specs"].push_back(One("user_output", One("arg", literal)));
  }
  CHECK(Verdict(program) == "ok");
  program.graph()["inputs"][5] = One("as_string", "2");
  program.graph()["outputs"][2] = One("as_bool", false);
  CHECK(Verdict(program) ==
        "error[signature-mismatch]: input `c5` is 2 in the signature, but \"2\" in the graph\n"
        "error[signature-mismatch]: output `None` is at position 2 of the signature, where the "
        "graph has `False`");
}

TEST_CASE("An object is an input, or is named directly among the constants") {
  const Json object = One("as_custom_obj", {{"name", "queue"}, {"class_fqn", "my.Queue"}});
  ProgramJson program(
      GraphJson().Call("y", "my.pop.default", {{"q", object}}, Meta({})).Output("y"));
  CHECK(Verdict(program) ==
        "error[undefined-value]: node `y` (pop): input `queue` is not defined; unchecked my.pop");
  program.constants["config"]["queue"] = Json::parse(
      R"({"path_name": "custom_obj_0", "is_param": false, "use_pickle": true, "tensor_meta": null})");
  CHECK(Verdict(program) == "ok; unchecked my.pop");
  program.graph()["inputs"].push_back(object);
  program.graph()["custom_obj_values"]["queue"] = object["as_custom_obj"];
  program.signature()["input_specs"].push_back(
      One("custom_obj", {{"arg", object["as_custom_obj"]}, {"custom_obj_name", "queue"}}));
  CHECK(Verdict(program) == "ok; unchecked my.pop");
}

}  // namespace support::pt2::parse_test
