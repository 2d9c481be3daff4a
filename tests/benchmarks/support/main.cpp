#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <map>
#include <vector>

#include "benchmarks/support/bench.hpp"

namespace bench {
namespace {

struct Figures {
  double nanoseconds = 1e300;
  double allocations = 0;
  double bytes = 0;
};

struct Target {
  std::vector<std::string> needs;
  std::function<std::string()> verdict;
};

std::map<std::string, Figures> figures;
std::vector<Target> targets;

double TimeOf(const std::string& name) { return figures.at(name).nanoseconds; }

const char* Verdict(bool met) { return met ? "met   " : "MISSED"; }

std::string Line(const std::string& figure, bool met, const char* relation, double times) {
  return times == 0 ? "       " + figure
                    : fmt::format("{} {} ({} {}x)", Verdict(met), figure, relation, times);
}

/// Keeps the least CPU time of the rounds, which other work on the machine disturbs least.
class FastestRound : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      Figures& best = figures[run.run_name.function_name];
      const double nanoseconds =
          1e9 * run.cpu_accumulated_time / static_cast<double>(run.iterations);
      best = {std::min(best.nanoseconds, nanoseconds), run.counters.at("allocations"),
              run.counters.at("bytes")};
    }
  }
};

}  // namespace

void AtLeast(double times, const std::string& ours, const std::string& peer) {
  AtLeastOnAverage(times, ours + " against " + peer, {{ours, peer}});
}

void AtLeastOnAverage(double times, const std::string& what,
                      const std::vector<std::pair<std::string, std::string>>& pairs) {
  std::vector<std::string> needs;
  for (const auto& [ours, peer] : pairs) needs.insert(needs.end(), {ours, peer});
  const auto verdict = [=] {
    double logs = 0;
    for (const auto& [ours, peer] : pairs) logs += std::log(TimeOf(peer) / TimeOf(ours));
    const double ratio = std::exp(logs / static_cast<double>(pairs.size()));
    return Line(fmt::format("{}: {:.2f}x as fast", what, ratio), ratio >= times, "at least", times);
  };
  targets.push_back({needs, verdict});
}

void Within(double times, const std::string& ours, const std::string& peer) {
  const auto verdict = [=] {
    const double ratio = TimeOf(ours) / TimeOf(peer);
    return Line(fmt::format("{} against {}: {:.2f}x the time", ours, peer, ratio), ratio <= times,
                "at most", times);
  };
  targets.push_back({{ours, peer}, verdict});
}

void AtMostNanoseconds(double limit, const std::string& ours) {
  targets.push_back({{ours}, [=] {
                       return fmt::format("{} {}: {:.0f} ns (at most {:.0f})",
                                          Verdict(TimeOf(ours) <= limit), ours, TimeOf(ours),
                                          limit);
                     }});
}

void NoAllocation(const std::string& ours) {
  targets.push_back({{ours}, [=] {
                       return fmt::format("{} {}: no allocation",
                                          Verdict(figures.at(ours).allocations == 0), ours);
                     }});
}

void Require(bool holds, const std::string& what) {
  if (holds) return;
  fmt::print(stderr, "the benchmark is wrong: {}\n", what);
  std::exit(1);
}

}  // namespace bench

int main(int argc, char** argv) {
  // Defaults, which the caller's own flags follow and so override.
  std::string defaults[] = {"--benchmark_repetitions=15", "--benchmark_min_time=0.02",
                            "--benchmark_enable_random_interleaving=true"};
  std::vector<char*> args = {argv[0]};
  for (std::string& flag : defaults) args.push_back(flag.data());
  args.insert(args.end(), argv + 1, argv + argc);
  int count = static_cast<int>(args.size());
  benchmark::Initialize(&count, args.data());
  if (benchmark::ReportUnrecognizedArguments(count, args.data())) return 2;

  bench::Declare();
  bench::FastestRound reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);

  fmt::print("\n{:<60}{:>16}{:>13}{:>14}\n", "work", "ns", "allocations", "bytes");
  for (const auto& [name, best] : bench::figures) {
    fmt::print("{:<60}{:>16.1f}{:>13.0f}{:>14.0f}\n", name, best.nanoseconds, best.allocations,
               best.bytes);
  }
  const auto ran = [](const std::string& name) { return bench::figures.count(name) > 0; };
  for (const bench::Target& target : bench::targets) {
    if (std::all_of(target.needs.begin(), target.needs.end(), ran)) {
      fmt::print("{}\n", target.verdict());
    }
  }
}
