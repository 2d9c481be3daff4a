// Runs opvet-check's reader over the corpus of exported programs.
// Needs: zip
#include <algorithm>
#include <map>
#include <string>

#include "conformance/support/corpus.hpp"
#include "opvet-check/archive.cpp"
#include "opvet-check/pt2.cpp"

namespace {

using conformance::Json;

const std::map<std::string, std::string> kCodeOfFault = {
    {"bad_metadata", "bad-metadata"},
    {"bad_range", "empty-range"},
    {"buffer_missing", "not-stored"},
    {"constant_input_mismatch", "signature-mismatch"},
    {"constant_missing", "not-stored"},
    {"disallowed_op", "kind-not-allowed"},
    {"duplicate_name", "duplicate-name"},
    {"gradient_target", "bad-target"},
    {"input_count", "signature-mismatch"},
    {"input_name", "signature-mismatch"},
    {"input_order", "signature-mismatch"},
    {"missing_field", "missing-key"},
    {"missing_metadata", "missing-metadata"},
    {"module_call_graph", "undefined-value"},
    {"mutable_op", "not-functional"},
    {"mutation_target", "bad-target"},
    {"non_core_op", "missing-tag"},
    {"non_persistent_in_weights", "stored-mismatch"},
    {"output_count", "signature-mismatch"},
    {"output_kind_order", "signature-order"},
    {"output_name", "signature-mismatch"},
    {"output_order", "signature-mismatch"},
    {"parameter_missing", "not-stored"},
    {"parameter_not_flagged", "stored-mismatch"},
    {"payload_missing", "bad-payload"},
    {"schema_version", "unknown-schema-version"},
    {"subgraph_arity", "wrong-input-count wrong-output-count"},
    {"undefined_value", "undefined-value"},
    {"unknown_dialect", "unknown-dialect"},
    {"unknown_op", "unknown-op"},
    {"use_before_def", "use-before-definition"},
    {"weight_mismatch", "stored-mismatch"},
};

/// Every error has the fault's code, and one has its subject. For an op, that is the node.
bool IsRefusedFor(const opvet::Report& report, const std::string& fault,
                  const std::string& subject) {
  const auto has_code = [&](const opvet::Diagnostic& d) {
    return kCodeOfFault.at(fault).find(d.code) != std::string::npos;
  };
  const bool is_of_op = fault.substr(fault.size() - 3) == "_op";
  const auto has_subject = [&](const opvet::Diagnostic& d) {
    return (is_of_op ? d.node : d.subject) == subject;
  };
  return !report.ok() && std::all_of(report.begin(), report.end(), has_code) &&
         std::any_of(report.begin(), report.end(), has_subject);
}

void ScoreProgram(const conformance::Path& folder, const Json& row, conformance::Score* score) {
  const std::string file = row.at("file");
  const auto check = [&](const std::string& dialect) {
    return opvet_check::CheckPt2(folder / file, dialect);
  };
  const auto [report, findings, is_readable] = check(row.at("dialect"));
  const std::string detail = file + ": " + report.ToString();
  if (!row.at("valid")) {
    score->Record(row.at("torch") == "accept" ? "own fault, which PyTorch accepts"
                                              : "own fault, which PyTorch refuses",
                  is_readable && IsRefusedFor(report, row.at("fault"), row.at("subject")), detail);
    return;
  }
  score->Record("valid, with no node unchecked",
                report.empty() && findings.unchecked.empty() && check("").report.empty(), detail);
  score->Record("passes ATen only if functional",
                check("aten").report.ok() == row.at("is_functional"), file);
  score->Record("passes Core ATen only if core",
                check("core_aten").report.ok() == row.at("is_core"), file);
}

void ScoreOperator(const Json& row, conformance::Score* score) {
  namespace pt2 = opvet::detail::pt2;
  opvet::Node node;
  pt2::SetTarget(row.at("name").get<std::string>(), pt2::kTableRelease, &node);
  const pt2::OpEntry* entry = pt2::Catalog::Get().Find(node);
  score->Record("operators in the table, with their tags",
                entry != nullptr && entry->Has('m') == row.at("mutable") &&
                    entry->Has('c') == row.at("core") && entry->Has('v') == row.at("view_copy"),
                row.dump());
}

}  // namespace

int main(int argc, char** argv) {
  const conformance::Path folder = conformance::CorpusFrom(argc, argv) / "export";
  conformance::Score score;
  for (const Json& row : conformance::ReadJsonLines(folder / "manifest.jsonl")) {
    ScoreProgram(folder, row, &score);
  }
  for (const Json& row : conformance::ReadJson(folder / "ops.json")) ScoreOperator(row, &score);
  return score.Finish("Exported programs");
}
