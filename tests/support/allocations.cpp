#include "support/allocations.hpp"

#include <cstdint>
#include <cstdlib>
#include <new>

namespace {
thread_local support::Allocations so_far;
thread_local size_t limit = SIZE_MAX;
}  // namespace

support::Allocations support::AllocationsSoFar() { return so_far; }

void support::LimitAllocations(size_t count) { limit = count; }

void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  if (so_far.count >= limit) return nullptr;
  ++so_far.count;
  so_far.bytes += size;
  return std::malloc(size == 0 ? 1 : size);
}

void* operator new(size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }
