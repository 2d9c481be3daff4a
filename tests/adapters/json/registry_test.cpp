#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "opvet/adapters/json.hpp"
#include "opvet/compatibility.hpp"
#include "opvet/graph.hpp"
#include "opvet/testing.hpp"
#include "support/host_tensor.hpp"
#include "support/outcome.hpp"
#include "support/random_schemas.hpp"

namespace registry_test {

using opvet::DType;
using opvet::OpRegistry;
using opvet::OpSchema;
using opvet::ParseRegistry;
using support::Pad;
using Ints = std::vector<int>;

OpRegistry RegistryOf(const OpSchema& op) {
  OpRegistry registry;
  registry.Add(op).OrThrow();
  return registry;
}

/// It has every part of the format that needs no lambda.
OpSchema Everything() {
  OpSchema op("op", "Does \"it\" all.");
  op.AddTypeVar("T", opvet::kFloatingTypes | DType::kInt8);
  op.AddTypeVar("S", DType::kBool).AddTypeVar("S", opvet::kAllTypes, opvet::ValueKind::kSequence);
  op.AddInput("splits", opvet::kIndexTypes, "_").CountFrom("N").ReadsElements();
  op.AddInput("x", "T", "n *window")
      .Doc("the data")
      .Must(opvet::Contiguous() || !opvet::StrideIs(-1, 1), opvet::AlignedTo(16),
            opvet::OnDevice({"cuda", 1}), opvet::ElementCountIs(opvet::AtMost(4096)));
  op.AddInput("rest", "S").Variadic(2).Optional().Heterogeneous();
  op.AddOutput("y", "T", "n").AsIntermediate();
  op.AddAttr<uint8_t>("N", "how many").AtLeast(1).Alias("count");
  op.AddAttr<std::array<int, 2>>("window").SetDefault({1, 2}).AllowSingle(2).GreaterThan(
      Ints{0, 1});
  op.AddAttr<DType>("T").EnumCodes({{5, DType::kFloat32}}).EnumNames({{"fp", DType::kFloat32}});
  op.AddAttr<std::vector<Pad>>("pads")
      .EnumNames({{"SAME", Pad::kSame}, {"VALID", Pad::kValid}})
      .SetDefault({Pad::kValid});
  op.AddAttr<float>("eps")
      .SetDefault(1e-5)
      .Must(opvet::Between(0, 0.1F) && opvet::Finite())
      .SupportTensor();
  op.AddAttr<double>("limit").SetDefault(-std::numeric_limits<double>::infinity()).AsQuant();
  op.AddAttr<opvet::Scalar>("fill")
      .SetDefault(opvet::Scalar::Complex(1, 2))
      .Deprecated("do without");
  op.AddAttr<uint64_t>("seed").Optional().AtMost(UINT64_MAX - 1).AsExtra();
  op.attrs().RecordExplicitCheckerNum();
  op.AddAttr<std::vector<std::string>>("names").Optional().Must(opvet::Unique() &&
                                                                opvet::Each(opvet::NonEmpty()));
  op.AddAttr<Ints>("tile").Optional().Must(opvet::InEnum({Ints{1, 1}, Ints{2, 4}}));
  op.AddAttr<opvet::Graph>("body").Optional();
  op.attrs()
      .MutuallyExclusive({"seed", "tile"})
      .AllOrNone({"names", "tile"})
      .Removed("old", "use `N`");
  op.attrs().AllowUnknownPrefix("_").AllowText().Strict();
  return op.SameDevice({"x", "rest"}).AddTag("core").AsMutating();
}

/// The JSON, the compatibility both ways, and the whole report of each case.
void CheckRoundTrip(const OpSchema& op, uint64_t seed) {
  const OpRegistry registry = RegistryOf(op);
  const std::string json = opvet::ToJson(registry);
  const opvet::Result<OpRegistry> loaded = ParseRegistry(json);
  REQUIRE_MESSAGE(loaded.ok(), json, Outcome(loaded.report()));
  CHECK(opvet::ToJson(*loaded) == json);
  CHECK(opvet::CheckCompatible(registry, *loaded).ToString().empty());
  CHECK(opvet::CheckCompatible(*loaded, registry).ToString().empty());
  const OpSchema& again = **loaded->Find("op");
  const opvet::OpCases cases = opvet::GenerateCases(op, {seed, 200});
  REQUIRE(cases.size() == 200);
  for (const opvet::OpCase& c : cases) {
    const std::string expected = Outcome(op.Validate(c.inputs, c.attrs));
    const std::string actual = Outcome(again.Validate(c.inputs, c.attrs));
    // Only the name of an enum's C++ type is lost.
    if (actual != expected && expected.find("Pad`") == std::string::npos)
      FAIL(c.ToString(), "\n", expected, "\n", actual);
  }
}

TEST_CASE("a registry without lambdas survives the round trip, and gives the same verdicts") {
  CheckRoundTrip(Everything(), 1);
  opvet::detail::Random random(3);
  for (uint64_t round = 0; round < 12; ++round)
    CheckRoundTrip(support::SchemaPlan(&random).Build(), round);
}

TEST_CASE("the file that 0.2.0 wrote opens whole") {
  const std::string stored = R"json({"version": 1, "ops": [{
    "name": "op",
    "doc": "Does \"it\" all.",
    "type_vars": {"S": {"tensor": ["bool"], "sequence": ["all"]}, "T": ["floating", "int8"]},
    "inputs": [
      {"name": "splits", "type": ["int32", "int64"], "shape": "_", "count_from": "N",
       "reads_elements": true},
      {"name": "x", "type": "T", "shape": "n *window",
       "must": [{"any_of": [{"contiguous": true}, {"not": {"stride": {"axis": -1,
       "is": 1}}}]}, {"aligned_to": 16}, {"device": "cuda:1"},
       {"element_count": {"at_most": 4096}}], "doc": "the data"},
      {"name": "rest", "type": "S", "optional": true, "variadic": 2, "heterogeneous": true}],
    "outputs": [{"name": "y", "type": "T", "shape": "n", "intermediate": true}],
    "attributes": [
      {"name": "N", "type": "uint8", "must": [{"at_least": 1}], "aliases": ["count"],
       "doc": "how many"},
      {"name": "window", "type": "int32[2]", "default": [1, 2],
       "must": [{"greater_than": [0, 1]}], "allow_single": 2},
      {"name": "T", "type": "dtype", "names": [["fp", "float32"]], "codes": [[5, "float32"]]},
      {"name": "pads", "type": "enum[]", "names": [["SAME", 0], ["VALID", 1]],
       "default": ["VALID"]},
      {"name": "eps", "type": "float32", "default": 1e-05,
       "must": [{"all_of": [{"between": [0, 0.1]}, {"finite": true}]}], "support_tensor": true},
      {"name": "limit", "type": "float64", "default": "-inf", "quant": true},
      {"name": "fill", "type": "scalar", "default": {"real": 1.0, "imag": 2.0},
       "deprecated": "do without"},
      {"name": "seed", "type": "uint64", "optional": true,
       "must": [{"at_most": 18446744073709551614}], "extra": true},
      {"name": "names", "type": "string[]", "optional": true,
       "must": [{"all_of": [{"unique": true}, {"each": {"non_empty": true}}]}]},
      {"name": "tile", "type": "int32[]", "optional": true,
       "must": [{"one_of": [[1, 1], [2, 4]]}]},
      {"name": "body", "type": "object", "host_type": "graph", "optional": true}],
    "rules": [{"mutually_exclusive": ["seed", "tile"]}, {"all_or_none": ["names", "tile"]}],
    "removed": {"old": "use `N`"},
    "allow_unknown_prefixes": ["_"],
    "allow_text": true,
    "strict": true,
    "explicit_attributes": 8,
    "same_device": [["x", "rest"]],
    "tags": ["core"],
    "mutating": true}]})json";
  CHECK(nlohmann::json::parse(opvet::ToJson(ParseRegistry(stored).OrThrow())) ==
        nlohmann::json::parse(stored));
  CHECK(Outcome(opvet::CheckCompatible(RegistryOf(Everything()),
                                       ParseRegistry(stored).OrThrow())) == "ok");
}

