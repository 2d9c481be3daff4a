#include "print.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <set>
#include <string_view>
#include <vector>

namespace opvet_check {
namespace {

// Names come from the file, so each is escaped as a report's own text is.
using opvet::Printable;

std::string JsonString(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/true,
                                   nlohmann::json::error_handler_t::replace);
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

std::set<std::string> UncheckedOps(const opvet::Findings& findings) {
  std::set<std::string> ops;
  for (const opvet::Findings::Unchecked& node : findings.unchecked) {
    ops.insert(node.domain.empty() ? node.op : node.domain + '.' + node.op);
  }
  return ops;
}

/// " (acme.Gelu, acme.Swish)", or nothing.
std::string ListUnchecked(const opvet::Findings& findings) {
  constexpr size_t kMostListed = 16;
  const std::set<std::string> ops = UncheckedOps(findings);
  std::vector<std::string> words;
  for (auto op = ops.begin(); op != ops.end() && words.size() < kMostListed; ++op) {
    words.push_back(fmt::format("{:.64}", Printable(*op)));
  }
  if (ops.size() > kMostListed)
    words.push_back(fmt::format("and {} more", ops.size() - kMostListed));
  return words.empty() ? "" : fmt::format(" ({})", fmt::join(words, ", "));
}

void PrintConditions(const opvet::Findings& findings) {
  constexpr size_t kMostListed = 12;
  const std::vector<opvet::SizeCondition>& conditions = findings.conditions;
  for (size_t i = 0; i < conditions.size() && i < kMostListed; ++i) {
    fmt::print("  needs {}, for node `{}` ({})\n", Printable(conditions[i].ToString()),
               Printable(conditions[i].node), Printable(conditions[i].op));
  }
  if (conditions.size() > kMostListed)
    fmt::print("  and {} more, which --json lists\n", conditions.size() - kMostListed);
}

/// Of the inputs' sizes.
std::set<std::string> InputNames(const opvet::Findings& findings) {
  std::set<std::string> names;
  for (const opvet::NamedValue& input : findings.inputs) {
    for (const opvet::Dim& size : input.spec.shape) {
      for (const std::string& name : size.names()) names.insert(name);
    }
  }
  return names;
}

/// Integers, expressions and nulls. A name that no input has says nothing of a size.
std::string DimsJson(const opvet::ValueSpec& spec, const std::set<std::string>& input_names) {
  if (spec.kind > opvet::ValueKind::kTensor || !spec.shape.has_rank()) return "null";
  std::vector<std::string> dims;
  for (const opvet::Dim& size : spec.shape) {
    if (size.is_known()) {
      dims.push_back(size.ToString());
    } else {
      const std::vector<std::string> names = size.names();
      const auto is_input = [&](const std::string& name) { return input_names.count(name) > 0; };
      const bool is_told = size.is_named() && std::all_of(names.begin(), names.end(), is_input);
      dims.push_back(is_told ? JsonString(std::string(size.expression())) : "null");
    }
  }
  return fmt::format("[{}]", fmt::join(dims, ", "));
}

}  // namespace

void PrintForPeople(const std::string& file, const Checked& checked,
                    const opvet::SizeOptions& sizes, bool with_shapes) {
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
  PrintConditions(findings);
  const std::set<std::string> input_names = InputNames(findings);
  for (const auto& [name, low, high] : sizes.sizes) {
    if (low == high || !report.ok() || input_names.count(name) == 0) continue;
    fmt::print("  found no failure for {} from {} to {}, which is no proof\n", Printable(name), low,
               high);
  }
}

void PrintJson(const std::string& file, const Checked& checked, bool with_shapes) {
  std::vector<std::string> items;
  for (const opvet::Diagnostic& diagnostic : checked.report) items.push_back(diagnostic.ToJson());
  fmt::print(R"({{"file": {}, "ok": {}, "nodes": {}, "unchecked": {}, "diagnostics": [{}])",
             JsonString(file), checked.report.ok(), checked.findings.node_count,
             checked.findings.unchecked.size(), fmt::join(items, ", "));
  items.clear();
  for (const opvet::SizeCondition& condition : checked.findings.conditions) {
    items.push_back(fmt::format(R"({{"condition": {}, "node": {}, "op": {}}})",
                                JsonString(condition.ToString()), JsonString(condition.node),
                                JsonString(condition.op)));
  }
  fmt::print(R"(, "conditions": [{}])", fmt::join(items, ", "));
  items.clear();
  for (const std::string& op : UncheckedOps(checked.findings)) items.push_back(JsonString(op));
  fmt::print(R"(, "unchecked_ops": [{}])", fmt::join(items, ", "));
  if (with_shapes) {
    const std::set<std::string> input_names = InputNames(checked.findings);
    items.clear();
    for (const auto& [name, spec] : checked.findings.values) {
      items.push_back(fmt::format(
          R"({{"name": {}, "dtype": "{}", "shape": {}, "dims": {}}})", JsonString(name), spec.dtype,
          spec.kind <= opvet::ValueKind::kTensor ? JsonString(spec.shape.ToString()) : "null",
          DimsJson(spec, input_names)));
    }
    fmt::print(R"(, "values": [{}])", fmt::join(items, ", "));
  }
  fmt::print("}}\n");
}

}  // namespace opvet_check
