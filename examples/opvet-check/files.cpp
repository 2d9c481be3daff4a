#include "files.hpp"

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "check.hpp"

namespace opvet_check {

opvet::Result<Files> ListFiles(const std::vector<std::string>& arguments) {
  Files files;
  for (const std::string& argument : arguments) {
    std::error_code error;
    if (argument == "-" || !std::filesystem::is_directory(argument, error)) {
      files.paths.push_back(argument);
      continue;
    }
    files.has_folder = true;
    std::vector<std::string> models;
    for (std::filesystem::recursive_directory_iterator entry(argument, error), end;
         !error && entry != end; entry.increment(error)) {
      std::error_code dangling;  // such a link is listed, to be reported as unreadable
      const std::filesystem::path extension = entry->path().extension();
      if ((extension == ".onnx" || extension == ".pt2") && !entry->is_directory(dangling))
        models.push_back(entry->path());
    }
    if (error)
      return opvet::Fail(kUnreadableFile, argument, "cannot be read: {}", {error.message()})
          .WithRole("folder");
    if (models.empty())
      return opvet::Fail(kUnreadableFile, argument, "has no .onnx or .pt2 file").WithRole("folder");
    std::sort(models.begin(), models.end());
    files.paths.insert(files.paths.end(), models.begin(), models.end());
  }
  return files;
}

}  // namespace opvet_check
