// The schemas that --ops adds to those of each format.
#pragma once

#include <map>
#include <optional>
#include <opvet/graph.hpp>
#include <string>

namespace opvet_check {

class CustomOps {
 public:
  /// Adds the schemas in a file. The report has its faults, and the warnings of likely typos.
  opvet::Report Load(const std::string& path);

  bool empty() const { return !ops_; }

  /// `builtin`, with these if there are any. Both must outlive the result.
  const opvet::OpRegistry* AddedTo(const opvet::OpRegistry& builtin) const {
    if (!ops_) return &builtin;
    const auto [entry, is_new] = merged_.try_emplace(&builtin, builtin);
    if (is_new) static_cast<void>(entry->second.Merge(*ops_));  // `Load` refused any clash
    return &entry->second;
  }

  /// Warns of each op that went unchecked although another domain here has its name.
  opvet::Report FindMisplaced(const opvet::Findings& findings) const;

 private:
  std::optional<opvet::OpRegistry> ops_;
  mutable std::map<const opvet::OpRegistry*, opvet::OpRegistry> merged_;
};

}  // namespace opvet_check
