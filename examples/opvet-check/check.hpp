// What opvet-check asks of each file format.
#pragma once

#include <filesystem>
#include <opvet/graph.hpp>
#include <set>
#include <string>
#include <utility>

#include "custom_ops.hpp"

namespace opvet_check {

/// What the command line asks for.
struct Options {
  opvet::SizeOptions sizes;
  CustomOps ops;
  std::string runtime;  ///< "onnx" or "onnxruntime"; empty to go by a model's imports
  std::string dialect;  ///< "training", "aten" or "core_aten"; empty for the one that a file claims
  std::set<std::string> ignored;
  bool is_strict = false;
  bool is_quiet = false;
  bool as_json = false;
  bool with_shapes = false;
};

struct Checked {
  opvet::Report report;
  opvet::Findings findings;
  bool is_readable = true;  ///< if not, the report says why
  std::string remark = {};  ///< on how it was checked, if the file decided that
};

inline constexpr const char* kUnreadableFile = "unreadable-file";
inline constexpr const char* kMissingWeights = "missing-weights";
inline constexpr const char* kNotLoadable = "not-loadable";

inline Checked Unreadable(opvet::Report why) { return {std::move(why), {}, false}; }

inline opvet::Report CannotRead(const std::string& message) {
  return opvet::Fail(kUnreadableFile, "", message);
}

/// Checks a file of either format, or standard input for "-". It never throws.
Checked CheckFile(const std::string& path, const Options& options);

bool IsLfsPointer(const std::filesystem::path& file);

/// Checks an ONNX model, whose side files are in `folder`.
Checked CheckOnnx(const std::filesystem::path& file, const std::filesystem::path& folder,
                  const Options& options);

/// Checks an archive saved by `torch.export.save`.
Checked CheckPt2(const std::string& path, const Options& options);

}  // namespace opvet_check
