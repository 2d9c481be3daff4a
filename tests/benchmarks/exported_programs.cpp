// Needs: zip json
// Times opvet-check's reader on archives of 10,000 and 100,000 nodes, and measures its memory.
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <string>

#include "benchmarks/support/bench.hpp"
#include "opvet-check/archive.cpp"
#include "opvet-check/pt2.cpp"
#include "support/pt2_builder.hpp"

namespace {

namespace pt2 = support::pt2;

/// A chain of residual blocks. Its nodes have no metadata, which would be quicker to read.
pt2::ProgramJson Chain(int count) {
  const pt2::Json meta = pt2::Meta({2, 16, 16});
  pt2::GraphJson graph;
  graph.Input("w", pt2::Meta({16, 16})).Input("x", meta);
  std::string last = "x";
  const auto call = [&](const std::string& op, const char* first, const pt2::Arg& second) {
    const std::string name = fmt::format("node_{}", graph.json["nodes"].size());
    graph.Call(name, "aten." + op, {{first, pt2::Tensor(last)}, second}, meta);
    last = name;
  };
  for (int i = 0; i < count; i += 4) {
    const pt2::Json input = pt2::Tensor(last);
    call("linear.default", "input", {"weight", pt2::Tensor("w")});
    call("softmax.int", "self", {"dim", pt2::Int(-1)});
    call("view.default", "self", {"size", pt2::Ints({2, -1, 16})});
    call("add.Tensor", "self", {"other", input});
  }
  return pt2::ProgramJson(graph.Output(last));
}

void WriteArchive(const std::string& path, const pt2::ProgramJson& program) {
  const std::map<std::string, std::string> entries = {
      {"m/archive_format", "pt2"},
      {"m/archive_version", "0"},
      {"m/models/model.json", program.model.dump()},
      {"m/data/weights/model_weights_config.json", program.weights.dump()},
      {"m/data/constants/model_constants_config.json", program.constants.dump()}};
  zip_t* zip = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  bench::Require(zip != nullptr, path + " can be written");
  for (const auto& [name, text] : entries) {
    const zip_int64_t index =
        zip_file_add(zip, name.c_str(), zip_source_buffer(zip, text.data(), text.size(), 0), 0);
    zip_set_file_compression(zip, static_cast<zip_uint64_t>(index), ZIP_CM_STORE, 0);
  }
  bench::Require(zip_close(zip) == 0, path + " is written");
}

/// The peak resident bytes of a process that does only `work`.
template <typename Work>
double PeakBytes(const Work& work) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    work();
    std::_Exit(0);
  }
  int status = 1;
  rusage usage{};
  bench::Require(wait4(child, &status, 0, &usage) == child && status == 0, "the child succeeds");
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

void Check(const std::string& path) {
  const opvet_check::Checked checked = opvet_check::CheckPt2(path, {});
  bench::Require(checked.report.ok() && checked.findings.unchecked.empty(), path + " is valid");
}

/// A file that is removed when the program ends.
struct Scratch {
  ~Scratch() { std::remove(path.c_str()); }
  std::string path;
};

}  // namespace

void bench::Declare() {
  static std::map<int, Scratch> files;
  const double baseline = PeakBytes([] { opvet::torch_export::Operators(); });
  for (const int count : {10'000, 100'000}) {
    const std::string& path = files[count].path =
        std::filesystem::temp_directory_path() / fmt::format("opvet_{}_{}.pt2", getpid(), count);
    PeakBytes(
        [&] { WriteArchive(path, Chain(count)); });  // apart, so that this process stays small
    const auto size = static_cast<double>(std::filesystem::file_size(path));
    const double used = PeakBytes([&] { Check(path); }) - baseline;
    fmt::print("{} nodes: {:.1f} MB of JSON take {:.1f} MB, {:.1f} times as much\n", count,
               size / 1e6, used / 1e6, used / size);
    Require(used <= 5 * size, "reading takes at most 5 times the JSON's size");
    const std::string name = fmt::format("pt2/{}", count);
    Add(name, [&path] { Check(path); });
    AtMostNanoseconds(count * 1e9 / 50'000, name);
  }
  Within(13, "pt2/100000", "pt2/10000");
}