TEST_CASE("a loaded schema checks a host's tensors, and normalises its attributes") {
  const OpRegistry loaded = ParseRegistry(opvet::ToJson(RegistryOf(Everything()))).OrThrow();
  const OpSchema& op = **loaded.Find("op");
  const support::HostTensor splits{DType::kInt32, {1}};
  const support::HostTensor x{DType::kFloat32, {3, 2, 2}, {8, 2, 1}};
  opvet::AttributeMap attrs = {{"count", "1"}, {"T", 5}, {"window", "2"}, {"pads", "(SAME, 1)"}};
  CHECK(Outcome(op.Validate({splits, x}, attrs)) ==
        Outcome(Everything().Validate({splits, x}, attrs)));
  CHECK(op.Validate({splits, x}, attrs).report().error_count() == 3);
  CHECK(Outcome(op.attrs().Normalize(&attrs)) == "ok");
  CHECK(attrs.ToString() ==
        R"({N: 1, T: float32, eps: 1e-05, fill: (1+2j), limit: -inf, pads: ["SAME", "VALID"], )"
        "window: [2, 2]}");
}

TEST_CASE("versions, domains and retirements are kept") {
  OpRegistry registry;
  registry.Add(OpSchema("a"), "acme", 1).OrThrow();
  registry.Retire("acme", "a", 4, "use `b`").OrThrow();
  const OpRegistry loaded = ParseRegistry(opvet::ToJson(registry)).OrThrow();
  CHECK(loaded.Has("acme", "a", 3));
  CHECK(Outcome(loaded.Find("acme", "a", 4).report()) ==
        "error[unknown-op]: op `a` was retired in version 4\n"
        "  help: use `b`");
  CHECK(opvet::ToJson(OpRegistry()) == "{\n  \"version\": 1,\n  \"ops\": []\n}\n");
}

