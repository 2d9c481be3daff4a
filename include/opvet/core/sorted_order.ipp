#pragma once

#include <algorithm>

#include "opvet/core/sorted_order.hpp"

namespace opvet::detail {

OPVET_INLINE HeapVector<size_t> SortedOrder(size_t count,
                                            const Callable<bool(size_t, size_t)>& less) {
  HeapVector<size_t> order;
  for (size_t i = 0; i < count; ++i) order.push_back(i);
  // Not std::stable_sort, which clang 19 warns of in libstdc++ 12.
  std::sort(order.begin(), order.end(),
            [&less](size_t a, size_t b) { return a < b ? !less(b, a) : less(a, b); });
  return order;
}

}  // namespace opvet::detail
