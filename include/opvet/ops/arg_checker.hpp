#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "opvet/attrs/presence_rules.hpp"
#include "opvet/core/tensor.hpp"
#include "opvet/ops/call_checks.hpp"
#include "opvet/ops/dtype_rule.hpp"
#include "opvet/ops/tensor_checkers.hpp"
#include "opvet/ops/type_binding.hpp"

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
    return AddErrors(detail::Fault(detail::code::kMissingTensor, name, "is missing"));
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

  /// Of these tensors, which were checked before, all are present or none is.
  bool AllOrNone(std::initializer_list<std::string_view> names);

  /// These tensors, which were checked before, are on one device; all of them, if none is named.
  bool SameDevice(std::initializer_list<std::string_view> names = {});

  /// A named size; unknown if no tensor settled it. A name that is in no pattern so far is a
  /// mistake.
  OPVET_ALWAYS_INLINE Dim Get(std::string_view name) {
    const int64_t size = KnownSize(name);
    return OPVET_LIKELY(size >= 0) ? Dim(size) : GetGeneral(name);
  }

  /// The named sizes as `T`s. One that is not known or does not fit is an error, and gives 0.
  template <typename T, typename... Names>
  OPVET_ALWAYS_INLINE std::array<T, sizeof...(Names)> Sizes(const Names&... names) {
    static_assert(detail::kIsInteger<T>, "opvet: Sizes gives integers; use Get for a Dim");
    return {static_cast<T>(Size(names, detail::Saturate(detail::kLowest<T>),
                                detail::Saturate(detail::kHighest<T>)))...};
  }

  /// All that was found so far.
  OPVET_ALWAYS_INLINE Report Finish() const {
    return OPVET_LIKELY(report_.empty()) ? Report() : LocatedReport();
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
  };

  OPVET_COLD Report LocatedReport() const;

  detail::NamePool& pool() { return dims_.store_.names(); }

  template <typename T, typename P, typename... Checkers>
  OPVET_ALWAYS_INLINE bool CheckTensor(std::string_view name, const T& tensor,
                                       const detail::DTypeRule& rule, const P& pattern,
                                       const Checkers&... checkers) {
    const auto& dims = TensorSource<T>::dims(tensor);
    bool passed = CheckDType(name, TensorSource<T>::dtype(tensor), rule);
    AddArgument(name, detail::DeviceOf(tensor), true);
    if (!CheckShape(name, detail::ViewDims<T>(dims), pattern)) return false;
    ((passed = Value(name, tensor, checkers) && passed), ...);
    return passed;
  }

  OPVET_ALWAYS_INLINE bool CheckDType(std::string_view name, DType dtype,
                                      const detail::DTypeRule& rule) {
    if (!rule.is_variable) return Merge(ValidateDType(name, dtype, rule.allowed));
    Variable* variable = variables_.begin();
    while (variable != variables_.end() &&
           OPVET_UNLIKELY(!pool().Equals(variable->name, rule.variable)))
      ++variable;
    return (OPVET_LIKELY(variable != variables_.end()) &&
            OPVET_LIKELY(variable->bound.Unify(variable->allowed, ValueKind::kTensor, dtype,
                                               arguments_.size()))) ||
           RefuseDType(name, dtype, rule.variable, variable);
  }

  OPVET_COLD bool RefuseDType(std::string_view name, DType dtype, std::string_view wanted,
                              const Variable* variable);

  template <typename P>
  OPVET_ALWAYS_INLINE bool CheckShape(std::string_view name, const ShapeView& shape,
                                      const P& pattern) {
    return OPVET_LIKELY(dims_.MatchPlain(name, shape, pattern)) ||
           MatchGeneral(name, shape, TextOf(pattern));
  }

  bool MatchGeneral(std::string_view name, ShapeView shape, std::string_view pattern);

  static constexpr std::string_view TextOf(const Pattern& pattern) { return pattern.text(); }

  template <typename Text, detail::Requires<detail::kIsString<Text>> = 0>
  static constexpr std::string_view TextOf(const Text& pattern) {
    return pattern;
  }

  OPVET_ALWAYS_INLINE void AddArgument(std::string_view name, Device device, bool is_present) {
    const detail::PooledName kept = pool().Keep(name);
    new (arguments_.extend(1)) Argument{kept, device, is_present};
  }

  template <typename P>
  OPVET_ALWAYS_INLINE bool AddAbsent(std::string_view name, const P& pattern) {
    AddArgument(name, {}, false);
    return CheckShape(name, ShapeView::UnknownRank(), pattern);
  }

  Dim GetGeneral(std::string_view name);

  const Argument* FindArgument(std::string_view name);

  OPVET_ALWAYS_INLINE int64_t Size(std::string_view name, int64_t lowest, int64_t highest) {
    const int64_t size = KnownSize(name);
    return OPVET_LIKELY(size >= 0 && size <= highest) ? size : SizeGeneral(name, lowest, highest);
  }

  int64_t SizeGeneral(std::string_view name, int64_t lowest, int64_t highest);

  detail::PooledName op_;
  detail::RawVector<Variable, 8> variables_;
  detail::RawVector<Argument, 24> arguments_;
};

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/ops/arg_checker.ipp"
#endif
