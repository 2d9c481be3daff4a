// Writes files into a scratch folder, and runs opvet-check there.
#pragma once

#include <doctest/doctest.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zip.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <string>
#include <vector>

namespace harness {

/// Contents by name. A name that ends in a slash is a folder.
using Entries = std::map<std::string, std::string>;

/// A new working directory, for as long as it lives.
class Scratch {
 public:
  Scratch() {
    REQUIRE(mkdtemp(path_.data()) != nullptr);
    std::filesystem::current_path(path_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::filesystem::current_path(previous_);
    std::filesystem::remove_all(path_);
  }

 private:
  std::filesystem::path previous_ = std::filesystem::current_path();
  std::string path_ = std::filesystem::temp_directory_path() / "opvet-check-XXXXXX";
};

inline void WriteFile(const std::string& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

inline std::string ReadFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

inline void WriteZip(const std::string& path, const Entries& entries,
                     zip_int32_t method = ZIP_CM_STORE) {
  zip_t* zip = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  REQUIRE(zip != nullptr);
  for (const auto& [name, bytes] : entries) {
    const zip_int64_t index =
        zip_file_add(zip, name.c_str(), zip_source_buffer(zip, bytes.data(), bytes.size(), 0), 0);
    REQUIRE(zip_set_file_compression(zip, static_cast<zip_uint64_t>(index), method, 0) == 0);
  }
  REQUIRE(zip_close(zip) == 0);
}

struct Setting {
  bool is_terminal = false;
  const char* no_colour = nullptr;  ///< the value of NO_COLOR
  const char* program = OPVET_CHECK_PATH;
  const char* input = nullptr;   ///< a file for standard input
  const char* output = nullptr;  ///< a file for standard output
  rlim_t memory = 0;             ///< a cap on the address space
};

template <typename Field, typename Value>
Setting With(Field Setting::* field, const Value& value) {
  Setting setting;
  setting.*field = value;
  return setting;
}

/// All that the program prints, and then "exit N".
inline std::string Run(std::vector<std::string> arguments, Setting setting = {}) {
  int ends[2] = {};
  if (setting.is_terminal) {
    ends[0] = posix_openpt(O_RDWR | O_NOCTTY);
    REQUIRE((grantpt(ends[0]) == 0 && unlockpt(ends[0]) == 0));
    ends[1] = open(ptsname(ends[0]), O_WRONLY | O_NOCTTY);
  } else {
    REQUIRE(pipe(ends) == 0);
  }
  arguments.insert(arguments.begin(), setting.program);
  std::vector<char*> argv(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();
  const pid_t child = fork();
  if (child == 0) {
    unsetenv("NO_COLOR");
    if (setting.no_colour != nullptr) setenv("NO_COLOR", setting.no_colour, 1);
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    if (setting.input != nullptr) dup2(open(setting.input, O_RDONLY), STDIN_FILENO);
    if (setting.output != nullptr) dup2(open(setting.output, O_WRONLY), STDOUT_FILENO);
    if (const rlimit cap{setting.memory, setting.memory}; setting.memory != 0)
      setrlimit(RLIMIT_AS, &cap);
    execv(argv[0], argv.data());
    _exit(127);
  }
  close(ends[1]);
  std::string output;
  for (char c = 0; read(ends[0], &c, 1) == 1;) {
    if (c != '\r') output += c;  // which a terminal adds
  }
  close(ends[0]);
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  return output + (WIFEXITED(status) ? "exit " + std::to_string(WEXITSTATUS(status)) : "crashed");
}

inline std::string Status(const std::string& output) {
  return output.substr(output.rfind("exit "));
}

}  // namespace harness
