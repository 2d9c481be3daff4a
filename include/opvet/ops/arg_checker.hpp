#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "opvet/attrs/presence_rules.hpp"
#include "opvet/core/indexed_name.hpp"
#include "opvet/core/tensor.hpp"
#include "opvet/ops/call_checks.hpp"
#include "opvet/ops/dtype_rule.hpp"
#include "opvet/ops/overlap.hpp"
#include "opvet/ops/type_binding.hpp"
#include "opvet/shapes/tensor_checkers.hpp"

namespace opvet {

/// Checks the arguments of one call of a function, and gathers every fault. It lives on that
/// function's stack. It also has `Where`, `Value`, `Require`, `Bind`, `Get`, `Merge` and `ok`.
class ArgChecker final : public detail::CallChecks {
 public:
  /// It copies `op`, and every other name.
  OPVET_ALWAYS_INLINE explicit ArgChecker(std::string_view op) : op_(pool().Keep(op)) {}
  OPVET_ALWAYS_INLINE ~ArgChecker() = default;

  /// Declares a name for a dtype that several tensors share, which must be one of `allowed`.
  OPVET_ALWAYS_INLINE void TypeVar(std::string_view name, const DTypeSet& allowed) {
    if (OPVET_UNLIKELY(!variables_.empty() || allowed.empty())) CheckTypeVar(name, allowed.empty());
    const detail::PooledName kept = pool().Keep(name);
    new (variables_.extend(1)) Variable{allowed, kept, {}};
  }

  /// Checks a tensor's dtype against a type variable, a dtype or a set, and its shape against a
  /// pattern. If the shape matches, it then applies each of `checkers` to the tensor itself.
  template <typename T, typename P, typename... Checkers>
  OPVET_ALWAYS_INLINE bool Tensor(std::string_view name, const T& tensor,
                                  const detail::DTypeRule& dtype, const P& pattern,
                                  const Checkers&... checkers) {
    if (const auto* present = detail::FindTensor(tensor); OPVET_LIKELY(present != nullptr)) {
      return CheckTensor(name, *present, dtype, pattern, checkers...);
    }
    AddAbsent(name, pattern);
    return AddErrors(Fail(code::kMissingTensor, name, "is missing"));
  }

  /// `Tensor`, for one that may be absent.
  template <typename T, typename P, typename... Checkers>
  OPVET_ALWAYS_INLINE bool OptionalTensor(std::string_view name, const T& tensor,
                                          const detail::DTypeRule& dtype, const P& pattern,
                                          const Checkers&... checkers) {
    if (const auto* present = detail::FindTensor(tensor)) {
      return CheckTensor(name, *present, dtype, pattern, checkers...);
    }
    return AddAbsent(name, pattern);
  }

  /// `Tensor` for each of a list, which errors call `name[i]`. They share the pattern's names.
  template <typename List, typename P, typename... Checkers>
  bool Tensors(std::string_view name, const List& tensors, const detail::DTypeRule& dtype,
               const P& pattern, const Checkers&... checkers) {
    const size_t list = arguments_.size();
    bool passed = AddAbsent(name, pattern);
    for (const auto& tensor : tensors) {
      const detail::IndexedName element(name, arguments_[list].length++);
      passed = Tensor(element, tensor, dtype, pattern, checkers...) && passed;
    }
    return passed;
  }

  /// The two tensors share no memory. Where their strides leave that open, it is a warning.
  template <typename A, typename B>
  bool NoOverlap(std::string_view name, const A& tensor, std::string_view other_name,
                 const B& other) {
    return Merge(detail::CheckNoOverlap(name, detail::AnyTensor(tensor), other_name,
                                        detail::AnyTensor(other)));
  }

  /// Of these tensors, which were checked before, all are present or none is.
  bool AllOrNone(std::initializer_list<std::string_view> names);

  /// These tensors, which were checked before, are on one device; all of them, if none is named.
  bool SameDevice(std::initializer_list<std::string_view> names = {});

  /// The named sizes as `T`s. One that is not known or does not fit is an error, and gives 0.
  template <typename T, typename... Names>
  OPVET_ALWAYS_INLINE std::array<T, sizeof...(Names)> Sizes(const Names&... names) {
    static_assert(detail::kIsInteger<T>, "opvet: Sizes gives integers; use Get for a Dim");
    return {static_cast<T>(Size(names, detail::Saturate(detail::kLowest<T>),
                                detail::Saturate(detail::kHighest<T>)))...};
  }

