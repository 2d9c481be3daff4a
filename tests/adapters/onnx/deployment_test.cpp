// What matters of a file that is shipped: its side files, its versions and its runtime.
#include <utility>

#include "opvet/adapters/onnxruntime.hpp"
#include "support/onnx_text.hpp"

namespace onnx_deployment_test {

using opvet::onnx::ModelOptions;
using opvet::onnx::ValidateModel;
using support::FromText;
using support::ModelOf;

using Entries = std::vector<std::pair<const char*, const char*>>;

onnx::ModelProto WithSideFile(const Entries& entries, int dtype = onnx::TensorProto::FLOAT) {
  onnx::ModelProto model = ModelOf("g () => () { y = Identity(w) }");
  onnx::TensorProto& weight = *model.mutable_graph()->add_initializer();
  weight.set_name("w");
  weight.set_data_type(dtype);
  weight.add_dims(3);
  weight.set_data_location(onnx::TensorProto::EXTERNAL);
  for (const auto& [key, value] : entries) {
    onnx::StringStringEntryProto& entry = *weight.add_external_data();
    entry.set_key(key);
    entry.set_value(value);
  }
  return model;
}

TEST_CASE("a side file's entries are checked") {
  const auto check = [](const Entries& entries) {
    return Outcome(ValidateModel(WithSideFile(entries)));
  };
  CHECK(check({{"location", "a:w.bin"}, {"offset", "4"}, {"length", "12"}}) == "ok");
  CHECK(check({{"location", "w.bin"}, {"location", "../w.bin"}}) ==
        "error[bad-tensor-data]: initializer `w` is stored in \"../w.bin\", which is outside the "
        "model's folder");
  CHECK(check({{"location", "w.bin"}, {"offset", "-4"}}) ==
        "error[bad-tensor-data]: initializer `w` has the `offset` \"-4\" in its side file, "
        "expected a number of bytes");
  CHECK(check({{"location", "w.bin"}, {"length", "12 bytes"}}) ==
        "error[bad-tensor-data]: initializer `w` has the `length` \"12 bytes\" in its side file, "
        "expected a number of bytes");
  CHECK(Outcome(ValidateModel(WithSideFile({{"location", "w.bin"}}, onnx::TensorProto::STRING))) ==
        "error[bad-tensor-data]: initializer `w` holds strings, which a side file cannot");
}

TEST_CASE("the caller is asked once about each side file, with the size that it must have") {
  onnx::ModelProto model = WithSideFile({{"location", "w.bin"}, {"offset", "4096"}});
  onnx::TensorProto& first = *model.mutable_graph()->add_initializer() =
      WithSideFile({{"location", "w.bin"}}).graph().initializer(0);
  first.set_name("v");
  ModelOptions options;
  options.check_side_file = [](const std::string& location, int64_t bytes) {
    return opvet::Fail("absent", location, "needs {} bytes", {bytes});
  };
  CHECK(Outcome(ValidateModel(model, options)) == "error[absent]: `w.bin` needs 4108 bytes");
}

std::string OnRuntime(const onnx::ModelProto& model, bool may_be_later = false) {
  ModelOptions options;
  options.runtime = opvet::onnx::OnnxRuntime();
  options.runtime.may_be_later = may_be_later;
  opvet::Findings findings;
  std::string text = Outcome(ValidateModel(model, options, &findings));
  for (const auto& node : findings.unchecked) text += "\nunchecked " + node.op;
  return text;
}

TEST_CASE("ONNX Runtime sorts nodes, by what their subgraphs read too, but refuses a cycle") {
  const onnx::ModelProto unsorted = ModelOf(R"(g (float[2] x, bool c) => (float[2] y) {
      y = If(c) <then_branch = a () => (t) { t = Neg(u) u = Neg(late) }, else_branch = b () => (e) { e = Neg(x) }>
      late = Relu(x) })");
  CHECK(ValidateModel(unsorted).error_count() == 2);
  CHECK(OnRuntime(unsorted) == "ok");
  CHECK(OnRuntime(ModelOf("g (float[2] x, float[3] z) => () { y = Add(a, z) a = Relu(x) }")) ==
        "error[not-broadcastable]: node `#0` (Add): input `B` (`z`) [3] has 3 at axis 0, expected "
        "1 or 2 from `A` (`a`) [2]");
  CHECK(OnRuntime(ModelOf("g () => () { a = Relu(b) b = Relu(a) }")) ==
        "error[use-before-definition]: node `#1` (Relu): input `a` is used before it is defined\n"
        "  help: node `#0` makes it, and must come first");
}

