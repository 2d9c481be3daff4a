#pragma once

#include "opvet/core/boxed.hpp"

namespace opvet::detail {

OPVET_INLINE std::shared_ptr<void> Adopt(void* object, void (*destroy)(void*)) {
  return {object, destroy};
}

}  // namespace opvet::detail
