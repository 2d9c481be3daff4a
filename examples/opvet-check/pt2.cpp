// Finds the programs in a .pt2 archive and verifies them. Only JSON is read: nothing is unpickled,
// and of a weight only the size is looked up.
#include <algorithm>
#include <filesystem>
#include <optional>
#include <opvet/adapters/torch_export.hpp>
#include <vector>

#include "archive.hpp"
#include "check.hpp"

namespace opvet_check {
namespace {

namespace torch_export = opvet::torch_export;
using Path = std::filesystem::path;

/// The folder that holds `archive_format`, with its slash. It may have any name.
opvet::Result<std::string> FindRoot(const Archive& archive) {
  std::string other = "the ZIP archive is not a .pt2 file: it has no `archive_format`";
  for (const auto& [name, entry] : archive.entries()) {
    const std::string file = Path(name).filename().string();
    if (file == "archive_format") return name.substr(0, name.size() - file.size());
    if (file == "data.pkl") {
      other =
          "the file is a `torch.save` checkpoint or a TorchScript module, not an exported program";
    }
    if (file == "serialized_exported_program.json") {
      other = "the archive has the older layout of PyTorch 2.7 and before";
    }
  }
  return CannotRead(other).WithHelp("save the program with a current `torch.export.save`");
}

opvet::Report ExpectEntry(const Archive& archive, const std::string& name, std::string_view value) {
  OPVET_ASSIGN_OR_RETURN(const std::string text, archive.Read(name));
  return opvet::Validate(name, text, opvet::EqualTo(value)).WithRole("entry");
}

/// The names of the programs: "model", unless `package_pt2` chose others, such as "org/net".
opvet::Result<std::vector<std::string>> FindPrograms(const Archive& archive,
                                                     const std::string& root) {
  OPVET_RETURN_IF_ERROR(ExpectEntry(archive, root + "archive_format", "pt2"));
  OPVET_RETURN_IF_ERROR(ExpectEntry(archive, root + "archive_version", "0"));
  const std::string folder = root + "models/";
  std::vector<std::string> programs;
  for (const auto& [name, entry] : archive.entries()) {
    const bool is_hidden = Path(name).filename().string().rfind('.', 0) == 0;
    if (name.rfind(folder, 0) != 0 || Path(name).extension() != ".json" || is_hidden) continue;
    const std::string stem = Path(name.substr(folder.size())).replace_extension().generic_string();
    for (const char* store : {"weights", "constants"}) {
      if (!archive.Has(fmt::format("{}data/{}/{}.pt", root, store, stem))) continue;
      return CannotRead(fmt::format("the archive has an older layout, with pickled {}", store))
          .WithHelp("save the program with a current `torch.export.save`");
    }
    programs.push_back(stem);
  }
  if (programs.empty()) {
    return CannotRead("the archive has no exported program: `models/model.json` is missing");
  }
  return programs;
}

/// Damage that the directory shows, and what `torch.export.load` refuses. Another loader may not
/// mind the latter, so those are warnings.
opvet::Report CheckLoadable(const Archive& archive, const std::string& root,
                            const std::vector<std::string>& programs) {
  opvet::Report report;
  const auto warn = [&report](const std::string& cause) {
    report.Merge(
        opvet::Warn(kNotLoadable, "", "`torch.export.load` refuses the archive: " + cause));
  };
  const auto& entries = archive.entries();
  const auto is_outside = [&root](const auto& entry) { return entry.first.rfind(root, 0) != 0; };
  if (std::count(root.begin(), root.end(), '/') != 1 ||
      std::any_of(entries.begin(), entries.end(), is_outside)) {
    warn("its entries are not directly in one top folder");
  }
  const auto is_exotic = [](const auto& entry) {
    return entry.second.method != ZIP_CM_STORE && entry.second.method != ZIP_CM_DEFLATE;
  };
  if (std::any_of(entries.begin(), entries.end(), is_exotic)) {
    warn("it is compressed by a method other than deflate");
  }
  if (!archive.Has(root + ".data/version") && !archive.Has(root + "version")) {
    warn("`.data/version` is missing");
  }
  for (const std::string& name : programs) {
    const std::string samples = "data/sample_inputs/" + name + ".pt";
    if (!archive.Has(root + samples)) warn('`' + samples + "` is missing");
  }
  for (const auto& [name, entry] : entries) {
    const bool is_read = Path(name).extension() == ".json";  // which reports it
    if (entry.is_short() && !is_read) report.Merge(Archive::Shorter(name));
  }
  return report;
}

opvet::Result<torch_export::Program> LoadProgram(const Archive& archive, const std::string& root,
                                                 const std::string& name,
                                                 const opvet::OpRegistry* operators,
                                                 bool* is_readable) {
  *is_readable = false;
  const auto config = [&](const char* store) {
    return archive.Read(fmt::format("{0}data/{1}/{2}_{1}_config.json", root, store, name));
  };
  OPVET_ASSIGN_OR_RETURN(const std::string model, archive.Read(root + "models/" + name + ".json"));
  OPVET_ASSIGN_OR_RETURN(const std::string weights, config("weights"));
  OPVET_ASSIGN_OR_RETURN(const std::string constants, config("constants"));
  const auto payload_size = [&](std::string_view path) -> std::optional<uint64_t> {
    const auto found = archive.entries().find(root + std::string(path));
    return found == archive.entries().end() ? std::nullopt : std::optional(found->second.size);
  };
  auto program = torch_export::ParseProgram({model, weights, constants, payload_size}, operators);
  *is_readable = program.ok() || (program.report()[0].code != "bad-json" &&
                                  program.report()[0].code != "limit-exceeded");
  return program;
}

opvet::Dialect Choose(const std::string& dialect, const torch_export::Program& program) {
  if (dialect == "training") return torch_export::TrainingDialect();
  if (dialect == "aten") return torch_export::AtenDialect();
  if (dialect == "core_aten") return torch_export::CoreAtenDialect();
  return program.dialect;
}

template <typename T>
void Append(std::vector<T> more, std::vector<T>* list) {
  if (list->empty()) {
    *list = std::move(more);  // a lone program's values are not copied
  } else {
    list->insert(list->end(), more.begin(), more.end());
  }
}

/// Adds one program's findings, with `prefix` before the names of its values.
void Append(opvet::Findings one, const std::string& prefix, opvet::Findings* all) {
  for (opvet::NamedValue& value : one.values) value.name.insert(0, prefix);
  all->node_count += one.node_count;
  Append(std::move(one.unchecked), &all->unchecked);
  Append(std::move(one.conditions), &all->conditions);
  Append(std::move(one.inputs), &all->inputs);
  Append(std::move(one.values), &all->values);
}

}  // namespace

Checked CheckPt2(const std::string& path, const Options& options) {
  const opvet::Result<Archive> archive = Archive::Open(path);
  if (!archive.ok()) return Unreadable(archive.report());
  const opvet::Result<std::string> root = FindRoot(*archive);
  if (!root.ok()) return Unreadable(root.report());
  const opvet::Result<std::vector<std::string>> names = FindPrograms(*archive, *root);
  if (!names.ok()) return Unreadable(names.report());

  Checked checked;
  checked.report = CheckLoadable(*archive, *root, *names);
  checked.is_readable = checked.report.ok();
  const opvet::OpRegistry* operators = options.ops.AddedTo(torch_export::Operators());
  for (const std::string& name : *names) {
    bool is_readable = false;
    const auto program = LoadProgram(*archive, *root, name, operators, &is_readable);
    opvet::Findings findings;
    opvet::Report report =
        program.ok() ? torch_export::ValidateProgram(
                           *program, Choose(options.dialect, *program).UseRegistry(operators),
                           options.sizes, &findings)
                     : program.report();
    const std::string prefix = names->size() > 1 ? name + '/' : "";
    if (!prefix.empty()) report.WithHelp("this is in the program `" + name + '`');
    checked.report.Merge(std::move(report));
    checked.is_readable = checked.is_readable && is_readable;
    Append(std::move(findings), prefix, &checked.findings);
  }
  return checked;
}

}  // namespace opvet_check
