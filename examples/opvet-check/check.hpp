// What opvet-check asks of each file format.
#pragma once

#include <opvet/graph.hpp>
#include <string>
#include <utility>

namespace opvet_check {

struct Checked {
  opvet::Report report;
  opvet::Findings findings;
  bool is_readable = true;  ///< if not, the report says why
};

inline Checked Unreadable(opvet::Report why) { return {std::move(why), {}, false}; }

inline opvet::Report CannotRead(const std::string& message) {
  return opvet::Fail("unreadable-file", "", message);
}

/// Checks an ONNX model.
Checked CheckOnnx(const std::string& path, const opvet::SizeOptions& sizes);

/// Checks an archive saved by `torch.export.save`. `dialect` is "training", "aten" or "core_aten";
/// or empty, for the one that the file claims.
Checked CheckPt2(const std::string& path, const std::string& dialect);

}  // namespace opvet_check
