#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <string_view>
#include <type_traits>

#include "opvet/checkers/checker.hpp"
#include "opvet/core/boxed.hpp"

namespace opvet::detail {

/// A copy of any checker of a size. It allocates only for one that is large or owns memory.
class SizeCheck {
 public:
  template <typename C>
  explicit SizeCheck([[maybe_unused]] const C& checker)
      : condition_(&ConditionAs<C>), explain_(&ExplainAs<C>) {
    if constexpr (!std::is_copy_constructible_v<C>) {
      static_assert(kNever<C>, "opvet: Where may keep its checker, which must be copyable");
    } else if constexpr (std::is_trivially_copy_constructible_v<C> && sizeof(C) <= sizeof(bytes_) &&
                         alignof(C) <= alignof(std::max_align_t)) {
      new (static_cast<void*>(bytes_)) C(checker);
    } else {
      boxed_ = ShareErased<C>(checker);
    }
  }

  /// What it takes for `size` to pass.
  Condition On(const Dim& size) const { return condition_(held(), size); }

  /// Requires that `On(size)` is false.
  Report Explain(std::string_view name, const Dim& size) const {
    return explain_(held(), name, size);
  }

 private:
  template <typename C>
  static Condition ConditionAs(const void* held, const Dim& size) {
    const C& checker = *static_cast<const C*>(held);
    const Verdict verdict = Judge(checker, size);
    if (verdict != Verdict::kUnknown) return ConditionParts::Constant(verdict == Verdict::kTrue);
    Condition condition = ConditionOf(TreeOf(checker), size);
    return condition.is_false() ? ConditionParts::Unknown()
                                : condition;  // which `Explain` would not see
  }

  template <typename C>
  OPVET_COLD static Report ExplainAs(const void* held, std::string_view name, const Dim& size) {
    return detail::Explain(*static_cast<const C*>(held), name, size);
  }

  const void* held() const { return boxed_ ? boxed_.get() : static_cast<const void*>(bytes_); }

  alignas(std::max_align_t) unsigned char bytes_[96] = {};
  std::shared_ptr<void> boxed_;
  Condition (*condition_)(const void*, const Dim&);
  Report (*explain_)(const void*, std::string_view, const Dim&);
};

}  // namespace opvet::detail
