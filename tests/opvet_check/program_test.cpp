#include <ostream>
#include <string>
#include <utility>

#include "harness.hpp"
#include "support/onnx_builder.hpp"
#include "support/pt2_builder.hpp"

namespace harness {
namespace {

using support::pt2::Json;
using support::pt2::Perceptron;
using support::pt2::ProgramJson;

Entries Pack(const ProgramJson& program, const std::string& root = "m/",
             const std::string& name = "model") {
  return {{root + "archive_format", "pt2"},
          {root + "archive_version", "0"},
          {root + ".data/version", "6"},
          {root + "data/sample_inputs/" + name + ".pt", "never read"},
          {root + "models/" + name + ".json", program.model.dump()},
          {root + "data/weights/" + name + "_weights_config.json", program.weights.dump()},
          {root + "data/constants/" + name + "_constants_config.json", program.constants.dump()},
          {root + "data/weights/weight_0", std::string(48, 'w')}};
}

ProgramJson WithActivation(const std::string& op) {
  ProgramJson program = Perceptron();
  program.graph()["nodes"][1]["target"] = "torch.ops." + op + ".default";
  return program;
}

struct Samples : Scratch {
  Samples() {
    WriteZip("good.pt2", Pack(Perceptron()));
    WriteZip("bad.pt2", Pack(WithActivation("aten.relu_")));
  }
};

const std::string kGood = "good.pt2: valid; 2 nodes checked, 0 had no rule\n";
const std::string kFault =
    ": node `relu` (relu_): op `relu_` writes to an input, but the dialect `aten` is functional\n";
const std::string kBad =
    "error[not-functional]" + kFault + "bad.pt2: invalid; 2 nodes checked, 0 had no rule\n";

TEST_CASE_FIXTURE(Samples,
                  "The exit status is that of the worst file, and no file stops the rest") {
  CHECK(Run({"good.pt2"}) == kGood + "exit 0");
  CHECK(Run({"bad.pt2", "good.pt2"}) == kBad + kGood + "exit 1");
  CHECK(Run({"gone.pt2", "bad.pt2"}) ==
        "error[unreadable-file]: cannot open the file: No such file or directory\ngone.pt2: "
        "unreadable\n" +
            kBad + "exit 2");
}

TEST_CASE_FIXTURE(Samples, "A wrong call exits with 2, and --help with 0") {
  CHECK(Run({}) == "opvet-check: FILE is required\nRun with --help for more.\nexit 2");
  CHECK(Status(Run({"--fast", "good.pt2"})) == "exit 2");
  CHECK(Status(Run({"--dialect", "edge", "good.pt2"})) == "exit 2");
  CHECK(Status(Run({"--help"})) == "exit 0");
}

TEST_CASE_FIXTURE(Samples, "--dialect replaces the one that the file claims") {
  CHECK(Run({"--dialect", "training", "bad.pt2"}) ==
        "bad.pt2: valid; 2 nodes checked, 0 had no rule\nexit 0");
  CHECK(Run({"good.pt2", "--dialect=core_aten"}).rfind("error[missing-tag]: node `linear`", 0) ==
        0);
}

TEST_CASE_FIXTURE(Samples, "--shapes prints a table, and unchecked ops are named") {
  WriteZip("mine.pt2", Pack(WithActivation("mine.act")));
  CHECK(Run({"--shapes", "mine.pt2"}) ==
        "value   dtype       shape\n"
        "w       float32     [4, 3]\n"
        "x       float32     [2, 3]\n"
        "linear  float32     [2, 4]\n"
        "relu    float32     [2, 4]\n"
        "mine.pt2: valid; 1 node checked, 1 had no rule (mine.act)\nexit 0");
}

TEST_CASE_FIXTURE(Samples, "--json prints one line for every file") {
  CHECK(
      Run({"--json", "good.pt2"}) ==
      R"({"file": "good.pt2", "ok": true, "nodes": 2, "unchecked": 0, "diagnostics": [], "conditions": [], "unchecked_ops": []})"
      "\nexit 0");
  for (const auto& [file, code] :
       {std::pair("bad.pt2", "not-functional"), std::pair("a\"\n.pt2", "unreadable-file")}) {
    const std::string output = Run({"--json", file}, {/*is_terminal=*/true});
    const Json line = Json::parse(output.substr(0, output.find('\n')));
    CHECK(line["file"] == file);
    CHECK(line["ok"] == false);
    CHECK(line["diagnostics"][0]["code"] == code);
  }
  const std::string output = Run({"--json", "--shapes", "good.pt2"});
  CHECK(Json::parse(output.substr(0, output.find('\n')))["values"][1].dump() ==
        R"({"dims":[2,3],"dtype":"float32","name":"x","shape":"[2, 3]"})");
}

TEST_CASE_FIXTURE(Samples, "Only a terminal gets colour, unless NO_COLOR is set") {
  CHECK(Run({"bad.pt2"}, {/*is_terminal=*/true}) ==
        "\x1b[1;31merror[not-functional]\x1b[0m" + kFault +
            "bad.pt2: \x1b[1;31minvalid\x1b[0m; 2 nodes checked, 0 had no rule\nexit 1");
  CHECK(Run({"bad.pt2"}, {/*is_terminal=*/true, /*no_colour=*/"1"}) == kBad + "exit 1");
}

TEST_CASE_FIXTURE(Scratch, "The names of files, values and ops stay text") {
  ProgramJson program(
      support::pt2::GraphJson().Call("\x1b[2J{}", "\x1b.op.default", {}, support::pt2::Meta({})));
  WriteZip("\x1b[1m{}.pt2", Pack(program));
  CHECK(Run({"--shapes", "\x1b[1m{}.pt2"}) ==
        "value   dtype       shape\n"
        "\\x1b[2J{}  float32     []\n"
        "\\x1b[1m{}.pt2: valid; 0 nodes checked, 1 had no rule (\\x1b.op)\nexit 0");
}

const std::string kNotLoadable = "warning[not-loadable]: `torch.export.load` refuses the archive: ";

TEST_CASE_FIXTURE(Scratch, "An archive that was unpacked and zipped again reads the same") {
  const std::string expected =
      kNotLoadable + "its entries are not directly in one top folder\n" + kGood + "exit 0";
  for (const std::string root : {"", "my model (1)/", "Downloads/modèle/"}) {
    Entries entries = Pack(Perceptron(), root);
    entries.insert({{root + "models/", ""},
                    {root + "models/.DS_Store", "?"},
                    {root + "models/._model.json", "?"},
                    {"__MACOSX/" + root + "._archive_format", "?"},
                    {"__MACOSX/" + root + "models/._model.json", "?"}});
    WriteZip("good.pt2", entries, ZIP_CM_DEFLATE);
    CHECK(Run({"good.pt2"}) == expected);
  }
  WriteZip("good.pt2", Pack(Perceptron(), "my model (1)/", "org/net"), ZIP_CM_DEFLATE);
  CHECK(Run({"good.pt2"}) == kGood + "exit 0");
}

TEST_CASE_FIXTURE(Scratch, "What only PyTorch's loader needs is a warning") {
  for (const std::string name : {".data/version", "data/sample_inputs/model.pt"}) {
    Entries entries = Pack(Perceptron());
    entries.erase("m/" + name);
    WriteZip("good.pt2", entries);
    std::string expected = kNotLoadable;
    CHECK(Run({"good.pt2"}) ==
          expected.append('`' + name + "` is missing\n").append(kGood + "exit 0"));
  }
}

TEST_CASE_FIXTURE(Samples, "--input applies to a program") {
  CHECK(Run({"--input", "x=2x3", "good.pt2"}) == kGood + "exit 0");
  CHECK(Run({"--input", "x=5x3", "good.pt2"}) ==
        "error[dim-mismatch]: input `x` [5, 3] has 5 at axis 0, expected 2 for [2, 3]\n"
        "good.pt2: invalid; 2 nodes checked, 0 had no rule\nexit 1");
}

TEST_CASE_FIXTURE(Scratch, "Every program of an archive is checked") {
  Entries entries = Pack(Perceptron(), "m/", "encoder");
  entries.merge(Pack(WithActivation("aten.relu_"), "m/", "decoder"));
  WriteZip("two.pt2", entries);
  CHECK(Run({"two.pt2"}) == "error[not-functional]" + kFault +
                                "  help: this is in the program `decoder`\n"
                                "two.pt2: invalid; 4 nodes checked, 0 had no rule\nexit 1");
}

/// The first line about a file that must be unreadable.
std::string Refusal(const std::string& file = "f") {
  const std::string output = Run({file});
  CHECK(output.substr(output.rfind(": ")) == ": unreadable\nexit 2");
  return output.substr(0, output.find('\n'));
}

/// A model of one convolution, whose inputs have no shape.
std::string ConvModel(int64_t group) {
  onnx::ModelProto model;
  model.set_ir_version(8);
  model.add_opset_import()->set_version(17);
  onnx::GraphProto* graph = model.mutable_graph();
  graph->set_name("g");
  *graph->add_node() = support::ConvNode();
  support::SetAttribute(graph->mutable_node(0), "group", group);
  for (const char* name : {"x", "w"}) {
    onnx::ValueInfoProto* input = graph->add_input();
    input->set_name(name);
    input->mutable_type()->mutable_tensor_type()->set_elem_type(onnx::TensorProto::FLOAT);
  }
  return model.SerializeAsString();
}

TEST_CASE_FIXTURE(Samples, "An ONNX model is checked under any name, beside an archive") {
  WriteFile("good.bin", ConvModel(1));
  WriteFile("bad.onnx", ConvModel(0));
  CHECK(Run({"good.bin", "bad.onnx", "good.pt2"}) ==
        "good.bin: valid; 1 node checked, 0 had no rule\n"
        "error[out-of-range]: node `#0` (Conv): attribute `group` is 0, expected >= 1\n"
        "bad.onnx: invalid; 1 node checked, 0 had no rule\n" +
            kGood + "exit 1");
}

TEST_CASE_FIXTURE(Scratch, "A file that is no ONNX model is refused with the cause") {
  const std::pair<std::string, std::string> cases[] = {
      {"", "the file is empty"},

      {ConvModel(1).substr(0, 40),
       "the file is truncated or damaged: it does not hold a whole ONNX model"},
      {"<html>", "the file is not an ONNX model: it starts with \"<html>\""},
  };
  for (const auto& [bytes, cause] : cases) {
    WriteFile("f.onnx", bytes);
    CHECK(Refusal("f.onnx") == "error[malformed-model]: " + cause);
  }
  CHECK(Refusal("gone.onnx") ==
        "error[unreadable-file]: the file cannot be read: No such file or directory");
}

TEST_CASE_FIXTURE(Samples, "A file that is no archive is refused with the cause") {
  const std::pair<std::string, std::string> cases[] = {
      {"", "the file is empty"},
      {"version https://git-lfs", "the file is not a ZIP archive"},
      {ReadFile("good.pt2").substr(0, 900),
       "the ZIP archive is truncated: its directory is missing"},
      {"\x80\x02\x8a",
       "the file is a pickle, such as an old `torch.save` checkpoint, and not a ZIP archive"},
  };
  for (const auto& [bytes, cause] : cases) {
    WriteFile("f", bytes);
    CHECK(Refusal() == "error[unreadable-file]: " + cause);
  }
}

TEST_CASE_FIXTURE(Scratch, "An archive that holds no readable program is refused with the cause") {
  const auto with = [](const std::string& name, const std::string& text) {
    Entries entries = Pack(Perceptron());
    entries["m/" + name] = text;
    if (text.empty()) entries.erase("m/" + name);
    return entries;
  };
  const std::pair<Entries, std::string> cases[] = {
      {{{"notes.txt", "hello"}},
       "error[unreadable-file]: the ZIP archive is not a .pt2 file: it has no `archive_format`"},
      {{{"m/data.pkl", "\x80"}},
       "error[unreadable-file]: the file is a `torch.save` checkpoint or a TorchScript module, not "
       "an exported program"},
      {{{"serialized_exported_program.json", "{}"}, {"version", "8.2"}},
       "error[unreadable-file]: the archive has the older layout of PyTorch 2.7 and before"},
      {with("data/weights/model.pt", "\x80"),
       "error[unreadable-file]: the archive has an older layout, with pickled weights"},
      {with("archive_version", "1"),
       "error[not-equal]: entry `m/archive_version` is \"1\", expected \"0\""},
      {with("models/model.json", ""),
       "error[unreadable-file]: the archive has no exported program: `models/model.json` is "
       "missing"},
      {with("data/weights/model_weights_config.json", ""),
       "error[unreadable-file]: entry `m/data/weights/model_weights_config.json` is missing"},
      {with("models/model.json", std::string(100'000, '[')),
       "error[limit-exceeded]: model: the JSON nests more than 1000 deep"},
  };
  for (const auto& [entries, expected] : cases) {
    WriteZip("f", entries);
    CHECK(Refusal() == expected);
  }
  WriteZip("f", with("models/model.json", "{\"graph"));
  CHECK(Refusal().rfind("error[bad-json]: model: the text is not JSON", 0) == 0);
  WriteZip("f", with("models/model.json", "{}"));
  CHECK(Run({"f"}) ==
        "error[missing-key]: field `schema_version` is missing, expected an object\n"
        "f: invalid; 0 nodes checked, 0 had no rule\nexit 1");
}

TEST_CASE_FIXTURE(Samples, "Entries are read only if they are JSON, small enough and intact") {
  const std::string good = ReadFile("good.pt2");
  std::string bytes = good;
  bytes[bytes.find("wwww")] = '!';  // a payload's checksum is now wrong
  WriteFile("good.pt2", bytes);
  CHECK(Run({"good.pt2"}) == kGood + "exit 0");

  bytes[bytes.find("graph_module")] = 'G';
  WriteFile("f", bytes);
  CHECK(Refusal() == "error[unreadable-file]: entry `m/models/model.json` is damaged: CRC error");

  bytes = good;
  constexpr size_t kSizeBeforeName = 22;  // in a record of the central directory
  bytes.replace(bytes.rfind("m/models/model.json") - kSizeBeforeName, 4, "\x01\x00\x00\x40", 4);
  WriteFile("f", bytes);
  CHECK(Refusal() ==
        "error[limit-exceeded]: entry `m/models/model.json` has 1073741825 bytes, expected at most "
        "1 GiB");

  for (const std::string name : {"m/models/model.json", "m/data/weights/weight_0"}) {
    bytes = good;
    bytes[bytes.rfind(name) - kSizeBeforeName + 2] = 1;  // 64 KiB more
    WriteFile("f", bytes);
    CHECK(Refusal() == "error[unreadable-file]: entry `" + name +
                           "` is damaged: it is shorter than the directory says");
  }
}

}  // namespace
}  // namespace harness
