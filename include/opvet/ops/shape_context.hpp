#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>

#include "opvet/checkers/each.hpp"
#include "opvet/core/callable.hpp"
#include "opvet/ops/call_checks.hpp"
#include "opvet/ops/call_reader.hpp"

namespace opvet {

/// What a schema's shape rule reads, checks and writes. The rule runs once the attributes, the
/// arity and the patterns have passed. It reads through `CallReader`, and also has `Where`,
/// `Value`, `Require`, `Bind`, `dims`, `Merge` and `ok`.
///
/// A check adds its errors, and says whether it passed. What is absent or not known passes.
class ShapeContext : public detail::CallChecks, public detail::CallReader {
 public:
  /// A named size; unknown if nothing has bound it yet. A name that no pattern, attribute or `Bind`
  /// mentions is a mistake.
  OPVET_ALWAYS_INLINE Dim Get(std::string_view name) const {
    const int64_t known = KnownSize(name);
    if (OPVET_LIKELY(known >= 0)) return known;
    return IsExcused(name) ? dims_.Get(name) : CallChecks::Get(name);
  }

  // Checks of inputs. An `origin` is the input that the error gives as the reason.

  bool Match(PortRef port, const Pattern& pattern);

  bool RankBetween(PortRef port, int64_t low, int64_t high);
  bool RankIs(PortRef port, int64_t rank) { return RankBetween(port, rank, rank); }
  bool RankAtLeast(PortRef port, int64_t rank) { return RankBetween(port, rank, kMaxRank); }
  bool SameRank(PortRef port, PortRef origin);

  bool ShapeIs(PortRef port, ShapeView expected, PortRef origin);
  bool SameShape(PortRef port, PortRef origin) { return ShapeIs(port, shape(origin), origin); }
  bool BroadcastsTo(PortRef port, ShapeView target);

  /// It is a scalar, or a vector of one element.
  bool OneElement(PortRef port);

  /// The size at `axis` over `parts > 0`, which must divide it and which errors call `name`.
  Dim Divide(PortRef port, int64_t axis, int64_t parts, std::string_view name);

  /// An optional input, output or attribute is there, as `cause` requires.
  bool Needs(std::string_view name, std::string_view cause);

  /// Of these optional inputs, outputs or attributes, all are there or none is.
  bool AllOrNone(std::initializer_list<std::string_view> names);

  // Checks of numbers, from an attribute or an input.

  /// Each known element passes `checker`; of a long tensor, its least and its greatest.
  template <typename C>
  bool EachElement(PortRef source, const C& checker) {
    const ShapeView elements = KnownElements(source);
    return elements.has_rank() ? Value(NameOf(source), elements, Each(checker))
                               : CheckExtremes(source, detail::SizeCheck(checker));
  }

  /// A labelled list has `length` elements, "one for each `each`". A negative length is unknown.
  bool LengthIs(ShapeView entries, int64_t length, std::string_view each);

  /// An axis, counted from the front. Empty if it is out of range, or it or `rank` is not known.
  std::optional<int64_t> NormalizeAxis(PortRef source, int64_t rank);

  // Other errors.

  /// The value that a function of `rules/` worked out; empty if it had errors, which are added.
  template <typename T>
  std::optional<T> Take(Result<T> result) {
    Merge(result.report());
    return result.ok() ? std::optional<T>(std::move(*result)) : std::nullopt;
  }

  /// Runs `checks()`, whose errors become warnings, and says whether they passed. What they bind,
  /// or leave waiting, is forgotten.
  template <typename Checks>
  bool OnlyWarn(const Checks& checks) {
    return OnlyWarn([](const void* held) { (*static_cast<const Checks*>(held))(); }, &checks);
  }

  // Outputs.

  /// It starts as its type variable and pattern give it. What is written to one that the call
  /// lacks is dropped.
  ValueSpec& output(PortRef port) {
    const size_t index = Locate(output_layout_, port);
    return index < outputs_.size() ? outputs_[index] : spare_.emplace();
  }

  /// Sets an output's shape to what a function of `rules/` worked out, or adds its errors.
  bool SetShape(PortRef port, Result<Shape>&& result) {
    if (OPVET_LIKELY(result.ok())) output(port).shape = std::move(*result);
    return Merge(std::move(result).report());
  }
  bool SetShape(PortRef port, const Result<Shape>& result) {
    return SetShape(port, Result<Shape>(result));
  }

  /// Sets an output's shape.
  bool SetShape(PortRef port, Shape sizes) {
    output(port).shape = std::move(sizes);
    return true;
  }

  /// Sets an output's shape to what a pattern stands for. Its names are read as by `Get`.
  bool SetPattern(PortRef port, const Pattern& pattern);

  /// Says how many outputs there are in all. A graph's node must have as many.
  bool SetOutputCount(size_t count);

  /// Says that the rule cannot work the outputs out, so that a graph counts the node as unchecked.
  void LeaveUnchecked() { is_unchecked_ = true; }

  /// Verifies the node's subgraph `name` on these inputs, and gives its outputs. Empty if it could
  /// not, as outside a graph; its faults are then already reported.
  std::optional<SpecList> CheckSubgraph(std::string_view name, const SpecList& inputs,
                                        Runs runs) const;

 protected:
  OPVET_ALWAYS_INLINE ShapeContext(const detail::Call& call, const detail::AttrPass& attrs,
                                   const detail::PortLayout& inputs,
                                   detail::PortLayout* output_layout, SpecList* outputs)
      : CallReader(call, attrs, inputs, output_layout), outputs_(*outputs) {}
  OPVET_ALWAYS_INLINE ~ShapeContext() = default;

  /// These bind the list attributes that the pattern names first.
  bool MatchShape(std::string_view subject, const ShapeView& sizes, const Pattern& pattern);
  Result<Shape> Evaluate(std::string_view subject, const Pattern& pattern);

  /// For a pattern that has no shape to match, whose names others may still use.
  void Mention(const detail::Port& port);

  /// What the checks so far have found.
  struct Progress {
    DimBindings dims;
    Report report;
    detail::Dissents dissents;
  };

  /// With the errors of any `OnlyWarn` that is under way as warnings.
  Progress Save() const;
  void Restore(Progress&& progress);

  SpecList& outputs_;
  bool was_cut_ = false;  // so that an earlier rule may have left names out
  bool is_unchecked_ = false;
  detail::Maybe<ValueSpec> next_output_;  // what one more of a list of outputs starts as

 private:
  void BindLists(std::string_view pattern);

  bool CheckExtremes(const PortRef& source, const detail::SizeCheck& check);

  /// Whether a name that nothing has mentioned so far is no mistake.
  bool IsExcused(std::string_view name) const;

  bool OnlyWarn(void (*run)(const void*), const void* checks);

  const Progress* before_warnings_ = nullptr;  // during `OnlyWarn`

  detail::Maybe<ValueSpec> spare_;
};

namespace detail {
using ShapeRule = Callable<void(ShapeContext&)>;
}

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/ops/shape_context.ipp"
#endif
