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
      : passes_(&PassesAs<C>), explain_(&ExplainAs<C>) {
    if constexpr (!std::is_copy_constructible_v<C>) {
      static_assert(kNever<C>, "opvet: Where may keep its checker, which must be copyable");
    } else if constexpr (std::is_trivially_copy_constructible_v<C> && sizeof(C) <= sizeof(bytes_) &&
                         alignof(C) <= alignof(std::max_align_t)) {
      new (static_cast<void*>(bytes_)) C(checker);
    } else {
      boxed_ = ShareErased<C>(checker);
    }
  }

  bool Passes(int64_t size) const { return passes_(held(), size); }

  /// Requires a size that does not pass.
  Report Explain(std::string_view name, int64_t size) const { return explain_(held(), name, size); }

 private:
  template <typename C>
  static bool PassesAs(const void* checker, int64_t size) {
    return detail::Passes(*static_cast<const C*>(checker), size);
  }

  template <typename C>
  OPVET_COLD static Report ExplainAs(const void* checker, std::string_view name, int64_t size) {
    return detail::Explain(*static_cast<const C*>(checker), name, size);
  }

  const void* held() const { return boxed_ ? boxed_.get() : static_cast<const void*>(bytes_); }

  alignas(std::max_align_t) unsigned char bytes_[96] = {};
  std::shared_ptr<void> boxed_;
  bool (*passes_)(const void*, int64_t);
  Report (*explain_)(const void*, std::string_view, int64_t);
};

}  // namespace opvet::detail
