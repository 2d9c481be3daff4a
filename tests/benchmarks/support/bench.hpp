// Times work beside its peers in one run, and holds the ratios to their targets.
#pragma once

#include <benchmark/benchmark.h>

#include <string>
#include <utility>
#include <vector>

#include "support/allocations.hpp"

namespace bench {

/// Each benchmark program defines this, and calls `Add` and the targets below from it.
void Declare();

/// Registers `work()` as one iteration. Its allocations are counted, after one warming call.
template <typename Work>
benchmark::internal::Benchmark* Add(const std::string& name, Work work) {
  return benchmark::RegisterBenchmark(
      name.c_str(), [work = std::move(work)](benchmark::State& state) mutable {
        work();
        const support::Allocations before = support::AllocationsSoFar();
        for ([[maybe_unused]] auto iteration : state) work();
        const support::Allocations after = support::AllocationsSoFar();
        const auto iterations = static_cast<double>(state.iterations());
        state.counters["allocations"] =
            static_cast<double>(after.count - before.count) / iterations;
        state.counters["bytes"] = static_cast<double>(after.bytes - before.bytes) / iterations;
      });
}

/// `ours` must be at least `times` as fast as `peer`; 0 only reports the ratio.
void AtLeast(double times, const std::string& ours, const std::string& peer);

/// The same of the geometric mean over pairs of ours and a peer, which together are called `what`.
void AtLeastOnAverage(double times, const std::string& what,
                      const std::vector<std::pair<std::string, std::string>>& pairs);

/// `ours` may take at most `times` as long as `peer`; 0 only reports the ratio.
void Within(double times, const std::string& ours, const std::string& peer);

/// `ours` may take at most this long.
void AtMostNanoseconds(double limit, const std::string& ours);

void NoAllocation(const std::string& ours);

/// Stops the program unless `holds`: work that gives the wrong answer is not worth timing.
void Require(bool holds, const std::string& what);

/// Makes the compiler forget what it knows of `value`, and keep what was written to it.
template <typename T>
void Escape(T&& value) {
  asm volatile("" : : "r"(&value) : "memory");
}

}  // namespace bench
