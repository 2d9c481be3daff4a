#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "opvet/attrs/attr_pass.hpp"
#include "opvet/core/arena.hpp"
#include "opvet/core/shape_list.hpp"
#include "opvet/ops/call.hpp"
#include "opvet/ops/port_layout.hpp"
#include "opvet/shapes/axes.hpp"

namespace opvet {

/// An input or an output: its name, or its position with lists flattened. Where numbers are read,
/// it may be the name of an attribute too.
struct PortRef {
  template <typename T, detail::Requires<std::is_convertible_v<T, size_t>> = 0>
  constexpr PortRef(T position) : index(static_cast<size_t>(position)) {}

  template <typename T, detail::Requires<detail::kIsString<T>> = 0>
  constexpr PortRef(const T& port) : name(port), is_named(true) {}

  std::string_view name;  ///< borrowed
  size_t index = 0;
  bool is_named = false;
};

namespace detail {
namespace adl_barrier {

/// What a shape rule reads: the base of `ShapeContext`. Nothing is known of an absent input. To
/// read what the schema does not declare is a `bad-definition`. Views are labelled, so that errors
/// call them what the user did, and are valid while the rule runs.
class CallReader {
 public:
  CallReader(const CallReader&) = delete;
  CallReader& operator=(const CallReader&) = delete;

  /// As given, or else their defaults.
  const AttrValues& attrs() const { return attrs_; }

  /// Whether the op has an attribute, an input or an output of this name. It serves a rule that
  /// several versions of an op share.
  bool Declares(std::string_view name) const;

  /// Whether an attribute has a value, or an input or an output is there.
  bool has(std::string_view name) const;

  // Inputs.

  /// Skipped inputs count too.
  size_t input_count() const { return call_.inputs.size(); }

  /// Of a list, whether it has any. Any position may be asked about.
  OPVET_ALWAYS_INLINE bool has_input(PortRef port) const {
    const size_t index = port.is_named ? input_index(port.name) : port.index;
    return index < input_count() && call_.inputs[index].is_present;
  }

  /// The position of an input, or of the first of a list; past them all if it is empty.
  size_t input_index(std::string_view name) const;

  DType dtype(PortRef port) const {
    const Operand* input = Read(port);
    return input != nullptr ? input->dtype : DType::kUnknown;
  }
  ValueKind kind(PortRef port) const {
    const Operand* input = Read(port);
    return input != nullptr ? input->kind : ValueKind::kUnknown;
  }

  OPVET_ALWAYS_INLINE ShapeView shape(PortRef port) const {
    const size_t index = Locate(inputs_, port);
    if (index >= input_count()) return ShapeView::UnknownRank();
    return call_.inputs[index].shape.Labelled(LabelAt(index));
  }

  /// A negative axis counts from the end. Unknown if there is no such axis.
  Dim size(PortRef port, int64_t axis) const;

  /// The shapes of a list; without a name, of the last input.
  ShapeListView shapes(std::string_view name) const;
  ShapeListView shapes() const;

  /// The elements that a `ValueSpec` has.
  OPVET_ALWAYS_INLINE const Constant& constant(PortRef port) const {
    const Operand* input = Read(port);
    return input != nullptr && input->constant != nullptr ? *input->constant : unknown_;
  }

  /// A copy of the dtype, the shape, the kind and the constant.
  ValueSpec input(PortRef port) const;

  /// "x", or "inputs[2]" for one of a list.
  std::string input_name(size_t index) const;

  /// What the user calls the value that is given there; empty if it has no name.
  std::string value_name(PortRef port) const;

  // Numbers, from an attribute or from the known elements of an input.

  /// Empty if it is absent, or any element is not known.
  OPVET_ALWAYS_INLINE std::optional<IntView> ints(PortRef source) const {
    const AttrView* value = FindAttr(source);
    if (value == nullptr) return IntsOfInput(Locate(inputs_, source));
    const int64_t* packed = AttrViewAccess::Int64s(*value);
    if (OPVET_LIKELY(packed != nullptr))
      return IntView(packed, value->size()).Labelled(source.name);
    return IntsOfAttr(source.name, *value);
  }

