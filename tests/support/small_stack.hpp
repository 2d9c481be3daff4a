#pragma once

#include <doctest/doctest.h>
#include <pthread.h>

#include <cstddef>

namespace support {

/// Runs `work` on a thread whose stack is the one that docs/graphs.md states for its limits.
template <typename Work>
void OnSmallStack(Work work) {
#ifdef OPVET_TEST_SANITIZED
  constexpr size_t kBytes = size_t{16} << 20;  // red zones make each frame larger
#else
  constexpr size_t kBytes = size_t{2560} << 10;
#endif
  pthread_attr_t attributes;
  REQUIRE(pthread_attr_init(&attributes) == 0);
  REQUIRE(pthread_attr_setstacksize(&attributes, kBytes) == 0);
  const auto start = [](void* argument) -> void* {
    (*static_cast<Work*>(argument))();
    return nullptr;
  };
  pthread_t thread;
  REQUIRE(pthread_create(&thread, &attributes, start, &work) == 0);
  CHECK(pthread_join(thread, nullptr) == 0);
  CHECK(pthread_attr_destroy(&attributes) == 0);
}

}  // namespace support
