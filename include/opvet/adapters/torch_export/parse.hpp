#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/adapters/torch_export/guards.hpp"
#include "opvet/adapters/torch_export/program.hpp"
#include "opvet/adapters/torch_export/signature_reader.hpp"

namespace opvet::detail::pt2 {

inline constexpr int64_t kSchemaMajor = 8;
inline constexpr int64_t kSchemaMinor = 20;

/// "2.14.0a0+git1234" is 2.14.0. What is not a number counts as 0.
inline int64_t ParseRelease(std::string_view text) {
  int64_t parts[3] = {};
  const char* const end = text.data() + text.size();
  const char* next = text.data();
  for (int64_t& part : parts) {
    next = std::from_chars(next, end, part).ptr;
    part = std::clamp<int64_t>(part, 0, 999);
    if (next == end || *next != '.') break;
    ++next;
  }
  return aten::detail::Release(parts[0], parts[1], parts[2]);
}

/// Reads the version fields. False if the rest of the program cannot be read.
inline bool ReadVersions(const Field& model) {
  ReadState& state = model.state();
  const Field schema = model["schema_version"];
  const std::optional<int64_t> first = schema["major"].Integer();
  const std::optional<int64_t> second = schema["minor"].Integer();
  if (!first || !second) return false;
  if (*first != kSchemaMajor && (*first != 0 || *second != 0)) {  // PyTorch always accepts 0.0
    state.malformed.Merge(Expected(code::kUnknownSchemaVersion, "schema_version",
                                   Format("{}.{}", {*first, *second}),
                                   Format("{}.x", {kSchemaMajor}))
                              .WithRole("field"));
    return false;
  }
  state.is_newer = *second > kSchemaMinor;
  if (const Field torch = model["torch_version"]; !torch.is_absent()) {
    state.release = ParseRelease(torch.String());
  }
  for (const auto& opset : model["opset_version"].Members()) opset.second.Integer();
  return true;
}

/// The strictest of the verifiers that the program names. With none, PyTorch takes ATen.
inline Dialect ReadDialect(const Field& verifiers) {
  if (verifiers.is_absent()) return torch_export::AtenDialect();
  bool is_training = false;
  bool is_aten = false;
  for (const Field& verifier : verifiers.Items()) {
    const std::string_view name = verifier.String();
    (name == "ATEN" || name.empty() ? is_aten : is_training) = true;
    if (name.empty() || name == "ATEN" || name == "TRAINING") continue;
    verifiers.state().faults.Merge(
        Fail(code::kUnknownDialect, name, "is not known, expected `TRAINING` or `ATEN`")
            .WithRole("dialect"));
  }
  return is_training && !is_aten ? torch_export::TrainingDialect() : torch_export::AtenDialect();
}

/// Checks the entry `path`, which holds the elements of `tensor` unless that is null.
inline Report CheckPayload(std::string_view name, const std::string& path, const TensorMeta* tensor,
                           const torch_export::Files& files) {
  if (!files.payload_size) return {};
  const std::optional<uint64_t> size = files.payload_size(path);
  if (!size) return Fail(code::kBadPayload, name, "is stored in `{}`, which is missing", {path});
  const int width = tensor != nullptr ? BitWidth(tensor->spec.dtype) / 8 : 0;
  if (width == 0) return {};
  const Dim bytes = Dim(tensor->placing.StorageSize()) * width;
  const int64_t needed = bytes.is_known() ? bytes.size() : kHighest<int64_t>;
  if (*size == 0 && needed > 0) {
    return Fail(code::kBadPayload, name, "has no bytes in `{}`, and loads as zeros", {path})
        .WithHelp("a fake tensor, or one on the meta device, is saved so")
        .AsWarnings();
  }
  const bool is_short = *size < static_cast<uint64_t>(needed);
  if (!is_short && *size % static_cast<uint64_t>(width) == 0) return {};
  const std::string expected =
      Format(is_short ? "at least {}" : "a multiple of {1}", {needed, width});
  return Mismatch(code::kBadPayload, name, "has {0} bytes in `{2}`, expected {1}",
                  {*size, expected, path});
}

/// `store` is "weights" or "constants". Returns the names of its entries.
inline Names ReadStored(const Field& root, std::string_view store, const torch_export::Files& files,
                        Symbols* symbols, std::vector<StoredValue>* stored) {
  const char* role = store == "weights" ? "weight" : "constant";
  const std::string folder = Format("data/{}/", {store});
  Names names;
  for (const auto& [name, field] : root["config"].Members()) {
    names.insert(name);
    const Field entry = field.Of(role, name);
    const StoredAs weight = entry["is_param"].Boolean() ? StoredAs::kParameter : StoredAs::kBuffer;
    StoredValue value{store == "weights" ? weight : StoredAs::kConstant, std::string(name),
                      NonTensor()};
    const bool is_pickled = entry["use_pickle"].Boolean();
    std::optional<TensorMeta> tensor;
    if (const Field meta = entry["tensor_meta"]; !is_pickled || !meta.is_null()) {
      tensor = ReadTensorMeta(meta, symbols);
      value.spec = tensor->spec;
    } else if (!StartsWith(entry["path_name"].String(), "custom_obj_") &&
               !StartsWith(entry["path_name"].String(), "opaque_obj_")) {
      value.spec = TensorSpec();
    }
    if (const std::string_view path = entry["path_name"].Name(); !path.empty()) {
      root.state().faults.Merge(
          CheckPayload(name, folder + std::string(path), is_pickled ? nullptr : &*tensor, files)
              .WithRole(role));
    }
    stored->push_back(std::move(value));
  }
  return names;
}

inline Result<Document> ParseDocument(std::string_view text, std::string_view name) {
  Result<Document> json = Document::Parse(text);
  if (json.ok()) return json;
  return std::move(json).report().WithOp(name);
}

}  // namespace opvet::detail::pt2

