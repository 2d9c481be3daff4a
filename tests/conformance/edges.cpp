// Needs: zip cli11 onnx
// Runs opvet-check, with its defaults, on the files at the edges of both formats.
#include <cstdio>
#include <string>

#include "conformance/support/corpus.hpp"

namespace {

std::string QuoteForShell(const std::string& text) {
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + '\'';
}

conformance::Json Check(const conformance::Path& file) {
  const std::string command = QuoteForShell(OPVET_CHECK_PATH) + " --json " + QuoteForShell(file);
  FILE* output = popen(command.c_str(), "r");
  conformance::Json answer = conformance::Json::parse(output);
  pclose(output);
  return answer;
}

}  // namespace

int main(int argc, char** argv) {
  const conformance::Path folder = conformance::CorpusFrom(argc, argv) / "edges";
  conformance::Score score;
  for (const conformance::Json& row : conformance::ReadJsonLines(folder / "manifest.jsonl")) {
    const conformance::Path file = row["file"].get<std::string>();
    const conformance::Json answer = Check(folder / file);
    const bool ok = answer["ok"];
    const bool is_quiet = answer["diagnostics"].empty();
    const std::map<std::string, bool> is_met = {
        {"refuse", !ok}, {"report", !is_quiet}, {"accept", ok}, {"quiet", is_quiet}};
    const std::string expected = row["expect"];
    score.Record(file.extension().string() + ", " + expected, is_met.at(expected),
                 file.string() + ": " + answer["diagnostics"].dump());
  }
  return score.Finish("Edges");
}
