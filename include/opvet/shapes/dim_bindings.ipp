#pragma once

#include <utility>

#include "opvet/core/sorted_order.hpp"
#include "opvet/shapes/dim_bindings.hpp"
#include "opvet/shapes/matcher.hpp"

namespace opvet {

OPVET_INLINE Report DimBindings::Match(std::string_view subject, ShapeView shape,
                                       const Pattern& pattern) {
  const detail::PooledName kept = store_.names().Keep(subject);
  return MatchPlain(kept, shape, pattern) ? Report() : MatchGeneral(kept, shape, pattern.text());
}

OPVET_INLINE Report DimBindings::Bind(std::string_view name, const Dim& size) {
  return detail::Matcher(&store_).Bind(name, size);
}

OPVET_INLINE Dim DimBindings::Get(std::string_view name) const {
  const detail::Binding* binding = store_.Find(name);
  return binding == nullptr ? Dim() : binding->size;
}

OPVET_INLINE Result<Shape> DimBindings::Evaluate(std::string_view subject,
                                                 const Pattern& pattern) const {
  OPVET_RETURN_IF_ERROR(pattern.Validate(subject));
  Shape shape;
  detail::TermReader reader(pattern.text_);
  for (detail::Term term = reader.Next(); term.kind != detail::Term::kEnd; term = reader.Next()) {
    if (term.kind == detail::Term::kBar) return Shape::UnknownRank();
    OPVET_RETURN_IF_ERROR(Append(subject, term, &shape));
  }
  if (shape.rank() > detail::kMaxRank) return detail::RankLimitExceeded(subject, shape.rank());
  return shape;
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

OPVET_INLINE Report DimBindings::MatchGeneral(detail::PooledName subject, const ShapeView& shape,
                                              std::string_view pattern) {
  if (const detail::SyntaxError error = detail::CheckSyntax(pattern)) {
    return detail::ExplainSyntax(store_.names().TextOf(subject), pattern, error);
  }
  return detail::Matcher(&store_).Match(subject, shape, pattern);
}

OPVET_INLINE Report DimBindings::CheckIsSize(std::string_view name) const {
  const detail::Binding* binding = store_.Find(name);
  return binding == nullptr || binding->is_group() ? detail::NotASize(store_, name) : Report();
}

OPVET_INLINE Report DimBindings::Locate(std::string_view name, const Report& found) const {
  return detail::LocateSize(store_, name, found);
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
  if (term.kind == Term::kArithmetic) {
    const detail::Arithmetic arithmetic(term.text, store_);
    if (arithmetic.failure() != detail::Arithmetic::Failure::kNone) {
      return detail::ExplainArithmetic(store_, subject, term.text, arithmetic.failure());
    }
    if (const std::optional<int64_t> value = arithmetic.value()) size = *value;
  }
  if (size.is_known() && size.size() < 0) {
    return detail::Mismatch(detail::code::kNegativeSize, subject,
                            "would have the size `{2}` = {0}, expected {1}",
                            {size, ">= 0", term.text})
        .WithHelp(term.kind == Term::kName
                      ? ""
                      : detail::DescribeNames(store_, term.text, /*groups=*/false));
  }
  if (term.kind != Term::kScalar) shape->push_back(std::move(size));
  return {};
}

}  // namespace opvet
