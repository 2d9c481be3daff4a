// Finds the programs in a .pt2 archive and verifies them. Only JSON is read: nothing is unpickled,
// and of a weight only the size is looked up.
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
  for (const auto& [name, size] : archive.sizes()) {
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

/// The names of the programs: "model", unless `package_pt2` chose others.
opvet::Result<std::vector<std::string>> FindPrograms(const Archive& archive,
                                                     const std::string& root) {
  OPVET_RETURN_IF_ERROR(ExpectEntry(archive, root + "archive_format", "pt2"));
  OPVET_RETURN_IF_ERROR(ExpectEntry(archive, root + "archive_version", "0"));
  std::vector<std::string> programs;
  for (const auto& [name, size] : archive.sizes()) {
    const std::string stem = Path(name).stem().string();
    if (name != fmt::format("{}models/{}.json", root, stem) || stem[0] == '.') continue;
    for (const char* store : {"weights", "constants"}) {
      if (archive.sizes().count(fmt::format("{}data/{}/{}.pt", root, store, stem)) == 0) continue;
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

opvet::Result<torch_export::Program> LoadProgram(const Archive& archive, const std::string& root,
                                                 const std::string& name, bool* is_readable) {
  *is_readable = false;
  const auto config = [&](const char* store) {
    return archive.Read(fmt::format("{0}data/{1}/{2}_{1}_config.json", root, store, name));
  };
  OPVET_ASSIGN_OR_RETURN(const std::string model, archive.Read(root + "models/" + name + ".json"));
  OPVET_ASSIGN_OR_RETURN(const std::string weights, config("weights"));
  OPVET_ASSIGN_OR_RETURN(const std::string constants, config("constants"));
  const auto payload_size = [&](std::string_view path) -> std::optional<uint64_t> {
    const auto found = archive.sizes().find(root + std::string(path));
    return found == archive.sizes().end() ? std::nullopt : std::optional(found->second);
  };
  auto program = torch_export::ParseProgram({model, weights, constants, payload_size});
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

}  // namespace

Checked CheckPt2(const std::string& path, const std::string& dialect) {
  const opvet::Result<Archive> archive = Archive::Open(path);
  if (!archive.ok()) return Unreadable(archive.report());
  const opvet::Result<std::string> root = FindRoot(*archive);
  if (!root.ok()) return Unreadable(root.report());
  const opvet::Result<std::vector<std::string>> names = FindPrograms(*archive, *root);
  if (!names.ok()) return Unreadable(names.report());

  Checked checked;
  opvet::Findings& all = checked.findings;
  for (const std::string& name : *names) {
    bool is_readable = false;
    const auto program = LoadProgram(*archive, *root, name, &is_readable);
    opvet::Findings findings;
    opvet::Report report =
        program.ok() ? torch_export::ValidateProgram(*program, Choose(dialect, *program), &findings)
                     : program.report();
    const std::string prefix = names->size() > 1 ? name + '/' : "";
    if (!prefix.empty()) report.WithHelp("this is in the program `" + name + '`');
    checked.report.Merge(std::move(report));
    checked.is_readable = checked.is_readable && is_readable;
    all.node_count += findings.node_count;
    all.unchecked.insert(all.unchecked.end(), findings.unchecked.begin(), findings.unchecked.end());
    for (opvet::NamedValue& value : findings.values) {
      all.values.push_back({prefix + value.name, std::move(value.spec)});
    }
  }
  return checked;
}

}  // namespace opvet_check
