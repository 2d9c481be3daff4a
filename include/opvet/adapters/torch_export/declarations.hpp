// What one graph declares of its values.
#pragma once

#include <cstddef>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "opvet/adapters/torch_export/argument_reader.hpp"
#include "opvet/adapters/torch_export/metadata.hpp"
#include "opvet/core/keyed_list.hpp"

namespace opvet::detail::pt2 {

using Names = std::unordered_set<std::string_view>;

inline ValueSpec NonTensor(DType dtype = DType::kUnknown) {
  ValueSpec spec(dtype, Shape{});
  spec.kind = ValueKind::kOther;
  return spec;
}

/// The spec of an int, a float, a bool or a complex number; else of any value that is no tensor.
inline ValueSpec NumberSpec(ItemKind kind) {
  if (kind == ItemKind::kInt) return NonTensor(DType::kInt64);
  if (kind == ItemKind::kFloat) return NonTensor(DType::kFloat64);
  if (kind == ItemKind::kBool) return NonTensor(DType::kBool);
  return NonTensor(kind == ItemKind::kComplex ? DType::kComplex128 : DType::kUnknown);
}

/// A tensor's metadata is read where the tensor is defined, so that only the graph keeps its spec.
class Declarations {
 public:
  struct Entry {
    std::string_view name;
    Document::Index index;  ///< of its declaration
    ItemKind kind;
    bool is_read = false;
    bool is_program_input = false;
    DType dtype = DType::kUnknown;  ///< these two are of a tensor that was read
    std::string_view device = {};
  };

  Declarations(const Field& graph, Symbols* symbols) : graph_(graph), symbols_(*symbols) {
    Add(graph["tensor_values"], ItemKind::kTensor);
    Add(graph["sym_int_values"], ItemKind::kInt);
    Add(graph["sym_bool_values"], ItemKind::kBool);
    if (const Field floats = graph["sym_float_values"]; !floats.is_absent())
      Add(floats, ItemKind::kFloat);
    if (const Field objects = graph["custom_obj_values"]; !objects.is_absent())
      Add(objects, ItemKind::kObject);
  }

  /// Null if the value is not declared.
  Entry* Find(std::string_view name) { return entries_.Find(name); }

  /// Unknown unless the value is declared with the same kind that it is used as.
  ValueSpec SpecOf(const RawArg::Item& value) {
    Entry* entry = Find(value.name);
    return entry != nullptr && entry->kind == value.kind ? Read(entry) : ValueSpec();
  }

  /// Not known unless the value is a strided tensor.
  Placing PlacingOf(std::string_view name) {
    const Entry* entry = Find(name);
    const bool is_tensor = entry != nullptr && entry->kind == ItemKind::kTensor;
    return is_tensor ? ReadTensorMeta(FieldOf(*entry), &symbols_).placing : Placing();
  }

  /// What a symbolic bool says of the sizes; neither true nor false for any other value.
  Condition TruthOf(std::string_view name) {
    const Entry* entry = Find(name);
    if (entry == nullptr || entry->kind != ItemKind::kBool) return Symbolic().truth;
    const auto [tag, value] = FieldOf(*entry).Choice();
    return (tag == "as_expr" ? symbols_.Evaluate(value["expr_str"]) : Symbolic()).truth;
  }

  /// PyTorch reads the declarations that nothing defines too.
  void CheckUnused() {
    for (const Entry& entry : entries_) {
      if (!entry.is_read) Read(Find(entry.name));
    }
  }

 private:
  void Add(const Field& table, ItemKind kind) {
    for (const auto& [name, field] : table.Members())
      entries_.Add(Entry{name, field.index(), kind});
  }

  Field FieldOf(const Entry& entry) const { return graph_.At(entry.index).Of("value", entry.name); }

  ValueSpec Read(Entry* entry) {
    entry->is_read = true;
    const Field field = FieldOf(*entry);
    if (entry->kind == ItemKind::kTensor) {
      TensorMeta meta = ReadTensorMeta(field, &symbols_);
      entry->dtype = meta.spec.dtype;
      entry->device = meta.device;
      return std::move(meta.spec);
    }
    ValueSpec spec = NumberSpec(entry->kind);
    if (entry->kind == ItemKind::kInt) {
      spec.constant = Constant::OfIntegers({symbols_.Read(field).size});
    } else if (entry->kind == ItemKind::kObject) {
      field["class_fqn"].String();
    } else {
      CheckSymbolic(field, entry->kind == ItemKind::kBool ? "as_bool" : "as_float");
    }
    return spec;
  }

  void CheckSymbolic(const Field& field, std::string_view literal) {
    const auto [tag, value] = field.Choice();
    if (tag == "as_expr") {
      symbols_.Evaluate(value["expr_str"]);
    } else if (tag == literal) {
      ArgumentReader::ReadSingle(field);
    } else {
      value.RejectChoice(Format("`as_expr` or `{}`", {literal}));
    }
  }

  Field graph_;
  Symbols& symbols_;
  KeyedList<Entry> entries_;
};

}  // namespace opvet::detail::pt2
