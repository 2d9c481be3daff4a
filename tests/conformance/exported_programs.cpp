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
    opvet_check::Options options;
    options.dialect = dialect;
    return opvet_check::CheckPt2(folder / file, options);
  };
  const auto [report, findings, is_readable, remark] = check(row.at("dialect"));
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
  const std::string name = row.at("name");
  const opvet::detail::pt2::Target target(name, 0);
  const auto* op = opvet::aten::detail::Catalog::Get().Find(target.domain, target.op);
  score->Record("operators in the table, with their tags",
                op != nullptr && op->entry->Has('m') == row.at("mutable") &&
                    op->entry->Has('c') == row.at("core") &&
                    op->entry->Has('v') == row.at("view_copy"),
                row.dump());
  if (op != nullptr && row.at("core"))
    score->Record("Core ATen operators with a rule", RuleOf(*op) != nullptr, name);
}

void ScoreEdge(const conformance::Path& folder, const Json& row, conformance::Score* score) {
  const std::string file = row.at("file");
  if (conformance::Path(file).extension() != ".pt2") return;
  const opvet_check::Checked checked = opvet_check::CheckPt2(folder / file, {});
  const opvet::Report& report = checked.report;
  const std::map<std::string, bool> meets = {{"refuse", !report.ok()},
                                             {"report", !report.empty()},
                                             {"accept", report.ok()},
                                             {"quiet", report.empty()}};
  score->Record("edge cases", meets.at(row.at("expect")), file + ": " + report.ToString());
  if (!report.ok()) return;
  for (const auto& node : checked.findings.unchecked)
    fmt::print("Unchecked in {}: {}.{}\n", file, node.domain, node.op);
}

/// `axes` has a number or the name of a size for each axis of each input.
opvet::SizeOptions InputsAt(const Json& axes, const Json& sizes) {
  opvet::SizeOptions options;
  for (const auto& [input, dims] : axes.items()) {
    opvet::IntList shape;
    for (const Json& dim : dims)
      shape.push_back(dim.is_string() ? sizes.at(dim.get<std::string>()) : dim);
    options.SetInput(input, shape);
  }
  return options;
}

void ScoreSizes(const conformance::Path& folder, const Json& row, conformance::Score* score) {
  if (!row.contains("pt2")) return;
  const std::string file = row.at("pt2");
  const opvet_check::Checked general = opvet_check::CheckPt2(folder / file, {});
  score->Record("dynamic programs, with no diagnostic", general.report.empty(),
                file + ": " + general.report.ToString());
  for (const auto& node : general.findings.unchecked)
    fmt::print("Unchecked in {}: {}.{}\n", file, node.domain, node.op);
  for (const Json& point : row.at("points")) {
    const bool runs = point.at("pt2_runs");
    opvet_check::Options options;
    options.sizes = InputsAt(row.at("axes"), point.at("sizes"));
    const opvet::Report report = opvet_check::CheckPt2(folder / file, options).report;
    score->Record(runs ? "sizes that run, accepted" : "sizes that fail, refused",
                  report.ok() == runs,
                  file + ' ' + point.at("sizes").dump() + ": " + report.ToString());
  }
}

}  // namespace

int main(int argc, char** argv) {
  const conformance::Path corpus = conformance::CorpusFrom(argc, argv);
  const conformance::Path folder = corpus / "export";
  conformance::Score score;
  for (const Json& row : conformance::ReadJsonLines(folder / "manifest.jsonl")) {
    ScoreProgram(folder, row, &score);
  }
  for (const Json& row : conformance::ReadJson(folder / "ops.json")) ScoreOperator(row, &score);
  for (const Json& row : conformance::ReadJsonLines(corpus / "edges/manifest.jsonl"))
    ScoreEdge(corpus / "edges", row, &score);
  for (const Json& row : conformance::ReadJsonLines(corpus / "sizes/manifest.jsonl"))
    ScoreSizes(corpus / "sizes", row, &score);
  return score.Finish("Exported programs");
}
