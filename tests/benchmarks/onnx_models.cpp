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

using Pairs = std::vector<std::pair<std::string, std::string>>;

/// Adds the model to one of the lists, unless the installed ONNX refuses it. A model with dynamic
/// axes is timed with its findings, and so with its conditions.
void TimeModel(const std::filesystem::path& file, Pairs* static_models, Pairs* dynamic_models) {
  const std::string name = file.stem().string();
  const auto model = std::make_shared<onnx::ModelProto>(conformance::LoadOnnx(file));
  opvet::Findings found;
  bench::Require(opvet::onnx::ValidateModel(*model, &found).ok(), name + " is valid");
  bool is_dynamic = false;
  for (const opvet::NamedValue& input : found.inputs)
    is_dynamic = is_dynamic || !input.spec.shape.is_static();
  const auto copy = std::make_shared<onnx::ModelProto>(*model);
  try {
    CheckWithOnnx(copy.get());
  } catch (const std::exception& error) {
    const std::string_view why = error.what();
    return fmt::print("The installed ONNX refuses {}: {:.100}\n", name,
                      why.substr(0, why.find('\n')));
  }
  bench::Add(name + "/opvet", [model, is_dynamic] {
    opvet::Findings findings;
    bench::Escape(opvet::onnx::ValidateModel(*model, is_dynamic ? &findings : nullptr));
  });
  bench::Add(name + "/onnx", [copy] { CheckWithOnnx(copy.get()); });
  bench::AtLeast(0, name + "/opvet", name + "/onnx");
  (is_dynamic ? dynamic_models : static_models)->emplace_back(name + "/opvet", name + "/onnx");
}

void TimeModels(const std::filesystem::path& corpus) {
  Pairs static_models;
  Pairs dynamic_models;
  for (const char* folder : {"onnx/valid/models", "sizes/real"}) {
    for (const auto& entry : std::set(std::filesystem::directory_iterator(corpus / folder), {})) {
      TimeModel(entry.path(), &static_models, &dynamic_models);
    }
  }
  bench::AtLeastOnAverage(3.5, "ValidateModel, static", static_models);
  bench::AtLeastOnAverage(2, "ValidateModel, dynamic", dynamic_models);
}

}  // namespace

void bench::Declare() {
  TimeStartUp();
  const char* given = std::getenv("OPVET_CORPUS");
  const std::filesystem::path folder = given != nullptr ? given : "build/corpus";
  if (std::filesystem::is_directory(folder)) {
    TimeModels(folder);
  } else {
    fmt::print(
        "Skipping the real models, as there is no {}: set OPVET_CORPUS to the unpacked corpus\n",
        folder.string());
  }
}
