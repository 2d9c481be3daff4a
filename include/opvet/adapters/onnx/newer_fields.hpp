// Reads fields that are newer than the host's ONNX, which protobuf keeps by number as unknown
// fields. Without them a valid model would be rejected.
#pragma once

#include <deque>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "opvet/core/traits.hpp"

namespace opvet::onnx::detail {

// The numbers are part of the file format.
inline constexpr int kNodeOverloadField = 8;
inline constexpr int kFunctionDefaultsField = 11;
inline constexpr int kFunctionOverloadField = 13;

template <typename Proto>
using UnknownFieldOf = decltype(std::declval<const Proto&>().unknown_fields().field(0));
template <typename Proto>
using OverloadOf = decltype(std::declval<const Proto&>().overload());
template <typename Proto>
using DefaultsOf = decltype(std::declval<const Proto&>().attribute_proto());

/// The bytes of each occurrence of a string or message field. Protobuf's lite runtime lists none.
template <typename Proto>
std::vector<std::string_view> UnknownFields([[maybe_unused]] const Proto& proto,
                                            [[maybe_unused]] int number) {
  std::vector<std::string_view> found;
  if constexpr (opvet::detail::kValid<UnknownFieldOf, Proto>) {
    for (int i = 0; i < proto.unknown_fields().field_count(); ++i) {
      const auto& field = proto.unknown_fields().field(i);
      if (field.number() == number && field.type() == field.TYPE_LENGTH_DELIMITED) {
        found.emplace_back(field.length_delimited());
      }
    }
  }
  return found;
}

/// The `overload` field of a function or a calling node, which tells same-named functions apart.
template <typename Proto>
std::string_view Overload(const Proto& proto, [[maybe_unused]] int number) {
  if constexpr (opvet::detail::kValid<OverloadOf, Proto>) {
    return proto.overload();
  } else {
    const std::vector<std::string_view> found = UnknownFields(proto, number);
    return found.empty() ? std::string_view() : found.back();
  }
}

/// A function's attributes that have a default. `storage` owns any that had to be parsed.
template <typename FunctionProto, typename AttributeProto>
std::vector<const AttributeProto*> Defaults(const FunctionProto& function,
                                            [[maybe_unused]] std::deque<AttributeProto>* storage) {
  std::vector<const AttributeProto*> defaults;
  if constexpr (opvet::detail::kValid<DefaultsOf, FunctionProto>) {
    for (const AttributeProto& attribute : function.attribute_proto()) {
      defaults.push_back(&attribute);
    }
  } else {
    for (const std::string_view bytes : UnknownFields(function, kFunctionDefaultsField)) {
      if (storage->emplace_back().ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
        defaults.push_back(&storage->back());
      }
    }
  }
  return defaults;
}

}  // namespace opvet::onnx::detail
