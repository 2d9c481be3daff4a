// The inputs, outputs and type variables of a schema, as declared.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "opvet/attrs/attr_table.hpp"
#include "opvet/core/dtype_set.hpp"
#include "opvet/ops/value_spec.hpp"
#include "opvet/shapes/pattern.hpp"
#include "opvet/shapes/tensor_check.hpp"

namespace opvet::detail {

/// A named type variable, or the nameless one behind a port that lists its own dtypes.
struct TypeVariable {
  explicit TypeVariable(std::string_view text) : name(text) {}

  struct Container {
    ValueKind kind;
    DTypeSet dtypes;
  };

  /// Null if no value of this kind is allowed.
  const DTypeSet* Allowed(ValueKind kind) const {
    if (OPVET_LIKELY(kind == ValueKind::kTensor)) return allows_tensors ? &tensors : nullptr;
    for (const Container& container : containers) {
      if (container.kind == kind) return &container.dtypes;
    }
    return nullptr;
  }

  /// The kinds that it allows, tensors first.
  HeapVector<Container> Kinds() const;

  /// Of any kind of value.
  DTypeSet AllDTypes() const;

  /// Works out what an output is if no input binds the variable.
  void Summarize();

  /// "a floating type", "a sequence of float32".
  std::string Describe() const;

  std::string name;
  DTypeSet tensors;
  HeapVector<Container> containers;
  ValueKind sole_kind = ValueKind::kUnknown;
  DType sole_dtype = DType::kUnknown;
  bool allows_tensors = false;
  bool is_declared = false;
};

/// A pattern with its text.
struct OwnedPattern {
  explicit OwnedPattern(std::string_view source) : text(source), pattern(text) {}
  OwnedPattern(const OwnedPattern&) = delete;
  OwnedPattern& operator=(const OwnedPattern&) = delete;

  std::string text;
  Pattern pattern;
};

/// Whether a checker of tensors cannot judge by the dtype and the shape alone.
bool NeedsStorage(const CheckerTree& check);

struct Port {
  explicit Port(std::string_view text) : name(text) {}

  size_t min_count() const { return is_optional ? 0 : group_size; }
  bool is_open_list() const { return is_variadic && count_attr.empty(); }
  std::string_view pattern_text() const {
    return pattern ? std::string_view(pattern->text) : "...";
  }

  std::string name;
  std::string doc;
  std::shared_ptr<const OwnedPattern> pattern;  ///< null if any shape will do
  std::string count_attr;  ///< the attribute that gives the length of a list, if any
  HeapVector<TensorCheck> checks;
  size_t variable = 0;
  size_t group_size = 1;  ///< the fewest values that it stands for, if any is given
  bool is_optional = false;
  bool is_variadic = false;
  bool is_heterogeneous = false;
  bool is_intermediate = false;
  bool reads_elements = false;
};

/// The inputs or the outputs.
struct Ports {
  explicit Ports(bool are_outputs) : is_output(are_outputs) {}

  std::string_view noun() const { return is_output ? "output" : "input"; }
  std::string_view count_code() const {
    return is_output ? code::kWrongOutputCount : code::kWrongInputCount;
  }

  bool is_variadic() const { return !list.empty() && back().is_variadic; }
  const Port& back() const { return list.items().back(); }

  /// Whether values that come by position can be shared out: nothing that may be absent, and no
  /// other such list, follows a list whose length is open.
  bool HasPlaces() const;

  // These require `!is_irregular`.

  size_t min_count() const {
    size_t count = list.size();
    while (count > 0 && list[count - 1].min_count() == 0) --count;
    return count == 0 ? 0 : count - 1 + list[count - 1].min_count();
  }

  /// The fewest values that leave no port empty.
  size_t full_count() const { return list.size() - 1 + back().group_size; }

  bool Admits(size_t count) const {
    if (is_variadic() && count >= list.size()) return count >= full_count();
    return count >= min_count() && count <= list.size();
  }

  /// "2", "2 to 3", "at least 1", "0, or at least 2".
  std::string DescribeCount() const;

  KeyedList<Port> list;
  bool is_output;
  bool is_irregular = false;  ///< whether a list is not the last port, or has a `count_attr`
};

/// Inputs that are on one device.
struct DeviceGroup {
  bool Contains(std::string_view port) const {
    return names.empty() || names.Find(port) != nullptr;
  }

  KeyedList<std::string> names;  ///< all of them, if none
};

OPVET_COLD Report WrongDevice(std::string_view subject, Device device, Device expected,
                              std::string_view origin);

/// All that a schema says of its inputs and outputs.
struct OpSignature {
  Ports inputs{/*are_outputs=*/false};
  Ports outputs{/*are_outputs=*/true};
  KeyedList<TypeVariable> variables;
  HeapVector<DeviceGroup> device_groups;
};

OPVET_COLD Report AfterOpenList(const Port& port, const Port& list);

/// The mistakes in names that may be used before they are declared: those of `CountFrom` and
/// `SameDevice`. Also outputs whose places cannot be told.
Report CheckReferences(const OpSignature& signature, const AttrTable& attrs);

/// Warns of each name in an output's pattern that nothing binds, which is most likely a typo.
OPVET_COLD Report FindUnboundNames(const OpSignature& signature, const AttrNames& attrs);

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/ops/port.ipp"
#endif
