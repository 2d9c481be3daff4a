// Reads and writes a model description; docs/model-descriptions.md has the format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/adapters/json/check_reader.hpp"
#include "opvet/adapters/json/check_writer.hpp"
#include "opvet/adapters/json/tree_checker.hpp"
#include "opvet/model.hpp"

namespace opvet {
namespace detail {

class ModelReader : public CheckReader {
 public:
  ModelDesc Read(const Json& json) {
    std::vector<std::string_view> keys = {"inputs", "outputs"};
    for (const SlotInfo& slot : kModelSlots) keys.push_back(slot.key);
    keys.insert(keys.end(), {"allow_unknown", "bounds"});
    if (!ReadObject("", json, keys)) return {};
    ReadList("inputs", Require("", json, "inputs", keys), false);
    ReadList("outputs", Require("", json, "outputs", keys), true);
    model_.AllowUnknown(ReadFlag("", json, "allow_unknown"));
    if (json.contains("bounds")) ReadBounds(json["bounds"]);
    report.Merge(model_.Validate());
    for (const SlotInfo& slot : kModelSlots) {
      const auto found = json.find(slot.key);
      if (found != json.end() && !found->is_null()) {
        report.Merge(model_.SetSlot(slot.slot, ReadName(std::string(slot.key), &*found)));
      }
    }
    return std::move(model_);
  }

 private:
  /// A unique placeholder for a name that cannot be read, so that later entries keep their
  /// positions.
  static std::string Placeholder(const std::string& path) { return '\0' + path; }

  std::string ReadName(const std::string& path, const Json* json) {
    if (json != nullptr && json->is_string()) return json->get<std::string>();
    if (json != nullptr) report.Merge(WrongJson(path, *json, "a name"));
    return Placeholder(path);
  }

  /// Gives the entries' names their bounds, and parses a size that has one which stands nowhere
  /// alone.
  void ReadBounds(const Json& json) {
    if (!json.is_object()) return void(report.Merge(WrongJson("bounds", json, "an object")));
    SizeValues bounded;
    for (const auto& item : json.items())
      bounded.Add(item.key(), ReadBound(item.key(), item.value()));
    const ModelDesc unbounded = model_;
    const DescribedSizes described(unbounded.inputs(), unbounded.outputs());
    for (EntryList* list : {&model_.inputs_, &model_.outputs_}) {
      // NOLINTNEXTLINE(modernize-loop-convert): the list's iterators are const
      for (size_t i = 0; i < list->size(); ++i) {
        Shape& shape = (*list)[i].spec.shape;
        for (int64_t axis = 0; axis < shape.rank(); ++axis)
          shape[axis] = WithBounds(shape[axis], bounded, described);
      }
    }
    const DescribedSizes used(model_.inputs(), model_.outputs());
    for (const SizeValues::Entry& entry : bounded) {
      if (used.names().Find(std::string_view(entry.name)) != nullptr) continue;
      Suggestion suggestion(entry.name);
      for (const DescribedSizes::Name& size : used.names()) suggestion.Consider(size.name);
      report.Merge(Fail(code::kUnknownKey, Member("bounds", entry.name), "is no size of any entry")
                       .WithHelp(suggestion.Help()));
    }
  }

  Dim ReadBound(const std::string& name, const Json& json) {
    const auto end = [&json](size_t i) -> std::optional<int64_t> {
      if (i == 1 && json[i].is_null()) return kInfinity;
      return json[i].is_number_integer() ? ViewJson(json[i]).number().To<int64_t>() : std::nullopt;
    };
    const std::string path = Member("bounds", name);
    if (!json.is_array() || json.size() != 2 || !end(0) || !end(1)) {
      report.Merge(WrongJson(path, json, "[low, high] or [low, null], of integers"));
    } else if (*end(0) > *end(1)) {
      report.Merge(
          Fail(code::kNoValidSize, path, "is [{}, {}], which holds no size", {*end(0), *end(1)}));
    } else {
      return Dim::Bounded(name, *end(0), *end(1));
    }
    return name;
  }

