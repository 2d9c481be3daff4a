#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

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
  OPVET_NOINLINE bool AllOrNone(std::initializer_list<std::string_view> names) {
    const Argument* given = nullptr;
    for (const std::string_view name : names) {
      const Argument* argument = FindArgument(name);
      if (argument == nullptr) return false;
      if (given == nullptr && argument->is_present) given = argument;
    }
    bool passed = true;
    for (const std::string_view name : names) {
      if (given != nullptr && !FindArgument(name)->is_present) {
        passed = Merge(detail::MissingBeside(name, pool().TextOf(given->name)));
      }
    }
    return passed;
  }

  /// These tensors, which were checked before, are on one device; all of them, if none is named.
  OPVET_NOINLINE bool SameDevice(std::initializer_list<std::string_view> names = {}) {
    const Argument* first = nullptr;
    bool passed = true;
    for (size_t i = 0; i < (names.size() == 0 ? arguments_.size() : names.size()); ++i) {
      const Argument* argument =
          names.size() == 0 ? &arguments_[i] : FindArgument(names.begin()[i]);
      if (argument == nullptr) return false;
      if (!argument->is_present) continue;
      if (first == nullptr) first = argument;
      if (argument->device == first->device) continue;
      passed =
          Merge(detail::Mismatch(detail::code::kWrongDevice, pool().TextOf(argument->name),
                                 "is on {}, expected {} from `{}`",
                                 {argument->device, first->device, pool().TextOf(first->name)}));
    }
    return passed;
  }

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

  OPVET_COLD Report LocatedReport() const {
    return report_.WithOp(dims_.store_.names().TextOf(op_)).WithRole("argument");
  }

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
                              const Variable* variable) {
    if (variable == variables_.end()) {
      return Merge(detail::Fault(detail::code::kBadDefinition, name,
                                 "has the type variable `{}`, which is not declared", {wanted}));
    }
    const size_t origin = variable->bound.origin;
    return Merge(variable->bound.Explain(
        name, variable->allowed, ValueKind::kTensor, dtype,
        origin < arguments_.size() ? pool().TextOf(arguments_[origin].name) : ""));
  }

  template <typename P>
  OPVET_ALWAYS_INLINE bool CheckShape(std::string_view name, const ShapeView& shape,
                                      const P& pattern) {
    return OPVET_LIKELY(dims_.MatchPlain(name, shape, pattern)) ||
           MatchGeneral(name, shape, TextOf(pattern));
  }

  OPVET_NOINLINE bool MatchGeneral(std::string_view name, ShapeView shape,
                                   std::string_view pattern) {
    return Merge(dims_.Match(name, shape, pattern));
  }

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

  OPVET_NOINLINE Dim GetGeneral(std::string_view name) {
    if (dims_.store_.Find(name) == nullptr) Merge(detail::NotASize(dims_.store_, name));
    return dims_.Get(name);
  }

  const Argument* FindArgument(std::string_view name) {
    for (const Argument& argument : arguments_) {
      if (pool().Equals(argument.name, name)) return &argument;
    }
    Merge(detail::Fault(detail::code::kBadDefinition, name,
                        "is not a tensor that was checked so far"));
    return nullptr;
  }

  OPVET_ALWAYS_INLINE int64_t Size(std::string_view name, int64_t lowest, int64_t highest) {
    const int64_t size = KnownSize(name);
    return OPVET_LIKELY(size >= 0 && size <= highest) ? size : SizeGeneral(name, lowest, highest);
  }

  OPVET_NOINLINE int64_t SizeGeneral(std::string_view name, int64_t lowest, int64_t highest) {
    if (!Where(name, AtMost(highest)) || !Where(name, AtLeast(lowest))) return 0;
    const Dim size = Get(name);
    if (size.is_known()) return size.size();
    // After an error, an unknown size is a consequence of that error.
    if (ok()) {
      Merge(detail::Expected(detail::code::kDynamicSize, name, size, "a known size")
                .WithRole("size"));
    }
    return 0;
  }

  detail::PooledName op_;
  detail::RawVector<Variable, 8> variables_;
  detail::RawVector<Argument, 24> arguments_;
};

}  // namespace opvet
