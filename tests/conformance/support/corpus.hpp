// Reads the corpus, and keeps the score of a conformance run.
#pragma once

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace conformance {

using Json = nlohmann::json;
using Path = std::filesystem::path;

/// The unpacked corpus, which is the program's one argument.
inline Path CorpusFrom(int argc, char** argv) {
  if (argc == 2 && std::filesystem::is_directory(argv[1])) return argv[1];
  fmt::print(stderr, "usage: {} UNPACKED_CORPUS\n", argv[0]);
  std::exit(2);
}

inline Json ReadJson(const Path& path) { return Json::parse(std::ifstream(path)); }

inline std::vector<Json> ReadJsonLines(const Path& path) {
  std::ifstream file(path);
  file.exceptions(std::ios::badbit | (file ? std::ios::goodbit : std::ios::failbit));
  std::vector<Json> rows;
  for (std::string line; std::getline(file, line);) rows.push_back(Json::parse(line));
  return rows;
}

/// A share of cases that has a target short of all.
struct Share {
  void Count(bool is_met) {
    ++cases;
    met += is_met ? 1 : 0;
  }

  bool Print(const char* what, double target) const {
    const double percent = 100.0 * met / cases;
    fmt::print("  {:<44}{:>6} of {} ({:.2f}%, target {}%)\n", what, met, cases, percent, target);
    return percent >= target;
  }

  int met = 0;
  int cases = 0;
};

class Score {
 public:
  /// Counts one case of `group`, and prints `detail` if opvet disagrees with the corpus.
  void Record(const std::string& group, bool agrees, const std::string& detail) {
    ++groups_[group].cases;
    if (agrees) {
      ++groups_[group].agreed;
    } else {
      fmt::print("DISAGREES {}: {}\n", group, detail);
    }
  }

  /// Prints the table, and gives the exit status: 0 if there were cases and all agreed.
  int Finish(const std::string& title) const {
    fmt::print("\n{}\n", title);
    Counts total;
    for (const auto& [group, counts] : groups_) {
      fmt::print("  {:<44}{:>6} of {}\n", group, counts.agreed, counts.cases);
      total.agreed += counts.agreed;
      total.cases += counts.cases;
    }
    fmt::print("{} passed, {} failed\n", total.agreed, total.cases - total.agreed);
    return total.cases > 0 && total.agreed == total.cases ? 0 : 1;
  }

 private:
  struct Counts {
    int agreed = 0;
    int cases = 0;
  };

  std::map<std::string, Counts> groups_;
};

}  // namespace conformance
