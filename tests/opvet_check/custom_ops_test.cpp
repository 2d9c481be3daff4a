#include <doctest/doctest.h>

#include <string>

#include "harness.hpp"
#include "support/onnx_text.hpp"
#include "support/pt2_builder.hpp"

namespace harness::custom_ops_test {

namespace pt2 = support::pt2;

struct Files : Scratch {
  Files() {
    WriteFile("ops.json", R"({"version": 1, "ops": [{
      "name": "scale", "domain": "acme",
      "inputs": [{"name": "x", "type": "float32", "shape": "*batch n"},
                 {"name": "mask", "type": "bool", "optional": true},
                 {"name": "w", "type": "float32", "shape": "n"}],
      "outputs": [{"name": "y", "type": "float32", "shape": "*batch n"}],
      "attributes": [{"name": "times", "type": "int64", "must": {"at_least": 1}}]}]})");
  }

  static void WriteModel(const char* path, const std::string& nodes) {
    onnx::ModelProto model =
        support::ModelOf("g (float[b, 4] x, float[k] w) => () { " + nodes + " }");
    onnx::OperatorSetIdProto& opset = *model.add_opset_import();
    opset.set_domain("acme");
    opset.set_version(1);
    for (onnx::NodeProto& node : *model.mutable_graph()->mutable_node()) {
      if (node.domain() != "acme") continue;
      node.add_input(node.input(1));
      node.set_input(1, "");
    }
    WriteFile(path, model.SerializeAsString());
  }

  static void WriteProgram(const char* path, int64_t size, const pt2::Json& times) {
    const pt2::ProgramJson program(pt2::GraphJson()
                                       .Input("x", pt2::Meta({2, 4}))
                                       .Input("w", pt2::Meta({size}))
                                       .Number("n", "torch.ops.aten.sym_size.int",
                                               {{"self", pt2::Tensor("x")}, {"dim", pt2::Int(0)}},
                                               pt2::Int(2))
                                       .Call("y", "acme.scale.default",
                                             {{"x", pt2::Tensor("x")},
                                              {"mask", pt2::One("as_none", true)},
                                              {"w", pt2::Tensor("w")},
                                              {"times", times}},
                                             pt2::Meta({2, 4}))
                                       .Output("y"));
    WriteZip(path, {{"m/archive_format", "pt2"},
                    {"m/archive_version", "0"},
                    {"m/.data/version", "6"},
                    {"m/data/sample_inputs/model.pt", ""},
                    {"m/models/model.json", program.model.dump()},
                    {"m/data/weights/model_weights_config.json", program.weights.dump()},
                    {"m/data/constants/model_constants_config.json", program.constants.dump()}});
  }
};

TEST_CASE_FIXTURE(Files, "--ops checks the custom nodes of an ONNX model") {
  WriteModel("good.onnx", "y = acme.scale<times = 2>(x, w) z = Relu(y)");
  WriteModel("bad.onnx", "y = acme.scale<times = 0>(x, w) z = acme.scael(x, w)");
  CHECK(Run({"--strict", "good.onnx"}) ==
        "good.onnx: invalid under --strict; 1 node checked, 1 had no rule (acme.scale)\n"
        "exit 1");
  CHECK(Run({"--ops", "ops.json", "good.onnx"}) ==
        "warning[fixed-size]: node `#0` (scale): size `k` is declared dynamic, but this node fixes "
        "it to 4\n"
        "  help: at `k` = 1, `b` = 1, input `w` [1] has 1 at axis 0, expected `n` = 4 from `x` [1, "
        "4]\n"
        "good.onnx: valid; 2 nodes checked, 0 had no rule\n"
        "  needs k == 4, for node `#0` (scale)\n"
        "exit 0");
  CHECK(Run({"--ops", "ops.json", "--runtime", "onnxruntime", "bad.onnx"}) ==
        "error[out-of-range]: node `#0` (scale): attribute `times` is 0, expected >= 1\n"
        "error[unknown-op]: node `#1` (scael): op `scael` is not known in the domain `acme`\n"
        "  help: did you mean `scale`?\n"
        "bad.onnx: invalid; 2 nodes checked, 0 had no rule\n"
        "exit 1");
}

TEST_CASE_FIXTURE(Files, "--ops checks the custom nodes of an exported program, by name") {
  WriteProgram("good.pt2", 4, pt2::Int(2));
  WriteProgram("computed.pt2", 4, pt2::Symbol("n"));
  WriteProgram("bad.pt2", 5, pt2::Int(0));
  CHECK(Run({"--ops", "ops.json", "good.pt2", "computed.pt2"}) ==
        "good.pt2: valid; 2 nodes checked, 0 had no rule\n"
        "computed.pt2: valid; 1 node checked, 1 had no rule (acme.scale)\n"
        "exit 0");
  CHECK(Run({"--ops", "ops.json", "--dialect", "training", "bad.pt2"}) ==
        "error[out-of-range]: node `y` (scale): attribute `times` is 0, expected >= 1\n"
        "error[dim-mismatch]: node `y` (scale): input `w` [5] has 5 at axis 0, expected `n` = 4 "
        "from `x` [2, 4]\n"
        "bad.pt2: invalid; 2 nodes checked, 0 had no rule\n"
        "exit 1");
}

TEST_CASE_FIXTURE(Files, "a misspelt domain does not pass in silence") {
  WriteModel("good.onnx", "y = acme.scale<times = 2>(x, w)");
  WriteFile("typo.json", R"({"version": 1, "ops": [{"name": "scale", "domain": "Acme"}]})");
  CHECK(Run({"--ops", "typo.json", "good.onnx"}) ==
        "warning[unknown-op]: node `#0`: op `scale` is not known in the domain `acme`\n"
        "  help: it is in the domain `Acme`\n"
        "good.onnx: valid; 0 nodes checked, 1 had no rule (acme.scale)\nexit 0");
}

TEST_CASE_FIXTURE(Files, "a bad --ops file stops the run") {
  WriteModel("good.onnx", "z = Relu(x)");
  WriteFile("typo.json", R"({"version": 1, "ops": [{"nmae": "a"}]})");
  WriteFile("relu.json", R"({"version": 1, "ops": [{"name": "Relu", "since": 2}]})");
  CHECK(Run({"--ops", "typo.json", "good.onnx"}) ==
        "opvet-check: --ops typo.json:\n"
        "error[unknown-key]: `ops[0].nmae` is not a known key\n"
        "  help: did you mean `name`?\n"
        "exit 2");
  CHECK(Run({"--ops", "relu.json", "good.onnx"}) ==
        "opvet-check: --ops relu.json:\n"
        "error[duplicate-name]: op `Relu` is built in\n"
        "  help: give a custom op its own `domain`\n"
        "exit 2");
  CHECK(Run({"--ops", "absent.json", "good.onnx"}) ==
        "opvet-check: --ops absent.json:\n"
        "error[unreadable-file]: the file cannot be read: No such file or directory\n"
        "exit 2");
  CHECK(Run({"--ops", ".", "good.onnx"}) ==
        "opvet-check: --ops .:\n"
        "error[unreadable-file]: the file is a folder\n"
        "exit 2");
  CHECK(Run({"--ops", "ops.json", "--ops", "ops.json", "good.onnx"}) ==
        "opvet-check: --ops ops.json:\n"
        "error[bad-definition]: op `scale` is registered twice for version 0\n"
        "exit 2");
}

}  // namespace harness::custom_ops_test
