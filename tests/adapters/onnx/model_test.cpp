#include <functional>

#include "support/onnx_text.hpp"
#include "support/small_stack.hpp"

namespace onnx_model_test {

using opvet::DType;
using opvet::onnx::ValidateModel;
using opvet::onnx::ValidateNode;
using support::FromText;
using support::Inferred;
using support::ModelOf;

using Edit = std::function<void(onnx::ModelProto&)>;

/// What is said of y = x + w, after an edit.
std::string After(const Edit& edit) {
  onnx::ModelProto model =
      ModelOf("g (float[N,2] x) => (float[N,2] y) <float[2] w = {1.0, 2.0}> { y = Add(x, w) }");
  edit(model);
  return Inferred(model);
}

onnx::NodeProto& FirstNode(onnx::ModelProto& model) {
  return *model.mutable_graph()->mutable_node(0);
}
onnx::TensorProto& Weight(onnx::ModelProto& model) {
  return *model.mutable_graph()->mutable_initializer(0);
}
onnx::TypeProto& InputType(onnx::ModelProto& model) {
  return *model.mutable_graph()->mutable_input(0)->mutable_type();
}
onnx::TensorShapeProto_Dimension& Batch(onnx::ModelProto& model) {
  return *InputType(model).mutable_tensor_type()->mutable_shape()->mutable_dim(0);
}

void StoreOutside(onnx::TensorProto& tensor, const std::string& location,
                  const std::string& length) {
  tensor.clear_float_data();
  tensor.set_data_location(onnx::TensorProto::EXTERNAL);
  for (const auto& [key, value] : {std::pair{"location", location}, std::pair{"length", length}}) {
    onnx::StringStringEntryProto& entry = *tensor.add_external_data();
    entry.set_key(key);
    entry.set_value(value);
  }
}

TEST_CASE("the habits of real files pass") {
  CHECK(After([](auto& m) { Batch(m).set_dim_value(-1); }) == "float32 [N, 2]");
  CHECK(After([](auto& m) { Batch(m).set_dim_param(""); }) == "float32 [N, 2]");
  CHECK(After([](auto& m) { InputType(m).mutable_tensor_type()->clear_shape(); }) ==
        "float32 [N, 2]");
  CHECK(After([](auto& m) { m.mutable_graph()->mutable_output(0)->clear_type(); }) ==
        "float32 [N, 2]");
  CHECK(After([](auto& m) { FirstNode(m).set_domain("ai.onnx"); }) == "float32 [N, 2]");
  CHECK(After([](auto& m) { m.mutable_opset_import(0)->set_domain("ai.onnx"); }) ==
        "float32 [N, 2]");
  CHECK(After([](auto& m) { StoreOutside(Weight(m), "a/../weights.bin", "8"); }) ==
        "float32 [N, 2]");
}

TEST_CASE("an initializer that is also an input is a default since IR version 4") {
  const std::string graph = "g (float[6] x, int64[1] s = {5}) => () { y = Reshape(x, s) }";
  CHECK(Inferred(ModelOf(graph, 17, 4)) == "float32 [6]");
  CHECK(Inferred(ModelOf(graph, 17, 3)) ==
        "error[dim-mismatch]: node `#0` (Reshape): input `shape` (`s`) [5] holds 5 elements, "
        "expected 6 from `data` (`x`) [6]");
  onnx::ModelProto model = ModelOf(graph);
  model.mutable_graph()->mutable_input(1)->mutable_type()->mutable_tensor_type()->set_elem_type(0);
  CHECK(Inferred(model) == "float32 [6]");
  Weight(model).add_dims(1);
  CHECK(Inferred(model) ==
        "error[declaration-mismatch]: value `s` is declared as unknown [1], but is int64 [1, 1]");
}

TEST_CASE("a model must have its parts") {
  CHECK(Outcome(ValidateModel(onnx::ModelProto())) == "error[malformed-model]: the model is empty");
  CHECK(After([](auto& m) { m.clear_graph(); }) ==
        "error[malformed-model]: the model has no graph");
  CHECK(After([](auto& m) { m.clear_ir_version(); }) ==
        "error[malformed-model]: the model has no `ir_version`");
  CHECK(After([](auto& m) { m.clear_opset_import(); }) ==
        "error[missing-opset]: node `#0` (Add): domain `ai.onnx` is not imported\n"
        "  help: add it to the model's `opset_import`");
  CHECK(After([](auto& m) { m.mutable_opset_import(0)->set_version(0); }) ==
        "error[out-of-range]: opset `ai.onnx` is 0, expected >= 1");
  CHECK(After([](auto& m) { InputType(m).Clear(); }) ==
        "error[malformed-model]: input `x` has no type");
  CHECK(After([](auto& m) { InputType(m).mutable_tensor_type()->set_elem_type(99); }) ==
        "error[unknown-dtype]: input `x` has the data type 99, expected in [1, 26]");
  CHECK(After([](auto& m) { Batch(m).set_dim_value(-2); }) ==
        "error[negative-size]: input `x` [-2, 2] has -2 at axis 0, expected >= 0");
  CHECK(
      After([](auto& m) { Batch(m).set_dim_value(INT64_MAX); }) ==
      "error[overflow]: input `x` [9223372036854775807, 2] makes the element count overflow int64");
  CHECK(After([](auto& m) { FirstNode(m).clear_op_type(); }) ==
        "error[empty-name]: node `#0`: has no `op_type`");
}

TEST_CASE("an initializer's data must match its dims") {
  CHECK(After([](auto& m) { Weight(m).add_float_data(3); }) ==
        "error[bad-tensor-data]: initializer `w` float32 [2] has 3 values in `float_data`, "
        "expected 2");
  CHECK(
      After([](auto& m) {
        Weight(m).clear_float_data();
        Weight(m).set_raw_data("1234567");
      }) ==
      "error[bad-tensor-data]: initializer `w` float32 [2] has 7 bytes in `raw_data`, expected 8");
  CHECK(After([](auto& m) { Weight(m).add_int64_data(1); }) ==
        "error[bad-tensor-data]: initializer `w` float32 [2] has data in `int64_data`, expected it "
        "only in `float_data`");
  CHECK(After([](auto& m) { Weight(m).set_dims(0, -1); }) ==
        "error[negative-size]: initializer `w` [-1] has -1 at axis 0, expected >= 0");
  CHECK(After([](auto& m) { Weight(m).clear_data_type(); }) ==
        "error[unknown-dtype]: initializer `w` has the data type 0, expected in [1, 26]");
  CHECK(After([](auto& m) { StoreOutside(Weight(m), "", ""); }) ==
        "error[bad-tensor-data]: initializer `w` is stored in a side file, but has no `location`");
  CHECK(After([](auto& m) { StoreOutside(Weight(m), "a/../../w", ""); }) ==
        "error[bad-tensor-data]: initializer `w` is stored in \"a/../../w\", which is outside the "
        "model's folder");
  CHECK(After([](auto& m) { StoreOutside(Weight(m), "w", "4"); }) ==
        "error[bad-tensor-data]: initializer `w` float32 [2] has 4 bytes in its side file, "
        "expected 8");
}

TEST_CASE("raw data is little-endian, and narrow elements are packed") {
  const auto read = [](int data_type, const std::string& raw) {
    onnx::ModelProto model = ModelOf("g () => () <int8[2] w = {0, 0}> { y = Identity(w) }", 25);
    Weight(model).clear_int32_data();
    Weight(model).set_data_type(data_type);
    Weight(model).set_raw_data(raw);
    return Inferred(model);
  };
  CHECK(read(onnx::TensorProto::INT16, "\xfe\xff\x01\x02") == "int16 [2] = [-2, 513]");
  CHECK(read(onnx::TensorProto::UINT8, "\xfe\x01") == "uint8 [2] = [254, 1]");
  CHECK(read(onnx::TensorProto::FLOAT, std::string("\0\0\xc0\x3f\0\0\0\xc0", 8)) ==
        "float32 [2] = [1.5, -2]");
  CHECK(read(22, "\x21") == "int4 [2]");
}

TEST_CASE("constants of the same bytes keep their own dtypes and dims") {
  onnx::ModelProto model = ModelOf(
      "g () => () { a = Constant <value = int8[2] {0, 0}> () b = Constant <value = uint8[2] {0, "
      "0}> () "
      "c = Constant <value = int8[1,2] {0, 0}> () d = Constant <value = int8[2] {0, 0}> () }");
  for (onnx::NodeProto& node : *model.mutable_graph()->mutable_node()) {
    node.mutable_attribute(0)->mutable_t()->clear_int32_data();
    node.mutable_attribute(0)->mutable_t()->set_raw_data("\xff\x01");
  }
  for (const std::string expected :
       {"int8 [2] = [-1, 1]", "int8 [1, 2] = [-1, 1]", "uint8 [2] = [255, 1]"}) {
    CHECK(Inferred(model) == expected);
    model.mutable_graph()->mutable_node()->RemoveLast();
  }
}

TEST_CASE("a sparse initializer is the dense tensor that it stands for") {
  const auto with_index = [](const std::string& index) {
    return After([&](onnx::ModelProto& m) {
      m.mutable_graph()->clear_initializer();
      onnx::SparseTensorProto& sparse = *m.mutable_graph()->add_sparse_initializer();
      sparse.add_dims(2);
      *sparse.mutable_values() = FromText<onnx::TensorProto>("float[1] w {1.0}");
      *sparse.mutable_indices() = FromText<onnx::TensorProto>(index);
    });
  };
  CHECK(with_index("int64[1] {1}") == "float32 [N, 2]");
  CHECK(with_index("int64[1] {2}") ==
        "error[bad-tensor-data]: initializer `w` [2] has the index 2, expected in [0, 1]");
  CHECK(with_index("int64[2] {0, 1}") ==
        "error[bad-tensor-data]: initializer `w` has the indices int64 [2], expected int64 [1] or "
        "[1, 1]");
}

TEST_CASE("an attribute must be well formed") {
  const auto after = [](const std::function<void(onnx::NodeProto&, onnx::AttributeProto&)>& edit) {
    onnx::ModelProto model = ModelOf("g (float[2] x) => () { y = Flatten <axis = 1> (x) }");
    edit(FirstNode(model), *FirstNode(model).mutable_attribute(0));
    return Inferred(model);
  };
  CHECK(after([](auto& node, auto& a) { *node.add_attribute() = a; }) ==
        "error[duplicate-attribute]: node `#0` (Flatten): attribute `axis` is given twice");
  CHECK(after([](auto&, auto& a) { a.clear_name(); }) ==
        "error[empty-name]: node `#0` (Flatten): has an unnamed attribute");
  CHECK(after([](auto&, auto& a) { a.clear_type(); }) ==
        "error[malformed-model]: node `#0` (Flatten): attribute `axis` has no `type`");
  CHECK(after([](auto&, auto& a) { a.set_f(1); }) ==
        "error[wrong-type]: node `#0` (Flatten): attribute `axis` has a value in `f`, but its "
        "`type` calls for `i`");
  CHECK(after([](auto&, auto& a) { a.set_ref_attr_name("a"); }) ==
        "error[malformed-model]: node `#0` (Flatten): attribute `axis` refers to the attribute `a` "
        "of a function, but is not in one");
  CHECK(after([](auto&, auto& a) { a.clear_i(); }) == "float32 [1, 2]");
}

TEST_CASE("sequences and maps are read from their types") {
  onnx::ModelProto model = ModelOf("g (float[N,2] x) => () { y = Identity(x) }");
  const onnx::TypeProto tensor = InputType(model);
  *InputType(model)
       .mutable_optional_type()
       ->mutable_elem_type()
       ->mutable_sequence_type()
       ->mutable_elem_type() = tensor;
  CHECK(Inferred(model) == "an optional sequence of float32 [?, 2]");
  *InputType(model).mutable_map_type()->mutable_value_type() = tensor;
  FirstNode(model) =
      FromText<onnx::NodeProto>(R"(y = ai.onnx.ml.CastMap <cast_to = "TO_INT64"> (x))");
  CHECK(Inferred(model) == "int64 [...]");
  FirstNode(model) =
      FromText<onnx::NodeProto>(R"(y = ai.onnx.ml.DictVectorizer <int64_vocabulary = [1]> (x))");
  CHECK(Inferred(model) == "float32 [...]");
}

TEST_CASE("the help names the opset that changed an op") {
  CHECK(Inferred(ModelOf("g (float[1] x) => () { y = Squeeze <axes = [0]> (x) }")) ==
        "error[removed-attribute]: node `#0` (Squeeze): attribute `axes` is no longer an attribute "
        "of this op\n"
        "  help: since opset 13 it is the input `axes`");
  CHECK(Inferred(ModelOf("g (float[1] x) => () { y = Gelu(x) }")) ==
        "error[unknown-op]: node `#0` (Gelu): op `Gelu` does not exist in version 17\n"
        "  help: it was added in version 20");
  CHECK(Inferred(ModelOf("g (float[1] x) => () { y = Shape <start = 0> (x) }", 13)) ==
        "error[unknown-attribute]: node `#0` (Shape): attribute `start` is not an attribute of "
        "this op\n"
        "  help: it was added in opset 15");
  CHECK(Inferred(ModelOf("g (float[1,2,3] x, float[1] s) => () { y = GroupNormalization "
                         "<num_groups = 1> (x, s, s) }",
                         18)) ==
        "float32 [1, 2, 3]\n"
        "warning[deprecated-op]: node `#0` (GroupNormalization): ONNX has withdrawn this version "
        "of the op\n"
        "  help: opset 21 replaces it");
}

TEST_CASE("what has no rule is counted, and is no error") {
  const auto unchecked = [](const onnx::ModelProto& model) {
    opvet::Findings findings;
    std::string text = Outcome(ValidateModel(model, &findings));
    for (const auto& node : findings.unchecked) text += ' ' + node.op;
    return text;
  };
  const std::string graph =
      "g (float[2] x) => () { a = local.Mine(x) b = ImageScaler(a) y = Relu(b) }";
  CHECK(unchecked(ModelOf(graph)) == "ok Mine ImageScaler");
  CHECK(unchecked(ModelOf(graph, 28)) ==
        "warning[newer-version]: opset `ai.onnx` is 28, but opvet knows those up to 27, so its "
        "nodes went unchecked Mine ImageScaler Relu");
}

TEST_CASE("a local function is checked for the arguments of each call") {
  const auto with = [](const std::string& call, const std::string& body) {
    return ModelOf(
        "g (float[2,3] x) => () { " + call +
        R"( } <domain: "local", opset_import: ["": 17, "local": 1]> F <at> (a) => (b) { )" + body +
        " }");
  };
  const std::string flatten = "b = Flatten <axis = @at> (a)";
  CHECK(Inferred(with("y = local.F <at = 2> (x)", flatten)) == "float32 [6, 1]");
  CHECK(Inferred(with("y = local.F(x)", flatten)) == "float32 [2, 3]");
  CHECK(Inferred(with("y = local.F <at = 3> (x)", flatten)) ==
        "error[axis-out-of-range]: node `#0/F/#0` (Flatten): attribute `axis` is 3, expected in "
        "[-2, 2] for rank 2");
  CHECK(Inferred(with("y = local.F(x)", "b = local.F(a)")) ==
        "error[recursive-function]: function `F` calls itself");

  // As bytes, since not every ONNX has these fields: a default of 0 for `at`, and overloads.
  onnx::ModelProto model = with("y = local.F(x)", flatten);
  const std::string fallback = FromText<onnx::AttributeProto>("at = 0").SerializeAsString();
  const onnx::FunctionProto plain = model.functions(0);
  model.mutable_functions(0)->clear_attribute();
  REQUIRE(model.mutable_functions(0)->MergeFromString(
      std::string{'\x5a', static_cast<char>(fallback.size())} + fallback + "\x6a\x01v"));
  *model.add_functions() = plain;
  CHECK(Inferred(model) == "float32 [2, 3]");
  REQUIRE(FirstNode(model).MergeFromString("\x42\x01v"));
  CHECK(Inferred(model) == "float32 [1, 6]");
}

TEST_CASE("an engine adds ops and narrows standard ones") {
  opvet::OpRegistry ops = opvet::onnx::StandardOps();
  opvet::OpSchema square("Square");
  square.AddInput("x", DType::kFloat32, "n n");
  square.AddOutput("y", DType::kFloat32, "n n");
  REQUIRE(ops.Add(square, "local").ok());
  REQUIRE(
      ops.Narrow("", "Flatten",
                 [](opvet::OpSchema& op) { op.attrs().GetAttrChecker<int64_t>("axis").AtLeast(1); })
          .ok());
  const onnx::ModelProto model =
      ModelOf("g (float[2,3] x) => () { a = local.Square(x) b = Flatten <axis = 0> (x) }");
  CHECK(Outcome(ValidateModel(model)) == "ok");
  CHECK(Outcome(ValidateModel(model, ops)) ==
        "error[dim-mismatch]: node `#0` (Square): input `x` [2, 3] has 3 at axis 1, expected `n` = "
        "2 from `x` [2, 3]\n"
        "error[out-of-range]: node `#1` (Flatten): attribute `axis` is 0, expected >= 1");
}

TEST_CASE("ValidateNode checks one node and gives its outputs") {
  const auto check = [](const std::string& node, int64_t opset,
                        const std::vector<opvet::ValueSpec>& inputs) {
    return Outcome(ValidateNode(FromText<onnx::NodeProto>(node), opset, inputs));
  };
  const opvet::ValueSpec x(DType::kFloat32, {"N", 4});
  CHECK(check("y = Mul(x, x)", 17, {x, x}) == "[float32 [N, 4]]");
  CHECK(check("a, b = Split <axis = 1> (x)", 17, {x}) == "[float32 [N, 2], float32 [N, 2]]");
  CHECK(check("y = Clip(x, , m)", 17, {x, {}, {DType::kFloat32, {}}}) == "[float32 [N, 4]]");
  CHECK(check("y = If(c) <then_branch = a () => (t) { t = Not(c) }, else_branch = b () => (e) { e "
              "= Not(outer) }>",
              17, {{DType::kBool, {}}}) == "[bool [...]]");
  CHECK(check("y = Flatten <axis = 3> (x)", 17, {x}) ==
        "error[axis-out-of-range]: node `#0` (Flatten): attribute `axis` is 3, expected in [-2, 2] "
        "for rank 2");
  CHECK(check("y = Mul(x, x)", 17, {x}) ==
        "error[bad-argument]: `inputs` has 1 element, expected 2, one for each input of the node");
}

/// A model whose subgraphs nest `depth` deep.
onnx::ModelProto Nested(int depth) {
  onnx::ModelProto model = ModelOf("g () => () { }");
  onnx::GraphProto* graph = model.mutable_graph();
  for (int i = 0; i < depth; ++i) {
    onnx::NodeProto& node = *graph->add_node() =
        FromText<onnx::NodeProto>("y = local.Run <body = b () => () { }> ()");
    graph = node.mutable_attribute(0)->mutable_g();
  }
  return model;
}

TEST_CASE("ParseModel says why bytes are no model") {
  const auto parse = [](const std::string& bytes) {
    onnx::ModelProto model;
    model.set_doc_string("kept");
    opvet::Report report = opvet::onnx::ParseModel(bytes, &model);
    CHECK((model.doc_string() == "kept") == !report.ok());
    return Outcome(report.ok() ? ValidateModel(model) : report);
  };
  CHECK(parse("") == "error[malformed-model]: the file is empty");
  CHECK(parse("version https://git-lfs.github.com/spec/v1\n") ==
        "error[malformed-model]: the file is a Git LFS pointer, not an ONNX model\n"
        "  help: fetch the model with `git lfs pull`");
  CHECK(
      parse("<!DOCTYPE html><html>") ==
      "error[malformed-model]: the file is not an ONNX model: it starts with \"<!DOCTYPE html><\"");
  const std::string whole = Nested(1).SerializeAsString();
  CHECK(parse(whole.substr(0, 20)) ==
        "error[malformed-model]: the file is truncated or damaged: it does not hold a whole ONNX "
        "model");
  CHECK(parse(Nested(64).SerializeAsString()) == "ok");
  for (const int depth : {65, 500}) {
    CHECK(parse(Nested(depth).SerializeAsString()) ==
          "error[limit-exceeded]: subgraphs nest more than 64 deep");
  }
}

TEST_CASE("the stated stack holds subgraphs and functions that nest to the limit") {
  const std::string conv = "y0 = Conv <strides = [2, 2]> (x, w)";
  std::string branches = conv;
  std::string functions;
  for (int depth = 1; depth <= 64; ++depth) {
    branches = fmt::format(
        "y{0} = If(c) <then_branch = t () => (y{1}) {{ {2} }}, else_branch = e () => (z) {{ z = "
        "Relu(x) }}>",
        depth, depth - 1, branches);
    functions += fmt::format(
        R"(<domain: "local", opset_import: ["": 17, "local": 1]> F{} (x, w) => (y0) {{ {} }})",
        depth, depth == 1 ? conv : fmt::format("y0 = local.F{}(x, w)", depth - 1));
  }
  for (const std::string& rest : {branches + '}', "y = local.F64(x, w) }" + functions}) {
    const std::string bytes =
        ModelOf("g (float[n,3,8,8] x, float[4,3,3,3] w, bool c) => () {" + rest)
            .SerializeAsString();
    support::OnSmallStack([&] {
      onnx::ModelProto model;
      CHECK(Outcome(opvet::onnx::ParseModel(bytes, &model)) == "ok");
      CHECK(Outcome(ValidateModel(model)) == "ok");
    });
  }
}

}  // namespace onnx_model_test