TEST_CASE("a lambda is opaque: the rest is checked, and the node counts as unchecked") {
  OpSchema op("op");
  op.AddInput("x", DType::kFloat32, "n");
  op.AddOutput("y", DType::kFloat32, "n");
  OpSchema with_rule = op;
  op.AddAttr<int>("k").Optional().Must(opvet::AtLeast(0) &&
                                       !opvet::Satisfies([](int k) { return k == 3; }, "three"));
  with_rule.SetShapeRule([](opvet::ShapeContext&) {});
  for (const OpSchema& schema : {op, with_rule}) {
    const std::string json = opvet::ToJson(RegistryOf(schema));
    const opvet::Result<OpRegistry> loaded = ParseRegistry(json);
    CHECK(loaded.report().warning_count() == 1);
    CHECK(opvet::ToJson(*loaded) == json);
    opvet::Graph graph;
    graph.AddInput("x", {DType::kFloat32, {2}});
    graph.AddNode("node", "op", {"x"}, {"y"});
    opvet::Findings findings;
    CHECK(Outcome(opvet::Verifier(opvet::Dialect("d", &*loaded)).Verify(graph, &findings)) == "ok");
    CHECK(findings.unchecked.size() == 1);
    CHECK(findings.Find("y")->ToString() == "float32 [2]");
  }
  const opvet::Result<OpRegistry> loaded = ParseRegistry(opvet::ToJson(RegistryOf(op)));
  CHECK(Outcome(loaded.report()) ==
        "warning[check-skipped]: `ops[0].attributes[0].must[0].all_of[1].not.opaque` is \"three\", "
        "a check that JSON cannot hold, so it will not run");
  CHECK(Outcome((*loaded->Find("op"))->attrs().Validate({{"k", 3}})) == "ok");
  CHECK(Outcome((*loaded->Find("op"))->attrs().Validate({{"k", -1}})) ==
        "error[out-of-range]: op: attribute `k` is -1, expected >= 0 and not three");
}

std::string ReadOp(const std::string& members) {
  return Outcome(
      ParseRegistry(R"({"version": 1, "ops": [{"name": "op", )" + members + "}]}").report());
}

std::string ReadAttr(const std::string& members) {
  return ReadOp(R"("attributes": [{"name": "a", )" + members + "}]");
}

TEST_CASE("the short forms that a person types") {
  const OpRegistry typed =
      ParseRegistry(
          "\xEF\xBB\xBF"
          R"({"version": 1.0, "ops": [{"name": "op", "doc": null, "type_vars": {"T": "floating"},
      "inputs": [{"name": "x", "type": "half", "variadic": true}],
      "attributes": [{"name": "a", "type": "int[]", "must": {"size": 2, "at_least": 1}}]}]})")
          .OrThrow();
  CHECK(Outcome((*typed.Find("op"))->Validate({{DType::kFloat32, {}}}, {{"a", {0, 1}}})) ==
        "error[out-of-range]: op: attribute `a[0]` is 0, expected >= 1\n"
        "error[dtype-not-allowed]: op: input `x[0]` has dtype float32, expected float16");
}

