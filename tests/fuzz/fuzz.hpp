// What the fuzz targets share: how a program lists them, and what must hold of any report.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/core.hpp"

namespace fuzz {

struct Target {
  std::string_view name;
  void (*run)(std::string_view input);
};

/// Each program defines this. The variable OPVET_FUZZ_TARGET names the one to run.
std::vector<Target> Targets();

/// Aborts unless the property holds, which makes libFuzzer keep the input.
inline void Require(bool holds, const char* property, std::string_view evidence = {}) {
  if (holds) return;
  std::fprintf(stderr, "broken property: %s\n%s\n", property,
               opvet::detail::Escape(evidence).c_str());
  std::abort();
}

/// One line of UTF-8, with nothing that a terminal acts on.
inline bool IsInert(std::string_view text) {
  while (!text.empty()) {
    const auto [code, bytes] = opvet::detail::FirstCharacter(text);
    if (code == opvet::detail::Character::kInvalid || opvet::detail::IsControl(code)) return false;
    text.remove_prefix(bytes);
  }
  return true;
}

/// A report is bounded, and safe to print; as printing is slow, only its ends are. Gives `ok()`.
inline bool CheckReport(const opvet::Report& report) {
  using opvet::detail::kMaxMessageBytes;
  using opvet::detail::kMaxNameBytes;
  if (report.empty()) return true;
  Require(report.size() <= opvet::detail::kMaxDiagnostics, "a report is bounded");
  for (const opvet::Diagnostic& d : report) {
    Require(!d.code.empty() && !d.message.empty(), "a diagnostic has a code and a message");
    for (const std::string* name : {&d.code, &d.node, &d.op, &d.role, &d.subject}) {
      Require(name->size() <= kMaxNameBytes, "a name is bounded", *name);
    }
    for (const std::string* text : {&d.message, &d.expected, &d.actual, &d.help}) {
      Require(text->size() <= kMaxMessageBytes, "a message is bounded", *text);
    }
  }
  const opvet::Diagnostic& first = report[0];
  std::string text = first.ToString();
  if (!first.help.empty()) text.erase(text.find('\n'), 1);
  Require(IsInert(text), "a diagnostic prints no control character", text);
  const std::string json = report[report.size() - 1].ToJson();
  Require(IsInert(json), "a diagnostic's JSON has no control character", json);
  return report.ok();
}

/// A shape that was worked out has no negative size.
inline void CheckShape(const opvet::Shape& shape) {
  for (int64_t axis = 0; axis < shape.rank(); ++axis) {
    if (shape[axis].is_known() && shape[axis].size() < 0) {
      Require(false, "no size is negative", shape.ToString());
    }
  }
}

}  // namespace fuzz