  static Dim WithBounds(const Dim& size, const SizeValues& bounded,
                        const DescribedSizes& described) {
    if (!size.is_named() || bounded.Find(size.name()) != nullptr) return size.Substitute(bounded);
    bool has_hidden_name = false;
    const Result<Dim> parsed = ParseSize(size.name(), [&](std::string_view name) {
      const Dim* bound = bounded.Find(name);
      const bool stands_alone = described.names().Find(name) != nullptr;
      has_hidden_name = has_hidden_name || !stands_alone;
      return bound != nullptr ? *bound : stands_alone ? Dim(name) : Dim();
    });
    return has_hidden_name && parsed.ok() && parsed->is_named() ? *parsed : size;
  }

  void ReadList(const std::string& path, const Json* list, bool is_output) {
    if (list != nullptr && list->is_array()) {
      for (size_t i = 0; i < list->size(); ++i) {
        Add(ReadEntry(Indexed(path, i), (*list)[i], is_output), is_output);
      }
      return;
    }
    if (list != nullptr) report.Merge(WrongJson(path, *list, "a list"));
    Add({Placeholder(path)}, is_output);
  }

  ModelEntry ReadEntry(const std::string& path, const Json& json, bool is_output) {
    const char* form = is_output ? "[name, shape] or [name, shape, is_loss]" : "[name, shape]";
    ModelEntry entry{Placeholder(path)};
    if (json.is_object()) {
      std::vector<std::string_view> keys = {"name", "shape", "dtype"};
      if (is_output) keys.insert(keys.end(), {"is_loss", "dtype_amp"});
      keys.insert(keys.end(), {"optional", "must"});
      ReadObject(path, json, keys);
      entry.name = ReadName(Member(path, "name"), Require(path, json, "name", keys));
      entry.spec = ReadSpec(path, json);
      if (is_output) entry.amp_dtype = ReadDType(path, json, "dtype_amp");
      entry.is_loss = is_output && ReadFlag(path, json, "is_loss");
      entry.is_optional = ReadFlag(path, json, "optional");
      for (const CheckerTree& tree : ReadMust(path, json, kTensorSubject)) {
        entry.checks.push_back(
            {TensorCheck(TreeChecker(tree)), Contains(tree, CheckerTree::kOpaque)});
      }
    } else if (!json.is_array()) {
      report.Merge(WrongJson(path, json, form));
    } else if (json.size() < 2 || json.size() > (is_output ? 3U : 2U)) {
      report.Merge(Mismatch(code::kWrongLength, path, "has {2}, expected {1}",
                            {json.size(), form, Count(json.size(), "element")}));
    } else {
      entry.name = ReadName(Indexed(path, 0), &json[0]);
      entry.spec.shape = ReadShape(Indexed(path, 1), json[1]);
      entry.is_loss = json.size() == 3 && ReadFlag(Indexed(path, 2), json[2]);
    }
    return entry;
  }

  void Add(ModelEntry entry, bool is_output) {
    (is_output ? model_.outputs_ : model_.inputs_).Add(std::move(entry));
  }

