#pragma once

#include <zip.h>

#include <cstdint>
#include <map>
#include <memory>
#include <opvet/core.hpp>
#include <string>

namespace opvet_check {

/// A ZIP file, of which only the entries that are asked for are read.
class Archive {
 public:
  static opvet::Result<Archive> Open(const std::string& path);

  /// The size of each entry, by name.
  const std::map<std::string, uint64_t>& sizes() const { return sizes_; }

  /// Refuses an entry over 1 GiB without reading it.
  opvet::Result<std::string> Read(const std::string& name) const;

 private:
  std::shared_ptr<zip_t> zip_;
  std::map<std::string, uint64_t> sizes_;
};

}  // namespace opvet_check
