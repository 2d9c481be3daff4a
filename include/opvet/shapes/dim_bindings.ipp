#pragma once

#include <utility>

#include "opvet/core/sorted_order.hpp"
#include "opvet/shapes/arithmetic.hpp"
#include "opvet/shapes/binding_errors.hpp"
#include "opvet/shapes/common.hpp"
#include "opvet/shapes/dim_bindings.hpp"
#include "opvet/shapes/matcher.hpp"

namespace opvet {

OPVET_INLINE Report DimBindings::Match(std::string_view subject, ShapeView shape,
                                       const Pattern& pattern) {
  const detail::PooledName kept = store_.names().Keep(subject);
  return MatchPlain(kept, shape, pattern) ? Report() : MatchAlone(kept, shape, pattern.text());
}

OPVET_INLINE Report DimBindings::Bind(std::string_view name, const Dim& size) {
  Report report;
  detail::Matcher(&store_, &report).Bind(name, size);
  return report;
}

OPVET_INLINE Dim DimBindings::Get(std::string_view name) const {
  const detail::Binding* binding = store_.Find(name);
  return binding == nullptr ? Dim() : binding->size;
}

OPVET_INLINE Result<Shape> DimBindings::Evaluate(std::string_view subject,
                                                 const Pattern& pattern) const {
  OPVET_RETURN_IF_ERROR(pattern.Validate(subject));
  Shape shape;
  Report report;
  detail::TermReader reader(pattern.text_);
  for (detail::Term term = reader.Next(); term.kind != detail::Term::kEnd; term = reader.Next()) {
    if (term.kind == detail::Term::kBar) return Shape::UnknownRank();
    if (!report.Merge(Append(subject, term, &shape)).ok()) return report;
  }
  if (shape.rank() > kMaxRank) return detail::RankLimitExceeded(subject, shape.rank());
  return {std::move(shape), std::move(report)};
}

OPVET_INLINE std::string DimBindings::ToString() const {
  detail::HeapVector<std::string> parts;
  store_.ForEachBinding([&](const detail::Binding& binding) {
    parts.push_back(detail::DescribeBinding(store_, binding));
  });
  const auto show = [&parts](size_t i) { return detail::Escape(parts[i]); };
  return detail::Join(detail::SortedOrder(parts), show, parts.size());
}

OPVET_NOINLINE OPVET_INLINE bool DimBindings::MatchPlainText(detail::PooledName subject,
                                                             ShapeView shape,
                                                             std::string_view pattern) {
  detail::PlainPattern plain;
  return plain.Read(pattern) && MatchPlain(subject, shape, plain);
}

OPVET_INLINE void DimBindings::MatchGeneral(detail::PooledName subject, const ShapeView& shape,
                                            std::string_view pattern, Report* report,
                                            detail::Dissents* dissents) {
  if (const detail::SyntaxError error = detail::CheckSyntax(pattern)) {
    report->Merge(detail::ExplainSyntax(store_.names().TextOf(subject), pattern, error));
  } else {
    detail::Matcher(&store_, report, dissents).Match(subject, shape, pattern);
  }
}

OPVET_INLINE Report DimBindings::MatchAlone(detail::PooledName subject, const ShapeView& shape,
                                            std::string_view pattern) {
  const size_t earlier = store_.has_waitlist() ? store_.waitlist().waiters().size() : 0;
  Report report;
  MatchGeneral(subject, shape, pattern, &report, nullptr);
  if (store_.has_waitlist() && store_.waitlist().waiters().size() > earlier) {
    report.Merge(detail::Matcher::CheckGroups(store_, store_.waitlist().waiters()[earlier]));
  }
  return report;
}

OPVET_INLINE Report DimBindings::CheckNow(std::string_view name,
                                          const detail::SizeCheck& check) const {
  const detail::Binding* binding = store_.FindMentioned(name);
  if (binding == nullptr || binding->uses != detail::Binding::kAsSize) {
    return detail::NotASize(store_, name);
  }
  return detail::CheckSize(store_, *binding, check)
      .Merge(detail::CheckCandidates(store_, *binding, check));
}

OPVET_INLINE void DimBindings::Await(std::string_view name, const detail::SizeCheck& check,
                                     Report* report) {
  detail::Matcher(&store_, report).Where(name, check);
}

OPVET_INLINE Report DimBindings::Append(std::string_view subject, const detail::Term& term,
                                        Shape* shape) const {
  using detail::Term;
  if (term.kind == Term::kGroup || term.kind == Term::kEllipsis) {
    const detail::Binding* group = term.kind == Term::kGroup ? store_.Find(term.name()) : nullptr;
    const bool bound = group != nullptr && group->is_group();
    shape->Append(bound ? store_.ShapeOf(group->group) : ShapeView::UnknownRank());
    return {};
  }
  Dim size = term.kind == Term::kName ? Get(term.text) : Dim();
  Report report;
  if (term.kind == Term::kArithmetic) {
    const detail::Arithmetic arithmetic(term.text, store_);
    if (arithmetic.failure() != detail::Arithmetic::Failure::kNone) {
      return detail::ExplainArithmetic(store_, subject, term.text, arithmetic.failure());
    }
    size = arithmetic.value();
    static_cast<void>(Require(arithmetic.condition(), &report));
  }
  if (!RequireAtMost(0, size, &report)) {
    return Mismatch(code::kNegativeSize, subject, "would have the size `{2}` = {0}, expected {1}",
                    {size, ">= 0", term.text})
        .WithHelp(term.kind == Term::kName
                      ? ""
                      : detail::DescribeNames(store_, term.text, /*groups=*/false));
  }
  if (term.kind != Term::kScalar) shape->push_back(std::move(size));
  return report;
}

}  // namespace opvet
