#pragma once

#include <cstddef>

#include "opvet/core/callable.hpp"
#include "opvet/core/inline_vector.hpp"

namespace opvet::detail {

/// The positions 0 to `count - 1`, in the stable order that `less` gives. One sort serves every
/// type, as each instance of `std::sort` is slow to compile.
OPVET_COLD HeapVector<size_t> SortedOrder(size_t count, const Callable<bool(size_t, size_t)>& less);

template <typename List>
HeapVector<size_t> SortedOrder(const List& list) {
  return SortedOrder(list.size(), [&list](size_t a, size_t b) { return list[a] < list[b]; });
}

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/core/sorted_order.ipp"
#endif
