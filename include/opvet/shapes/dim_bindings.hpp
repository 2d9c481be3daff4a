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

/// Matches against a declared shape, each of whose names, however it is spelt, is one of `dims`.
inline Report MatchDeclared(std::string_view subject, ShapeView shape, const Shape& declared,
                            DimBindings* dims);

}  // namespace detail

/// The sizes that names stand for across several shapes, and which shape bound each. It owns all
/// that it holds. Wherever it takes a pattern, a `Pattern` or a string will do.
class DimBindings {
 public:
  DimBindings() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the buffers untouched

  /// Binds the names in `pattern` to the sizes of `shape`, or says who bound them to others.
  /// Arithmetic that waits for a name is checked by the call that binds that name.
  OPVET_ALWAYS_INLINE Report Match(std::string_view subject, ShapeView shape,
                                   const Pattern& pattern) {
    if (OPVET_LIKELY(MatchPlain(subject, shape, pattern.plain_))) return {};
    if (pattern.error_) return detail::ExplainSyntax(subject, pattern.text_, pattern.error_);
    if (!shape.has_rank() && IsDeclared(pattern.plain_)) return {};
    return MatchAny(subject, shape, pattern.text_);
  }

  template <typename Text, detail::Requires<detail::kIsString<Text>> = 0>
  Report Match(std::string_view subject, ShapeView shape, const Text& pattern) {
    return MatchText(subject, shape, pattern);
  }

  /// Binds a name to a value that no shape holds, such as an attribute.
  Report Bind(std::string_view name, const Dim& size) {
    const uint64_t word = detail::PackName(name);
    if (word != 0 && size.size() >= 0 &&
        store_.BindOrAgree(word, size.size(), detail::kNotFound, 0)) {
      return {};
    }
    return BindAny(name, size);
  }

  /// Unknown if nothing bound it to a size.
  OPVET_NOINLINE Dim Get(std::string_view name) const {
    const detail::Binding* binding = store_.Find(name);
    return binding == nullptr ? Dim() : store_.SizeOf(*binding);
  }

