// Needs: onnx
// Holds ValidateModel to the corpus's verdicts, and to the models of Debian's libonnx-testdata. A
// second argument keeps only the files whose path contains it, and prints what opvet says of each.
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <set>

#include "conformance/support/corpus.hpp"
#include "conformance/support/onnx_file.hpp"

namespace {

using conformance::Json;
using conformance::Path;
using opvet::Diagnostic;
using opvet::Report;
using opvet::ValueKind;
using opvet::ValueSpec;

constexpr const char* kDebianData = "/usr/share/libonnx-testdata";

// Inferred specs.

void RemoveAnnotations(onnx::GraphProto* graph) {
  graph->clear_value_info();
  for (onnx::ValueInfoProto& output : *graph->mutable_output()) output.clear_type();
  for (onnx::NodeProto& node : *graph->mutable_node()) {
    for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
      if (attribute.has_g()) RemoveAnnotations(attribute.mutable_g());
    }
  }
}

/// What opvet infers from the inputs alone.
opvet::Findings Infer(onnx::ModelProto model, Report* report) {
  RemoveAnnotations(model.mutable_graph());
  opvet::Findings findings;
  report->Merge(opvet::onnx::ValidateModel(model, &findings));
  return findings;
}

/// The manifest has the names of TensorProto.DataType, some of which are newer than Debian's ONNX.
opvet::DType DTypeNamed(const std::string& name) {
  static const std::vector<std::string> kNames = {"",
                                                  "float",
                                                  "uint8",
                                                  "int8",
                                                  "uint16",
                                                  "int16",
                                                  "int32",
                                                  "int64",
                                                  "string",
                                                  "bool",
                                                  "float16",
                                                  "double",
                                                  "uint32",
                                                  "uint64",
                                                  "complex64",
                                                  "complex128",
                                                  "bfloat16",
                                                  "float8e4m3fn",
                                                  "float8e4m3fnuz",
                                                  "float8e5m2",
                                                  "float8e5m2fnuz",
                                                  "uint4",
                                                  "int4",
                                                  "float4e2m1",
                                                  "float8e8m0",
                                                  "uint2",
                                                  "int2"};
  return opvet::onnx::ToDType(std::find(kNames.begin(), kNames.end(), name) - kNames.begin());
}

bool Contradicts(const ValueSpec& inferred, const Json& real) {
  if (real.is_null()) return false;
  if (real.at("kind") == "optional") return Contradicts(inferred, real.at("value"));
  const bool is_sequence =
      inferred.kind == ValueKind::kSequence || inferred.kind == ValueKind::kOptionalSequence;
  if (real.at("kind") == "sequence") {
    ValueSpec element = inferred;
    element.kind = ValueKind::kTensor;
    const Json& elements = real.at("elements");
    const std::optional<opvet::IntList> length = inferred.constant.ToInts();
    return (!is_sequence && inferred.kind != ValueKind::kUnknown) ||
           (length && (*length)[0] != static_cast<int64_t>(elements.size())) ||
           std::any_of(elements.begin(), elements.end(),
                       [&](const Json& each) { return Contradicts(element, each); });
  }
  return is_sequence ||
         (inferred.dtype != opvet::DType::kUnknown &&
          inferred.dtype != DTypeNamed(real.at("dtype"))) ||
         opvet::ShapesConflict(inferred.shape,
                               opvet::Shape(real.at("shape").get<std::vector<int64_t>>()));
}

// Faults.

/// The codes that tell of each kind of fault, whatever their subject.
const std::map<std::string, std::set<std::string>> kCodes = {
    {"attr_out_of_range", {"out-of-range"}},
    {"axis_out_of_range", {"axis-out-of-range"}},
    {"bad_enum", {"not-in-enum"}},
    {"bad_perm", {"not-permutation"}},
    {"dim_mismatch", {"dim-mismatch", "not-broadcastable"}},
    {"dtype_mismatch", {"dtype-mismatch"}},
    {"dtype_not_allowed", {"dtype-not-allowed"}},
    {"duplicate_output_name", {"duplicate-name"}},
    {"missing_required_attr", {"missing-attribute"}},
    {"mutually_exclusive", {"mutually-exclusive"}},
    {"not_broadcastable", {"not-broadcastable"}},
    {"not_divisible", {"not-divisible", "not-multiple"}},
    {"not_topological", {"use-before-definition"}},
    {"operand_out_of_range", {"out-of-range"}},
    {"repeated_axes", {"repeated-axis", "not-unique"}},
    {"reshape_count_mismatch", {"dim-mismatch", "not-divisible"}},
    {"undefined_input", {"undefined-value"}},
    {"unknown_attr", {"unknown-attribute", "removed-attribute"}},
    {"wrong_attr_type", {"wrong-type"}},
    {"wrong_input_count", {"wrong-input-count", "missing-tensor"}},
    {"wrong_list_length", {"wrong-length"}},
    {"wrong_output_count", {"wrong-output-count"}},
    {"wrong_output_dtype", {"declaration-mismatch"}},
    {"wrong_output_shape", {"declaration-mismatch"}},
    {"wrong_rank", {"rank-mismatch"}}};

