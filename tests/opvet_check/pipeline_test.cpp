// What a CI job relies on: folders, the options that set the bar, and failures of the machine.
#include <string>

#include "harness.hpp"
#include "support/onnx_text.hpp"

namespace harness::pipeline_test {

using support::ModelOf;

void WriteModel(const std::filesystem::path& path, const onnx::ModelProto& model) {
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path());
  WriteFile(path, model.SerializeAsString());
}

onnx::ModelProto Model(const std::string& nodes, int opset = 17) {
  return ModelOf("g (float[2] x) => () { " + nodes + " }", opset);
}

const std::string kValid = ": valid; 1 node checked, 0 had no rule\n";
const std::string kFault =
    "error[axis-out-of-range]: node `#0` (Softmax): attribute `axis` is 1, expected in [-1, 0] for "
    "rank 1\n";
const std::string kInvalid = ": invalid; 1 node checked, 0 had no rule\n";

struct Models : Scratch {
  Models() {
    WriteModel("good/b.onnx", Model("y = Relu(x)"));
    WriteModel("good/a/c.onnx", Model("y = Neg(x)"));
    WriteFile("good/README.md", "no model");
    WriteModel("bad.onnx", Model("y = Softmax <axis = 1> (x)"));
  }
};

TEST_CASE_FIXTURE(Models,
                  "Installed, it passes a folder of good models, and fails one with a bad one") {
  REQUIRE(Status(Run({"--install", OPVET_CHECK_BUILD_FOLDER, "--prefix", "prefix"},
                     With(&Setting::program, CMAKE_PATH))) == "exit 0");
  const Setting installed = With(&Setting::program, "prefix/bin/opvet-check");
  const std::string good = "good/a/c.onnx" + kValid + "good/b.onnx" + kValid;
  CHECK(Run({"good"}, installed) == good + "2 files: 2 valid, 0 invalid, 0 unreadable\nexit 0");
  std::filesystem::copy("bad.onnx", "good");
  CHECK(Run({"good/"}, installed) == good + kFault + "good/bad.onnx" + kInvalid +
                                         "3 files: 2 valid, 1 invalid, 0 unreadable\nexit 1");
}

TEST_CASE_FIXTURE(Models, "A folder without a model does not pass") {
  std::filesystem::create_directory("empty");
  CHECK(Run({"good", "empty"}) ==
        "opvet-check: error[unreadable-file]: folder `empty` has no .onnx or .pt2 file\nexit 2");
}

TEST_CASE_FIXTURE(Models, "- is standard input") {
  CHECK(Run({"-"}, With(&Setting::input, "bad.onnx")) == kFault + "-" + kInvalid + "exit 1");
}

TEST_CASE_FIXTURE(Models, "--quiet prints only what fails, and --version the version") {
  CHECK(Run({"--quiet", "good"}) == "exit 0");
  CHECK(Run({"--quiet", "good/b.onnx", "bad.onnx"}) == kFault + "bad.onnx" + kInvalid + "exit 1");
  CHECK(Run({"--version"}) == "opvet-check " OPVET_VERSION_TEXT "\nexit 0");
}

TEST_CASE_FIXTURE(Models, "--strict fails on a warning or an unchecked node") {
  WriteModel("custom.onnx", Model("y = local.Mine(x)"));
  WriteModel("warned.onnx", ModelOf("g (float[2] x, float[1] m) => () { y = Clip(x, m) }"));
  CHECK(Status(Run({"custom.onnx", "warned.onnx"})) == "exit 0");
  CHECK(Run({"--strict", "custom.onnx"}) ==
        "custom.onnx: invalid under --strict; 0 nodes checked, 1 had no rule (local.Mine)\nexit 1");
  CHECK(Status(Run({"--strict", "warned.onnx"})) == "exit 1");
  CHECK(Status(Run({"--strict", "good"})) == "exit 0");
}

TEST_CASE_FIXTURE(Models, "--ignore counts what it leaves out, and refuses a misspelt code") {
  CHECK(Run({"--ignore", "axis-out-of-range", "bad.onnx"}) ==
        "bad.onnx: valid; 1 node checked, 0 had no rule; 1 ignored\nexit 0");
  CHECK(Run({"--ignore", "axis-out-of-rnage", "bad.onnx"}) ==
        "opvet-check: error[not-in-enum]: `--ignore` is \"axis-out-of-rnage\", which is no code "
        "that can be ignored\n"
        "  help: did you mean \"axis-out-of-range\"?\n"
        "Run with --help for more.\n"
        "exit 2");
  WriteFile("empty.onnx", "");
  CHECK(Status(Run({"--ignore", "malformed-model", "empty.onnx"})) == "exit 2");
}