  /// Checks a named size, if it is known. The error names the shape and the axis that bound it.
  /// A name that is in no pattern so far is a mistake.
  template <typename C>
  Report Where([[maybe_unused]] std::string_view name, [[maybe_unused]] const C& checker) const {
    if constexpr (detail::RequireChecker<C>()) {
      const detail::Binding* binding = store_.Find(name);
      if (binding == nullptr || binding->state == detail::Binding::kGroup) {
        return detail::NotASize(store_, name);
      }
      if (binding->state == detail::Binding::kKnown && !detail::Passes(checker, binding->value)) {
        return detail::LocateSize(store_, name, detail::Explain(checker, name, binding->value));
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
    store_.ForEachBinding([&](const detail::Binding& binding) {
      parts.push_back(detail::DescribeBinding(store_, binding));
    });
    std::sort(parts.begin(), parts.end());
    return detail::Join(
        parts, [](const std::string& part) { return detail::Escape(part); }, parts.size());
  }

 private:
  friend class ArgChecker;
  friend class detail::adl_barrier::CallChecks;
  friend Report detail::MatchDeclared(std::string_view subject, ShapeView shape,
                                      const Shape& declared, DimBindings* dims);

  /// Whether a pattern is plain, and has no name that is new.
  OPVET_ALWAYS_INLINE bool IsDeclared(const detail::PlainPattern& plain) const {
    return plain.alternatives > 0 && AreDeclared(plain.names[0], plain.ranks[0]) &&
           (plain.alternatives == 1 || AreDeclared(plain.names[1], plain.ranks[1]));
  }
  OPVET_ALWAYS_INLINE bool IsDeclared(const Pattern& pattern) const {
    return IsDeclared(pattern.plain_);
  }

  OPVET_ALWAYS_INLINE bool AreDeclared(const uint64_t* names, int64_t rank) const {
    OPVET_UNROLL
    for (int64_t axis = 0; axis < rank; ++axis) {
      if (OPVET_UNLIKELY(!store_.IsAtHome(names[axis]))) return false;
    }
    return true;
  }

  /// The usual case: plain names, and known sizes that agree with what is bound. If false,
  /// `MatchAny` starts again; what was bound here it would bind too.
  OPVET_ALWAYS_INLINE bool MatchPlain(std::string_view subject, const ShapeView& shape,
                                      const detail::PlainPattern& plain) {
    if (OPVET_UNLIKELY(plain.alternatives == 0)) return false;
    if (plain.alternatives == 1) {
      return OPVET_LIKELY(shape.rank() == plain.ranks[0]) &&
             MatchNames(subject, shape, plain.names[0], plain.ranks[0]);
    }
    // With a choice, every name must be declared already, so as not to lose the other one's.
    if (shape.rank() == plain.ranks[0]) {
      return AreDeclared(plain.names[1], plain.ranks[1]) &&
             AreBoundTo(shape, plain.names[0], plain.ranks[0]);
    }
    return shape.rank() == plain.ranks[1] && AreDeclared(plain.names[0], plain.ranks[0]) &&
           AreBoundTo(shape, plain.names[1], plain.ranks[1]);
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

  OPVET_ALWAYS_INLINE bool AreBoundTo(const ShapeView& shape, const uint64_t* names,
                                      int64_t rank) const {
    OPVET_UNROLL
    for (int64_t axis = 0; axis < rank; ++axis) {
      const int64_t size = store_.PlainSize(names[axis]);
      if (OPVET_UNLIKELY(size < 0 || size != shape.size(axis))) return false;
    }
    return true;
  }

  OPVET_ALWAYS_INLINE bool MatchNames(std::string_view subject, const ShapeView& shape,
                                      const uint64_t* names, int64_t rank) {
    const detail::Label label = store_.Keep(subject);
    const uint32_t record = store_.next_record();
    detail::SizeCode* kept = store_.AddRecord(label, rank);
    int64_t signs = 0;
    OPVET_UNROLL
    for (int64_t axis = 0; axis < rank; ++axis) signs |= kept[axis] = shape.size(axis);
    if (OPVET_UNLIKELY(signs < 0)) return false;
    OPVET_UNROLL
    for (int64_t axis = 0; axis < rank; ++axis) {
      if (OPVET_UNLIKELY(!store_.BindOrAgree(names[axis], kept[axis], record, axis))) return false;
    }
    return true;
  }

  OPVET_NOINLINE bool MatchPlainText(std::string_view subject, const ShapeView& shape,
                                     std::string_view pattern) {
    detail::PlainPattern plain;
    return plain.Read(pattern) && MatchPlain(subject, shape, plain);
  }

  OPVET_NOINLINE Report MatchAny(std::string_view subject, ShapeView shape,
                                 std::string_view pattern) {
    return detail::Matcher(&store_).Match(subject, shape, pattern);
  }

  OPVET_NOINLINE Report MatchText(std::string_view subject, ShapeView shape,
                                  std::string_view pattern) {
    if (OPVET_LIKELY(MatchPlainText(subject, shape, pattern))) return {};
    const detail::SyntaxError error = detail::CheckSyntax(pattern);
    return error ? detail::ExplainSyntax(subject, pattern, error)
                 : MatchAny(subject, shape, pattern);
  }

  OPVET_NOINLINE Report BindAny(std::string_view name, const Dim& size) {
    using detail::Binding;
    Binding& binding = store_.Declare(name);
    const Binding::State state =
        size.is_known() ? Binding::kKnown : (size.is_named() ? Binding::kNamed : Binding::kUnknown);
    if (binding.state == Binding::kGroup) return detail::NotASize(store_, name);
    if (state > binding.state) {
      binding = {binding.name, store_.Encode(size), detail::kNotFound, 0, state};
    } else if (size.is_known() && size.size() != binding.value) {
      return detail::Mismatch(detail::code::kDimMismatch, name, "is {}, expected {}{}",
                              {size, binding.value, detail::DescribeOrigin(store_, binding)});
    }
    return detail::Matcher(&store_, /*has_news=*/true).Resolve();
  }

  Report Append(std::string_view subject, const detail::Term& term, Shape* shape) const {
    using detail::Term;
    if (term.kind == Term::kGroup || term.kind == Term::kEllipsis) {
      const detail::Binding* group = term.kind == Term::kGroup ? store_.Find(term.name()) : nullptr;
      const bool bound = group != nullptr && group->state == detail::Binding::kGroup;
      shape->Append(bound ? store_.ShapeOf(group->group()) : Shape::UnknownRank());
      return {};
    }
    Dim size = term.kind == Term::kName ? Get(term.text) : Dim();
    if (term.kind == Term::kArithmetic) {
      const detail::Arithmetic arithmetic(term.text, store_);
      if (arithmetic.trouble() != detail::Arithmetic::Trouble::kNone) {
        return detail::ExplainTrouble(store_, subject, term.text, arithmetic.trouble());
      }
      if (const std::optional<int64_t> value = arithmetic.value()) size = *value;
    }
    if (size.is_known() && size.size() < 0) {
      return detail::Mismatch(detail::code::kNegativeSize, subject,
                              "would have the size `{2}` = {0}, expected {1}",
                              {size, ">= 0", term.text})
          .WithHelp(term.kind == Term::kName
                        ? ""
                        : detail::DescribeNames(store_, term.text, detail::Binding::kKnown));
    }
    if (term.kind != Term::kScalar) shape->push_back(std::move(size));
    return {};
  }

  detail::BindingStore store_;
};

inline Report detail::MatchDeclared(std::string_view subject, ShapeView shape,
                                    const Shape& declared, DimBindings* dims) {
  return Matcher(&dims->store_).MatchShape(subject, shape, declared);
}

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(DimBindings);