/// What opvet calls the manifest's subject: an attribute, or "input:1" by its name in the schema.
std::string SubjectName(const Json& row) {
  std::string subject = row.at("subject");
  if (subject.rfind("input:", 0) != 0) return subject;
  std::string_view inputs;
  for (const auto& op : opvet::onnx::detail::kOpRows) {
    if (row.at("op").get_ref<const std::string&>() == op.name && op.since <= row.at("opset")) {
      inputs = op.inputs;
    }
  }
  for (int i = std::stoi(subject.substr(6)); i > 0 && inputs.find(' ') != std::string_view::npos;
       --i) {
    opvet::onnx::detail::Take(&inputs, ' ');
  }
  return std::string(inputs.substr(0, inputs.find(':')));
}

/// The fault is in the node n0, but for those that it takes two nodes to make.
bool IsOwnFault(const Diagnostic& d, const Json& row) {
  const std::string fault = row.at("fault");
  const bool has_code = kCodes.at(fault).count(d.code) > 0;
  if (fault == "duplicate_output_name" || fault == "not_topological") return has_code;
  return d.node == "n0" &&
         (has_code || d.subject.substr(0, d.subject.find('[')) == SubjectName(row));
}

/// The manifest describes the invalid models from bug reports in words alone.
const std::map<std::string, std::pair<std::string, std::string>> kFieldFaults = {
    {"field/conv_channels.onnx", {"Conv", "dim-mismatch"}},
    {"field/conv_transpose_group.onnx", {"ConvTranspose", "not-divisible"}},
    {"field/duplicate_node_name.onnx", {"", "duplicate-name"}},
    {"field/gather_constant_index.onnx", {"Gather", "out-of-range"}},
    {"field/mixed_float_double.onnx", {"MatMul", "dtype-mismatch"}},
    {"field/reshape_count.onnx", {"Reshape", "dim-mismatch"}},
    {"field/resize_mode_empty.onnx", {"Resize", "not-in-enum"}},
    {"field/scatter_elements_updates.onnx", {"ScatterElements", "dim-mismatch"}}};

bool IsFieldFault(const Diagnostic& d, const std::string& file) {
  const auto found = kFieldFaults.find(file);
  if (found == kFieldFaults.end()) return true;
  return d.code == found->second.second &&
         (found->second.first.empty() || d.op == found->second.first);
}

class Run {
 public:
  Run(Path folder, std::string filter) : folder_(std::move(folder)), filter_(std::move(filter)) {}

  void CheckCorpus() {
    for (const Json& row : conformance::ReadJsonLines(folder_ / "manifest.jsonl")) {
      const std::string file = row.at("file");
      if (file.find(filter_) == std::string::npos) continue;
      const onnx::ModelProto model = conformance::LoadOnnx(folder_ / file);
      const Report report = opvet::onnx::ValidateModel(model);
      if (!filter_.empty()) fmt::print("{}: {}\n", file, report.empty() ? "ok" : report.ToString());
      if (row.at("valid").is_null()) {
        disputed_ += fmt::format("  {:<52}{}\n", file,
                                 !report.ok()     ? "refused"
                                 : report.empty() ? "accepted"
                                                  : "accepted with a warning");
      } else if (row.at("valid")) {
        CheckValid(row, model, report);
      } else {
        CheckInvalid(row, report);
      }
    }
  }

  void CheckDebianModels() {
    if (!std::filesystem::is_directory(kDebianData)) {
      return fmt::print("Skipping {}: libonnx-testdata is not installed\n", kDebianData);
    }
    for (const auto& entry : std::filesystem::recursive_directory_iterator(kDebianData)) {
      const std::string path = entry.path().string();
      if (entry.path().extension() != ".onnx" || path.find(filter_) == std::string::npos) continue;
      const Report report = opvet::onnx::ValidateModel(conformance::LoadOnnx(path));
      score_.Record("accepted: libonnx-testdata", report.ok(), path + ": " + report.ToString());
    }
  }

