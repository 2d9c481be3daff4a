#pragma once

#include "opvet/sizes/expression.hpp"

namespace opvet::detail {

OPVET_NOINLINE OPVET_INLINE void ExpressionPtr::Release(const Expression* expression) noexcept {
  if (__atomic_sub_fetch(&expression->owners, 1, __ATOMIC_ACQ_REL) == 0) delete expression;
}

}  // namespace opvet::detail