TEST_CASE_FIXTURE(Scratch,
                  "A model that imports com.microsoft is checked for ONNX Runtime, unless told") {
  onnx::ModelProto model = Model("z = Neg(y) y = Relu(x)");
  WriteModel("plain.onnx", model);
  model.mutable_opset_import(2)->set_domain("com.microsoft");
  WriteModel("fused.onnx", model);
  CHECK(Run({"fused.onnx"}) ==
        "fused.onnx: valid; 2 nodes checked, 0 had no rule; checked for onnxruntime, as it imports "
        "com.microsoft\nexit 0");
  CHECK(Status(Run({"--runtime", "onnx", "fused.onnx"})) == "exit 1");
  CHECK(Status(Run({"plain.onnx"})) == "exit 1");
  CHECK(Status(Run({"--runtime", "onnxruntime", "plain.onnx"})) == "exit 0");
}

TEST_CASE_FIXTURE(Scratch, "A side file must be beside the model, and whole") {
  onnx::ModelProto model = ModelOf("g () => () <float[2] w = {1.0, 2.0}> { y = Relu(w) }");
  onnx::TensorProto& weight = *model.mutable_graph()->mutable_initializer(0);
  weight.clear_float_data();
  weight.set_data_location(onnx::TensorProto::EXTERNAL);
  weight.add_external_data()->set_key("location");
  weight.mutable_external_data(0)->set_value("w.bin");
  WriteModel("in/m.onnx", model);
  const auto missing = [](const std::string& why) {
    return "error[missing-weights]: side file `w.bin` " + why +
           "\n  help: put the whole file beside the model, or pass `--ignore "
           "missing-weights`\nin/m.onnx" +
           kInvalid + "exit 1";
  };
  CHECK(Run({"in/m.onnx"}) == missing("cannot be read: No such file or directory"));
  CHECK(Status(Run({"--ignore", "missing-weights", "in/m.onnx"})) == "exit 0");
  WriteFile("in/w.bin", "1234567");
  CHECK(Run({"in/m.onnx"}) == missing("has 7 bytes, expected at least 8"));
  WriteFile("in/w.bin", "version https://git-lfs.github.com/spec/v1\n");
  CHECK(Run({"in/m.onnx"}) == missing("is a Git LFS pointer"));
  WriteFile("in/w.bin", "12345678");
  CHECK(Run({"in/m.onnx"}) == "in/m.onnx" + kValid + "exit 0");
}

TEST_CASE_FIXTURE(Scratch, "A Git LFS pointer is named as one, whatever its extension") {
  for (const std::string name : {"m.onnx", "m.pt2", "m.bin"}) {
    WriteFile(name, "version https://git-lfs.github.com/spec/v1\n");
    CHECK(Run({name}) ==
          "error[unreadable-file]: the file is a Git LFS pointer, not a model\n  help: fetch the "
          "model with `git lfs pull`\n" +
              name + ": unreadable\nexit 2");
  }
}

TEST_CASE_FIXTURE(Models, "A terminal shows which of several files is being checked") {
  const std::string erase = "\x1b[K";
  CHECK(Run({"--quiet", "good"}, {/*is_terminal=*/true}) ==
        "[1/2] good/a/c.onnx" + erase + "[2/2] good/b.onnx" + erase + "exit 0");
}

#ifdef __linux__
TEST_CASE_FIXTURE(Models, "Output that is lost is a failure") {
  for (const char* argument : {"good", "--help"}) {
    CHECK(Run({argument}, With(&Setting::output, "/dev/full")) ==
          "opvet-check: cannot write the output: No space left on device\nexit 2");
  }
}

TEST_CASE_FIXTURE(Scratch, "A model that is one large tensor takes little more than its size") {
  constexpr int64_t kBytes = 210'000'000;  // just past a size at which protobuf doubles a buffer
  {
    onnx::ModelProto model = ModelOf("g () => () <float[1] w = {1.0}> { y = Relu(w) }");
    onnx::TensorProto& weight = *model.mutable_graph()->mutable_initializer(0);
    weight.clear_float_data();
    weight.set_dims(0, kBytes / 4);
    weight.mutable_raw_data()->resize(kBytes);
    WriteModel("large.onnx", model);
  }
  CHECK(Run({"large.onnx"}, With(&Setting::memory, rlim_t{kBytes} * 13 / 10)) ==
        "large.onnx" + kValid + "exit 0");
}

TEST_CASE_FIXTURE(Models, "A file that exhausts the memory is unreadable, and the rest go on") {
  std::string zeros = "[0";
  for (int i = 0; i < 5'000'000; ++i) zeros += ",0.0";  // which take more memory than integers
  WriteZip("zeros.pt2",
           {{"archive_format", "pt2"},
            {"archive_version", "0"},
            {"models/model.json", zeros + ']'},
            {"data/weights/model_weights_config.json", "{}"},
            {"data/constants/model_constants_config.json", "{}"}},
           ZIP_CM_DEFLATE);
  CHECK(Run({"zeros.pt2", "good/b.onnx"}, With(&Setting::memory, rlim_t{128} << 20)) ==
        "error[unreadable-file]: there is not enough memory to check the file\nzeros.pt2: "
        "unreadable\ngood/b.onnx" +
            kValid + "exit 2");
}
#endif

}  // namespace harness::pipeline_test
