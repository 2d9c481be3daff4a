// The notation of the generated tables of operators, and how a row becomes a schema.
#pragma once

#include <charconv>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "opvet/graph/graph.hpp"
#include "opvet/ops/op_schema.hpp"
#include "opvet/opsets/onnx/types.hpp"

namespace opvet::onnx::detail {

inline constexpr std::string_view kMlDomain = "ai.onnx.ml";

/// The types that a type variable allows. Bit `n` is ONNX data type `n` (for a map, of its values).
struct TypeRow {
  uint32_t tensors = 0;
  uint32_t sequences = 0;
  uint32_t optionals = 0;
  uint32_t optional_sequences = 0;
  uint32_t maps = 0;
  uint32_t map_sequences = 0;
};

/// One version of one operator. Each string has space-separated entries of colon-separated fields.
struct OpRow {
  enum Domain : uint8_t { kDefault, kMl, kMicrosoft, kNchwc, kNhwc };

  const char* name;
  Domain domain;
  uint8_t since;
  /// Type variables: the name, and the index of its `TypeRow`.
  const char* variables;
  /// The name; a type variable or a data type; `?` if optional, or the minimum count if variadic;
  /// and `~` if its values may differ in type.
  const char* inputs;
  const char* outputs;
  /// The name; a letter for the type, a capital for a list; and `?` if optional, or the default. A
  /// float is given by its bits, as parsing a decimal depends on the locale. The entry `*` admits
  /// any other attribute.
  const char* attributes;
  /// The name, the opset that removed it, and the input that replaced it, if any.
  const char* former_attributes;
  bool is_deprecated = false;
};

constexpr std::string_view DomainOf(const OpRow& row) {
  constexpr std::string_view kNames[] = {"", kMlDomain, "com.microsoft", "com.microsoft.nchwc",
                                         "com.ms.internal.nhwc"};
  return kNames[row.domain];
}

/// Takes the text up to the next `separator` off the front of `text`.
inline std::string_view Take(std::string_view* text, char separator) {
  const std::string_view first = text->substr(0, text->find(separator));
  text->remove_prefix(first.size() + (first.size() < text->size() ? 1 : 0));
  return first;
}

template <typename T>
T ReadField(std::string_view text) {
  T value{};
  if constexpr (std::is_integral_v<T>) {
    std::from_chars(text.data(), text.data() + text.size(), value);
  } else if constexpr (std::is_same_v<T, float>) {
    uint32_t bits = 0;
    std::from_chars(text.data(), text.data() + text.size(), bits, 16);
    std::memcpy(&value, &bits, sizeof(value));
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = text;
  } else {
    while (!text.empty()) value.push_back(ReadField<typename T::value_type>(Take(&text, ',')));
  }
  return value;
}

inline void DeclareVariable(OpSchema& op, std::string_view name, const TypeRow& types) {
  const std::pair<ValueKind, uint32_t> kinds[] = {
      {ValueKind::kTensor, types.tensors},
      {ValueKind::kSequence, types.sequences},
      {ValueKind::kOptional, types.optionals},
      {ValueKind::kOptionalSequence, types.optional_sequences},
      {ValueKind::kMap, types.maps},
      {ValueKind::kMapSequence, types.map_sequences}};
  for (const auto& [kind, mask] : kinds) {
    DTypeSet dtypes;
    for (uint32_t number = 0; mask >> number != 0; ++number) {
      if ((mask >> number & 1U) != 0) dtypes.insert(ToDType(number));
    }
    if (mask != 0) op.AddTypeVar(name, dtypes, kind);
  }
}

/// Whether an input of this name says what an op does, as a shape or axes do, rather than being
/// data.
inline bool HoldsParameters(std::string_view input, bool has_one_dtype) {
  if (input == "K" || input == "scales")
    return has_one_dtype;  // not attention's keys, or weights' scales
  constexpr std::string_view kNames =
      " axes axis block_shape delta depth dft_length ends frame_length frame_step image_shape "
      "indices limit num_mel_bins output_shape pads position repeats roi shape size sizes "
      "split start starts steps ";
  return kNames.find(' ' + std::string(input) + ' ') != std::string_view::npos;
}

inline void DeclarePort(OpSchema& op, std::string_view word, bool is_input) {
  const std::string_view name = Take(&word, ':');
  const std::string_view type = Take(&word, ':');
  const std::string_view count = Take(&word, ':');
  const DType dtype = ToDType(ReadField<int64_t>(type));
  const auto add = [&](auto rule) {
    return is_input ? op.AddInput(name, rule) : op.AddOutput(name, rule);
  };
  OpSchema::PortOptions port = dtype == DType::kUnknown ? add(type) : add(dtype);
  if (count == "?") {
    port.Optional();
  } else if (!count.empty()) {
    port.Variadic(ReadField<size_t>(count));
  }
  if (word == "~") port.Heterogeneous();
  if (is_input && HoldsParameters(name, dtype != DType::kUnknown)) port.ReadsElements();
}

template <typename T>
void DeclareAttrOf(OpSchema& op, std::string_view name, std::string_view fallback) {
  TypedAttrChecker<T>& attr = op.AddAttr<T>(name);
  if (fallback == "?") {
    attr.Optional();
  } else if constexpr (!std::is_same_v<T, Graph> && !std::is_same_v<T, TensorAttr> &&
                       !std::is_same_v<T, TypeAttr>) {
    if (!fallback.empty()) attr.SetDefault(ReadField<T>(fallback));
  }
}

inline void DeclareAttr(OpSchema& op, std::string_view word) {
  if (word == "*") return void(op.attrs().AllowUnknown());
  const std::string_view name = Take(&word, ':');
  switch (Take(&word, ':')[0]) {
    case 'i':
      return DeclareAttrOf<int64_t>(op, name, word);
    case 'f':
      return DeclareAttrOf<float>(op, name, word);
    case 's':
      return DeclareAttrOf<std::string>(op, name, word);
    case 'I':
      return DeclareAttrOf<std::vector<int64_t>>(op, name, word);
    case 'F':
      return DeclareAttrOf<std::vector<float>>(op, name, word);
    case 'S':
      return DeclareAttrOf<std::vector<std::string>>(op, name, word);
    case 'g':
      return DeclareAttrOf<Graph>(op, name, word);
    case 't':
      return DeclareAttrOf<TensorAttr>(op, name, word);
    default:
      return DeclareAttrOf<TypeAttr>(op, name, word);
  }
}

inline void DeclareFormerAttr(OpSchema& op, std::string_view word) {
  const std::string_view name = Take(&word, ':');
  const std::string_view opset = Take(&word, ':');
  op.attrs().Removed(name, word.empty()
                               ? fmt::format("opset {} removed it", opset)
                               : fmt::format("since opset {} it is the input `{}`", opset, word));
}

/// Builds the schema that a row declares, without value constraints or a shape rule.
inline OpSchema SchemaOf(const OpRow& row, const TypeRow* type_rows) {
  OpSchema op(row.name);
  op.attrs().Strict().AllowUnknownPrefix("__");  // ONNX leaves such names to tools
  for (std::string_view rest = row.variables; !rest.empty();) {
    const std::string_view name = Take(&rest, ':');
    DeclareVariable(op, name, type_rows[ReadField<size_t>(Take(&rest, ' '))]);
  }
  for (std::string_view rest = row.inputs; !rest.empty();) DeclarePort(op, Take(&rest, ' '), true);
  for (std::string_view rest = row.outputs; !rest.empty();) {
    DeclarePort(op, Take(&rest, ' '), false);
  }
  for (std::string_view rest = row.attributes; !rest.empty();) DeclareAttr(op, Take(&rest, ' '));
  for (std::string_view rest = row.former_attributes; !rest.empty();) {
    DeclareFormerAttr(op, Take(&rest, ' '));
  }
  return op;
}

inline bool HasAttribute(const OpRow& row, std::string_view name) {
  for (std::string_view rest = row.attributes; !rest.empty(); Take(&rest, ' ')) {
    if (Take(&rest, ':') == name) return true;
  }
  return false;
}

}  // namespace opvet::onnx::detail
