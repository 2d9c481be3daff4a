#pragma once

#include <string>

#include "opvet/attrs/presence_rules.hpp"
#include "opvet/core/indexed_name.hpp"
#include "opvet/ops/shape_context.hpp"
#include "opvet/shapes/axes.hpp"
#include "opvet/shapes/broadcast.hpp"
#include "opvet/shapes/mismatch.hpp"

namespace opvet {

OPVET_INLINE bool ShapeContext::Match(PortRef port, const Pattern& pattern) {
  const size_t index = Locate(inputs_, port);
  if (!has_input(index)) return MatchShape("", ShapeView::UnknownRank(), pattern);
  const size_t position = inputs_.PortOf(index);
  const detail::Port& declared = inputs_.ports().list[position];
  const ShapeView& sizes = call_.inputs[index].shape;
  if (!declared.is_variadic) return MatchShape(declared.name, sizes, pattern);
  return MatchShape(detail::IndexedName(declared.name, index - inputs_.first(position)), sizes,
                    pattern);
}

OPVET_INLINE bool ShapeContext::RankBetween(PortRef port, int64_t low, int64_t high) {
  const ShapeView sizes = shape(port);
  if (!sizes.has_rank() || (sizes.rank() >= low && sizes.rank() <= high)) return true;
  const char* range = low == high        ? "{}"
                      : high == kMaxRank ? "at least {}"
                      : high == low + 1  ? "{} or {}"
                                         : "{} to {}";
  return Merge(RankMismatch(sizes, detail::Format(range, {low, high})));
}

OPVET_INLINE bool ShapeContext::SameRank(PortRef port, PortRef origin) {
  const ShapeView sizes = shape(port);
  const ShapeView other = shape(origin);
  return !sizes.has_rank() || !other.has_rank() || sizes.rank() == other.rank() ||
         Merge(RankMismatch(sizes, other.rank(), other));
}

OPVET_INLINE bool ShapeContext::ShapeIs(PortRef port, ShapeView expected, PortRef origin) {
  const ShapeView sizes = shape(port);
  const ShapeView reason = shape(origin);
  if (!sizes.has_rank() || !expected.has_rank()) return true;
  if (sizes.rank() != expected.rank()) return Merge(RankMismatch(sizes, expected.rank(), reason));
  for (int64_t axis = 0; axis < sizes.rank(); ++axis) {
    if (RequireEqual(sizes[axis], expected[axis], &report_)) continue;
    return Merge(SizeMismatch(code::kDimMismatch, sizes, axis, expected[axis], reason));
  }
  return true;
}

OPVET_INLINE bool ShapeContext::BroadcastsTo(PortRef port, ShapeView target) {
  return Merge(BroadcastTo(shape(port), target).report());
}

OPVET_INLINE bool ShapeContext::OneElement(PortRef port) {
  const ShapeView sizes = shape(port);
  if (sizes.rank() < 1 || (sizes.rank() == 1 && RequireEqual(sizes[0], 1, &report_))) return true;
  return Merge(Mismatch(sizes.rank() == 1 ? code::kWrongLength : code::kRankMismatch, NameOf(port),
                        "has shape {}, expected {}", {sizes, "a scalar"}));
}

OPVET_INLINE Dim ShapeContext::Divide(PortRef port, int64_t axis, int64_t parts,
                                      std::string_view name) {
  if (!Value(name, parts, GreaterThan(0))) return {};
  const Dim whole = size(port, axis);
  if (RequireMultiple(whole, parts, &report_)) return FloorDiv(whole, parts);
  const ShapeView sizes = shape(port);
  Merge(SizeMismatch(code::kNotDivisible, sizes, axis < 0 ? axis + sizes.rank() : axis,
                     detail::Format("a multiple of `{}` = {}", {name, parts})));
  return {};
}

OPVET_INLINE bool ShapeContext::Needs(std::string_view name, std::string_view cause) {
  return has(name) ||
         Merge(Fail(attrs_.Declares(name) ? code::kMissingAttribute : code::kMissingTensor, name,
                    "is missing, but {} needs it", {cause}));
}

OPVET_INLINE bool ShapeContext::AllOrNone(std::initializer_list<std::string_view> names) {
  std::string_view given;
  for (const std::string_view name : names) {
    if (has(name) && given.empty()) given = name;
  }
  bool passed = true;
  for (const std::string_view name : names) {
    if (!given.empty() && !has(name)) passed = Merge(detail::MissingBeside(name, given));
  }
  return passed;
}

OPVET_INLINE bool ShapeContext::CheckExtremes(const PortRef& source,
                                              const detail::SizeCheck& check) {
  for (const Dim& element : {constant(source).lowest(), constant(source).highest()}) {
    if (element == Dim::Unknown()) continue;
    const Condition passes = check.On(element);
    if (passes.is_true() || Require(passes || detail::IsEmpty(shape(source)))) continue;
    const Report found = check.Explain("", element);
    return Merge(Mismatch(found[0].code, NameOf(source), "has the element {}, expected {}",
                          {element, found[0].expected}));
  }
  return true;
}

OPVET_INLINE bool ShapeContext::LengthIs(ShapeView entries, int64_t length, std::string_view each) {
  return !entries.has_rank() || length < 0 || entries.rank() == length ||
         Merge(LengthMismatch(entries, length, each));
}

OPVET_INLINE std::optional<int64_t> ShapeContext::NormalizeAxis(PortRef source, int64_t rank) {
  const Dim given = integer(source);
  if (!given.is_known()) return std::nullopt;
  const std::optional<int64_t> axis =
      Take(detail::NormalizeAxisOf(NameOf(source), given.size(), rank));
  return rank == kUnknownRank ? std::nullopt : axis;
}

OPVET_INLINE bool ShapeContext::OnlyWarn(void (*run)(const void*), const void* checks) {
  if (before_warnings_ != nullptr) {  // already within one
    const size_t errors = report_.error_count();
    run(checks);
    return report_.error_count() == errors;
  }
  const Progress before = Save();
  before_warnings_ = &before;
  report_ = {};
  run(checks);
  const bool passed = ok();
  Restore(Save());
  before_warnings_ = nullptr;
  return passed;
}

OPVET_INLINE ShapeContext::Progress ShapeContext::Save() const {
  if (before_warnings_ == nullptr) return {dims_, report_, dissents_};
  Progress progress = *before_warnings_;
  for (Diagnostic diagnostic : report_) {
    const bool is_mistake =
        diagnostic.code == code::kBadDefinition || diagnostic.code == code::kBadPattern;
    if (!is_mistake) diagnostic.severity = Severity::kWarning;
    progress.report.Add(std::move(diagnostic));
  }
  return progress;
}

OPVET_INLINE void ShapeContext::Restore(Progress&& progress) {
  dims_ = std::move(progress.dims);
  report_ = std::move(progress.report);
  dissents_ = std::move(progress.dissents);
}

OPVET_INLINE bool ShapeContext::SetPattern(PortRef port, const Pattern& pattern) {
  const size_t index = Locate(output_layout_, port);
  if (index >= outputs_.size()) return true;
  const detail::Port& declared = output_layout_.at(index);
  Result<Shape> result = declared.is_variadic ? Evaluate(output_layout_.NameAt(index), pattern)
                                              : Evaluate(declared.name, pattern);
  if (result.ok()) {
    detail::ForEachName(pattern.text(), [&](std::string_view name) {
      if (store().FindMentioned(name) == nullptr && !IsExcused(name))
        result.Merge(CheckIsSize(name));
    });
  }
  return SetShape(index, std::move(result));
}

OPVET_INLINE bool ShapeContext::SetOutputCount(size_t count) {
  if (count == output_count()) return true;
  detail::PortLayout layout(output_layout_.ports());
  if (Report refusal; call_.node != nullptr || !layout.Arrange(count, attrs_, &refusal)) {
    return Merge(detail::WrongCount(code::kWrongOutputCount, "output", output_count(), count));
  }
  SpecList outputs;
  for (size_t port = 0; port < layout.ports().list.size(); ++port) {
    for (size_t i = 0; i < layout.count(port); ++i) {
      if (i < output_layout_.count(port)) {
        outputs.push_back(std::move(outputs_[output_layout_.first(port) + i]));
      } else {
        outputs.push_back(next_output_ ? *next_output_ : ValueSpec());
      }
    }
  }
  outputs_ = std::move(outputs);
  output_layout_ = std::move(layout);
  return true;
}

OPVET_INLINE std::optional<SpecList> ShapeContext::CheckSubgraph(std::string_view name,
                                                                 const SpecList& inputs,
                                                                 Runs runs) const {
  if (call_.node == nullptr || attrs_.cut().cause != detail::RuleCut::kNone) return std::nullopt;
  const detail::SubgraphCheck& check = call_.node->check_subgraph;
  return check.run(check.walk, name, inputs, runs);
}

OPVET_INLINE bool ShapeContext::MatchShape(std::string_view subject, const ShapeView& sizes,
                                           const Pattern& pattern) {
  const detail::PooledName label = store().names().Keep(subject);
  if (MatchPlain(label, sizes, pattern)) return true;
  BindLists(pattern.text());
  return MatchGeneral(label, sizes, pattern.text());
}

OPVET_INLINE Result<Shape> ShapeContext::Evaluate(std::string_view subject,
                                                  const Pattern& pattern) {
  BindLists(pattern.text());
  return dims_.Evaluate(subject, pattern);
}

OPVET_INLINE void ShapeContext::Mention(const detail::Port& port) {
  if (port.pattern) MatchShape("", ShapeView::UnknownRank(), port.pattern->pattern);
}

OPVET_INLINE void ShapeContext::BindLists(std::string_view pattern) {
  if (pattern.find('*') == std::string_view::npos) return;
  detail::TermReader reader(pattern);
  for (detail::Term term = reader.Next(); term.kind != detail::Term::kEnd; term = reader.Next()) {
    if (term.kind != detail::Term::kGroup) continue;
    const uint32_t attr = attrs_.table().FindAttr(term.name());
    if (attr == detail::kNotFound || !attrs_.table().attrs[attr].type.is_list) continue;
    if (store().FindMentioned(term.name()) != nullptr) continue;
    const std::optional<IntList> sizes = As<IntList>(attrs_.ViewAt(attr));
    const bool is_usable = sizes && Value(term.name(), *sizes, Each(AtLeast(0)));
    MatchGeneral(store().names().Keep(term.name()),
                 is_usable ? ShapeView(*sizes) : ShapeView::UnknownRank(), term.text);
    store().Declare(term.name()).is_confirmed = true;  // no tensors outvote an attribute
  }
}

OPVET_INLINE bool ShapeContext::IsExcused(std::string_view name) const {
  bool is_found = was_cut_;
  for (const detail::Port& port : output_layout_.ports().list) {
    if (!port.pattern) continue;
    detail::ForEachName(port.pattern->text,
                        [&](std::string_view other) { is_found |= other == name; });
  }
  return is_found;
}

}  // namespace opvet
