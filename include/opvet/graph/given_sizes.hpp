// Applies a caller's `SizeOptions` to the inputs of a graph.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/core/keyed_list.hpp"
#include "opvet/core/suggest.hpp"
#include "opvet/graph/codes.hpp"
#include "opvet/graph/graph.hpp"
#include "opvet/graph/size_options.hpp"
#include "opvet/graph/spec_sizes.hpp"
#include "opvet/shapes/common.hpp"
#include "opvet/shapes/size.hpp"
#include "opvet/sizes/prover.hpp"

namespace opvet::detail {

class GivenSizes {
 public:
  /// With `may_share_names`, two inputs' shapes may give one name two values.
  GivenSizes(const Graph& graph, const SizeOptions& options, bool may_share_names) : graph_(graph) {
    for (const NamedValue& input : graph.inputs()) {
      VisitNames(input.spec, [this](const Dim& name) {
        if (names_.Find(name.name()) == nullptr) names_.Add(Name{name});
      });
    }
    KeyedList<std::string_view> seen;
    for (const SizeOptions::Size& size : options.sizes) {
      const bool is_new = seen.AddIsNew(size.name);
      Report report = is_new ? AddSize(size, options.allow_unused)
                             : Fail(code::kDuplicateName, size.name, "is given twice");
      mistakes_.Merge(std::move(report).WithRole("size"));
    }
    for (const SizeOptions::Input& input : options.inputs) {
      mistakes_.Merge(AddInput(input, options.allow_unused).WithRole("input"));
    }
    if (!mistakes_.ok()) return;
    for (const NamedValue& input : graph.inputs()) {
      if (const GivenShape* given = shapes_.Find(std::string_view(input.name))) {
        misfits_.Merge(Fit(input, given->shape, may_share_names).WithRole("input"));
      }
    }
  }

  /// What is wrong with the options, whatever the graph does with its inputs.
  const Report& mistakes() const { return mistakes_; }

  /// The given sizes that the inputs' own specs refuse.
  const Report& misfits() const { return misfits_; }

  /// Whether the options change nothing.
  bool empty() const { return values_.begin() == values_.end() && shapes_.empty(); }

  /// Whether a name has another value in some input than in `values()`.
  bool shares_names() const { return shares_names_; }

  /// A number for each name that has one, and a bounded name for each that has a range.
  const SizeValues& values() const { return values_; }
  const HeapVector<SizeOptions::Size>& ranges() const { return ranges_; }

  /// The specs of the inputs, with `values` for their names.
  HeapVector<ValueSpec> Inputs(const SizeValues& values) const {
    HeapVector<ValueSpec> specs;
    for (const NamedValue& input : graph_.inputs()) {
      specs.push_back(MapNamedSizes(
          input.spec, [&values](const Dim& size) { return size.Substitute(values); }));
      if (const GivenShape* given = shapes_.Find(std::string_view(input.name)))
        specs.back().shape = ShapeView(given->shape);
    }
    return specs;
  }

 private:
  struct Name {
    std::string_view key() const { return declared.name(); }

    Dim declared;
  };

  struct GivenShape {
    std::string_view name;
    IntView shape;
  };

  Report AddSize(const SizeOptions::Size& size, bool allow_unused) {
    if (size.low < 0) return Expected(code::kNegativeSize, size.name, size.low, ">= 0");
    if (size.low > size.high) {
      return Fail(code::kBadArgument, size.name, "has the empty range {}..{}",
                  {size.low, size.high});
    }
    const Name* name = names_.Find(std::string_view(size.name));
    if (name == nullptr) {
      if (allow_unused) return {};
      Suggestion suggestion(size.name);
      for (const Name& known : names_) suggestion.Consider(known.key());
      const auto quote = [](const Name& known) { return Format("`{}`", {known.key()}); };
      return Fail(code::kUnknownName, size.name, "is no size of any input")
          .WithHelp(suggestion.Help())
          .WithHelp(names_.empty() ? "" : "the sizes are " + Join(names_, quote));
    }
    misfits_.Merge(CheckBounds(name->declared, size.low));
    if (size.low == size.high) {
      values_.Add(size.name, size.low);
    } else {
      misfits_.Merge(CheckBounds(name->declared, size.high));
      values_.Add(
          size.name,
          Dim::Bounded(size.name, Greater(size.low, BoundsOf(name->declared).low), size.high));
      ranges_.push_back(size);
    }
    return {};
  }

