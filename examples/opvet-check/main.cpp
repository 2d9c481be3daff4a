// opvet-check: verifies model files, and prints what is wrong with them.
#include <fmt/format.h>
#include <unistd.h>
#include <set>
#include <sstream>

#include <CLI/CLI.hpp>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <opvet/checkers.hpp>
#include <string>
#include <vector>

#include "answer.hpp"
#include "files.hpp"
#include "print.hpp"
#include "sizes.hpp"

namespace opvet_check {
namespace {

void Complain(const std::string& why) {
  std::fputs(("opvet-check: " + why + '\n').c_str(), stderr);
}

ExitStatus Abandon(const std::string& why) {
  Complain(why);
  return kUnusable;
}

ExitStatus WrongCall(const std::string& why) {
  return Abandon(why + "\nRun with --help for more.");
}

/// Writes and flushes, so that an answer is out before the next file is opened.
bool Write(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
    return true;
  Abandon(std::string("cannot write the output: ") + std::strerror(errno));
  return false;
}

/// Shows on a terminal which of several files is being checked, for as long as it lives.
class Progress {
 public:
  Progress(size_t index, size_t count, const std::string& file)
      : is_shown_(count > 1 && isatty(STDERR_FILENO) != 0) {
    if (is_shown_)
      std::fputs(fmt::format("[{}/{}] {:.60}", index + 1, count, opvet::Printable(file)).c_str(),
                 stderr);
  }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (is_shown_) std::fputs("\r\x1b[K", stderr);
  }

 private:
  bool is_shown_;
};

ExitStatus CheckAll(const Files& files, const Options& options) {
  const size_t count = files.paths.size();
  const bool has_sizes = !options.sizes.sizes.empty() || !options.sizes.inputs.empty();
  size_t counts[kUnusable + 1] = {};
  opvet::Graph all_inputs;
  for (size_t i = 0; i < count; ++i) {
    const auto check = [&](const std::string& file) {
      const Progress progress(i, count, file);
      return Answer(file, CheckFile(file, options), options);
    };
    const Answer answer = check(files.paths[i]);
    ++counts[answer.status];
    if (has_sizes) {
      for (const auto& [name, spec] : answer.checked.findings.inputs)
        all_inputs.AddInput(name, spec);
      // Before the last answer, so that a misspelt name never ends in "valid".
      const bool knows_all = i + 1 == count && counts[kUnusable] == 0;
      const opvet::Report unused =
          knows_all ? FindUnused(options.sizes, all_inputs) : opvet::Report();
      if (!unused.ok()) return WrongCall(unused.ToString());
    }
    if (options.is_quiet && answer.status == kValid) continue;
    if (!Write(options.as_json ? AsJson(answer, options) : ForPeople(answer, options)))
      return kUnusable;
  }
  const ExitStatus worst = counts[kUnusable] > 0  ? kUnusable
                           : counts[kInvalid] > 0 ? kInvalid
                                                  : kValid;
  if (!files.has_folder || options.as_json || (options.is_quiet && worst == kValid)) return worst;
  const std::string summary =
      fmt::format("{} file{}: {} valid, {} invalid, {} unreadable\n", count, count == 1 ? "" : "s",
                  counts[kValid], counts[kInvalid], counts[kUnusable]);
  return Write(summary) ? worst : kUnusable;
}

opvet::Report CheckCodes(const std::set<std::string>& codes) {
  // The build lists the library's.
  const std::vector<std::string> known = {kMissingWeights, kNotLoadable, OPVET_CHECK_CODES};
  opvet::Report report;
  for (const std::string& code : codes) {
    if (const opvet::Report found = opvet::Validate("", code, opvet::InEnum(known)); !found.ok()) {
      report.Merge(opvet::Fail(found[0].code, "--ignore",
                               "is {}, which is no code that can be ignored", {found[0].actual})
                       .WithHelp(found[0].help));
    }
  }
  return report;
}

}  // namespace

int Run(int argc, char** argv) {
  Options options;
  std::vector<std::string> arguments;
  std::vector<std::string> dims;
  std::vector<std::string> inputs;
  std::vector<std::string> op_files;
  CLI::App app("Verifies ONNX models and programs saved by torch.export.", "opvet-check");
  const auto add_repeatable = [&app](const char* name, auto& values, const char* form,
                                     const char* help) {
    app.add_option(name, values, help)->type_name(form)->allow_extra_args(false);
  };
  app.add_option("FILE", arguments, "Files, folders, or - for standard input")->required();
  app.add_flag("--strict", options.is_strict, "Fail on a warning or an unchecked node too");
  add_repeatable("--ignore", options.ignored, "CODE", "Leave out the diagnostics with this code");
  app.add_option("--runtime", options.runtime,
                 "Hold .onnx files to the specification, or to ONNX Runtime")
      ->check(CLI::IsMember({"onnx", "onnxruntime"}));
  app.add_option("--dialect", options.dialect,
                 "Use this dialect, not the one that a .pt2 file claims")
      ->check(CLI::IsMember({"training", "aten", "core_aten"}));
  add_repeatable("--dim", dims, "NAME=N|LOW..HIGH",
                 "Check at this size, or look for one in this range that fails");
  add_repeatable("--input", inputs, "NAME=1x3x224x224", "Check with this shape for an input");
  add_repeatable("--ops", op_files, "FILE.json", "Add the schemas of custom ops");
  app.add_flag("--quiet", options.is_quiet, "Print only the files that fail");
  app.add_flag("--json", options.as_json, "Print one line of JSON for each file");
  app.add_flag("--shapes", options.with_shapes, "Print each value's dtype and shape");
  app.set_version_flag("--version", fmt::format("opvet-check {}.{}.{}", OPVET_VERSION_MAJOR,
                                                OPVET_VERSION_MINOR, OPVET_VERSION_PATCH));
  app.footer(
      "Exit status: 0 if all are valid, 1 if one is invalid, 2 if one is unreadable, the call is "
      "wrong or the output is lost.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0) return WrongCall(opvet::Printable(error.what()));
    std::ostringstream text;
    app.exit(error, text);
    return Write(text.str()) ? kValid : kUnusable;
  }
  opvet::Result<opvet::SizeOptions> sizes = ParseSizes(dims, inputs);
  sizes.Merge(CheckCodes(options.ignored));
  if (!sizes.ok()) return WrongCall(sizes.report().ToString());
  options.sizes = *sizes;
  for (const std::string& path : op_files) {
    const opvet::Report report = options.ops.Load(path);
    if (report.empty()) continue;
    Complain("--ops " + opvet::Printable(path) + ":\n" + report.ToString());
    if (!report.ok() || options.is_strict) return kUnusable;
  }
  const opvet::Result<Files> files = ListFiles(arguments);
  return files.ok() ? CheckAll(*files, options) : Abandon(files.report().ToString());
}

}  // namespace opvet_check

int main(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_IGN);  // so that a closed pipe is a failed write like any other
  return opvet_check::Run(argc, argv);
}
