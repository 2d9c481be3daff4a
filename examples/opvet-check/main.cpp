// opvet-check: verifies model files, and prints what is wrong with them.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

#include "check.hpp"

namespace opvet_check {
namespace {

// Names come from the file, so each is escaped as a report's own text is.
using opvet::Printable;

std::string JsonString(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/true,
                                   nlohmann::json::error_handler_t::replace);
}

enum ExitStatus { kValid, kInvalid, kUnusable };

/// By its extension, or else by its first byte: the tag of an ONNX model's `ir_version`.
bool IsOnnx(const std::filesystem::path& file) {
  return file.extension() == ".onnx" ||
         (file.extension() != ".pt2" && std::ifstream(file).peek() == 0x08);
}

/// `colour` is an ANSI code.
std::string Paint(std::string_view text, int colour) {
  const char* no_colour = std::getenv("NO_COLOR");
  if (isatty(STDOUT_FILENO) == 0 || (no_colour != nullptr && *no_colour != '\0')) {
    return std::string(text);
  }
  return fmt::format("\x1b[1;{}m{}\x1b[0m", colour, text);
}

constexpr int kRed = 31;
constexpr int kGreen = 32;
constexpr int kYellow = 33;

void PrintShapes(const opvet::Findings& findings) {
  constexpr size_t kWidestName = 48;  // a longer one shifts only its own row
  size_t width = 5;
  for (const opvet::NamedValue& value : findings.values) {
    width = std::max(width, std::min(value.name.size(), kWidestName));
  }
  fmt::print("{:{}}  {:10}  shape\n", "value", width, "dtype");
  for (const auto& [name, spec] : findings.values) {
    const bool is_tensor = spec.kind <= opvet::ValueKind::kTensor;
    fmt::print("{:{}}  {:10}  {}\n", Printable(name), width, spec.dtype,
               is_tensor ? spec.shape.ToString() : fmt::format("({})", spec.kind));
  }
}

/// " (acme.Gelu, acme.Swish)", or nothing.
std::string ListUnchecked(const opvet::Findings& findings) {
  constexpr size_t kMostListed = 16;
  std::set<std::string> ops;
  for (const opvet::Findings::Unchecked& node : findings.unchecked) {
    ops.insert(node.domain.empty() ? node.op : node.domain + '.' + node.op);
  }
  std::vector<std::string> words;
  for (auto op = ops.begin(); op != ops.end() && words.size() < kMostListed; ++op) {
    words.push_back(fmt::format("{:.64}", Printable(*op)));
  }
  if (ops.size() > kMostListed)
    words.push_back(fmt::format("and {} more", ops.size() - kMostListed));
  return words.empty() ? "" : fmt::format(" ({})", fmt::join(words, ", "));
}

void PrintForPeople(const std::string& file, const Checked& checked, bool with_shapes) {
  const auto& [report, findings, is_readable] = checked;
  for (const opvet::Diagnostic& diagnostic : report) {
    const std::string line = diagnostic.ToString();
    const size_t colon = line.find(':');
    fmt::print("{}{}\n",
               Paint(line.substr(0, colon),
                     diagnostic.severity == opvet::Severity::kError ? kRed : kYellow),
               line.substr(colon));
  }
  if (report.omitted_count() > 0) fmt::print("and {} more\n", report.omitted_count());
  if (!is_readable) return fmt::print("{}: {}\n", Printable(file), Paint("unreadable", kRed));
  if (with_shapes && !findings.values.empty()) PrintShapes(findings);

  const size_t checked_count = findings.node_count - findings.unchecked.size();
  fmt::print("{}: {}; {} node{} checked, {} had no rule{}\n", Printable(file),
             report.ok() ? Paint("valid", kGreen) : Paint("invalid", kRed), checked_count,
             checked_count == 1 ? "" : "s", findings.unchecked.size(), ListUnchecked(findings));
}

void PrintJson(const std::string& file, const Checked& checked, bool with_shapes) {
  std::vector<std::string> items;
  for (const opvet::Diagnostic& diagnostic : checked.report) items.push_back(diagnostic.ToJson());
  fmt::print(R"({{"file": {}, "ok": {}, "nodes": {}, "unchecked": {}, "diagnostics": [{}])",
             JsonString(file), checked.report.ok(), checked.findings.node_count,
             checked.findings.unchecked.size(), fmt::join(items, ", "));
  if (with_shapes) {
    items.clear();
    for (const auto& [name, spec] : checked.findings.values) {
      items.push_back(fmt::format(
          R"({{"name": {}, "dtype": "{}", "shape": {}}})", JsonString(name), spec.dtype,
          spec.kind <= opvet::ValueKind::kTensor ? JsonString(spec.shape.ToString()) : "null"));
    }
    fmt::print(R"(, "values": [{}])", fmt::join(items, ", "));
  }
  fmt::print("}}\n");
}

}  // namespace

int Run(int argc, char** argv) {
  std::vector<std::string> files;
  std::string dialect;
  bool as_json = false;
  bool with_shapes = false;
  CLI::App app("Verifies ONNX models and programs saved by torch.export.", "opvet-check");
  app.add_flag("--json", as_json, "Print one line of JSON for each file");
  app.add_flag("--shapes", with_shapes, "Print each value's dtype and shape");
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
    fmt::print(stderr, "opvet-check: {}\nRun with --help for more.\n", Printable(error.what()));
    return kUnusable;
  }

  ExitStatus status = kValid;
  for (const std::string& file : files) {
    const Checked checked = IsOnnx(file) ? CheckOnnx(file) : CheckPt2(file, dialect);
    (as_json ? PrintJson : PrintForPeople)(file, checked, with_shapes);
    if (!checked.report.ok()) status = std::max(status, checked.is_readable ? kInvalid : kUnusable);
  }
  return status;
}

}  // namespace opvet_check

int main(int argc, char** argv) { return opvet_check::Run(argc, argv); }