  /// A lower bound of 1 only says that empty inputs are checked as numbers.
  static Report CheckBounds(const Dim& name, int64_t value) {
    const Interval bounds = BoundsOf(name);
    if (bounds.contains(value) || (value == 0 && bounds.low == 1)) return {};
    const char* expected = bounds.high == kInfinity ? ">= {}" : "in [{}, {}]";
    return Expected(code::kOutOfRange, name.name(), value,
                    Format(expected, {bounds.low, bounds.high}))
        .WithRole("size");
  }

  Report AddInput(const SizeOptions::Input& input, bool allow_unused) {
    if (shapes_.Find(std::string_view(input.name)) != nullptr)
      return Fail(code::kDuplicateName, input.name, "is given twice");
    const ShapeView shape(input.shape);
    if (shape.rank() > kMaxRank || (IsWellFormed(shape) && ProductOverflows(shape)))
      return ElementCount(shape.Labelled(input.name)).report();
    if (const int64_t axis = FindMalformedSize(shape); axis >= 0)
      return WrongSize(code::kNegativeSize, input.name, shape, axis, ">= 0");
    for (const NamedValue& known : graph_.inputs()) {
      if (known.name == input.name) {
        shapes_.Add(GivenShape{input.name, input.shape});
        return {};
      }
    }
    if (allow_unused) return {};
    Suggestion suggestion(input.name);
    for (const NamedValue& known : graph_.inputs()) suggestion.Consider(known.name);
    return Fail(code::kUnknownName, input.name, "is not an input of the model")
        .WithHelp(suggestion.Help());
  }

  /// Compares a given shape with the input's own, and takes the values of the names from it.
  Report Fit(const NamedValue& input, const ShapeView& shape, bool may_share_names) {
    const Shape& own = input.spec.shape;
    if (own.has_rank() && own.rank() != shape.rank()) {
      return WrongRank(input.name, shape, Format("{} for {}", {own.rank(), own}));
    }
    Report report;
    for (int64_t axis = 0; axis < own.rank(); ++axis) {
      const Dim expected = own[axis].Substitute(values_);
      const Condition fits = Condition::Equal(expected, shape[axis]);
      if (IsPlainName(own[axis]) && values_.Find(own[axis].name()) == nullptr) {
        report.Merge(CheckBounds(own[axis], shape.size(axis)));
        values_.Add(own[axis].name(), shape[axis]);
      } else if (may_share_names && own[axis].is_named() && IsRefuted(fits)) {
        shares_names_ = true;
      } else if (IsRefuted(fits)) {
        report.Merge(WrongSize(code::kDimMismatch, input.name, shape, axis,
                               Format("{} for {}", {expected, own})));
      } else {
        Solve(fits);
      }
    }
    return report;
  }

  /// Gives a value to the name of an equation such as `2 * n == 8`.
  void Solve(const Condition& equation) {
    const HeapVector<Dim> names = NamesOf(equation);
    if (names.size() != 1 || values_.Find(names[0].name()) != nullptr) return;
    const std::optional<Solutions> solutions = Solutions::Of(equation, BoundsOf(names[0]));
    if (solutions && solutions->count() == 1) values_.Add(names[0].name(), solutions->hull().low);
  }

  const Graph& graph_;
  KeyedList<Name> names_;
  KeyedList<GivenShape> shapes_;
  SizeValues values_;
  HeapVector<SizeOptions::Size> ranges_;
  Report mistakes_;
  Report misfits_;
  bool shares_names_ = false;
};

}  // namespace opvet::detail