TEST_CASE("ONNX Runtime has LayerNormalization before opset 17") {
  const onnx::ModelProto model =
      ModelOf("g (float[2,4] x, float[4] s) => () { y = LayerNormalization(x, s) }", 11);
  CHECK(Outcome(ValidateModel(model)) ==
        "error[unknown-op]: node `#0` (LayerNormalization): op `LayerNormalization` does not exist "
        "in version 11\n"
        "  help: it was added in version 17");
  CHECK(OnRuntime(model) == "ok");
}

TEST_CASE("what a runtime lacks is an error, unless the model may be for a later release") {
  const onnx::ModelProto newer = ModelOf("g (float[2] x) => () { y = Relu(x) }", 27);
  CHECK(Outcome(ValidateModel(newer)) == "ok");
  CHECK(OnRuntime(newer) ==
        "error[unsupported-version]: opset `ai.onnx` is 27, expected at most 26 for ONNX Runtime "
        "1.26\n"
        "  help: export the model for an earlier version");
  CHECK(OnRuntime(newer, /*may_be_later=*/true) ==
        "warning[unsupported-version]: opset `ai.onnx` is 27, expected at most 26 for ONNX Runtime "
        "1.26\n"
        "  help: export the model for an earlier version");
  CHECK(OnRuntime(
            FromText(R"(<ir_version: 8, opset_import: ["com.microsoft": 2]> g () => () { })")) ==
        "error[unsupported-version]: opset `com.microsoft` is 2, expected at most 1 for ONNX "
        "Runtime 1.26\n"
        "  help: export the model for an earlier version");
  CHECK(OnRuntime(ModelOf("g (float[1,3,2,2] x) => () { y = ImageScaler(x) }", 10)) ==
        "error[unknown-op]: node `#0` (ImageScaler): op `ImageScaler` was retired in version 10\n"
        "  help: it was experimental");
  const onnx::ModelProto misspelt = FromText(R"(<ir_version: 8, opset_import: ["com.microsoft": 1]>
      g (float[2] x) => () { y = com.microsoft.FastGelo(x) })");
  CHECK(OnRuntime(misspelt) ==
        "error[unknown-op]: node `#0` (FastGelo): op `FastGelo` is not known in the domain "
        "`com.microsoft`\n"
        "  help: did you mean `FastGelu`?");
  CHECK(OnRuntime(misspelt, /*may_be_later=*/true) ==
        "warning[unknown-op]: node `#0` (FastGelo): op `FastGelo` is not known in the domain "
        "`com.microsoft`\n"
        "  help: did you mean `FastGelu`?\n"
        "unchecked FastGelo");
}

TEST_CASE("a function's imports must give the model's operators") {
  const auto check = [](const std::string& imports, const std::string& body) {
    onnx::ModelProto model = ModelOf(R"(g (float[1,3] x) => () { y = local.F(x) }
        <domain: "local", opset_import: [)" +
                                         imports + "]> F (a) => (b) { " + body + " }",
                                     13);
    return Outcome(ValidateModel(model));
  };
  CHECK(check(R"("": 12)", "b = Sin(a)") == "ok");
  CHECK(check(R"("": 11)", "b = Squeeze(a)") ==
        "error[opset-conflict]: node `F/#0` (Squeeze): op `Squeeze` is of the function's opset 11, "
        "and differs in the model's opset 13\n"
        "  help: import the same opset in both");
  CHECK(
      check(R"("local": 1)", "b = Sin(a)") ==
      "error[missing-opset]: node `F/#0` (Sin): domain `ai.onnx` is not imported by the function\n"
      "  help: add it to the function's `opset_import`");
}

TEST_CASE("a sparse tensor's indices are checked") {
  const auto check = [](const std::string& indices) {
    onnx::ModelProto model = ModelOf("g () => () { y = Relu(w) }");
    onnx::SparseTensorProto& weight = *model.mutable_graph()->add_sparse_initializer();
    *weight.mutable_values() = FromText<onnx::TensorProto>("float[2] w = {1.0, 2.0}");
    *weight.mutable_indices() = FromText<onnx::TensorProto>(indices);
    weight.add_dims(2);
    weight.add_dims(3);
    return support::Inferred(model);
  };
  CHECK(check("int64[2] {1, 5}") == "float32 [2, 3]");
  CHECK(check("int64[2,2] {0, 2, 1, 0}") == "float32 [2, 3]");
  CHECK(check("int64[2,2] {0, 3, 1, 0}") ==
        "error[bad-tensor-data]: initializer `w` [2, 3] has the index 3, expected in [0, 2]");
  CHECK(check("int64[2] {5, 1}") ==
        "float32 [2, 3]\n"
        "warning[not-sorted]: initializer `w` has indices that do not ascend");
  CHECK(check("int8[2] {1, 5}") ==
        "float32 [2, 3]\n"
        "warning[bad-tensor-data]: initializer `w` has the indices int8 [2], expected int64 [2] or "
        "[2, 2]");
  CHECK(check("int64[3] {1, 2, 3}") ==
        "error[bad-tensor-data]: initializer `w` has the indices int64 [3], expected int64 [2] or "
        "[2, 2]");
}

