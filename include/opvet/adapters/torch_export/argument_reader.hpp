// Reads the serialized `Argument` union, which names values or holds literals.
#pragma once

#include <cstdint>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/adapters/torch_export/field.hpp"
#include "opvet/adapters/torch_export/metadata.hpp"

namespace opvet::detail::pt2 {

enum class ItemKind : uint8_t {
  kUnknown,
  kNone,
  kTensor,
  kObject,
  kInt,
  kFloat,
  kBool,
  kComplex,
  kString,
  kDType,
  kEnum,  ///< a layout, a memory format or a device, by its name
};

/// An argument as serialized, with names not yet resolved. It borrows from the JSON.
struct RawArg {
  struct Item {
    bool is_number() const { return kind >= ItemKind::kInt && kind <= ItemKind::kComplex; }

    /// The value's name, or else the literal as Python writes it.
    std::string ToString() const {
      if (!name.empty()) return std::string(name);
      if (kind == ItemKind::kBool) return number == 0 ? "False" : "True";
      if (kind == ItemKind::kString) return JsonString(text);
      if (kind == ItemKind::kFloat) {
        return text.empty() ? nlohmann::json(number.real()).dump() : Format("float('{}')", {text});
      }
      return is_number() ? number.ToString() : kind == ItemKind::kNone ? "None" : "...";
    }

    ItemKind kind = ItemKind::kUnknown;
    std::string_view name = {};  ///< of a value; a literal has none
    Scalar number = {};
    std::string_view text = {};
    DType dtype = DType::kUnknown;
  };

  bool is_single() const { return !is_list && !is_nested && !graph && items.size() == 1; }
  bool is_none() const { return is_single() && items[0].kind == ItemKind::kNone; }

  std::vector<Item> items;
  std::optional<Field> graph;
  bool is_list = false;
  bool is_nested = false;
};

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
    if (written.is_single()) return written.items[0];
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
    if (tag == "as_tensor") return {ItemKind::kTensor, value["name"].Name()};
    if (tag == "as_custom_obj") return {ItemKind::kObject, value["name"].Name()};
    if (tag == "as_sym_int") return ReadSymbolic(value, ItemKind::kInt, "as_int");
    if (tag == "as_sym_float") return ReadSymbolic(value, ItemKind::kFloat, "as_float");
    if (tag == "as_sym_bool") return ReadSymbolic(value, ItemKind::kBool, "as_bool");
    if (tag != "as_optional_tensor") return ReadLiteral(tag, value);
    const auto [inner, tensor] = value.Choice();
    if (inner == "as_tensor" || inner == "as_none") return ReadItem(inner, tensor);
    tensor.RejectChoice("`as_tensor` or `as_none`");
    return {};
  }

  static RawArg::Item ReadSymbolic(const Field& field, ItemKind kind, std::string_view literal) {
    const auto [tag, value] = field.Choice();
    if (tag == "as_name") return {kind, value.Name()};
    if (tag == literal) return ReadLiteral(tag, value);
    value.RejectChoice(Format("`as_name` or `{}`", {literal}));
    return {};
  }

  static RawArg::Item ReadLiteral(std::string_view tag, const Field& value) {
    if (tag == "as_none") return {ItemKind::kNone};
    if (tag == "as_int") return {ItemKind::kInt, {}, value.WideInteger("an integer").value_or(0)};
    if (tag == "as_float") return ReadFloat(value);
    if (tag == "as_bool") return {ItemKind::kBool, {}, value.Boolean()};
    if (tag == "as_string") return {ItemKind::kString, {}, {}, value.String()};
    if (tag == "as_operator") return {ItemKind::kUnknown, {}, {}, value.String()};
    if (tag == "as_scalar_type") return {ItemKind::kDType, {}, {}, {}, ReadDType(value)};
    if (tag == "as_layout") return {ItemKind::kEnum, {}, {}, ReadLayout(value)};
    if (tag == "as_memory_format") return {ItemKind::kEnum, {}, {}, ReadMemoryFormat(value)};
    if (tag == "as_device") return {ItemKind::kEnum, {}, {}, ReadDeviceType(value)};
    if (tag == "as_complex") {
      const double real = ReadFloat(value["real"]).number.real();
      return {
          ItemKind::kComplex, {}, Scalar::Complex(real, ReadFloat(value["imag"]).number.real())};
    }
    value.RejectChoice("a kind of argument");
    return {};
  }

  /// JSON has no number for an infinity or a NaN, so those are strings.
  static RawArg::Item ReadFloat(const Field& value) {
    using Limits = std::numeric_limits<double>;
    if (const std::optional<Scalar> number = value.AsNumber())
      return {ItemKind::kFloat, {}, number->real()};
    const std::string_view text = value.is_string() ? value.String() : "";
    if (text == "NaN") return {ItemKind::kFloat, {}, Limits::quiet_NaN(), text};
    if (text != "Infinity" && text != "-Infinity") value.Reject("a number");
    return {
        ItemKind::kFloat, {}, text == "Infinity" ? Limits::infinity() : -Limits::infinity(), text};
  }

  RawArg raw_;
};

}  // namespace opvet::detail::pt2
