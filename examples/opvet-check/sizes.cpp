#include "sizes.hpp"

#include <charconv>
#include <cstdint>
#include <optional>
#include <opvet/graph.hpp>
#include <string_view>
#include <utility>

namespace opvet_check {
namespace {

struct Assignment {
  std::string_view name;
  std::vector<int64_t> numbers;
};

/// Reads "NAME=" and then integers with `separator` between them. A name may itself hold a "=".
std::optional<Assignment> ParseAssignment(std::string_view text, std::string_view separator) {
  const size_t equals = text.rfind('=');
  if (equals == std::string_view::npos || equals == 0) return std::nullopt;
  Assignment assignment{text.substr(0, equals), {}};
  for (text.remove_prefix(equals + 1); !text.empty();) {
    if (!assignment.numbers.empty()) {
      if (text.substr(0, separator.size()) != separator) return std::nullopt;
      text.remove_prefix(separator.size());
    }
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + text.size(), assignment.numbers.emplace_back());
    if (error != std::errc()) return std::nullopt;
    text.remove_prefix(static_cast<size_t>(end - text.data()));
  }
  return assignment;
}

opvet::Report Malformed(std::string_view option, const std::string& text, std::string_view form) {
  return opvet::Mismatch(opvet::code::kBadArgument, option, R"(is "{}", expected {})",
                         {text, form});
}

opvet::Report Check(const opvet::SizeOptions& sizes, const opvet::Graph& graph) {
  return opvet::Verifier(opvet::Dialect("options")).Verify(graph, sizes);
}

}  // namespace

opvet::Result<opvet::SizeOptions> ParseSizes(const std::vector<std::string>& dims,
                                             const std::vector<std::string>& inputs) {
  opvet::SizeOptions sizes;
  sizes.allow_unused = true;  // by one file; `FindUnused` looks at them all
  for (const std::string& text : dims) {
    const std::optional<Assignment> dim = ParseAssignment(text, "..");
    if (!dim || dim->numbers.empty() || dim->numbers.size() > 2)
      return Malformed("--dim", text, "NAME=N or NAME=LOW..HIGH");
    sizes.Set(dim->name, dim->numbers.front(), dim->numbers.back());
  }
  for (const std::string& text : inputs) {
    const std::optional<Assignment> input = ParseAssignment(text, "x");
    if (!input) return Malformed("--input", text, "a name and a shape, as in NAME=1x3x224x224");
    sizes.SetInput(input->name, input->numbers);
  }
  opvet::Report report = Check(sizes, {});
  return {std::move(sizes), std::move(report)};
}

opvet::Report FindUnused(opvet::SizeOptions sizes, const opvet::Graph& inputs) {
  sizes.allow_unused = false;
  opvet::Report unused;
  for (const opvet::Diagnostic& diagnostic : Check(sizes, inputs)) {
    if (diagnostic.code == opvet::code::kUnknownName) unused.Add(diagnostic);
  }
  return unused;
}

}  // namespace opvet_check