  int Finish() {
    constexpr const char* kRow = "  {:<26}{:>7}{:>7}{:>14}{:>12}{:>11}{:>10}\n";
    fmt::print(
        "\nInvalid ONNX models that each tool refuses; opvet only counts for the model's own "
        "fault\n");
    fmt::print(kRow, "fault", "models", "opvet", "onnx.checker", "full check", "ORT, load",
               "ORT, run");
    const auto print = [&](const std::string& name, const Tally& t) {
      fmt::print(kRow, name, t.models, t.ours, t.checker, t.full_check, t.at_load, t.by_run);
    };
    for (const auto& [fault, tally] : faults_) print(fault, tally);
    print("all", total_);
    fmt::print("\nValues of real models with a full shape, without the file's annotations\n{}",
               shares_);
    fmt::print("\nModels on which the specification and ONNX Runtime disagree\n{}", disputed_);
    return score_.Finish("ONNX models");
  }

 private:
  struct Tally {
    int models = 0;
    int ours = 0;
    int checker = 0;
    int full_check = 0;
    int at_load = 0;
    int by_run = 0;
  };

  void CheckValid(const Json& row, const onnx::ModelProto& model, Report report) {
    const std::string file = row.at("file");
    const std::string set = row.at("set");
    score_.Record("accepted: " + set, report.ok(), file + ": " + report.ToString());
    if (!report.ok() || (set != "models" && !row.contains("outputs"))) return;
    const opvet::Findings findings = Infer(model, &report);
    if (set == "models") return CheckShare(row, model, findings, report);
    std::string wrong = report.ok() ? "" : report.ToString();
    for (const Json& real : row.at("outputs")) {
      const ValueSpec* inferred = findings.Find(real.at("name").get<std::string>());
      if (inferred != nullptr && !Contradicts(*inferred, real)) continue;
      wrong += fmt::format(" {} for {}", inferred != nullptr ? inferred->ToString() : "nothing",
                           real.dump());
    }
    score_.Record("inferred outputs agree with real ones", wrong.empty(), file + ":" + wrong);
  }

  /// Counts the values that nodes make; inputs and weights have their shapes from the file.
  void CheckShare(const Json& row, const onnx::ModelProto& model, const opvet::Findings& findings,
                  const Report& report) {
    std::set<std::string> made;
    for (const onnx::NodeProto& node : model.graph().node()) {
      made.insert(node.output().begin(), node.output().end());
    }
    int values = 0;
    int full = 0;
    for (const opvet::NamedValue& value : findings.values) {
      if (made.count(value.name) == 0) continue;
      const opvet::Shape& shape = value.spec.shape;
      const bool is_full =
          shape.has_rank() && std::count(shape.begin(), shape.end(), opvet::Dim()) == 0;
      ++values;
      full += is_full ? 1 : 0;
      if (!is_full && !filter_.empty()) fmt::print("  {} is {}\n", value.name, value.spec);
    }
    const std::string file = row.at("file");
    const bool is_static = row.at("dynamic_dims").empty();
    shares_ += fmt::format("  {:<44}{:>6.1f}% of {:<6}{}\n", file, 100.0 * full / values, values,
                           is_static ? "static inputs" : "named sizes count as known");
    score_.Record("real models: every node has a rule", report.ok() && findings.unchecked.empty(),
                  file + ": " + report.ToString());
    if (is_static) {
      score_.Record("static real models: 95% full shapes", full * 100 >= values * 95, file);
    }
  }

  void CheckInvalid(const Json& row, const Report& report) {
    const std::string file = row.at("file");
    const std::string set = row.at("set");
    const bool is_found = std::any_of(report.begin(), report.end(), [&](const Diagnostic& d) {
      return (d.severity == opvet::Severity::kError || set == "spec_only") &&
             (set == "field" ? IsFieldFault(d, file) : IsOwnFault(d, row));
    });
    score_.Record((set == "spec_only" ? "reported: " : "refused for its own fault: ") + set,
                  is_found,
                  fmt::format("{} ({}): {}", file, row.at("why").get<std::string>(),
                              report.empty() ? "accepted" : report.ToString()));
    if (set != "invalid") return;
    for (Tally* tally : {&faults_[row.at("fault")], &total_}) {
      ++tally->models;
      tally->ours += is_found ? 1 : 0;
      tally->checker += row.at("onnx_checker") == "reject" ? 1 : 0;
      tally->full_check += row.at("onnx_full_check") == "reject" ? 1 : 0;
      tally->at_load += row.at("ort") == "reject_load" ? 1 : 0;
      tally->by_run += row.at("ort") == "reject_load" || row.at("ort") == "reject_run" ? 1 : 0;
    }
  }

  Path folder_;
  std::string filter_;
  conformance::Score score_;
  std::map<std::string, Tally> faults_;
  Tally total_;
  std::string shares_;
  std::string disputed_;
};

}  // namespace

int main(int argc, char** argv) {
  const bool has_filter = argc == 3;
  Run run(conformance::CorpusFrom(has_filter ? 2 : argc, argv) / "onnx", has_filter ? argv[2] : "");
  run.CheckCorpus();
  run.CheckDebianModels();
  return run.Finish();
}
