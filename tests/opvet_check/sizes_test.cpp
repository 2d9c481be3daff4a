#include <doctest/doctest.h>

#include <string>

#include "harness.hpp"
#include "support/onnx_text.hpp"

namespace harness::sizes_test {

struct Models : Scratch {
  Models() {
    const auto write = [](const char* path, const char* graph) {
      WriteFile(path, support::ModelOf(graph).SerializeAsString());
    };
    write("table.onnx", R"(g (float[seq] x, float[512] t) => (float[out] y) <int64[1] z = {0}> {
      n = Shape(x) p = Slice(t, z, n) y = Add(x, p) })");
    write("other.onnx", "g (float[?, batch] w) => () { y = Relu(w) }");
  }
};

const std::string kValid = "table.onnx: valid; 3 nodes checked, 0 had no rule\n";
const std::string kHelp = "\nRun with --help for more.\nexit 2";

TEST_CASE_FIXTURE(Models, "Conditions are listed under the file's line, and in its JSON") {
  CHECK(Run({"table.onnx"}) == kValid + "  needs seq <= 512, for node `#2` (Add)\nexit 0");
  const std::string json = Run({"--json", "--shapes", "table.onnx"});
  CHECK(
      json.find(
          R"("conditions": [{"condition": "seq <= 512", "node": "#2", "op": "Add"}], "unchecked_ops": [])") !=
      std::string::npos);
  CHECK(
      json.find(
          R"x({"name": "p", "dtype": "float32", "shape": "[min(seq, 512)]", "dims": ["min(seq, 512)"]})x") !=
      std::string::npos);
  CHECK(Run({"--json", "--shapes", "other.onnx"}).find(R"("dims": [null, "batch"])") !=
        std::string::npos);
}

TEST_CASE_FIXTURE(Models, "--dim and --input check at a size, or search a range") {
  const std::string fault =
      "error[not-broadcastable]: node `#2` (Add): input `B` (`p`) [512] has 512 at axis 0, "
      "expected 1 or 513 from `A` (`x`) [513]\n";
  const std::string invalid = "table.onnx: invalid; 3 nodes checked, 0 had no rule\n";
  CHECK(Run({"--dim", "seq=512", "table.onnx"}) == kValid + "exit 0");
  CHECK(Run({"--dim", "seq=513", "table.onnx"}) == fault + invalid + "exit 1");
  CHECK(Run({"--input", "x=513", "table.onnx"}) == fault + invalid + "exit 1");
  CHECK(Run({"--dim", "seq=1..512", "table.onnx"}) ==
        kValid + "  found no failure for seq from 1 to 512, which is no proof\nexit 0");
  CHECK(Run({"--dim", "seq=1..9999", "table.onnx"}) ==
        fault + "  help: it fails at `seq` = 513\n" + invalid +
            "  needs seq <= 512, for node `#2` (Add)\nexit 1");
  CHECK(Run({"--dim", "seq=4", "--input", "w=2x3", "table.onnx", "other.onnx"}) ==
        kValid + "other.onnx: valid; 1 node checked, 0 had no rule\nexit 0");
}

TEST_CASE_FIXTURE(Models, "A size that is malformed, or that no file has, is a wrong call") {
  for (const std::string text :
       {"seq", "=4", "seq=", "seq=4x", "seq=1..", "seq=1..2..3", "seq=99999999999999999999"}) {
    CHECK(Run({"--dim", text, "table.onnx"}) ==
          fmt::format("opvet-check: error[bad-argument]: `--dim` is \"{}\", expected NAME=N or "
                      "NAME=LOW..HIGH{}",
                      text, kHelp));
  }
  CHECK(Run({"--input", "x=1,3", "table.onnx"}) ==
        "opvet-check: error[bad-argument]: `--input` is \"x=1,3\", expected a name and a shape, as "
        "in NAME=1x3x224x224" +
            kHelp);
  CHECK(Run({"--dim", "seq=5..4", "table.onnx"}) ==
        "opvet-check: error[bad-argument]: size `seq` has the empty range 5..4" + kHelp);
  CHECK(Run({"--input", "x=-1", "table.onnx"}) ==
        "opvet-check: error[negative-size]: input `x` [-1] has -1 at axis 0, expected >= 0" +
            kHelp);
  CHECK(Run({"--dim", "sek=4", "table.onnx"}) ==
        "opvet-check: error[unknown-name]: size `sek` is no size of any input\n  help: did you "
        "mean `seq`?" +
            kHelp);
}

}  // namespace harness::sizes_test
