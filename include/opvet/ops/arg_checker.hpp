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
#include "opvet/shapes/dtypes.hpp"

namespace opvet {

/// Checks the arguments of one call of a function, and gathers every fault. It lives on that
/// function's stack. It also has `Where`, `Value`, `Require`, `Bind`, `Get`, `Merge` and `ok`.
class ArgChecker final : public detail::CallChecks {
 public:
  /// `op` is borrowed; every other name is copied.
  explicit ArgChecker(std::string_view op) : op_(op) {}
  explicit ArgChecker(const char* op) : op_(op) {}
  explicit ArgChecker(std::string&&) = delete;
  OPVET_ALWAYS_INLINE ~ArgChecker() = default;

  /// Declares a name for a dtype that several tensors share, which must be one of `allowed`.
  OPVET_ALWAYS_INLINE void TypeVar(std::string_view name, const DTypeSet& allowed) {
    const detail::Label label = store().Keep(name);
    new (variables_.extend(1)) Variable{allowed, label, 0, DType::kUnknown};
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
    NoteAbsence(name, pattern);
    return Absorb(detail::Fault(detail::code::kMissingTensor, name, "is missing"));
  }

  /// `Tensor`, for one that may be absent.
  template <typename T, typename P, typename... Checkers>
  OPVET_ALWAYS_INLINE bool OptionalTensor(std::string_view name, const T& tensor,
                                          const detail::DTypeRule& dtype, const P& pattern,
                                          const Checkers&... checkers) {
    if (const auto* present = detail::FindTensor(tensor)) {
      return CheckTensor(name, *present, dtype, pattern, checkers...);
    }
    return NoteAbsence(name, pattern);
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
        passed = Merge(detail::MissingBeside(name, store().TextOf(given->name)));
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
          Merge(detail::Mismatch(detail::code::kWrongDevice, store().TextOf(argument->name),
                                 "is on {}, expected {} from `{}`",
                                 {argument->device, first->device, store().TextOf(first->name)}));
    }
    return passed;
  }

  /// A named size; unknown if no tensor settled it. A name that is in no pattern so far is a
  /// mistake.
  OPVET_ALWAYS_INLINE Dim Get(std::string_view name) {
    const int64_t size = PlainSize(name);
    return OPVET_LIKELY(size >= 0) ? Dim(size) : GetAny(name);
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
    return OPVET_LIKELY(report_.empty()) ? Report() : Located();
  }

 private:
  struct Variable {
    DTypeSet allowed;
    detail::Label name;
    detail::Label origin;  // 0 until a tensor binds it
    DType dtype;
  };

  struct Argument {
    detail::Label name;
    Device device;
    bool is_present;
  };

  OPVET_COLD Report Located() const { return report_.WithOp(op_).WithRole("argument"); }

  detail::BindingStore& store() { return dims_.store_; }

  template <typename T, typename P, typename... Checkers>
  OPVET_ALWAYS_INLINE bool CheckTensor(std::string_view name, const T& tensor,
                                       const detail::DTypeRule& rule, const P& pattern,
                                       const Checkers&... checkers) {
    const auto& dims = TensorSource<T>::dims(tensor);
    const DType dtype = TensorSource<T>::dtype(tensor);
    bool passed = true;
    if (OPVET_LIKELY(AdmitsPlainly(name, dtype, rule)) &&
        OPVET_LIKELY(dims_.MatchPlain(name, detail::ViewDims<T>(dims), pattern))) {
      Note(name, detail::DeviceOf(tensor), true);
    } else {
      // Copies, so that what the path in line reads can stay in registers.
      passed = rule.is_variable ? CheckVariable(name, dtype, rule.variable)
                                : CheckDType(name, dtype, DTypeSet(rule.allowed));
      if (!CheckShape(name, detail::ViewDims<T>(dims), TextOf(pattern), detail::DeviceOf(tensor))) {
        return false;
      }
    }
    ((passed = Value(name, tensor, checkers) && passed), ...);
    return passed;
  }

  static constexpr std::string_view TextOf(const Pattern& pattern) { return pattern.text(); }

  template <typename Text, detail::Requires<detail::kIsString<Text>> = 0>
  static constexpr std::string_view TextOf(const Text& pattern) {
    return pattern;
  }

  OPVET_ALWAYS_INLINE void Note(std::string_view name, Device device, bool is_present) {
    const detail::Label label = store().Keep(name);
    new (arguments_.extend(1)) Argument{label, device, is_present};
  }

