// opvet-check: verifies model files, and prints what is wrong with them.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "check.hpp"
#include "print.hpp"
#include "sizes.hpp"

namespace opvet_check {
namespace {

enum ExitStatus { kValid, kInvalid, kUnusable };

/// By its extension, or else by its first byte: the tag of an ONNX model's `ir_version`.
bool IsOnnx(const std::filesystem::path& file) {
  return file.extension() == ".onnx" ||
         (file.extension() != ".pt2" && std::ifstream(file).peek() == 0x08);
}

ExitStatus WrongCall(const std::string& why) {
  fmt::print(stderr, "opvet-check: {}\nRun with --help for more.\n", why);
  return kUnusable;
}

}  // namespace

int Run(int argc, char** argv) {
  std::vector<std::string> files;
  std::vector<std::string> dims;
  std::vector<std::string> inputs;
  std::string dialect;
  bool as_json = false;
  bool with_shapes = false;
  CLI::App app("Verifies ONNX models and programs saved by torch.export.", "opvet-check");
  app.add_flag("--json", as_json, "Print one line of JSON for each file");
  app.add_flag("--shapes", with_shapes, "Print each value's dtype and shape");
  app.add_option("--dim", dims, "Check at this size, or look for one in this range that fails")
      ->type_name("NAME=N|LOW..HIGH")
      ->allow_extra_args(false);
  app.add_option("--input", inputs, "Check with this shape for an input")
      ->type_name("NAME=1x3x224x224")
      ->allow_extra_args(false);
  app.add_option("--dialect", dialect, "Use this dialect, not the one that a .pt2 file claims")
      ->check(CLI::IsMember({"training", "aten", "core_aten"}));
  app.add_option("FILE", files, "The files to check")->required();
  app.footer(
      "Exit status: 0 if all are valid, 1 if one is invalid, 2 if one is unreadable or the call is "
      "wrong.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    return WrongCall(opvet::Printable(error.what()));
  }
  const opvet::Result<opvet::SizeOptions> sizes = ParseSizes(dims, inputs);
  if (!sizes.ok()) return WrongCall(sizes.report().ToString());

  ExitStatus status = kValid;
  opvet::Graph all_inputs;
  bool has_read_all = true;
  for (const std::string& file : files) {
    const Checked checked = IsOnnx(file) ? CheckOnnx(file, *sizes) : CheckPt2(file, dialect);
    has_read_all = has_read_all && checked.is_readable;
    if (!dims.empty() || !inputs.empty()) {
      for (const auto& [name, spec] : checked.findings.inputs) all_inputs.AddInput(name, spec);
      // Before the last answer, so that a misspelt name never ends in "valid".
      const opvet::Report unused =
          &file == &files.back() && has_read_all ? FindUnused(*sizes, all_inputs) : opvet::Report();
      if (!unused.ok()) return WrongCall(unused.ToString());
    }
    as_json ? PrintJson(file, checked, with_shapes)
            : PrintForPeople(file, checked, *sizes, with_shapes);
    if (!checked.report.ok()) status = std::max(status, checked.is_readable ? kInvalid : kUnusable);
  }
  return status;
}

}  // namespace opvet_check

int main(int argc, char** argv) { return opvet_check::Run(argc, argv); }
