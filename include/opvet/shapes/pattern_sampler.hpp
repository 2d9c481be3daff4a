// Makes shapes that fit patterns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/core/function_ref.hpp"
#include "opvet/core/random.hpp"
#include "opvet/shapes/dim_bindings.hpp"

namespace opvet::detail {

/// The terms of one alternative; none for a scalar.
using Terms = std::vector<Term>;

/// Requires a well-formed pattern, which the terms borrow.
inline std::vector<Terms> AlternativesOf(std::string_view pattern) {
  std::vector<Terms> alternatives(1);
  TermReader reader(pattern);
  for (Term term = reader.Next(); term.kind != Term::kEnd; term = reader.Next()) {
    if (term.kind == Term::kBar) {
      alternatives.emplace_back();
    } else if (term.kind != Term::kScalar) {
      alternatives.back().push_back(term);
    }
  }
  return alternatives;
}

class PatternSampler {
 public:
  /// `size()` gives the size of a name that is free.
  PatternSampler(Random* random, FunctionRef<int64_t()> size) : random_(*random), size_(size) {}

  /// A shape that fits `terms` and agrees with `dims`, to which it adds. Empty if the few that it
  /// tries do not.
  std::optional<IntList> Sample(const Terms& terms, DimBindings* dims) {
    constexpr int kTries = 4;
    for (int i = 0; i < kTries; ++i) {
      DimBindings tried = *dims;
      IntList sizes;
      bool fits = true;
      for (const Term& term : terms) fits = fits && Append(term, &tried, &sizes);
      if (!fits || sizes.size() > kMaxRank) continue;
      *dims = std::move(tried);
      return sizes;
    }
    return std::nullopt;
  }

 private:
  bool Append(const Term& term, DimBindings* dims, IntList* sizes) {
    if (term.kind == Term::kAny || term.kind == Term::kEllipsis) {
      for (const int64_t size : Free(term.kind == Term::kAny ? 1 : FreeRank()))
        sizes->push_back(size);
      return true;
    }
    if (term.kind == Term::kOrOne && random_.OneIn(3)) {
      sizes->push_back(1);
      return true;
    }
    const std::string_view text = term.kind == Term::kOrOne ? term.name() : term.text;
    bool fits = true;
    if (term.kind != Term::kGroup) {
      ForEachName(text, [&](std::string_view name) {
        if (!dims->Get(name).is_known()) fits = dims->Bind(name, size_()).ok() && fits;
      });
    }
    Result<Shape> part = dims->Evaluate("", text);
    if (part.ok() && !part->is_static() && term.kind == Term::kGroup) {
      const IntList group = Free(FreeRank());
      fits = dims->Match("", group, text).ok();
      part = Shape(group);
    }
    if (!fits || !part.ok() || !part->is_static()) return false;
    for (const Dim& size : *part) sizes->push_back(size.size());
    return true;
  }

  int64_t FreeRank() { return random_.Between(0, random_.OneIn(4) ? 5 : 3); }

  IntList Free(int64_t rank) {
    IntList sizes;
    for (int64_t axis = 0; axis < rank; ++axis) sizes.push_back(size_());
    return sizes;
  }

  Random& random_;
  FunctionRef<int64_t()> size_;
};

}  // namespace opvet::detail
