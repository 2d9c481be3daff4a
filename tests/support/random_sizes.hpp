// Random expressions and conditions, each with a plain evaluation to compare the algebra with.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <random>
#include <string>

#include "opvet/core.hpp"

namespace support {

/// The values of `a`, `b` and `c`.
using Point = std::array<int64_t, 3>;

inline opvet::detail::SizeValues ValuesOf(const Point& point) {
  return {{"a", point[0]}, {"b", point[1]}, {"c", point[2]}};
}

struct RandomSize {
  opvet::Dim size;
  std::string text;
  std::function<std::optional<int64_t>(const Point&)> at;  ///< empty after a division by zero
};

struct RandomCondition {
  opvet::Condition condition;
  std::string text;
  std::function<std::optional<bool>(const Point&)> at;
};

class RandomSizes {
 public:
  static constexpr Point kLowest = {0, 1, 2};
  static constexpr Point kHighest = {INT64_MAX, INT64_MAX, 9};

  /// It uses the first `names` of the three.
  RandomSizes(uint32_t seed, size_t names) : random_(seed), names_(names) {}

  int64_t Between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(random_() % static_cast<uint64_t>(high - low + 1));
  }

  Point AnyPoint() { return {Between(0, 40), Between(1, 40), Between(2, 9)}; }

  RandomSize Size(int depth) {
    if (depth == 0) return Between(0, 2) == 0 ? Number() : Name();
    const char operation = "++--*//%<>"[Between(0, 9)];
    const RandomSize x = Size(depth - 1);
    const bool scales = operation == '*' || operation == '/' || operation == '%';
    const RandomSize y =
        scales && Between(0, 3) > 0 ? Number() : Size(static_cast<int>(Between(0, depth - 1)));
    const auto at = [x = x.at, y = y.at, operation](const Point& point) -> std::optional<int64_t> {
      const std::optional<int64_t> p = x(point);
      const std::optional<int64_t> q = y(point);
      if (!p || !q) return std::nullopt;
      const opvet::Dim value = Apply(operation, *p, *q);
      return value.is_known() ? std::optional(value.size()) : std::nullopt;
    };
    return {Apply(operation, x.size, y.size), '(' + x.text + ' ' + operation + ' ' + y.text + ')',
            at};
  }

  RandomCondition Condition(int depth) {
    if (depth == 0) return Comparison();
    const RandomCondition x = Condition(depth - 1);
    const RandomCondition y = Condition(static_cast<int>(Between(0, depth - 1)));
    const bool is_and = Between(0, 1) == 0;
    const auto at = [x = x.at, y = y.at, is_and](const Point& point) -> std::optional<bool> {
      const std::optional<bool> p = x(point);
      const std::optional<bool> q = y(point);
      if (!p || !q) return std::nullopt;
      return is_and ? *p && *q : *p || *q;
    };
    return {is_and ? x.condition && y.condition : x.condition || y.condition,
            '(' + x.text + (is_and ? " and " : " or ") + y.text + ')', at};
  }

 private:
  static opvet::Dim Apply(char operation, const opvet::Dim& x, const opvet::Dim& y) {
    switch (operation) {
      case '+':
        return x + y;
      case '-':
        return x - y;
      case '*':
        return x * y;
      case '/':
        return FloorDiv(x, y);
      case '%':
        return x % y;
      case '<':
        return Min(x, y);
      default:
        return Max(x, y);
    }
  }

  RandomSize Number() {
    const int64_t value = Between(0, 7) == 0 ? Between(-4, -1) : Between(1, 8);
    return {value, std::to_string(value), [value](const Point& /*point*/) { return value; }};
  }

  RandomSize Name() {
    const size_t i = random_() % names_;
    const std::string name(1, "abc"[i]);
    return {opvet::Dim::Bounded(name, kLowest[i], kHighest[i]), name,
            [i](const Point& point) { return point[i]; }};
  }

  RandomCondition Comparison() {
    const RandomSize x = Size(static_cast<int>(Between(0, 2)));
    const RandomSize y = Size(static_cast<int>(Between(0, 1)));
    const char relation = "==<<!"[Between(0, 4)];
    const auto at = [x = x.at, y = y.at, relation](const Point& point) -> std::optional<bool> {
      const std::optional<int64_t> p = x(point);
      const std::optional<int64_t> q = y(point);
      if (!p || !q) return std::nullopt;
      return relation == '<' ? *p <= *q : (*p == *q) == (relation == '=');
    };
    using opvet::Condition;
    const auto make = relation == '<'   ? Condition::AtMost
                      : relation == '=' ? Condition::Equal
                                        : Condition::NotEqual;
    if (x.size.is_invalid() || y.size.is_invalid()) return Comparison();
    return {make(x.size, y.size), x.text + ' ' + relation + "= " + y.text, at};
  }

  std::mt19937 random_;
  size_t names_;
};

/// The condition's own truth at a point, with no allowance for an empty input.
inline bool IsFalseAt(const opvet::Condition& condition, const Point& point) {
  const auto at = [&point](const opvet::Dim& size) { return size.Substitute(ValuesOf(point)); };
  return opvet::detail::MapSizes(condition, at).is_false();
}

}  // namespace support
