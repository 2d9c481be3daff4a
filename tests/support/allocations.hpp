#pragma once

#include <cstddef>

namespace support {

/// What this thread has asked of `operator new` so far.
struct Allocations {
  size_t count = 0;
  size_t bytes = 0;
};

Allocations AllocationsSoFar();

/// Allocations fail once this thread has made `count` in all.
void LimitAllocations(size_t count);

template <typename Work>
size_t CountAllocations(const Work& work) {
  const size_t before = AllocationsSoFar().count;
  work();
  return AllocationsSoFar().count - before;
}

}  // namespace support
