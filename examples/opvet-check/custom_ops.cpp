#include "custom_ops.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <opvet/adapters/json.hpp>
#include <opvet/adapters/onnxruntime.hpp>
#include <opvet/adapters/torch_export.hpp>
#include <set>
#include <sstream>

#include "check.hpp"

namespace opvet_check {
namespace {

/// A schema of the user's does not replace one of opvet's, nor cut its versions short.
opvet::Report CheckIsCustom(const opvet::OpRegistry& ops) {
  opvet::Report report;
  ops.ForEach([&](const std::string& domain, int64_t /*since*/, const opvet::OpSchema& schema) {
    const opvet::OpRegistry& onnx = *opvet::onnx::OnnxRuntime().operators;
    if (!onnx.Has(domain, schema.name()) && !onnx.Has(domain, schema.name(), 1) &&
        !opvet::torch_export::Operators().Has(domain, schema.name()))
      return;
    report.Merge(opvet::Fail("duplicate-name", schema.name(), "is built in")
                     .WithRole("op")
                     .WithHelp("give a custom op its own `domain`"));
  });
  return report;
}

}  // namespace

opvet::Report CustomOps::Load(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return CannotRead("the file is a folder");
  if (!file) return CannotRead(std::string("the file cannot be read: ") + std::strerror(errno));
  std::ostringstream text;
  text << file.rdbuf();
  const opvet::Result<opvet::OpRegistry> ops = opvet::ParseRegistry(text.str());
  if (!ops.ok()) return ops.report();
  opvet::Report report = CheckIsCustom(*ops);
  if (!ops_) ops_.emplace();
  report.Merge(ops_->Merge(*ops));
  // The nodes of an op that had a lambda are counted as unchecked, which says it where it matters.
  for (const opvet::Diagnostic& warning : ops.report()) {
    if (warning.code != "check-skipped") report.Add(warning);
  }
  return report;
}

opvet::Report CustomOps::FindMisplaced(const opvet::Findings& findings) const {
  if (!ops_) return {};
  std::set<std::string> names;
  ops_->ForEach([&](const auto& /*domain*/, int64_t /*since*/, const opvet::OpSchema& schema) {
    names.insert(schema.name());
  });
  opvet::Report report;
  for (const opvet::Findings::Unchecked& node : findings.unchecked) {
    if (ops_->HasDomain(node.domain) || names.erase(node.op) == 0) continue;
    report.Merge(ops_->Find(node.domain, node.op).report().WithNode(node.node).AsWarnings());
  }
  return report;
}

}  // namespace opvet_check