namespace opvet::torch_export {

/// Reads a program. It fails if a text is not JSON, a field is missing or mistyped, or the schema
/// is of another major version. Any other fault is left for `ValidateProgram` to report.
/// `operators` is borrowed: `Operators()`, or a copy of it that has schemas of custom ops too.
inline Result<Program> ParseProgram(const Files& files,
                                    const OpRegistry* operators = &Operators()) {
  namespace pt2 = detail::pt2;
  OPVET_ASSIGN_OR_RETURN(const auto model_json, pt2::ParseDocument(files.model, "model"));
  OPVET_ASSIGN_OR_RETURN(const auto weights,
                         pt2::ParseDocument(files.weights_config, "weights_config"));
  OPVET_ASSIGN_OR_RETURN(const auto constants,
                         pt2::ParseDocument(files.constants_config, "constants_config"));
  pt2::ReadState state;
  const pt2::Source sources[] = {{state, model_json, ""},
                                 {state, weights, "weights_config"},
                                 {state, constants, "constants_config"}};
  const pt2::Field model(&sources[0]);
  if (!pt2::ReadVersions(model)) return std::move(state.malformed);

  Program program;
  program.dialect = pt2::ReadDialect(model["verifiers"]);
  program.dialect.UseRegistry(operators);
  pt2::Symbols symbols(model["range_constraints"]);
  pt2::ReadStored(pt2::Field(&sources[1]), "weights", files, &symbols, &program.stored);
  pt2::ProgramContext context{
      symbols,
      pt2::ReadStored(pt2::Field(&sources[2]), "constants", files, &symbols, &program.stored),
      *operators};

  const pt2::Field graph_module = model["graph_module"];
  const pt2::SignatureReader signature(graph_module["signature"], &program.signature);
  pt2::GraphReader graph(graph_module["graph"], &context, &program.graph);
  graph.Read(signature.literal_names());
  context.MarkRanges();
  pt2::ReadGuards(model["guards_code"], &program.graph);
  for (Condition& range : symbols.DerivedRanges()) program.graph.AddGuard(std::move(range));
  program.traced_sizes = symbols.hints();
  if (state.malformed.ok()) signature.Compare(program.graph, graph.literal_inputs());
  pt2::CheckModuleCalls(graph_module["module_call_graph"], program.graph);

  if (!state.malformed.ok()) return std::move(state.malformed.Merge(state.faults));
  program.faults = std::move(state.faults);
  return program;
}

}  // namespace opvet::torch_export
