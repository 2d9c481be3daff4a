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

  /// What the directory says of an entry.
  struct Entry {
    uint64_t size;
    uint64_t packed_size;
    int method;  ///< such as `ZIP_CM_STORE`

    /// Known without reading it only if it is not compressed.
    bool is_short() const { return method == ZIP_CM_STORE && packed_size < size; }
  };

  const std::map<std::string, Entry>& entries() const { return entries_; }
  bool Has(const std::string& name) const { return entries_.count(name) > 0; }

  /// Refuses an entry over 1 GiB without reading it.
  opvet::Result<std::string> Read(const std::string& name) const;

  /// The error about an entry that ends early.
  static opvet::Report Shorter(const std::string& name);

 private:
  std::shared_ptr<zip_t> zip_;
  std::map<std::string, Entry> entries_;
  uint64_t file_size_ = 0;
};

}  // namespace opvet_check
