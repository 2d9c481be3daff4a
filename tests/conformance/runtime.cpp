// Needs: onnx
// Holds the rules of ONNX Runtime to what it did with each model. A second argument keeps only the
// files whose path contains it, and prints each that is missed.
#include "conformance/support/corpus.hpp"
#include "conformance/support/onnx_file.hpp"
#include "opvet/adapters/onnxruntime.hpp"

int main(int argc, char** argv) {
  const conformance::Path folder = conformance::CorpusFrom(argc == 3 ? 2 : argc, argv) / "runtime";
  const bool is_verbose = argc == 3;
  opvet::onnx::ModelOptions options;
  options.runtime = opvet::onnx::OnnxRuntime();
  conformance::Score score;
  conformance::Share faults;
  conformance::Share shapes;
  for (const conformance::Json& row : conformance::ReadJsonLines(folder / "manifest.jsonl")) {
    const std::string file = row["file"];
    if (is_verbose && file.find(argv[2]) == std::string::npos) continue;
    opvet::Findings findings;
    const opvet::Report report =
        opvet::onnx::ValidateModel(conformance::LoadOnnx(folder / file), options, &findings);
    if (!row["valid"]) {
      faults.Count(!report.ok());
      if (is_verbose && report.ok()) fmt::print("passes: {}: {}\n", file, row["why"].dump());
      continue;
    }
    score.Record("models that run are not refused", report.ok(), file + ": " + report.ToString());
    if (!row.contains("shapes") || row["shapes"].is_null()) continue;
    for (const auto& [name, sizes] : row["shapes"].items()) {
      const opvet::Shape truth(sizes.get<std::vector<int64_t>>());
      const opvet::ValueSpec* spec = findings.Find(name);
      const opvet::Shape found = spec != nullptr ? spec->shape : opvet::ValueSpec().shape;
      const std::string detail = fmt::format("{}: `{}` is {}, not {}", file, name, truth, found);
      shapes.Count(found == truth);
      score.Record("no shape is wrong", !opvet::ShapesConflict(found, truth), detail);
      if (is_verbose && found != truth) fmt::print("{}\n", detail);
    }
  }
  const int status = score.Finish("ONNX Runtime");
  const bool refuses = faults.Print("faults that are refused", 97);
  const bool infers = shapes.Print("outputs that get their true shape", 99);
  return refuses && infers ? status : 1;
}