  /// Looks at two type variables at most: GCC would guess that a loop runs to its end, a failure,
  /// and treat the rest of the caller as cold.
  OPVET_ALWAYS_INLINE bool AdmitsPlainly(std::string_view name, DType dtype,
                                         const detail::DTypeRule& rule) {
    if (!rule.is_variable) return rule.allowed.contains(dtype);
    if (OPVET_LIKELY(!variables_.empty() && store().Is(variables_[0].name, rule.variable))) {
      return Unify(&variables_[0], name, dtype);
    }
    return variables_.size() > 1 && store().Is(variables_[1].name, rule.variable) &&
           Unify(&variables_[1], name, dtype);
  }

  OPVET_ALWAYS_INLINE bool Unify(Variable* variable, std::string_view name, DType dtype) {
    if (variable->origin != 0) return variable->dtype == dtype;
    if (OPVET_UNLIKELY(!variable->allowed.contains(dtype))) return false;
    variable->dtype = dtype;
    variable->origin = store().Keep(name);
    return true;
  }

  OPVET_NOINLINE bool CheckDType(std::string_view name, DType dtype, const DTypeSet& allowed) {
    return Merge(ValidateDType(name, dtype, allowed));
  }

  OPVET_NOINLINE bool CheckVariable(std::string_view name, DType dtype, std::string_view wanted) {
    for (Variable& variable : variables_) {
      if (!store().Is(variable.name, wanted)) continue;
      return dtype == DType::kUnknown || Unify(&variable, name, dtype) ||
             Absorb(ExplainVariable(name, dtype, variable));
    }
    return Absorb(detail::Fault(detail::code::kBadDefinition, name,
                                "has the type variable `{}`, which is not declared", {wanted}));
  }

  OPVET_NOINLINE bool CheckShape(std::string_view name, const ShapeView& shape,
                                 std::string_view pattern, Device device) {
    Note(name, device, true);
    return Merge(dims_.Match(name, shape, pattern));
  }

  OPVET_COLD Report ExplainVariable(std::string_view name, DType dtype, const Variable& variable) {
    if (variable.origin == 0) return detail::DTypeNotAllowed(name, dtype, variable.allowed);
    return detail::DTypeMismatch(name, dtype, variable.dtype, store().TextOf(variable.origin));
  }

  template <typename P>
  OPVET_ALWAYS_INLINE bool NoteAbsence(std::string_view name, const P& pattern) {
    if constexpr (std::is_same_v<P, Pattern>) {
      if (dims_.IsDeclared(pattern)) {
        Note(name, {}, false);
        return true;
      }
    }
    return NoteAnyAbsence(name, TextOf(pattern));
  }

  OPVET_NOINLINE bool NoteAnyAbsence(std::string_view name, std::string_view pattern) {
    Note(name, {}, false);
    return Merge(dims_.Match(name, ShapeView::UnknownRank(), pattern));
  }

  OPVET_NOINLINE Dim GetAny(std::string_view name) {
    if (store().Find(name) == nullptr) Merge(detail::NotASize(store(), name));
    return dims_.Get(name);
  }

  const Argument* FindArgument(std::string_view name) {
    for (const Argument& argument : arguments_) {
      if (store().Is(argument.name, name)) return &argument;
    }
    Merge(detail::Fault(detail::code::kBadDefinition, name,
                        "is not a tensor that was checked so far"));
    return nullptr;
  }

  OPVET_ALWAYS_INLINE int64_t Size(std::string_view name, int64_t lowest, int64_t highest) {
    const int64_t size = PlainSize(name);
    return OPVET_LIKELY(size >= 0 && size <= highest) ? size : AnySize(name, lowest, highest);
  }

  OPVET_NOINLINE int64_t AnySize(std::string_view name, int64_t lowest, int64_t highest) {
    if (!Where(name, AtMost(highest)) || !Where(name, AtLeast(lowest))) return 0;
    const Dim size = Get(name);
    if (size.is_known()) return size.size();
    // After an error, a size that is not known is that error's doing.
    if (ok()) {
      Merge(detail::Expected(detail::code::kDynamicSize, name, size, "a known size")
                .WithRole("size"));
    }
    return 0;
  }

  std::string_view op_;
  detail::RawVector<Variable, 8> variables_;
  detail::RawVector<Argument, 24> arguments_;
};

}  // namespace opvet
