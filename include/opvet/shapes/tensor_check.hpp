#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "opvet/checkers/satisfies.hpp"
#include "opvet/core/callable.hpp"
#include "opvet/shapes/any_tensor.hpp"
#include "opvet/shapes/tensor_checkers.hpp"

namespace opvet::detail {

/// The type of tensor that a checker is given: the one that a user's function names, if it does.
template <typename C, typename Enable = void>
struct CheckedTensor {
  using Type = AnyTensor;
};

template <typename C>
struct CheckedTensor<C, std::enable_if_t<kValid<DimsOf, ParameterOf<C>>>> {
  using Type = ParameterOf<C>;
};

template <typename Predicate, typename Words>
struct CheckedTensor<PredicateChecker<Predicate, Words>> : CheckedTensor<Predicate> {};

/// Holds any checker of a tensor. Copies share it.
class TensorCheck {
 public:
  template <typename C, Requires<!std::is_same_v<C, TensorCheck>> = 0>
  explicit TensorCheck([[maybe_unused]] C checker) {
    if constexpr (RequireChecker<C>()) {
      tree_ = TreeOf(checker);
      check_ = [held = std::move(checker)](std::string_view subject, const AnyTensor& tensor) {
        return Apply<typename CheckedTensor<C>::Type>(held, subject, tensor);
      };
    }
  }

  /// An absent tensor fails.
  Report operator()(std::string_view subject, const AnyTensor& tensor) const {
    if (!tensor.is_present()) return Fail(code::kMissingTensor, subject, "is missing");
    return check_(subject, tensor);
  }

  /// Completes "expected ...".
  std::string Describe() const { return tree().ToString(); }

  const CheckerTree& tree() const { return tree_; }
  const void* identity() const { return check_.identity(); }

 private:
  template <typename T, typename C>
  static Report Apply(const C& checker, std::string_view subject, const AnyTensor& tensor) {
    if constexpr (std::is_same_v<T, AnyTensor>) {
      return Validate(subject, tensor, checker);
    } else {
      if (const T* host = tensor.As<T>()) return Validate(subject, *host, checker);
      return Fail(code::kWrongType, subject, "is not of the tensor type that the check {} takes",
                  {Quote(checker.Describe())});
    }
  }

  Callable<Report(std::string_view, const AnyTensor&)> check_;
  CheckerTree tree_{CheckerTree::kOpaque};
};

}  // namespace opvet::detail