  ModelDesc model_;
};

// nlohmann-json cannot put a space after a comma, as Python does, so it writes only the leaves.

inline std::string DumpString(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/true,
                                   nlohmann::json::error_handler_t::replace);
}

inline std::string DumpSpaced(const nlohmann::ordered_json& json) {
  if (json.is_string()) return DumpString(json.get_ref<const std::string&>());
  if (!json.is_structured()) return json.dump();
  std::string items;
  for (const auto& item : json.items()) {
    items += items.empty() ? "" : ", ";
    items += (json.is_object() ? DumpString(item.key()) + ": " : "") + DumpSpaced(item.value());
  }
  return json.is_object() ? '{' + items + '}' : '[' + items + ']';
}

inline std::string DumpCheck(const EntryCheck& must) {
  return DumpSpaced(WriteCheck(must.check.tree()));
}

/// The names that have bounds, and those that a reader would not know from the entries alone.
inline std::string DumpBounds(const ModelDesc& model) {
  const DescribedSizes sizes(model.inputs(), model.outputs());
  std::string out;
  for (const DescribedSizes::Name& size : sizes.names()) {
    if (size.stands_alone && !size.has_bounds()) continue;
    out += out.empty() ? R"(, "bounds": {)" : ", ";
    out += DumpString(size.name) + ": [" + Show(size.bounds.low) + ", " +
           (size.bounds.high == kInfinity ? "null" : Show(size.bounds.high)) + ']';
  }
  return out.empty() ? out : out + '}';
}

inline std::string DumpEntry(const ModelEntry& entry) {
  const auto dump_size = [](const Dim& size) {
    if (size.is_named()) return DumpString(size.name());
    if (size.is_invalid()) return Show(kHighest<uint64_t>);  // which a reader refuses too
    return size.is_known() ? size.ToString() : "null";
  };
  const Shape& sizes = entry.spec.shape;
  const std::string shape =
      sizes.has_rank() ? '[' + Join(sizes, dump_size, kHighest<size_t>) + ']' : "null";
  if (sizes.has_rank() && entry.spec.dtype == DType::kUnknown &&
      entry.amp_dtype == DType::kUnknown && !entry.is_optional && entry.checks.empty()) {
    return '[' + DumpString(entry.name) + ", " + shape + (entry.is_loss ? ", true]" : "]");
  }
  std::string out = "{\"name\": " + DumpString(entry.name) + ", \"shape\": " + shape;
  if (entry.spec.dtype != DType::kUnknown) {
    out += ", \"dtype\": " + DumpString(ToString(entry.spec.dtype));
  }
  if (entry.amp_dtype != DType::kUnknown) {
    out += ", \"dtype_amp\": " + DumpString(ToString(entry.amp_dtype));
  }
  if (entry.is_optional) out += ", \"optional\": true";
  if (!entry.checks.empty()) {
    out += ", \"must\": [" + Join(entry.checks, DumpCheck, kHighest<size_t>) + ']';
  }
  return out + (entry.is_loss ? ", \"is_loss\": true}" : "}");
}

}  // namespace detail

/// Reads a description and validates it. Each fault has its path: `outputs[2][1][0]`.
inline Result<ModelDesc> ReadModelDesc(const nlohmann::json& json) {
  detail::ModelReader reader;
  ModelDesc model = reader.Read(json);
  return {std::move(model), std::move(reader.report)};
}

/// `ReadModelDesc`, from UTF-8 text.
inline Result<ModelDesc> ParseModelDesc(std::string_view text) {
  OPVET_ASSIGN_OR_RETURN(const nlohmann::json json, detail::ParseJson(text));
  return ReadModelDesc(json);
}

/// Writes ONNX Runtime's format, laid out as by Python's `json.dumps`. An entry that the list form
/// cannot express, such as one with a dtype, is written as an object. A checker that JSON cannot
/// hold is written as its description, and whoever reads that gets a warning.
inline std::string ToJson(const ModelDesc& model) {
  constexpr size_t kAll = detail::kHighest<size_t>;
  std::string out = "{\"inputs\": [" + detail::Join(model.inputs(), detail::DumpEntry, kAll) +
                    "], \"outputs\": [" + detail::Join(model.outputs(), detail::DumpEntry, kAll) +
                    ']';
  for (const detail::SlotInfo& slot : detail::kModelSlots) {
    if (const ModelEntry* entry = model.slot(slot.slot)) {
      out += ", " + detail::DumpString(slot.key) + ": " + detail::DumpString(entry->name);
    }
  }
  out += detail::DumpBounds(model);
  return out + (model.allows_unknown() ? ", \"allow_unknown\": true}" : "}");
}

}  // namespace opvet
