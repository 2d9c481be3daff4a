#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/checkers/checker.hpp"
#include "opvet/core/dissent.hpp"
#include "opvet/core/result.hpp"
#include "opvet/shapes/binding_store.hpp"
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
  /// What cannot be decided yet waits, and is checked by the call that binds the names it needs.
  Report Match(std::string_view subject, ShapeView shape, const Pattern& pattern);
  template <typename Text, detail::Requires<detail::kIsString<Text>> = 0>
  Report Match(std::string_view subject, ShapeView shape, const Text& pattern) {
    const detail::PooledName kept = store_.names().Keep(subject);
    return MatchPlainText(kept, shape, pattern) ? Report() : MatchAlone(kept, shape, pattern);
  }

  /// Binds a name to a value that no shape holds, such as an attribute.
  Report Bind(std::string_view name, const Dim& size);

  /// Unknown if nothing bound it to a size.
  Dim Get(std::string_view name) const;

  /// Checks a named size; or has the call that binds it do so. The error names the shape and the
  /// axis. A name that is in no pattern so far is a mistake, as no last call could report it.
  template <typename C>
  Report Where(std::string_view name, const C& checker) {
    Report report = std::as_const(*this).Where(name, checker);
    if constexpr (detail::RequireChecker<C>()) {
      if (report.ok() && !Get(name).is_known()) Await(name, detail::SizeCheck(checker), &report);
    }
    return report;
  }

  /// Of `const` bindings, which no call can add to.
  template <typename C>
  Report Where([[maybe_unused]] std::string_view name, [[maybe_unused]] const C& checker) const {
    if constexpr (detail::RequireChecker<C>()) {
      return CheckNow(name, detail::SizeCheck(checker));
    } else {
      return {};
    }
  }

  /// The shape that a pattern stands for, as far as that is certain. Errors are those of `subject`.
  Result<Shape> Evaluate(std::string_view subject, const Pattern& pattern) const;

  /// "`b` = 2, `h` = 8", by name.
  std::string ToString() const;

 private:
  friend class detail::adl_barrier::CallChecks;
  friend class detail::Feed;

  /// Fast path: plain names, and known sizes that agree with what is bound. Returns false to fall
  /// back to the general path, which would also bind what was bound here.
  OPVET_ALWAYS_INLINE bool MatchPlain(detail::PooledName subject, const ShapeView& shape,
                                      const detail::PlainPattern& plain) {
    if (plain.alternatives == 2 && shape.rank() != plain.ranks[0]) {
      return MentionNames(plain.names[0], plain.ranks[0]) &&
             MatchNames(subject, shape, plain.names[1], plain.ranks[1]);
    }
    if (plain.alternatives == 2 && !MentionNames(plain.names[1], plain.ranks[1])) return false;
    return plain.alternatives > 0 && MatchNames(subject, shape, plain.names[0], plain.ranks[0]);
  }

  OPVET_ALWAYS_INLINE bool MatchPlain(detail::PooledName subject, const ShapeView& shape,
                                      const Pattern& pattern) {
    return MatchPlain(subject, shape, pattern.plain_);
  }

  /// A literal is parsed as the optimiser compiles the caller, and any other text at run time.
  template <typename Text, detail::Requires<detail::kIsString<Text>> = 0>
  OPVET_ALWAYS_INLINE bool MatchPlain(detail::PooledName subject, const ShapeView& shape,
                                      const Text& pattern) {
    const std::string_view text = pattern;
    const size_t size = text.size();
    if (!__builtin_constant_p(size) || size >= 32) return MatchPlainText(subject, shape, text);
    detail::PlainPattern plain{};
    return plain.Read(text) && MatchPlain(subject, shape, plain);
  }

  bool MatchPlainText(detail::PooledName subject, ShapeView shape, std::string_view pattern);

  // The loops run to this constant bound, so that they unroll before `rank` is folded.
  static constexpr int64_t kMaxTerms = detail::PlainPattern::kMaxTerms;

  OPVET_ALWAYS_INLINE bool MentionNames(const uint64_t* names, int64_t rank) {
    OPVET_UNROLL
    for (int64_t axis = 0; axis < kMaxTerms; ++axis) {
      if (axis < rank && !store_.MentionPacked(names[axis])) return false;
    }
    return true;
  }

  OPVET_ALWAYS_INLINE bool MatchNames(detail::PooledName subject, const ShapeView& shape,
                                      const uint64_t* names, int64_t rank) {
    if (OPVET_UNLIKELY(shape.rank() != rank)) return !shape.has_rank() && MentionNames(names, rank);

    const detail::ShapeId record = store_.next_shape();
    int64_t* sizes = store_.RecordNumbers(subject, rank);
    int64_t signs = 0;
    OPVET_UNROLL
    for (int64_t axis = 0; axis < kMaxTerms; ++axis) {
      if (axis < rank) signs |= sizes[axis] = shape.size(axis);
    }
    bool is_matched = OPVET_LIKELY(signs >= 0);
    OPVET_UNROLL
    for (int64_t axis = 0; axis < kMaxTerms; ++axis) {
      if (axis < rank) {
        is_matched =
            OPVET_LIKELY(is_matched) && store_.BindPacked(names[axis], sizes[axis], record, axis);
      }
    }
    // The general path then records it under the same id, which the new bindings refer to.
    if (OPVET_UNLIKELY(!is_matched)) store_.ForgetFrom(record);
    return is_matched;
  }

  /// Adds to `report`. `dissents` may be null.
  void MatchGeneral(detail::PooledName subject, const ShapeView& shape, std::string_view pattern,
                    Report* report, detail::Dissents* dissents);

  /// `MatchGeneral` where no last call will come, so that a stuck pattern is an error at once.
  Report MatchAlone(detail::PooledName subject, const ShapeView& shape, std::string_view pattern);

  Report CheckNow(std::string_view name, const detail::SizeCheck& check) const;

  void Await(std::string_view name, const detail::SizeCheck& check, Report* report);

  Report Append(std::string_view subject, const detail::Term& term, Shape* shape) const;

  detail::BindingStore store_;
};

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(DimBindings);

#ifndef OPVET_COMPILED
#include "opvet/shapes/dim_bindings.ipp"
#endif