  /// The same with the elements that are known: a named or unknown one is such a size, and an
  /// unknown length an unknown rank. It has no elements if it is absent.
  ShapeView list(PortRef source) const;

  /// Unknown unless there is exactly one.
  Dim integer(PortRef source) const;
  std::optional<double> real(PortRef source) const;

  /// An integer attribute, for the functions of `rules/` to blame by its name.
  AxisView axis(std::string_view attr) const {
    return AxisView(attrs_.Get<int64_t>(attr)).Labelled(attr);
  }

  // Outputs.

  /// A graph's node decides it; otherwise the schema does, with its shortest lists.
  size_t output_count() const { return output_layout_.total(); }

  /// False for an optional output that a graph's node leaves out. Any position may be asked about.
  bool has_output(PortRef port) const {
    const size_t index = port.is_named ? output_index(port.name) : port.index;
    return index < output_count() &&
           (call_.node == nullptr || !call_.node->output_names[index].empty());
  }

  /// As `input_index`.
  size_t output_index(std::string_view name) const;

 protected:
  CallReader(const Call& call, const AttrPass& attrs, const PortLayout& inputs, PortLayout* outputs)
      : call_(call), attrs_(attrs), inputs_(inputs), output_layout_(*outputs) {}
  OPVET_ALWAYS_INLINE ~CallReader() = default;

  /// The position of one value, which is past the end if the call lacks it.
  OPVET_ALWAYS_INLINE size_t Locate(const PortLayout& layout, const PortRef& port) const {
    if (port.is_named) {
      const Port* found = layout.ports().list.Find(port.name);
      if (OPVET_UNLIKELY(found == nullptr || found->is_variadic))
        return Mislocate(layout, port.name);
      return layout.first(static_cast<size_t>(found - layout.ports().list.begin()));
    }
    if (OPVET_UNLIKELY(port.index >= layout.total())) CheckDeclared(layout, port.index);
    return port.index;
  }

  /// Requires an input that the call has.
  OPVET_ALWAYS_INLINE std::string_view LabelAt(size_t index) const {
    const Port& port = inputs_.at(index);
    return OPVET_LIKELY(!port.is_variadic) ? port.name : LabelInList(index);
  }

  std::string_view NameOf(const PortRef& source) const;

  /// `list`, but of unknown rank if no element is known.
  ShapeView KnownElements(const PortRef& source) const;

  const Call& call_;
  const AttrPass& attrs_;
  const PortLayout& inputs_;
  PortLayout& output_layout_;

 private:
  /// Null if it is absent.
  OPVET_ALWAYS_INLINE const Operand* Read(const PortRef& port) const {
    const size_t index = Locate(inputs_, port);
    return has_input(index) ? &call_.inputs[index] : nullptr;
  }

  /// Null unless the source is an attribute.
  OPVET_ALWAYS_INLINE const AttrView* FindAttr(const PortRef& source) const {
    const uint32_t attr = source.is_named ? attrs_.table().FindAttr(source.name) : kNotFound;
    if (attr == kNotFound) return nullptr;
    return OPVET_UNLIKELY(attrs_.IsDeferredAt(attr)) ? &ReadDeferred(source.name)
                                                     : &attrs_.ViewAt(attr);
  }
  const AttrView& ReadDeferred(std::string_view name) const;

  /// The position of a port; `kNotFound` if there is none, which is a mistake.
  size_t FindPort(const PortLayout& layout, std::string_view name) const;

  size_t FirstOf(const PortLayout& layout, std::string_view name) const;

  /// Records why `name` is not that of one value.
  OPVET_COLD size_t Mislocate(const PortLayout& layout, std::string_view name) const;

  void CheckDeclared(const PortLayout& layout, size_t index) const;
  std::string_view LabelInList(size_t index) const;
  ShapeListView ShapesOf(size_t port) const;
  std::optional<IntView> IntsOfAttr(std::string_view name, const AttrView& value) const;

  std::optional<IntView> IntsOfInput(size_t index) const;

  /// The known integers of an input; of unknown rank if there are none.
  ShapeView ElementsAt(size_t index) const;

  mutable Arena arena_;
  Constant unknown_;
};

}  // namespace adl_barrier
}  // namespace detail
}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/ops/call_reader.ipp"
#endif