  /// All that was found, taking it that no more checks will come.
  OPVET_ALWAYS_INLINE Report Finish() const {
    return OPVET_LIKELY(detail::ReportEditor::IsBlank(report_) && !store().has_waitlist())
               ? Report()
               : FinishGeneral();
  }

 private:
  struct Variable {
    DTypeSet allowed;
    detail::PooledName name;
    detail::TypeBinding bound;
  };

  struct Argument {
    detail::PooledName name;
    Device device;
    bool is_present;
    uint32_t length = 0;  ///< of a list, whose elements are the next arguments

    bool is_given() const { return is_present || length > 0; }
  };

  /// What the user calls an argument.
  struct Alias {
    detail::PooledName name;
    detail::PooledName value;
  };

  Report FinishGeneral() const;

  void CheckTypeVar(std::string_view name, bool allows_nothing);

  detail::NamePool& pool() { return store().names(); }
  const detail::NamePool& pool() const { return store().names(); }

  template <typename T, typename P, typename... Checkers>
  OPVET_ALWAYS_INLINE bool CheckTensor(std::string_view name, const T& tensor,
                                       const detail::DTypeRule& rule, const P& pattern,
                                       const Checkers&... checkers) {
    const auto& dims = TensorSource<T>::dims(tensor);
    const detail::PooledName kept = AddArgument(name, detail::DeviceOf(tensor), true);
    if constexpr (detail::kValid<detail::HostNameOf, T>) {
      aliases_.push_back({kept, pool().KeepUnpacked(TensorSource<T>::name(tensor))});
    }
    const DType dtype = TensorSource<T>::dtype(tensor);
    bool passed = rule.is_variable
                      ? Unify(rule.variable, dtype)
                      : OPVET_LIKELY(detail::Admits(rule.allowed, dtype)) ||
                            AddErrors(detail::DTypeNotAllowed(name, dtype, rule.allowed));
    // Two views, so that the fast path's can stay in registers.
    if (OPVET_UNLIKELY(!MatchPlain(kept, detail::ViewDims<T>(dims), pattern)) &&
        !MatchGeneral(kept, detail::ViewDims<T>(dims), TextOf(pattern))) {
      return false;
    }
    ((passed = Value(name, tensor, checkers) && passed), ...);
    return passed;
  }

  /// Gives a type variable the dtype of the last argument. Most ops have only one.
  OPVET_ALWAYS_INLINE bool Unify(std::string_view variable, DType dtype) {
    return (OPVET_LIKELY(!variables_.empty()) &&
            OPVET_LIKELY(pool().Equals(variables_[0].name, variable)) &&
            OPVET_LIKELY(Unify(&variables_[0], dtype))) ||
           UnifyGeneral(variable, dtype);
  }
  OPVET_ALWAYS_INLINE bool Unify(Variable* variable, DType dtype) {
    return variable->bound.Unify(variable->allowed, ValueKind::kTensor, dtype,
                                 arguments_.size() - 1);
  }
  bool UnifyGeneral(std::string_view wanted, DType dtype);

  static constexpr std::string_view TextOf(const Pattern& pattern) { return pattern.text(); }

  template <typename Text, detail::Requires<detail::kIsString<Text>> = 0>
  static constexpr std::string_view TextOf(const Text& pattern) {
    return pattern;
  }

  OPVET_ALWAYS_INLINE detail::PooledName AddArgument(std::string_view name, Device device,
                                                     bool is_present) {
    const detail::PooledName kept = pool().Keep(name);
    new (arguments_.extend(1)) Argument{kept, device, is_present};
    return kept;
  }

  template <typename P>
  OPVET_ALWAYS_INLINE bool AddAbsent(std::string_view name, const P& pattern) {
    const detail::PooledName kept = AddArgument(name, {}, false);
    return MatchPlain(kept, ShapeView::UnknownRank(), pattern) ||
           MatchGeneral(kept, ShapeView::UnknownRank(), TextOf(pattern));
  }

  const Argument* FindArgument(std::string_view name);

  OPVET_ALWAYS_INLINE int64_t Size(std::string_view name, int64_t lowest, int64_t highest) {
    const int64_t size = KnownSize(name);
    return OPVET_LIKELY(size >= 0 && size <= highest) ? size : SizeGeneral(name, lowest, highest);
  }

  int64_t SizeGeneral(std::string_view name, int64_t lowest, int64_t highest);

  detail::PooledName op_;
  detail::RawVector<Variable, 8> variables_;
  detail::RawVector<Argument, 24> arguments_;
  detail::RawVector<Alias, 24> aliases_;
};

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/ops/arg_checker.ipp"
#endif
