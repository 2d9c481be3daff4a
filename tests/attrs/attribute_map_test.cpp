#include <doctest/doctest.h>

#include <string>
#include <utility>

#include "opvet/attrs.hpp"

namespace opvet::attribute_map_test {

std::string Names(const AttributeMap& attrs) {
  std::string names;
  for (const auto& entry : attrs) names += entry.name + ' ';
  return names;
}

TEST_CASE("an AttributeMap keeps the order in which names were first given, and prints by name") {
  AttributeMap attrs{{"strides", {1, 1}}, {"groups", 1}, {"axis", 0}, {"groups", 2}};
  CHECK(Names(attrs) == "strides groups axis ");
  attrs.Erase("strides");
  attrs.Erase("absent");
  attrs.Set("strides", 3);
  CHECK(Names(attrs) == "groups axis strides ");
  CHECK(attrs.ToString() == "{axis: 0, groups: 2, strides: 3}");
}

TEST_CASE("an AttributeMap finds every name as it grows and shrinks") {
  constexpr int kCount = 40;
  AttributeMap attrs;
  const auto holds_just = [&attrs](int first, int end) {
    for (int i = 0; i < kCount; ++i) {
      if (attrs.GetOr(std::to_string(i), -1) != (i >= first && i < end ? i : -1)) return false;
    }
    return attrs.size() == static_cast<size_t>(end - first);
  };
  for (int i = 0; i < kCount; ++i) {
    attrs.Set(std::to_string(i), i);
    CHECK(holds_just(0, i + 1));
  }
  attrs = AttributeMap(attrs);
  for (int i = 0; i < kCount; ++i) {
    attrs.Erase(std::to_string(i));
    CHECK(holds_just(i + 1, kCount));
  }
}

TEST_CASE("a value is its own view, and is unset once it is moved from") {
  AttrValue name = "a string that is too long to be held in place";
  const AttrView& view = name;
  AttrValue other = std::move(name);
  CHECK(view.kind() == AttrKind::kUnset);
  other = 3;
  CHECK(AttrView(other).ToString() == "3");
}

}  // namespace opvet::attribute_map_test
