// A JSON object as an attribute map, read in place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <type_traits>

#include "opvet/attrs.hpp"

namespace opvet {
namespace detail {

/// Placeholder for a JSON object inside an attribute list or map.
struct JsonObject {
  static constexpr std::string_view kAttrName = "JSON object";
};

inline constexpr JsonObject kJsonObject;

/// `null` is unset.
template <typename Json>
AttrView ViewJson(const Json& value) {
  if (value.is_boolean()) return AttrView(value.template get<bool>());
  if (value.is_number_float()) return AttrView(value.template get<double>());
  if (value.is_number_unsigned() && !InRange<int64_t>(value.template get<uint64_t>())) {
    return AttrView(value.template get<uint64_t>());
  }
  if (value.is_number()) return AttrView(value.template get<int64_t>());
  if (value.is_string()) return AttrView(value.template get_ref<const std::string&>());
  if (value.is_null()) return {};
  if (!value.is_array()) return AttrView(kJsonObject);
  return AttrView::List(&value, value.size(), [](const void* list, size_t index) {
    return ViewJson((*static_cast<const Json*>(list))[index]);
  });
}

template <typename Json>
Json MakeJson(const AttrView& value) {
  if (value.is_list()) {
    Json list = Json::array();
    for (const AttrView element : value) list.push_back(MakeJson<Json>(element));
    return list;
  }
  if (value.kind() == AttrKind::kString) return std::string(value.string());
  if (value.kind() == AttrKind::kDType) return std::string(ToString(value.dtype()));
  const Scalar number = value.number();
  if (number.kind() == Scalar::Kind::kBool) return number == 1;
  if (number.kind() != Scalar::Kind::kInteger) return number.real();
  return number.is_negative() ? Json(*number.To<int64_t>()) : Json(number.magnitude());
}

/// Reports a value of the wrong JSON type: "is true (a bool), expected a size".
template <typename Json>
Report WrongJson(std::string_view path, const Json& value, std::string_view expected) {
  if (value.is_null()) return Expected(code::kWrongType, path, "null", expected);
  if (value.is_structured()) {
    return Expected(code::kWrongType, path, value.is_array() ? "a list" : "an object", expected);
  }
  const AttrView view = ViewJson(value);
  return Mismatch(code::kWrongType, path, "is {0} ({2}), expected {1}",
                  {value.is_number() ? value.dump() : view.ToString(), expected, view.type()});
}

}  // namespace detail

/// An object is an attribute map, and `null` an empty one. A member that is `null` is unset.
template <typename Json>
struct AttrSource<Json,
                  std::enable_if_t<detail::kIsOneOf<Json, nlohmann::json, nlohmann::ordered_json>>>
    : detail::MapSource {
  static Report Validate(const Json& json) {
    return json.is_object() || json.is_null() ? Report()
                                              : detail::WrongJson("attrs", json, "an object");
  }

  template <typename Visit>
  static void ForEach(const Json& json, Visit&& visit) {
    for (auto entry = json.begin(); entry != json.end(); ++entry) {
      visit(entry.key(), detail::ViewJson(*entry));
    }
  }

  static bool CanSet(const AttrView& value) {
    for (const AttrView element : value) {
      if (!CanSet(element)) return false;
    }
    if (value.is_list() || value.kind() == AttrKind::kString) return true;
    if (!detail::IsNumberKind(value.kind())) return false;
    const Scalar number = value.number();
    return number.is_negative() ? number.To<int64_t>().has_value()
                                : number.imag() == 0 && detail::IsFinite(number.real());
  }

  static void Set(Json* json, const std::string& name, const AttrValue& value) {
    (*json)[name] = detail::MakeJson<Json>(value);
  }
  static void Erase(Json* json, const std::string& name) { json->erase(name); }
};

}  // namespace opvet
