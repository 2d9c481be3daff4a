// Wraps each ATen call of the corpus in a program of one node, and compares the verdict with that
// of PyTorch's CPU kernels.
#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "conformance/support/corpus.hpp"
#include "opvet/adapters/torch_export.hpp"
#include "support/pt2_builder.hpp"

namespace {

using conformance::Json;
namespace pt2 = support::pt2;

const std::map<std::string, int> kDTypes = {
    {"uint8", 1},       {"int8", 2},    {"int16", 3},    {"int32", 4},     {"int64", 5},
    {"float16", 6},     {"float32", 7}, {"float64", 8},  {"complex32", 9}, {"complex64", 10},
    {"complex128", 11}, {"bool", 12},   {"bfloat16", 13}};
const std::map<std::string, int> kFormats = {{"contiguous_format", 1},
                                             {"channels_last", 2},
                                             {"channels_last_3d", 3},
                                             {"preserve_format", 4}};

class OneCall {
 public:
  /// A size of null in `results` is one that only the data decides.
  OneCall(const Json& call, const Json& results) {
    const std::string op = call.at("op");
    Json node = {{"name", "call"},
                 {"inputs", Json::array()},
                 {"outputs", Json::array()},
                 {"metadata", Json::object()}};
    node["target"] = "torch.ops.aten." + op + (op.find('.') == std::string::npos ? ".default" : "");
    for (const auto& [name, value] : call.at("args").items()) {
      node["inputs"].push_back({{"name", name}, {"arg", Argument(value, name)}});
    }
    side_ = "outputs";
    for (const Json& result : results) node["outputs"].push_back(Argument(result, "tensors"));
    graph_.json["nodes"].push_back(node);
  }

  opvet::Report Validate(opvet::Findings* findings = nullptr) const {
    pt2::ProgramJson json(graph_);
    json.model["verifiers"] = {"TRAINING"};
    const std::string no_state = json.weights.dump();
    const auto program = opvet::torch_export::ParseProgram({json.model.dump(), no_state, no_state});
    return program.ok() ? opvet::torch_export::ValidateProgram(*program, findings)
                        : program.report();
  }

 private:
  Json Tensor(const Json& spec) {
    const std::string name = 't' + std::to_string(graph_.json["tensor_values"].size());
    std::vector<int64_t> sizes;
    for (const Json& size : spec.at("shape"))
      sizes.push_back(size.is_null() ? 1 : size.get<int64_t>());
    Json& meta = graph_.json["tensor_values"][name] =
        pt2::Meta(sizes, kDTypes.at(spec.at("dtype")));
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
      if (spec["shape"][axis].is_null()) meta["sizes"][axis] = pt2::Expression("Symbol('u0')");
    }
    graph_.json[side_].push_back(pt2::Tensor(name));
    return pt2::One("name", name);
  }

  Json List(const Json& list, const std::string& name) {
    Json items = Json::array();
    const bool may_hold_none = name == "indices" && !list.empty() && !list[0].is_number();
    if (!may_hold_none && !(list.empty() ? name == "tensors" : list[0].is_object())) {
      return pt2::One(Tag(list.empty() ? Json(0) : list[0]) + 's', list);
    }
    for (const Json& item : list)
      items.push_back(may_hold_none ? Argument(item, "") : Tensor(item));
    return pt2::One(may_hold_none ? "as_optional_tensors" : "as_tensors", items);
  }

  static std::string Tag(const Json& literal) {
    if (literal.is_number()) return literal.is_number_float() ? "as_float" : "as_int";
    if (literal.is_boolean()) return "as_bool";
    return literal == "Infinity" || literal == "-Infinity" || literal == "NaN" ? "as_float"
                                                                               : "as_string";
  }

  Json Argument(const Json& value, const std::string& name) {
    if (value.is_null()) return pt2::One("as_none", true);
    if (value.is_array()) return List(value, name);
    if (!value.is_object()) return pt2::One(Tag(value), value);
    if (value.contains("shape")) return pt2::One("as_tensor", Tensor(value));
    if (value.contains("dtype")) return pt2::One("as_scalar_type", kDTypes.at(value["dtype"]));
    if (value.contains("layout")) return pt2::One("as_layout", 7);
    if (value.contains("memory_format")) {
      return pt2::One("as_memory_format", kFormats.at(value["memory_format"]));
    }
    return pt2::One("as_device", {{"type", "cpu"}, {"index", nullptr}});
  }

  pt2::GraphJson graph_;
  std::string side_ = "inputs";
};

/// Calls `edit` on each tensor among the results.
template <typename Edit>
void ForEachTensor(Json* results, const Edit& edit) {
  if (results->is_object()) return edit(results);
  for (Json& result : *results) ForEachTensor(&result, edit);
}

/// A result with one size or its dtype changed must be refused.
void ScoreWrongResults(const Json& call, conformance::Score* score) {
  Json results = call.at("results");
  ForEachTensor(&results, [&](Json* tensor) {
    const auto record = [&](const std::string& group, Json* field, const Json& wrong) {
      const Json right = std::exchange(*field, wrong);
      score->Record(group, !OneCall(call, results).Validate().ok(), call.dump());
      *field = right;
    };
    for (Json& size : (*tensor)["shape"])
      record("a wrong size, refused", &size, size.get<int64_t>() + 1);
    Json& dtype = (*tensor)["dtype"];
    record("a wrong dtype, refused", &dtype, dtype == "float32" ? "float64" : "float32");
  });
}

void ScoreCall(const Json& call, conformance::Score* score) {
  if (!call.at("valid")) {
    Json results = call.at("like");
    ForEachTensor(&results, [](Json* tensor) {
      for (Json& size : (*tensor)["shape"]) size = nullptr;
    });
    score->Record("invalid, refused", !OneCall(call, results).Validate().ok(), call.dump());
    return;
  }
  opvet::Findings findings;
  const opvet::Report report = OneCall(call, call.at("results")).Validate(&findings);
  score->Record("valid, accepted", report.ok(), call.dump() + '\n' + report.ToString());
  score->Record("valid, with a rule", findings.unchecked.empty(), call.dump());
  if (report.ok() && findings.unchecked.empty()) ScoreWrongResults(call, score);
}

}  // namespace

int main(int argc, char** argv) {
  conformance::Score score;
  for (const Json& call :
       conformance::ReadJsonLines(conformance::CorpusFrom(argc, argv) / "aten/calls.jsonl")) {
    ScoreCall(call, &score);
  }
  return score.Finish("ATen calls");
}
