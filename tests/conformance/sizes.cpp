// Needs: onnx
// Holds the expressions and conditions of models with dynamic axes to what running them showed. A
// second argument keeps only the files whose path contains it, and prints each point that is
// missed.
#include <onnx/onnx_pb.h>

#include <map>
#include <set>

#include "conformance/support/corpus.hpp"
#include "conformance/support/onnx_file.hpp"
#include "opvet/sizes/parse.hpp"

namespace {

using conformance::Json;
using conformance::Share;
using opvet::Dim;
using Sizes = std::map<std::string, int64_t>;

struct Tally {
  conformance::Score score;
  Share expressions;
  Share broken;
  Share refused;
  bool is_verbose = false;
};

class Model {
 public:
  Model(const conformance::Path& folder, const Json& row, Tally* tally)
      : row_(row), file_(row["file"]), tally_(*tally) {
    model_ = conformance::LoadOnnx(folder / file_);
    report_ = opvet::onnx::ValidateModel(model_, &findings_);
    for (const opvet::NamedValue& value : findings_.values) shapes_[value.name] = value.spec.shape;
  }

  void Check() {
    if (tally_.is_verbose) {
      fmt::print("{}\n{}\n", file_, report_);
      for (const opvet::SizeCondition& condition : findings_.conditions)
        fmt::print("  {}\n", condition);
    }
    bool always_runs = true;
    for (const Json& point : row_["points"]) {
      CheckPoint(point["sizes"], point["runs"]);
      always_runs = always_runs && point["runs"];
    }
    if (row_.contains("runs_empty")) CheckPoint(row_["runs_empty"], true);
    CheckShapes();
    Record("no error", report_.ok(), report_.ToString());
    if (always_runs)
      Record("no diagnostic if every point runs", report_.empty(), report_.ToString());
    if (file_.rfind("real/", 0) == 0 && HasBakedSize()) {
      Record("a real model's baked size is reported",
             !report_.empty() && report_[0].code == "fixed-size", "");
    }
  }

 private:
  void Record(const char* group, bool agrees, const std::string& detail) {
    tally_.score.Record(group, agrees, file_ + ": " + detail);
  }

  /// Read back from its text, so that what is printed is what is tested.
  static Dim ValueOf(const Dim& size, const Sizes& sizes) {
    if (!size.is_named()) return size;
    return *opvet::detail::ParseSize(
        size.expression(), [&](std::string_view name) { return Dim(name).Substitute(sizes); });
  }

  void CheckPoint(const Json& point, bool runs) {
    const Sizes sizes = point;
    std::string broken;
    for (const opvet::SizeCondition& condition : findings_.conditions) {
      const auto value_of = [&](std::string_view name) { return Dim(name).Substitute(sizes); };
      const bool is_false =
          opvet::detail::ParseCondition(condition.ToString(), value_of)->is_false();
      if (is_false || condition.Holds(sizes) == false) broken = condition.ToString();
    }
    opvet::SizeOptions options;
    for (const auto& [name, value] : sizes) options.Set(name, value);
    const opvet::Report at_point = opvet::onnx::ValidateModel(model_, options);
    if (runs) {
      Record("sizes that run meet the conditions", broken.empty(),
             point.dump() + " breaks " + broken);
      Record("sizes that run pass when given", at_point.ok(),
             point.dump() + ' ' + at_point.ToString());
      return;
    }
    tally_.broken.Count(!broken.empty());
    tally_.refused.Count(!at_point.ok());
    if (tally_.is_verbose && broken.empty())
      fmt::print("  breaks no condition: {}\n", point.dump());
    if (tally_.is_verbose && at_point.ok()) fmt::print("  passes when given: {}\n", point.dump());
  }

