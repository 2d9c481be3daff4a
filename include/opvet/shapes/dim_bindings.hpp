#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/checkers/checker.hpp"
#include "opvet/core/result.hpp"
#include "opvet/shapes/matcher.hpp"
#include "opvet/shapes/pattern.hpp"

namespace opvet {
class DimBindings;

namespace detail {

namespace adl_barrier {
class CallChecks;
}

class Feed;
}  // namespace detail

/// The sizes that names stand for across several shapes, and which shape bound each. It owns all
/// that it holds. Wherever it takes a pattern, a `Pattern` or a string will do.
class DimBindings {
 public:
  DimBindings() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the buffers untouched

  /// Binds the names in `pattern` to the sizes of `shape`, or says who bound them to others.
  /// Arithmetic that waits for a name is checked by the call that binds that name.
  Report Match(std::string_view subject, ShapeView shape, const Pattern& pattern) {
    if (OPVET_LIKELY(MatchPlain(subject, shape, pattern))) return {};
    OPVET_RETURN_IF_ERROR(pattern.Validate(subject));
    return detail::Matcher(&store_).Match(subject, shape, pattern.text());
  }
  template <typename Text, detail::Requires<detail::kIsString<Text>> = 0>
  Report Match(std::string_view subject, ShapeView shape, const Text& pattern) {
    return Match(subject, shape, Pattern(std::string_view(pattern)));
  }

  /// Binds a name to a value that no shape holds, such as an attribute.
  Report Bind(std::string_view name, const Dim& size) {
    const uint64_t packed = detail::PackName(name);
    if (packed != 0 && size.size() >= 0 &&
        store_.BindPacked(packed, size.size(), detail::kNotFound, 0))
      return {};
    return detail::Matcher(&store_).Bind(name, size);
  }

  /// Unknown if nothing bound it to a size.
  OPVET_NOINLINE Dim Get(std::string_view name) const {
    const detail::Binding* binding = store_.Find(name);
    return binding == nullptr ? Dim() : binding->size;
  }

  /// Checks a named size, if it is known. The error names the shape and the axis that bound it.
  /// A name that is in no pattern so far is a mistake.
  template <typename C>
  Report Where([[maybe_unused]] std::string_view name, [[maybe_unused]] const C& checker) const {
    if constexpr (detail::RequireChecker<C>()) {
      const detail::Binding* binding = store_.Find(name);
      if (binding == nullptr || binding->is_group()) {
        return detail::NotASize(store_, name);
      }
      if (binding->size.is_known() && !detail::Passes(checker, binding->size.size())) {
        return detail::LocateSize(store_, name,
                                  detail::Explain(checker, name, binding->size.size()));
      }
    }
    return {};
  }

  /// The shape that a pattern stands for, as far as that is certain. Errors are those of `subject`.
  OPVET_NOINLINE Result<Shape> Evaluate(std::string_view subject, const Pattern& pattern) const {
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

  /// "`b` = 2, `h` = 8", by name.
  std::string ToString() const {
    detail::HeapVector<std::string> parts;
    for (const detail::Binding& binding : store_.bindings()) {
      parts.push_back(detail::DescribeBinding(store_, binding));
    }
    std::sort(parts.begin(), parts.end());
    return detail::Join(
        parts, [](const std::string& part) { return detail::Escape(part); }, parts.size());
  }

 private:
  friend class ArgChecker;
  friend class detail::adl_barrier::CallChecks;
  friend class detail::Feed;

  /// Fast path: plain names, and known sizes that agree with what is bound. Returns false to fall
  /// back to the general path, which would also bind what was bound here.
  OPVET_ALWAYS_INLINE bool MatchPlain(std::string_view subject, const ShapeView& shape,
                                      const detail::PlainPattern& plain) {
    if (plain.alternatives == 2) {
      const bool is_first = shape.rank() == plain.ranks[0];
      is_first ? DeclareNames(plain.names[1], plain.ranks[1])
               : DeclareNames(plain.names[0], plain.ranks[0]);
      if (!is_first) return MatchNames(subject, shape, plain.names[1], plain.ranks[1]);
    }
    return plain.alternatives > 0 && MatchNames(subject, shape, plain.names[0], plain.ranks[0]);
  }
  OPVET_ALWAYS_INLINE bool MatchPlain(std::string_view subject, const ShapeView& shape,
                                      const Pattern& pattern) {
    return MatchPlain(subject, shape, pattern.plain_);
  }
  template <typename Text, detail::Requires<detail::kIsString<Text>> = 0>
  OPVET_ALWAYS_INLINE bool MatchPlain(std::string_view subject, const ShapeView& shape,
                                      const Text& pattern) {
    return MatchPlainText(subject, shape, pattern);
  }
  OPVET_NOINLINE bool MatchPlainText(std::string_view subject, const ShapeView& shape,
                                     std::string_view pattern) {
    detail::PlainPattern plain;
    return plain.Read(pattern) && MatchPlain(subject, shape, plain);
  }

  OPVET_ALWAYS_INLINE void DeclareNames(const uint64_t* names, int64_t rank) {
    OPVET_UNROLL
    for (int64_t axis = 0; axis < rank; ++axis) store_.DeclarePacked(names[axis]);
  }

  OPVET_ALWAYS_INLINE bool MatchNames(std::string_view subject, const ShapeView& shape,
                                      const uint64_t* names, int64_t rank) {
    if (OPVET_UNLIKELY(shape.rank() != rank)) {
      if (!shape.has_rank()) DeclareNames(names, rank);
      return !shape.has_rank();
    }
    int64_t signs = 0;
    OPVET_UNROLL
    for (int64_t axis = 0; axis < rank; ++axis) signs |= shape.size(axis);
    if (OPVET_UNLIKELY(signs < 0)) return false;
    const detail::ShapeId record = store_.Record(subject, shape, rank);
    OPVET_UNROLL
    for (int64_t axis = 0; axis < rank; ++axis) {
      if (OPVET_UNLIKELY(!store_.BindPacked(names[axis], shape.size(axis), record, axis)))
        return false;
    }
    return true;
  }

  Report Append(std::string_view subject, const detail::Term& term, Shape* shape) const {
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

  detail::BindingStore store_;
};

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(DimBindings);
