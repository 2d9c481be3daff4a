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

template <typename Items, typename ToJson>
std::string JsonList(const Items& items, const ToJson& to_json) {
  std::string out;
  for (const auto& item : items) out += (out.empty() ? "" : ", ") + to_json(item);
  return '[' + out + ']';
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

std::string ShapeTable(const opvet::Findings& findings) {
  constexpr size_t kWidestName = 48;  // a longer one shifts only its own row
  size_t width = 5;
  for (const opvet::NamedValue& value : findings.values) {
    width = std::max(width, std::min(value.name.size(), kWidestName));
  }
  std::string out = fmt::format("{:{}}  {:10}  shape\n", "value", width, "dtype");
  for (const auto& [name, spec] : findings.values) {
    const bool is_tensor = spec.kind <= opvet::ValueKind::kTensor;
    out += fmt::format("{:{}}  {:10}  {}\n", Printable(name), width, spec.dtype,
                       is_tensor ? spec.shape.ToString() : fmt::format("({})", spec.kind));
  }
  return out;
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

std::string ListConditions(const opvet::Findings& findings) {
  std::string out;
  constexpr size_t kMostListed = 12;
  const std::vector<opvet::SizeCondition>& conditions = findings.conditions;
  for (size_t i = 0; i < conditions.size() && i < kMostListed; ++i) {
    const opvet::SizeCondition& condition = conditions[i];
    out += "  needs " + Printable(condition.ToString());
    out += condition.op.empty() ? ", for a guard\n"
                                : fmt::format(", for node `{}` ({})\n", Printable(condition.node),
                                              Printable(condition.op));
  }
  if (conditions.size() > kMostListed)
    out += fmt::format("  and {} more, which --json lists\n", conditions.size() - kMostListed);
  return out;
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
  return JsonList(spec.shape, [&](const opvet::Dim& size) {
    if (size.is_known()) return size.ToString();
    const std::vector<std::string> names = size.names();
    const auto is_input = [&](const std::string& name) { return input_names.count(name) > 0; };
    const bool is_told = size.is_named() && std::all_of(names.begin(), names.end(), is_input);
    return is_told ? JsonString(std::string(size.expression())) : "null";
  });
}

}  // namespace

std::string ForPeople(const Answer& answer, const Options& options) {
  const auto& [report, findings, is_readable, remark] = answer.checked;
  std::string out;
  for (const opvet::Diagnostic& diagnostic : answer.diagnostics) {
    const std::string line = diagnostic.ToString();
    const size_t colon = line.find(':');
    out += Paint(line.substr(0, colon),
                 diagnostic.severity == opvet::Severity::kError ? kRed : kYellow) +
           line.substr(colon) + '\n';
  }
  if (report.omitted_count() > 0) out += fmt::format("and {} more\n", report.omitted_count());
  if (!is_readable)
    return out + fmt::format("{}: {}\n", Printable(answer.file), Paint("unreadable", kRed));
  if (options.with_shapes && !findings.values.empty()) out += ShapeTable(findings);

  const size_t checked_count = findings.node_count - findings.unchecked.size();
  const char* failure = answer.ok ? "invalid under --strict" : "invalid";
  out += fmt::format("{}: {}; {} node{} checked, {} had no rule{}", Printable(answer.file),
                     answer.status == kValid ? Paint("valid", kGreen) : Paint(failure, kRed),
                     checked_count, checked_count == 1 ? "" : "s", findings.unchecked.size(),
                     ListUnchecked(findings));
  if (answer.ignored_count() > 0) out += fmt::format("; {} ignored", answer.ignored_count());
  out += (remark.empty() ? "\n" : "; " + remark + '\n') + ListConditions(findings);

  const std::set<std::string> input_names = InputNames(findings);
  for (const auto& [name, low, high] : options.sizes.sizes) {
    if (low == high || !report.ok() || input_names.count(name) == 0) continue;
    out += fmt::format("  found no failure for {} from {} to {}, which is no proof\n",
                       Printable(name), low, high);
  }
  return out;
}

std::string AsJson(const Answer& answer, const Options& options) {
  const opvet::Findings& findings = answer.checked.findings;
  const auto condition_json = [](const opvet::SizeCondition& condition) {
    return fmt::format(R"({{"condition": {}, "node": {}, "op": {}}})",
                       JsonString(condition.ToString()), JsonString(condition.node),
                       JsonString(condition.op));
  };
  std::string out = fmt::format(
      R"({{"file": {}, "ok": {}, "nodes": {}, "unchecked": {}, "diagnostics": {}, "conditions": {}, "unchecked_ops": {})",
      JsonString(answer.file), answer.ok, findings.node_count, findings.unchecked.size(),
      JsonList(answer.diagnostics,
               [](const opvet::Diagnostic& diagnostic) { return diagnostic.ToJson(); }),
      JsonList(findings.conditions, condition_json), JsonList(UncheckedOps(findings), JsonString));
  if (options.with_shapes) {
    const std::set<std::string> input_names = InputNames(findings);
    out +=
        R"(, "values": )" + JsonList(findings.values, [&](const opvet::NamedValue& value) {
          const opvet::ValueSpec& spec = value.spec;
          return fmt::format(
              R"({{"name": {}, "dtype": "{}", "shape": {}, "dims": {}}})", JsonString(value.name),
              spec.dtype,
              spec.kind <= opvet::ValueKind::kTensor ? JsonString(spec.shape.ToString()) : "null",
              DimsJson(spec, input_names));
        });
  }
  return out + "}\n";
}

}  // namespace opvet_check
