// Checkers that are declared by hand for four ONNX operators, on real nodes read in place.
// Needs: onnx
#include <onnx/onnx_pb.h>

#include <fstream>
#include <map>
#include <set>
#include <string>

#include "conformance/support/corpus.hpp"
#include "opvet/adapters/onnx_attributes.hpp"
#include "support/onnx_checkers.hpp"

namespace {

using conformance::Json;
using conformance::Path;

using Checkers = std::map<std::string, opvet::OpAttrChecker>;

Checkers DeclareCheckers(int64_t opset) {
  Checkers checkers = {
      {"Conv", support::DeclareOnnxConv()},
      {"MaxPool", support::DeclareOnnxPool("MaxPool", "storage_order")},
      {"AveragePool", support::DeclareOnnxPool("AveragePool", "count_include_pad")}};
  for (auto& [op, checker] : checkers) support::AddOnnxWindowRules(&checker);
  checkers.emplace("Gemm", support::DeclareOnnxGemm(opset));
  return checkers;
}

/// Calls `visit(node, report)` for each node of the four operators.
template <typename Visit>
void CheckNodes(const Path& path, const Visit& visit) {
  onnx::ModelProto model;
  std::ifstream file(path, std::ios::binary);
  if (!model.ParseFromIstream(&file)) throw std::runtime_error("cannot read " + path.string());
  int64_t opset = 1;
  for (const auto& imported : model.opset_import()) {
    if (imported.domain().empty()) opset = imported.version();
  }
  const Checkers checkers = DeclareCheckers(opset);
  for (const onnx::NodeProto& node : model.graph().node()) {
    if (const auto found = checkers.find(node.op_type()); found != checkers.end()) {
      visit(node, found->second.Validate(node));
    }
  }
}

void ExpectValid(const Path& path, const std::string& group, conformance::Score* score) {
  CheckNodes(path, [&](const onnx::NodeProto& /*node*/, const opvet::Report& report) {
    score->Record(group, report.ok(), path.string() + ": " + report.ToString());
  });
}

/// Whether the node's own attributes show the fault, with no shape to compare them with.
bool ShowsInAttributes(const Json& row, const onnx::NodeProto& node) {
  const std::string fault = row["fault"];
  if (fault != "wrong_list_length") {
    return std::set<std::string>{"attr_out_of_range",  "bad_enum",     "missing_required_attr",
                                 "mutually_exclusive", "unknown_attr", "wrong_attr_type"}
               .count(fault) > 0;
  }
  int lists = 0;
  for (const auto& attribute : node.attribute()) lists += attribute.ints_size() > 0 ? 1 : 0;
  return lists > 1;  // one list alone contradicts only the input's rank
}

/// Two lists of different lengths are one fault, of either; its error names both.
bool Names(const opvet::Report& report, const std::string& attribute) {
  for (const opvet::Diagnostic& d : report) {
    if (d.subject.substr(0, d.subject.find('[')) == attribute ||
        d.help.find('`' + attribute + '`') != std::string::npos) {
      return true;
    }
  }
  return false;
}

}  // namespace

int main(int argc, char** argv) {
  const Path corpus = conformance::CorpusFrom(argc, argv) / "onnx";
  conformance::Score score;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator("/usr/share/libonnx-testdata")) {
    if (entry.path().extension() == ".onnx") {
      ExpectValid(entry.path(), "valid nodes: libonnx-testdata", &score);
    }
  }
  for (const Json& row : conformance::ReadJsonLines(corpus / "manifest.jsonl")) {
    const Path path = corpus / row["file"].get<std::string>();
    const std::string set = row["set"];
    if (set == "models" || set == "node" || set == "twins") {
      ExpectValid(path, "valid nodes: corpus " + set, &score);
    } else if (set == "invalid" || set == "spec_only") {
      CheckNodes(path, [&](const onnx::NodeProto& node, const opvet::Report& report) {
        if (node.name() != "n0" || !ShowsInAttributes(row, node)) return;
        score.Record("named: " + row["fault"].get<std::string>(),
                     !report.ok() && Names(report, row["subject"]),
                     path.string() + ": " + report.ToString());
      });
    }
  }
  return score.Finish("Attributes of Conv, MaxPool, AveragePool and Gemm");
}
