// Tells a file's format, and keeps one file's failure from ending the run.
#include "check.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <new>
#include <string_view>
#include <system_error>

namespace opvet_check {
namespace {

namespace fs = std::filesystem;

/// By its extension, or else by its first byte: the tag of an ONNX model's `ir_version`.
bool IsOnnx(const fs::path& name, const fs::path& file) {
  return name.extension() == ".onnx" ||
         (name.extension() != ".pt2" && std::ifstream(file).peek() == 0x08);
}

/// `file` has the bytes of what the user called `name`.
Checked CheckRegularFile(const fs::path& name, const fs::path& file, const Options& options) {
  if (IsLfsPointer(file)) {
    return Unreadable(CannotRead("the file is a Git LFS pointer, not a model")
                          .WithHelp("fetch the model with `git lfs pull`"));
  }
  Checked checked =
      IsOnnx(name, file) ? CheckOnnx(file, name.parent_path(), options) : CheckPt2(file, options);
  checked.report.Merge(options.ops.FindMisplaced(checked.findings));
  return checked;
}

/// A copy of a stream, since a ZIP archive is read from its end.
class TemporaryCopy {
 public:
  explicit TemporaryCopy(std::istream& input) {
    const int descriptor = mkstemp(path_.data());
    if (descriptor < 0) throw std::system_error(errno, std::generic_category(), path_);
    close(descriptor);
    std::ofstream output(path_, std::ios::binary);
    is_whole_ = input.peek() == EOF || (output << input.rdbuf() && output.flush());
  }
  TemporaryCopy(const TemporaryCopy&) = delete;
  TemporaryCopy& operator=(const TemporaryCopy&) = delete;
  ~TemporaryCopy() { unlink(path_.c_str()); }

  Checked Check(const fs::path& name, const Options& options) const {
    if (!is_whole_) return Unreadable(CannotRead("the input cannot be copied to " + path_));
    return CheckRegularFile(name, path_, options);
  }

 private:
  std::string path_ = fs::temp_directory_path() / "opvet-check-XXXXXX";
  bool is_whole_ = false;
};

}  // namespace

bool IsLfsPointer(const fs::path& file) {
  constexpr std::string_view kStart = "version https://git-lfs.";
  std::string start(kStart.size(), '\0');
  return std::ifstream(file).read(start.data(), kStart.size()) && start == kStart;
}

Checked CheckFile(const std::string& path, const Options& options) {
  try {
    if (path == "-") return TemporaryCopy(std::cin).Check(path, options);
    std::error_code ignored;  // opening it gives the error
    if (!fs::is_fifo(path, ignored)) return CheckRegularFile(path, path, options);
    std::ifstream pipe(path, std::ios::binary);
    return TemporaryCopy(pipe).Check(path, options);
  } catch (const std::bad_alloc&) {
    return Unreadable(CannotRead("there is not enough memory to check the file"));
  } catch (const std::system_error& error) {
    return Unreadable(CannotRead(std::string("the file cannot be read: ") + error.what()));
  }
}

}  // namespace opvet_check