TEST_CASE("old opsets and rare attributes are held to their own rules") {
  support::CheckNodes(
      6,
      {{"float[2,3] a, float[3] b", "y = Add <broadcast = 1> (a, b)", "float32 [2, 3]"},
       {"float[2,3] a, float[2] b", "y = Add <broadcast = 1, axis = 0> (a, b)", "float32 [2, 3]"},
       {"float[2,3] a, float[2] b", "y = Add <broadcast = 1> (a, b)",
        "error[not-broadcastable]: node `#0` (Add): input `B` (`b`) [2] has 2 at axis 0, expected "
        "1 or 3 from `A` (`a`) [2, 3]"},
       {"float[2,3] a, float[3] b", "y = Add(a, b)",
        "error[rank-mismatch]: node `#0` (Add): input `B` (`b`) [3] has rank 1, expected 2 from "
        "`A` (`a`) [2, 3]"}});
  support::CheckNodes(9, {{"bool c, float[2] a, float[3] b",
                           "y = If(c) <then_branch = t () => (p) { p = Neg(a) }, else_branch = e "
                           "() => (q) { q = Neg(b) }>",
                           "error[dim-mismatch]: node `#0` (If): subgraph `else_branch` gives [3] "
                           "as output 0, expected [2] from `then_branch`\n"
                           "  help: the shapes may differ from opset 11 on"},
                          {"int64[1] s", "y = ConstantOfShape <value = float {1.0}> (s)",
                           "error[rank-mismatch]: node `#0` (ConstantOfShape): attribute `value` "
                           "[] has rank 0, expected 1"}});
  support::CheckNodes(
      18, {{"float[4] x, int64[1] s = {0}, int64[0] a", "y = Slice(x, s, s, a)",
            "error[wrong-length]: node `#0` (Slice): input `axes` (`a`) [] has 0 elements, "
            "expected 1, one for each sliced axis"},
           {"float[4] x, float[1] s = {2.0}",
            R"(y = Resize <keep_aspect_ratio_policy = "not_larger"> (x, , s))",
            "error[mutually-exclusive]: node `#0` (Resize): attribute `keep_aspect_ratio_policy` "
            "cannot be given with `scales` (`s`)"},
           {"float[2] x, int64[2] p = {-2, 3}", R"(y = Pad <mode = "edge"> (x, p))",
            "float32 [3]\n"
            "warning[empty-tensor]: node `#0` (Pad): input `pads` (`p`) [-2, 3] crop axis 0 of "
            "`data` (`x`) [2] to nothing, which leaves no element to copy"},
           {"float[2] x, int64[2] p = {1, 1}, float[1,1] v", "y = Pad(x, p, v)", "float32 [4]"}});
}

TEST_CASE("only Constant nodes may share a name") {
  const auto check = [](const std::string& op) {
    onnx::ModelProto model = ModelOf("g (float[2] x) => () { a = " + op + " b = " + op + " }");
    for (onnx::NodeProto& node : *model.mutable_graph()->mutable_node()) node.set_name("n");
    return Outcome(ValidateModel(model));
  };
  CHECK(check("Constant <value_int = 1> ()") == "ok");
  CHECK(check("Relu(x)") ==
        "error[duplicate-name]: node `n` (Relu): `n` is already the name of an earlier node");
}

TEST_CASE("each graph in a list attribute is checked") {
  onnx::ModelProto model = ModelOf("g (float[2] x) => () { y = local.Run(x) }");
  onnx::AttributeProto& bodies = *model.mutable_graph()->mutable_node(0)->add_attribute();
  bodies.set_name("bodies");
  bodies.set_type(onnx::AttributeProto::GRAPHS);
  *bodies.add_graphs() = FromText<onnx::GraphProto>("a () => (t) { t = Relu(x) }");
  *bodies.add_graphs() = FromText<onnx::GraphProto>("b () => (t) { t = Relu(gone) }");
  CHECK(Outcome(ValidateModel(model)) ==
        "error[undefined-value]: node `#0/bodies[1]/#0` (Relu): input `gone` is not defined");
}

TEST_CASE("a model needs an import, and a metadata key comes once") {
  onnx::ModelProto model = ModelOf("g () => () { }");
  for (int i = 0; i < 2; ++i) model.add_metadata_props()->set_key("author");
  model.clear_opset_import();
  CHECK(Outcome(ValidateModel(model)) ==
        "error[missing-opset]: the model has no `opset_import`\n"
        "warning[duplicate-name]: metadata `author` is given twice");
}

}  // namespace onnx_deployment_test
