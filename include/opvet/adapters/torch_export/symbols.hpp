// The symbols that a program's dynamic sizes are written in, and their ranges.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "opvet/adapters/torch_export/expression.hpp"
#include "opvet/adapters/torch_export/field.hpp"

namespace opvet::detail::pt2 {

/// A size, and its value for the inputs that the program was traced with.
struct SymInt {
  Dim size;
  Dim hint;
};

class Symbols {
 public:
  explicit Symbols(const Field& range_constraints) {
    for (const auto& [name, field] : range_constraints.Members()) {
      ReadRange(name, field.Of("symbol", name));
    }
  }

  /// Reads the union of a number and an expression.
  SymInt Read(const Field& field) {
    const auto [tag, value] = field.Choice();
    if (tag == "as_int") {
      const std::optional<int64_t> size = value.Integer();
      return size ? SymInt{*size, *size} : SymInt();
    }
    if (tag != "as_expr") {
      value.RejectChoice("a kind of size");
      return {};
    }
    SymInt read{Evaluate(value["expr_str"]).integer(), {}};
    if (const Field hint = value["hint"]; !hint.is_null()) {
      if (const std::optional<int64_t> traced = hint["as_int"].Integer()) read.hint = *traced;
      NoteHint(read, hint["as_int"]);
    }
    return read;
  }

  /// A few expressions make up most of a program's, so each is parsed once.
  const Symbolic& Evaluate(const Field& text) {
    const auto [entry, is_new] = values_.try_emplace(text.Name());
    if (!is_new || entry->first.empty()) return entry->second;
    ExpressionParser parser(entry->first, [this](std::string_view name) { return SizeOf(name); });
    entry->second = parser.Parse();
    if (!parser.fault().code.empty()) text.Refuse(parser.fault().code, parser.fault().expected);
    return entry->second;
  }

  /// The value that each symbol had when the program was traced.
  const std::map<std::string, int64_t>& hints() const { return hints_; }

  /// The ranges of expressions, such as `2*s0`, which are no bounds of one symbol.
  std::vector<Condition> DerivedRanges() const {
    std::vector<Condition> conditions;
    for (const auto& [text, range] : ranges_) {
      const Dim size =
          ExpressionParser(text, [this](std::string_view name) { return SizeOf(name); })
              .Parse()
              .integer();
      if (!size.is_named() || IsPlainName(size)) continue;
      if (range.low > 2) conditions.push_back(Condition::AtMost(range.low, size));
      if (range.high != kHighest<int64_t>)
        conditions.push_back(Condition::AtMost(size, range.high));
    }
    return conditions;
  }

 private:
  struct Range {
    /// PyTorch traces with sizes of at least 2, but runs with less. An empty input is checked as a
    /// number, so names start at 1.
    int64_t enforced_low() const { return low > 2 ? low : 1; }

    int64_t low = 0;
    int64_t high = kHighest<int64_t>;
  };

  void ReadRange(std::string_view name, const Field& field) {
    const auto read = [](const Field& bound) -> std::optional<Scalar> {
      if (bound.is_null() && !bound.is_absent()) return std::nullopt;
      return bound.WideInteger("an integer or null");
    };
    const std::optional<Scalar> low = read(field["min_val"]);
    const std::optional<Scalar> high = read(field["max_val"]);
    if (low && high && !AtMost(*high)(*low)) {
      field.state().faults.Merge(Fail(code::kEmptyRange, name,
                                      "has a minimum of {}, above its maximum of {}", {*low, *high})
                                     .WithRole("symbol"));
      return;
    }
    Range& range = ranges_[name];
    if (low) range.low = low->To<int64_t>().value_or(range.low);
    if (high) range.high = high->To<int64_t>().value_or(range.high);
  }

  /// PyTorch names a size that depends on the inputs' shapes `s0`, and one that depends on their
  /// data `u0`. Nothing is known of the latter, so no condition speaks of it.
  Dim SizeOf(std::string_view name) const {
    const bool is_backed = name.size() > 1 && name[0] == 's' &&
                           name.find_first_not_of("0123456789", 1) == std::string_view::npos;
    if (!is_backed) return {};
    const auto found = ranges_.find(name);
    const Range range = found != ranges_.end() ? found->second : Range();
    if (range.low < 0) return {};  // an integer input, which is no size
    return range.high == 0 ? Dim(0) : Dim::Bounded(name, range.enforced_low(), range.high);
  }

  void NoteHint(const SymInt& read, const Field& field) {
    const auto found = ranges_.find(read.size.name());
    if (found == ranges_.end() || !read.hint.is_known()) return;
    const auto [low, high] = found->second;
    if (!IsPlainName(read.size) || !hints_.emplace(found->first, read.hint.size()).second) return;
    if (read.hint.size() >= low && read.hint.size() <= high) return;
    field.Refuse(code::kBadMetadata,
                 high == kHighest<int64_t>
                     ? Format("at least {}, as `{}` is", {low, found->first})
                     : Format("in [{}, {}], as `{}` is", {low, high, found->first}));
  }

  std::map<std::string_view, Range> ranges_;
  std::map<std::string, int64_t> hints_;
  std::unordered_map<std::string_view, Symbolic> values_;
};

}  // namespace opvet::detail::pt2