TEST_CASE("a document that is wrong as a whole names the cause") {
  const auto read = [](const std::string& text) { return Outcome(ParseRegistry(text).report()); };
  CHECK(read(R"({"version": 1, "ops": [{"na)") ==
        "error[bad-json]: the text is not JSON in UTF-8: parse error at line 1, column 28: syntax "
        "error while parsing object key - invalid string: missing closing quote; last read: "
        "'\"na'; expected string literal");
  CHECK(read(std::string(100000, '[')) ==
        "error[limit-exceeded]: the JSON nests more than 1000 deep");
  CHECK(read(R"({"version": 2, "operators": {}})") ==
        "error[unsupported-version]: `version` is 2, expected 1\n"
        "  help: this is the version of the format, and a newer opvet wrote it");
  CHECK(read(R"({"version": "1", "op": []})") ==
        "error[unknown-key]: `op` is not a known key\n"
        "  help: did you mean `ops`?\n"
        "error[wrong-type]: `version` is \"1\" (a string), expected an integer that fits int64");
  CHECK(read("[]") == "error[wrong-type]: `document` is a list, expected an object");
  CHECK(read("{}") ==
        "error[missing-key]: `version` is missing\n"
        "error[missing-key]: `ops` is missing");
  std::string deep;
  for (int i = 0; i < 70; ++i) deep += R"({"not": )";
  CHECK(
      ParseRegistry(
          R"({"version": 1, "ops": [{"name": "op", "attributes": [{"name": "a", "type": "int", "must": )" +
          deep + "{}" + std::string(70, '}') + "}]}]}")
          .report()[0]
          .message == "nests checks more than 64 deep");
}

TEST_CASE("a fault has its path, and a suggestion") {
  CHECK(ReadOp(R"("input": [])") ==
        "error[unknown-key]: `ops[0].input` is not a known key\n"
        "  help: did you mean `inputs`?");
  CHECK(
      ReadOp(
          R"("type_vars": {"Tx": ["flaot32", "floatin"]}, "inputs": [{"name": "x", "type": "TX", "shape": [1, 2]}, {"name": "y"}])") ==
      "error[unknown-dtype]: `ops[0].type_vars.Tx[0]` is \"flaot32\", expected the name of a "
      "dtype\n"
      "  help: did you mean `float32`?\n"
      "error[unknown-dtype]: `ops[0].type_vars.Tx[1]` is \"floatin\", expected the name of a "
      "dtype\n"
      "  help: did you mean `floating`?\n"
      "error[unknown-dtype]: `ops[0].inputs[0].type` is \"TX\", expected a name in `type_vars`, or "
      "a dtype\n"
      "  help: did you mean `Tx`?\n"
      "error[wrong-type]: `ops[0].inputs[0].shape` is a list, expected a pattern, such as \"batch "
      "3 h w\"\n"
      "error[missing-key]: `ops[0].inputs[1].type` is missing");
  CHECK(ReadOp(R"("retired": "", "inputs": 3)") ==
        "error[unknown-key]: `ops[0].inputs` is not a known key\n"
        "  help: the keys are `name`, `domain`, `since`, `retired`");
  CHECK(ReadAttr(R"("type": "strng")") ==
        "error[not-in-enum]: `ops[0].attributes[0].type` is \"strng\", expected a type, such as "
        "\"int64\", \"float32[]\" or \"string\"\n"
        "  help: did you mean `string`?");
  CHECK(ReadAttr(R"("type": "int[x]")") ==
        "error[not-in-enum]: `ops[0].attributes[0].type` is \"int[x]\", expected a type, such as "
        "\"int64\", \"float32[]\" or \"string\"");
  CHECK(
      ReadAttr(
          R"("type": "int", "must": [{"at_leest": 1}, {"between": [1]}, {"at_most": "8"}, {"any_of": []}])") ==
      "error[unknown-key]: `ops[0].attributes[0].must[0].at_leest` is not a known key\n"
      "  help: did you mean `at_least`?\n"
      "error[wrong-type]: `ops[0].attributes[0].must[1].between` is a list, expected [low, high]\n"
      "error[wrong-type]: `ops[0].attributes[0].must[2].at_most` is \"8\" (a string), expected an "
      "integer\n"
      "error[wrong-length]: `ops[0].attributes[0].must[3].any_of` is empty, expected a check");
  CHECK(ReadAttr(R"("type": "string", "must": {"multiple_of": 2}, "allow_single": 2)") ==
        "error[unknown-key]: `ops[0].attributes[0].must.multiple_of` is not a known key\n"
        "  help: the keys are `less_than`, `at_most`, `equal_to`, `at_least`, `greater_than`, "
        "`between`, `one_of`, `size`, `non_empty`, `all_of`, `any_of`, `not`, `opaque`\n"
        "error[bad-definition]: `ops[0].attributes[0].allow_single` is only for a list");
  CHECK(ReadAttr(R"("type": "enum", "names": [["SAME", 0]], "default": "same")") ==
        "error[not-in-enum]: `ops[0].attributes[0].default` is \"same\", expected \"SAME\"\n"
        "  help: did you mean \"SAME\"?");
  CHECK(
      ReadAttr(R"("type": "enum")") ==
      "error[missing-key]: `ops[0].attributes[0].names` is missing or empty, but an enum needs it");
}

