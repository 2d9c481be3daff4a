// How a named size is held. Its normal form is a polynomial whose variables are atoms: names, and
// the quotients, remainders, minima and maxima that do not simplify.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/core/config.hpp"
#include "opvet/core/inline_vector.hpp"
#include "opvet/sizes/interval.hpp"

namespace opvet::detail {

// An expression past either limit becomes an unknown size.
inline constexpr size_t kMaxExpressionBytes = 1024;
inline constexpr size_t kMaxExpressionTerms = 64;

struct Expression;

/// Shares an expression, which never changes once it is shared.
class ExpressionPtr {
 public:
  explicit ExpressionPtr(const Expression* expression) noexcept : expression_(expression) {
    Retain(expression);
  }
  ExpressionPtr(const ExpressionPtr& other) noexcept : ExpressionPtr(other.expression_) {}
  ExpressionPtr(ExpressionPtr&& other) noexcept
      : expression_(std::exchange(other.expression_, nullptr)) {}
  ExpressionPtr& operator=(ExpressionPtr other) noexcept {
    std::swap(expression_, other.expression_);
    return *this;
  }
  ~ExpressionPtr() {
    if (expression_ != nullptr) Release(expression_);
  }

  const Expression& operator*() const { return *expression_; }
  const Expression* operator->() const { return expression_; }

  static inline void Retain(const Expression* expression) noexcept;
  static void Release(const Expression* expression) noexcept;

 private:
  const Expression* expression_;
};

template <>
inline constexpr bool kIsRelocatable<ExpressionPtr> = true;

using Factors = InlineVector<ExpressionPtr, 2>;

struct Monomial {
  int64_t coefficient = 1;
  Factors factors = {};  ///< atoms, in order
};

struct Polynomial {
  /// A fault spreads, as NaN does. The later is the worse.
  enum Fault : uint8_t { kNone, kUnknown, kInvalid };

  Polynomial(int64_t value = 0) : constant(value), range(value) {}
  explicit Polynomial(Fault why) : fault(why) {}

  bool is_constant() const { return terms.empty() && fault == kNone; }

  /// Null unless it is one atom and nothing more.
  const Expression* atom() const {
    const bool is_one = terms.size() == 1 && terms[0].coefficient == 1 && constant == 0;
    return is_one && terms[0].factors.size() == 1 ? &*terms[0].factors[0] : nullptr;
  }

  InlineVector<Monomial, 2> terms;  ///< by degree, the highest first, and then by their factors
  int64_t constant = 0;
  Interval range;  ///< may be tighter than the terms alone show
  Fault fault = kNone;
};

struct Expression {
  /// All but the last are atoms.
  enum Kind : uint8_t { kName, kFloorDiv, kMod, kMin, kMax, kSum };

  /// A name as it was given; otherwise `text`.
  std::string_view name() const { return kind == kName && text[0] == '`' ? bare_name : text; }

  mutable size_t owners = 0;  ///< atomic, through builtins, as <atomic> is slow to compile
  Kind kind = kName;
  Interval bounds;
  uint64_t name_bits = 0;  ///< a Bloom filter of its names
  std::string text;        ///< in Python's syntax; two expressions are equal if this is
  std::string bare_name;   ///< only of a name that `text` has in backticks
  HeapVector<Polynomial> operands;
};

inline void ExpressionPtr::Retain(const Expression* expression) noexcept {
  __atomic_fetch_add(&expression->owners, 1, __ATOMIC_RELAXED);
}

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/sizes/expression.ipp"
#endif