  void CheckShapes() {
    struct Axis {
      std::set<int64_t> seen;
      bool is_right = true;
    };
    std::map<std::pair<std::string, size_t>, Axis> axes;
    std::string wrong;
    for (const Json& point : row_["points"]) {
      if (!point.contains("shapes")) continue;
      const Sizes sizes = point["sizes"];
      for (const auto& [name, real] : point["shapes"].items()) {
        const opvet::Shape& shape = shapes_.at(name);
        const bool has_rank = shape.rank() == static_cast<int64_t>(real.size());
        if (shape.has_rank() && !has_rank) wrong = name;
        for (size_t i = 0; i < real.size(); ++i) {
          const Dim value = has_rank ? ValueOf(shape[i], sizes) : Dim();
          const int64_t expected = real[i];
          if (value != expected && value != Dim::Unknown()) wrong = name;
          Axis& axis = axes[{name, i}];
          axis.seen.insert(expected);
          axis.is_right = axis.is_right && value == expected;
        }
      }
    }
    Record("no inferred size contradicts a real one", wrong.empty(), wrong);
    for (const auto& [place, axis] : axes) {
      if (axis.seen.size() == 1) continue;
      tally_.expressions.Count(axis.is_right);
      if (tally_.is_verbose && !axis.is_right)
        fmt::print("  no expression: {}[{}]\n", place.first, place.second);
    }
  }

  /// Whether some size runs only at its traced value or at 1, though others were tried.
  bool HasBakedSize() const {
    for (const auto& [name, traced] : row_["traced"].items()) {
      bool is_tried = false;
      bool runs = false;
      for (const Json& point : row_["points"]) {
        const Json& value = point["sizes"][name];
        is_tried = is_tried || value != traced;
        runs = runs || (value != traced && value != 1 && point["runs"]);
      }
      if (is_tried && !runs) return true;
    }
    return false;
  }

  const Json& row_;
  std::string file_;
  Tally& tally_;
  onnx::ModelProto model_;
  opvet::Report report_;
  opvet::Findings findings_;
  std::map<std::string, opvet::Shape> shapes_;
};

/// Gives every size of a valid model's inputs a name. Its expressions and conditions must then hold
/// at the real sizes.
void CheckWithHiddenSizes(const conformance::Path& path, conformance::Score* score) {
  onnx::ModelProto model = conformance::LoadOnnx(path);
  opvet::Findings real;
  if (!opvet::onnx::ValidateModel(model, &real).empty()) return;
  Sizes sizes;
  for (onnx::ValueInfoProto& input : *model.mutable_graph()->mutable_input()) {
    if (!input.type().tensor_type().has_shape()) continue;
    for (auto& dim : *input.mutable_type()->mutable_tensor_type()->mutable_shape()->mutable_dim()) {
      if (dim.dim_value() < 1) continue;
      const std::string name = fmt::format("d{}", sizes.size());
      sizes[name] = dim.dim_value();
      dim.set_dim_param(name);
    }
  }
  opvet::Findings general;
  const opvet::Report report = opvet::onnx::ValidateModel(model, &general);
  std::string fault = report.ok() ? "" : report.ToString();
  for (const opvet::SizeCondition& condition : general.conditions) {
    if (condition.Holds(sizes) == false) fault = condition.ToString();
  }
  for (size_t i = 0; i < general.values.size(); ++i) {
    opvet::Shape shape = general.values[i].spec.shape;
    for (int64_t axis = 0; axis < shape.rank(); ++axis) shape[axis] = shape[axis].Substitute(sizes);
    if (opvet::ShapesConflict(shape, real.values[i].spec.shape)) fault = general.values[i].name;
  }
  score->Record("valid models with their sizes hidden", fault.empty(),
                path.string() + ": " + fault);
}

}  // namespace

int main(int argc, char** argv) {
  const conformance::Path folder = conformance::CorpusFrom(argc == 3 ? 2 : argc, argv) / "sizes";
  Tally tally;
  tally.is_verbose = argc == 3;
  for (const Json& row : conformance::ReadJsonLines(folder / "manifest.jsonl")) {
    if (argc == 3 && row["file"].get<std::string>().find(argv[2]) == std::string::npos) continue;
    Model(folder, row, &tally).Check();
  }
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(folder / "../onnx/valid")) {
    if (argc == 2 && entry.path().extension() == ".onnx")
      CheckWithHiddenSizes(entry.path(), &tally.score);
  }
  const int status = tally.score.Finish("Dynamic sizes");
  bool is_met = tally.expressions.Print("sizes that vary get their expression", 98);
  is_met = tally.broken.Print("sizes that fail break a condition", 97) && is_met;
  is_met = tally.refused.Print("sizes that fail are refused when given", 99.5) && is_met;
  return is_met ? status : 1;
}
