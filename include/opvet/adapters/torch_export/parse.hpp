#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/adapters/json/parse.hpp"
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
  return Release(parts[0], parts[1], parts[2]);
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
  bool is_training = false;
  bool is_aten = false;
  for (const Field& verifier : verifiers.is_absent() ? std::vector<Field>() : verifiers.Items()) {
    const std::string_view name = verifier.String();
    (name == "ATEN" || name.empty() ? is_aten : is_training) = true;
    if (name.empty() || name == "ATEN" || name == "TRAINING") continue;
    verifiers.state().faults.Merge(
        Fail(code::kUnknownDialect, name, "is not known, expected `TRAINING` or `ATEN`")
            .WithRole("dialect"));
  }
  return is_training && !is_aten ? torch_export::TrainingDialect() : torch_export::AtenDialect();
}

inline void CheckRanges(const Field& ranges) {
  const auto is_bound = [](const Field::Json& json) { return json.is_null() || IsInteger(json); };
  for (const auto& [symbol, field] : ranges.Members()) {
    const Field range = field.Of("symbol", symbol);
    const Field::Json* low = range["min_val"].Value(is_bound, "an integer or null");
    const Field::Json* high = range["max_val"].Value(is_bound, "an integer or null");
    if (low == nullptr || high == nullptr || low->is_null() || high->is_null()) continue;
    // nlohmann-json's comparison of an unsigned number with a signed one wraps around.
    const bool is_empty =
        low->type() == high->type() ? *low > *high : low->get<double>() > high->get<double>();
    if (!is_empty) continue;
    ranges.state().faults.Merge(Fail(code::kEmptyRange, symbol,
                                     "has a minimum of {}, above its maximum of {}",
                                     {low->dump(), high->dump()})
                                    .WithRole("symbol"));
  }
}

/// `needed` is 0 if it is not known.
inline Report CheckPayload(std::string_view name, const std::string& path, int64_t needed,
                           const torch_export::Files& files) {
  if (!files.payload_size) return {};
  const std::optional<uint64_t> size = files.payload_size(path);
  if (!size) return Fail(code::kBadPayload, name, "is stored in `{}`, which is missing", {path});
  // A fake or meta tensor is saved with no bytes, and loads as zeros.
  if (*size == 0 || *size >= static_cast<uint64_t>(needed)) return {};
  return Mismatch(code::kBadPayload, name, "has {0} bytes in `{2}`, expected at least {1}",
                  {*size, needed, path});
}

/// `store` is "weights" or "constants". Returns the names of its entries.
inline Names ReadStored(const Field& root, std::string_view store, const torch_export::Files& files,
                        std::vector<StoredValue>* stored) {
  const std::string_view role = store == "weights" ? "weight" : "constant";
  const std::string folder = Format("data/{}/", {store});
  Names names;
  for (const auto& [name, field] : root["config"].Members()) {
    names.insert(name);
    const Field entry = field.Of(role, name);
    const StoredAs weight = entry["is_param"].Boolean() ? StoredAs::kParameter : StoredAs::kBuffer;
    StoredValue value{store == "weights" ? weight : StoredAs::kConstant, std::string(name),
                      NonTensor()};
    const bool is_pickled = entry["use_pickle"].Boolean();
    int64_t needed = 0;
    if (const Field meta = entry["tensor_meta"]; !is_pickled || !meta.is_null()) {
      const TensorMeta tensor = ReadTensorMeta(meta);
      value.spec = tensor.spec;
      needed = is_pickled ? 0 : tensor.StorageBytes();
    } else if (!StartsWith(entry["path_name"].String(), "custom_obj_") &&
               !StartsWith(entry["path_name"].String(), "opaque_obj_")) {
      value.spec = TensorSpec();
    }
    if (const std::string_view path = entry["path_name"].Name(); !path.empty()) {
      root.state().faults.Merge(
          CheckPayload(name, folder + std::string(path), needed, files).WithRole(role));
    }
    stored->push_back(std::move(value));
  }
  return names;
}

inline Result<Field::Json> ParseDocument(std::string_view text, std::string_view name) {
  Result<Field::Json> json = ParseJson(text);
  if (json.ok()) return json;
  return std::move(json).report().WithOp(name);
}

}  // namespace opvet::detail::pt2

namespace opvet::torch_export {

/// Reads a program. It fails if a text is not JSON, a field is missing or mistyped, or the schema
/// is of another major version. Any other fault is left for `ValidateProgram` to report.
inline Result<Program> ParseProgram(const Files& files) {
  namespace pt2 = detail::pt2;
  OPVET_ASSIGN_OR_RETURN(const auto model_json, pt2::ParseDocument(files.model, "model"));
  OPVET_ASSIGN_OR_RETURN(const auto weights,
                         pt2::ParseDocument(files.weights_config, "weights_config"));
  OPVET_ASSIGN_OR_RETURN(const auto constants,
                         pt2::ParseDocument(files.constants_config, "constants_config"));
  pt2::ReadState state;
  const pt2::Field model(&state, model_json, "");
  if (!pt2::ReadVersions(model)) return std::move(state.malformed);

  Program program;
  program.dialect = pt2::ReadDialect(model["verifiers"]);
  pt2::CheckRanges(model["range_constraints"]);
  pt2::ReadStored({&state, weights, "weights_config"}, "weights", files, &program.stored);
  const pt2::Names constant_names =
      pt2::ReadStored({&state, constants, "constants_config"}, "constants", files, &program.stored);

  const pt2::Field graph_module = model["graph_module"];
  const pt2::SignatureReader signature(graph_module["signature"], &program.signature);
  pt2::GraphReader graph(graph_module["graph"], constant_names, &program.graph);
  graph.Read(signature.literal_names());
  if (state.malformed.ok()) signature.Compare(program.graph, graph.literal_inputs());
  pt2::CheckModuleCalls(graph_module["module_call_graph"], program.graph);

  if (!state.malformed.ok()) return std::move(state.malformed.Merge(state.faults));
  program.faults = std::move(state.faults);
  return program;
}

}  // namespace opvet::torch_export