TEST_CASE("a schema that contradicts itself names the cause") {
  CHECK(
      ReadAttr(R"("type": "int", "default": 0, "must": {"at_least": 1})") ==
      "error[bad-definition]: `ops[0].attributes[0]` (`a`) has a default that is 0, expected >= 1");
  CHECK(ReadAttr(R"("type": "int8", "default": 300)") ==
        "error[bad-definition]: `ops[0].attributes[0]` (`a`) has a default that is 300, expected "
        "an integer in [-128, 127]");
  CHECK(ReadAttr(R"("type": "int", "must": {"at_least": 5, "at_most": 2})") ==
        "error[bad-definition]: `ops[0].attributes[0].must` needs <= 2 and >= 5, which nothing "
        "meets");
  CHECK(ReadAttr(R"("type": "int[2]", "must": {"size": 3})") ==
        "error[bad-definition]: `ops[0].attributes[0].must` needs length 3, which nothing meets");
  CHECK(
      ReadOp(
          R"("inputs": [{"name": "x", "type": "bool", "shape": "n +", "count_from": "N"}, {"name": "x2", "type": []}])") ==
      "error[bad-pattern]: `ops[0].inputs[0]` (`x`) has the pattern \"n +\", expected a name, a "
      "number or `(` at offset 2\n"
      "error[bad-definition]: `ops[0].inputs[1]` (`x2`) allows no dtype\n"
      "error[bad-definition]: `ops[0].inputs[0]` (`x`) is counted by `N`, which is no integer "
      "attribute");
  CHECK(
      ReadOp(
          R"("attributes": [{"name": "a", "type": "int"}, {"name": "b", "type": "int"}], "rules": [{"mutually_exclusive": ["a", "b"]}])") ==
      "error[bad-definition]: `ops[0].attributes[0]` (`a`) excludes `b`, but must be given with "
      "it");
  CHECK(
      ReadOp(
          R"("type_vars": {"T": "half"}, "attributes": [{"name": "T", "type": "dtype", "must": {"one_of": ["int8"]}}])") ==
      "error[bad-definition]: `ops[0].attributes[0]` (`T`) needs int8 and float16, which nothing "
      "meets");
  CHECK(ReadOp(R"("attributes": [{"name": "N", "type": "int", "must": {"at_most": 2}}],
      "inputs": [{"name": "x", "type": "bool", "count_from": "N", "variadic": 3, "must": {"element_count": {"less_than": 0}}}])") ==
        "error[bad-definition]: `ops[0].attributes[0]` (`N`) needs <= 2 and >= 3, which nothing "
        "meets\n"
        "error[bad-definition]: `ops[0].inputs[0]` (`x`) needs < 0, which nothing meets");
  CHECK(ReadOp(R"("doc": ""}, {"name": "op")") ==
        "error[bad-definition]: `ops[1]` (`op`) is registered twice for version 0");
  CHECK(
      ReadOp(
          R"("inputs": [{"name": "x", "type": "bool", "shape": "n"}], "outputs": [{"name": "y", "type": "bool", "shape": "m"}])") ==
      "warning[bad-definition]: `ops[0].outputs[0]` (`y`) has the size `m`, which no input or "
      "attribute binds\n"
      "  help: write `_` for a size that is not known");
}

}  // namespace registry_test
