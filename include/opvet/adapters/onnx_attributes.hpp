// Reads the attributes of an ONNX NodeProto in place. It detects the message by its accessors and
// includes no ONNX header, so it works with any version and namespace that the host generated.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "opvet/attrs.hpp"

namespace opvet {
namespace detail {

class OnnxAttribute {
 public:
  // AttributeProto.AttributeType. The numbers are part of the file format.
  enum : int {
    kUndefined,
    kFloat,
    kInt,
    kString,
    kTensor,
    kGraph,
    kFloats,
    kInts,
    kStrings,
    kTensors,
    kGraphs,
    kSparseTensor,
    kSparseTensors,
    kTypeProto,
    kTypeProtos
  };

  template <typename AttributeProto>
  static AttrView View(const AttributeProto& attribute) {
    if (!attribute.ref_attr_name().empty()) return AttrView::Deferred();
    const int type = attribute.type();
    switch (type == kUndefined ? TypeByContent(attribute) : type) {
      case kFloat:
        return AttrView(attribute.f());
      case kInt:
        return AttrView(attribute.i());
      case kString:
        return AttrView(attribute.s());
      case kTensor:
        return AttrView(attribute.t());
      case kGraph:
        return AttrView(attribute.g());
      case kFloats:
        return AttrView(attribute.floats());
      case kInts:
        return AttrView(attribute.ints());
      case kStrings:
        return AttrView(attribute.strings());
      case kTensors:
        return AttrView(attribute.tensors());
      case kGraphs:
        return AttrView(attribute.graphs());
      default:
        return ViewNewer(attribute, 0);
    }
  }

 private:
  /// IR version 1 had no `type` field.
  template <typename AttributeProto>
  static int TypeByContent(const AttributeProto& a) {
    const bool holds[] = {false,
                          a.has_f(),
                          a.has_i(),
                          a.has_s(),
                          a.has_t(),
                          a.has_g(),
                          a.floats_size() > 0,
                          a.ints_size() > 0,
                          a.strings_size() > 0,
                          a.tensors_size() > 0,
                          a.graphs_size() > 0};
    for (int type = kFloat; type <= kGraphs; ++type) {
      if (holds[type]) return type;
    }
    return kUndefined;
  }

  template <typename AttributeProto>
  static auto ViewNewer(const AttributeProto& attribute, int /*preferred*/)
      -> decltype(AttrView(attribute.tp())) {
    switch (static_cast<int>(attribute.type())) {
      case kSparseTensor:
        return AttrView(attribute.sparse_tensor());
      case kSparseTensors:
        return AttrView(attribute.sparse_tensors());
      case kTypeProto:
        return AttrView(attribute.tp());
      case kTypeProtos:
        return AttrView(attribute.type_protos());
      default:
        return AttrView(attribute);
    }
  }

  /// Fallback for an ONNX too old to have the accessor: views the whole message as opaque.
  template <typename AttributeProto>
  static AttrView ViewNewer(const AttributeProto& attribute, long /*fallback*/) {
    return AttrView(attribute);
  }
};

}  // namespace detail

/// A `NodeProto` is an attribute map. A tensor, a graph or a type is opaque: declare it as the
/// host's `TensorProto`, `GraphProto`, ... A reference to an attribute of the enclosing function is
/// a placeholder.
template <typename NodeProto>
struct AttrSource<NodeProto, decltype(void(std::declval<const NodeProto&>().attribute(0).ints()))> {
  template <typename Visit>
  OPVET_ALWAYS_INLINE static void ForEach(const NodeProto& node, Visit&& visit) {
    using Attribute = detail::OnnxAttribute;
    for (const auto& attribute : node.attribute()) {
      // Fast path: a separate call for each common kind makes the kind a compile-time constant.
      const int type =
          attribute.has_ref_attr_name() ? int{Attribute::kUndefined} : int{attribute.type()};
      if (type == Attribute::kInts) {
        visit(attribute.name(), AttrView(attribute.ints()));
      } else if (type == Attribute::kInt) {
        visit(attribute.name(), AttrView(attribute.i()));
      } else if (type == Attribute::kString) {
        visit(attribute.name(), AttrView(attribute.s()));
      } else {
        visit(attribute.name(), Attribute::View(attribute));
      }
    }
  }
};

}  // namespace opvet
