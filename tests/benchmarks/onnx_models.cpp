// Needs: onnx
// Times ValidateModel beside ONNX's checker and shape inference, on the corpus's real models. The
// unpacked corpus is the folder in OPVET_CORPUS, or else build/corpus.
#include <fmt/format.h>
#include <onnx/checker.h>
#include <onnx/defs/schema.h>
#include <onnx/shape_inference/implementation.h>

#include <cstdlib>
#include <ctime>
#include <exception>
#include <filesystem>
#include <memory>
#include <set>

#include "benchmarks/support/bench.hpp"
#include "conformance/support/onnx_file.hpp"

namespace {

/// ONNX fills its registry once in a process, so both start-ups are also timed once, cold.
template <typename Work>
double NanosecondsOnce(const Work& work) {
  const std::clock_t start = std::clock();
  work();
  return 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

void TimeStartUp() {
  const auto build = [] { bench::Escape(opvet::onnx::StandardOps()); };
  const double ours = NanosecondsOnce(build);
  const double theirs = NanosecondsOnce([] {
    bench::Require(onnx::OpSchemaRegistry::Schema("Conv", 11) != nullptr, "ONNX has Conv");
  });
  fmt::print("Start-up, once and cold: StandardOps {:.0f} ns, ONNX {:.0f} ns\n", ours, theirs);
  bench::Add("StandardOps", build);
  bench::AtMostNanoseconds(theirs / 5, "StandardOps");
}

/// Inference writes what it finds into the model. That is freed again, as opvet frees what it
/// finds, which is cheaper than the copy of the model that ONNX's own full check makes.
void CheckWithOnnx(onnx::ModelProto* model) {
  auto& annotations = *model->mutable_graph()->mutable_value_info();
  const int count = annotations.size();
  onnx::checker::check_model(*model);
  onnx::shape_inference::InferShapes(*model, onnx::OpSchemaRegistry::Instance(),
                                     {/*check_type_val=*/true, /*strict_mode_val=*/1});
  annotations.DeleteSubrange(count, annotations.size() - count);
}

void TimeModels(const std::filesystem::path& folder, const std::string& title, double target,
                bool wants_findings) {
  std::vector<std::pair<std::string, std::string>> pairs;
  for (const auto& entry : std::set(std::filesystem::directory_iterator(folder), {})) {
    if (entry.path().extension() != ".onnx") continue;
    const std::string name = entry.path().parent_path().filename() / entry.path().stem();
    const auto model = std::make_shared<onnx::ModelProto>(conformance::LoadOnnx(entry.path()));
    bench::Require(opvet::onnx::ValidateModel(*model).ok(), name + " is valid");
    bench::Add(name + "/opvet", [model, wants_findings] {
      opvet::Findings findings;
      bench::Escape(opvet::onnx::ValidateModel(*model, wants_findings ? &findings : nullptr));
    });
    const auto copy = std::make_shared<onnx::ModelProto>(*model);
    try {
      CheckWithOnnx(copy.get());
    } catch (const std::exception& error) {
      const std::string_view why = error.what();
      fmt::print("The installed ONNX refuses {}: {:.100}\n", name, why.substr(0, why.find('\n')));
      continue;
    }
    bench::Add(name + "/onnx", [copy] { CheckWithOnnx(copy.get()); });
    bench::AtLeast(0, name + "/opvet", name + "/onnx");
    pairs.emplace_back(name + "/opvet", name + "/onnx");
  }
  if (!pairs.empty()) bench::AtLeastOnAverage(target, title, pairs);
}

}  // namespace

void bench::Declare() {
  TimeStartUp();
  const char* given = std::getenv("OPVET_CORPUS");
  const std::filesystem::path folder = given != nullptr ? given : "build/corpus";
  if (std::filesystem::is_directory(folder)) {
    TimeModels(folder / "onnx/valid/models", "ValidateModel", 3.5, false);
    TimeModels(folder / "sizes/real", "ValidateModel with conditions", 2, true);
  } else {
    fmt::print(
        "Skipping the real models, as there is no {}: set OPVET_CORPUS to the unpacked corpus\n",
        folder.string());
  }
}
