#include "archive.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <string_view>
#include <system_error>

#include "check.hpp"

namespace opvet_check {
namespace {

constexpr uint64_t kMaxEntryBytes = uint64_t{1} << 30U;

/// libzip has one error for all of these.
std::string WhyNotZip(const std::string& path) {
  std::string start(2, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), 2);
  if (start == "PK") return "the ZIP archive is truncated: its directory is missing";
  if (start[0] == '\x80') {
    return "the file is a pickle, such as an old `torch.save` checkpoint, and not a ZIP archive";
  }
  return "the file is not a ZIP archive";
}

}  // namespace

opvet::Report Archive::Shorter(const std::string& name) {
  return opvet::Fail(kUnreadableFile, name, "is damaged: it is shorter than the directory says")
      .WithRole("entry");
}

opvet::Result<Archive> Archive::Open(const std::string& path) {
  std::error_code failure;
  const uintmax_t size = std::filesystem::file_size(path, failure);
  if (failure) return CannotRead("cannot open the file: " + failure.message());
  if (size == 0) return CannotRead("the file is empty");

  int code = 0;
  zip_t* zip = zip_open(path.c_str(), ZIP_RDONLY, &code);
  if (zip == nullptr) {
    if (code == ZIP_ER_NOZIP) return CannotRead(WhyNotZip(path));
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const std::string reason = zip_error_strerror(&error);
    zip_error_fini(&error);
    return CannotRead("cannot open the ZIP archive: " + reason);
  }
  Archive archive;
  archive.zip_.reset(zip, zip_discard);
  archive.file_size_ = size;
  zip_stat_t entry;
  for (zip_uint64_t i = 0; zip_stat_index(zip, i, 0, &entry) == 0; ++i) {
    archive.entries_.emplace(entry.name, Entry{entry.size, entry.comp_size, entry.comp_method});
  }
  return archive;
}

opvet::Result<std::string> Archive::Read(const std::string& name) const {
  const auto refuse = [&name](std::string_view code, std::string_view message) {
    return opvet::Fail(code, name, message).WithRole("entry");
  };
  const auto found = entries_.find(name);
  if (found == entries_.end()) return refuse(kUnreadableFile, "is missing");
  const uint64_t size = found->second.size;
  if (size > kMaxEntryBytes) {
    return refuse("limit-exceeded", fmt::format("has {} bytes, expected at most 1 GiB", size));
  }

  if (found->second.is_short()) return Shorter(name);

  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen(zip_.get(), name.c_str(), 0), zip_fclose);
  if (!file) {
    return refuse(kUnreadableFile, fmt::format("cannot be read: {}", zip_strerror(zip_.get())));
  }
  std::string text;
  text.reserve(std::min(size, file_size_));  // the stated size may be false
  std::array<char, 65536> chunk;
  while (text.size() <= size) {
    const zip_int64_t count = zip_fread(file.get(), chunk.data(), chunk.size());
    if (count == 0) break;
    if (count < 0) {
      return refuse(kUnreadableFile, fmt::format("is damaged: {}", zip_file_strerror(file.get())));
    }
    text.append(chunk.data(), static_cast<size_t>(count));
  }
  if (text.size() == size) return text;
  return text.size() < size
             ? Shorter(name)
             : refuse(kUnreadableFile, "is damaged: it is longer than the directory says");
}

}  // namespace opvet_check
