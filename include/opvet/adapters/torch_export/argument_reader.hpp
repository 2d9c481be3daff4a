// Reads the serialized `Argument` union, which names values or holds literals.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/adapters/torch_export/field.hpp"
#include "opvet/adapters/torch_export/metadata.hpp"
#include "opvet/opsets/aten/argument.hpp"

namespace opvet::detail::pt2 {

/// An argument as serialized, with names not yet resolved. It borrows from the JSON.
struct RawArg {
  struct Item {
    /// The value's name, or else the literal as Python writes it.
    std::string ToString() const {
      if (!name.empty()) return std::string(name);
      if (literal == nullptr) return kind == kNoneItem ? "None" : "...";
      if (literal->is_boolean()) return literal->get<bool>() ? "True" : "False";
      if (!literal->is_string()) return literal->dump();
      const auto& text = literal->get_ref<const std::string&>();
      return kind == kStringItem ? JsonString(text) : "float('" + text + "')";
    }

    uint32_t kind = 0;
    std::string_view name = {};            ///< of a value
    const Field::Json* literal = nullptr;  ///< a number, bool or string
  };

  std::vector<Item> items;
  std::optional<Field> graph;
  bool is_list = false;
  bool is_nested = false;
};

/// Also true for a huge float, as an integer that overflows 64 bits is parsed as one.
inline bool IsInteger(const Field::Json& value) {
  constexpr double kLimit = 0x1p63;
  return value.is_number_integer() ||
         (value.is_number() && (value.get<double>() >= kLimit || value.get<double>() <= -kLimit));
}

inline bool IsFloat(const Field::Json& value) {
  return value.is_number() || value == "Infinity" || value == "-Infinity" || value == "NaN";
}

class ArgumentReader {
 public:
  static RawArg Read(const Field& field) {
    ArgumentReader reader;
    reader.ReadAny(field, 0);
    return std::move(reader.raw_);
  }

  /// Reads an argument that must be a single value or literal.
  static RawArg::Item ReadSingle(const Field& field) {
    const RawArg written = Read(field);
    if (!written.is_list && !written.is_nested && !written.graph && written.items.size() == 1) {
      return written.items[0];
    }
    field.Reject("one value or literal");
    return {};
  }

 private:
  void ReadAny(const Field& field, int depth) {
    const auto [tag, value] = field.Choice();
    if (tag == "as_graph" && depth == 0) {
      raw_.graph = value;
    } else if (tag == "as_string_to_argument") {
      raw_.is_nested = true;
      if (depth == kMaxNesting) {
        return field.Reject(Format("at most {} nested maps", {kMaxNesting}));
      }
      for (const auto& member : value.Members()) ReadAny(member.second, depth + 1);
    } else if (const std::string_view inner = NestedItemTag(tag); !inner.empty()) {
      raw_.is_list = raw_.is_nested = true;
      for (const Field& list : value.Items()) ReadItems(inner, list);
    } else if (IsListTag(tag)) {
      raw_.is_list = true;
      ReadItems(tag.substr(0, tag.size() - 1), value);
    } else {
      raw_.items.push_back(ReadItem(tag, value));
    }
  }

  static std::string_view NestedItemTag(std::string_view tag) {
    if (tag == "as_nested_tensors") return "as_tensor";
    if (tag == "as_int_lists") return "as_int";
    return tag == "as_float_lists" ? "as_float" : "";
  }

  static bool IsListTag(std::string_view tag) {
    for (const std::string_view list :
         {"as_tensors", "as_ints", "as_floats", "as_strings", "as_bools", "as_sym_ints",
          "as_sym_bools", "as_sym_floats", "as_optional_tensors"}) {
      if (tag == list) return true;
    }
    return false;
  }

  void ReadItems(std::string_view tag, const Field& list) {
    for (const Field& item : list.Items()) raw_.items.push_back(ReadItem(tag, item));
  }

  static RawArg::Item ReadItem(std::string_view tag, const Field& value) {
    if (tag == "as_tensor") return {kTensorItem, value["name"].Name()};
    if (tag == "as_custom_obj") return {kObjectItem, value["name"].Name()};
    if (tag == "as_sym_int") return ReadSymbolic(value, kIntItem, "as_int");
    if (tag == "as_sym_float") return ReadSymbolic(value, kFloatItem, "as_float");
    if (tag == "as_sym_bool") return ReadSymbolic(value, kBoolItem, "as_bool");
    if (tag != "as_optional_tensor") return ReadLiteral(tag, value);
    const auto [inner, tensor] = value.Choice();
    if (inner == "as_tensor" || inner == "as_none") return ReadItem(inner, tensor);
    tensor.RejectChoice("`as_tensor` or `as_none`");
    return {};
  }

  static RawArg::Item ReadSymbolic(const Field& field, uint32_t kind, std::string_view literal) {
    const auto [tag, value] = field.Choice();
    if (tag == "as_name") return {kind, value.Name()};
    if (tag == literal) return ReadLiteral(tag, value);
    value.RejectChoice(Format("`as_name` or `{}`", {literal}));
    return {};
  }

  static RawArg::Item ReadLiteral(std::string_view tag, const Field& value) {
    using Json = Field::Json;
    if (tag == "as_none") return {kNoneItem};
    if (tag == "as_int") return {kIntItem, {}, value.Value(IsInteger, "an integer")};
    if (tag == "as_float") return {kFloatItem, {}, value.Value(IsFloat, "a number")};
    if (tag == "as_bool") {
      const auto is_bool = [](const Json& json) { return json.is_boolean(); };
      return {kBoolItem, {}, value.Value(is_bool, "true or false")};
    }
    if (tag == "as_string" || tag == "as_operator") {
      const auto is_string = [](const Json& json) { return json.is_string(); };
      return {
          tag == "as_string" ? kStringItem : kOperatorItem, {}, value.Value(is_string, "a string")};
    }
    return {CheckCompound(tag, value)};
  }

  /// Checks a literal whose value is not kept, and returns its kind.
  static uint32_t CheckCompound(std::string_view tag, const Field& value) {
    if (tag == "as_scalar_type") {
      ReadDType(value);
      return kDTypeItem;
    }
    if (tag == "as_layout") {
      ReadEnum(value, kStridedLayout, "a layout");
      return kLayoutItem;
    }
    if (tag == "as_memory_format") {
      ReadEnum(value, kLastMemoryFormat, "a memory format");
      return kMemoryFormatItem;
    }
    if (tag == "as_device") {
      CheckDevice(value);
      return kDeviceItem;
    }
    if (tag == "as_complex") {
      for (const std::string_view part : {"real", "imag"}) value[part].Value(IsFloat, "a number");
      return kComplexItem;
    }
    value.RejectChoice("a kind of argument");
    return 0;
  }

  RawArg raw_;
};

}  // namespace opvet::detail::pt2
