#include "support/allocations.hpp"

#include <cstdlib>
#include <new>

namespace {
thread_local support::Allocations so_far;
}

support::Allocations support::AllocationsSoFar() { return so_far; }

void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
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
