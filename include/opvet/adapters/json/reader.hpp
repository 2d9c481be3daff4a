// What the readers of opvet's own JSON formats share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/adapters/json/attributes.hpp"
#include "opvet/adapters/json/parse.hpp"
#include "opvet/shapes.hpp"

namespace opvet::detail {

/// Collects every error with its path. What cannot be read is returned as unknown, so that a later
/// check does not report it again.
class JsonReader {
 public:
  using Json = nlohmann::json;

  static std::string Member(const std::string& path, std::string_view key) {
    return Format(path.empty() ? "{1}" : "{0}.{1}", {path, key});
  }

  /// False if `json` is not an object. Reports the keys that are not in `known`.
  bool ReadObject(const std::string& path, const Json& json,
                  const std::vector<std::string_view>& known) {
    if (!json.is_object()) {
      report.Merge(WrongJson(path.empty() ? "document" : path, json, "an object"));
      return false;
    }
    for (const auto& entry : json.items()) {
      if (std::find(known.begin(), known.end(), entry.key()) != known.end()) continue;
      const std::string keys =
          Join(known, [](std::string_view key) { return Format("`{}`", {key}); }, known.size());
      report.Merge(Fail(code::kUnknownKey, Member(path, entry.key()), "is not a known key")
                       .WithHelp(ClosestKey(entry.key(), known).Help())
                       .WithHelp("the keys are " + keys));
    }
    return true;
  }

  /// Null if `key` is missing. That is an error unless a misspelling of it was already reported.
  const Json* Require(const std::string& path, const Json& object, std::string_view key,
                      const std::vector<std::string_view>& known) {
    if (const auto found = object.find(key); found != object.end()) return &*found;
    for (const auto& entry : object.items()) {
      if (ClosestKey(entry.key(), known).best() == key) return nullptr;
    }
    report.Merge(Fail(code::kMissingKey, Member(path, key), "is missing"));
    return nullptr;
  }

  /// Null if the member `key` is left out or null.
  static const Json* Find(const Json& object, std::string_view key) {
    const auto found = object.find(key);
    return found == object.end() || found->is_null() ? nullptr : &*found;
  }

  bool ReadFlag(const std::string& path, const Json& json) {
    if (!json.is_boolean()) report.Merge(WrongJson(path, json, "true or false"));
    return json.is_boolean() && json.get<bool>();
  }

  std::string ReadString(const std::string& path, const Json& json) {
    if (!json.is_string()) report.Merge(WrongJson(path, json, "a string"));
    return json.is_string() ? json.get<std::string>() : "";
  }

  std::optional<int64_t> ReadInteger(const std::string& path, const Json& json,
                                     int64_t low = kLowest<int64_t>,
                                     int64_t high = kHighest<int64_t>) {
    const std::optional<int64_t> integer =
        json.is_number() ? ViewJson(json).number().To<int64_t>() : std::nullopt;
    if (integer && *integer >= low && *integer <= high) return integer;
    report.Merge(
        integer
            ? Validate(path, *integer, AtLeast(low)).Merge(Validate(path, *integer, AtMost(high)))
            : WrongJson(path, json, "an integer that fits int64"));
    return std::nullopt;
  }

  /// Calls `read(path, item)` for each item of a list.
  template <typename Read>
  void ReadItems(const std::string& path, const Json& list, const Read& read) {
    if (!list.is_array()) return void(report.Merge(WrongJson(path, list, "a list")));
    for (size_t i = 0; i < list.size(); ++i) read(Indexed(path, i), list[i]);
  }

  std::vector<std::string> ReadStrings(const std::string& path, const Json& list) {
    std::vector<std::string> strings;
    ReadItems(path, list, [&](const std::string& at, const Json& item) {
      strings.push_back(ReadString(at, item));
    });
    return strings;
  }

  // Each of these reads the member `key`, which may be left out or null.

  bool ReadFlag(const std::string& path, const Json& object, std::string_view key) {
    const Json* found = Find(object, key);
    return found != nullptr && ReadFlag(Member(path, key), *found);
  }

  std::string ReadString(const std::string& path, const Json& object, std::string_view key) {
    const Json* found = Find(object, key);
    return found != nullptr ? ReadString(Member(path, key), *found) : "";
  }

  std::vector<std::string> ReadStrings(const std::string& path, const Json& object,
                                       std::string_view key) {
    const Json* found = Find(object, key);
    return found != nullptr ? ReadStrings(Member(path, key), *found) : std::vector<std::string>();
  }

  template <typename Read>
  void ReadItems(const std::string& path, const Json& object, std::string_view key,
                 const Read& read) {
    if (const Json* found = Find(object, key)) ReadItems(Member(path, key), *found, read);
  }

  Shape ReadShape(const std::string& path, const Json& json) {
    if (!json.is_array() || json.size() > static_cast<size_t>(kMaxRank)) {
      report.Merge(json.is_array() ? RankLimitExceeded(path, static_cast<int64_t>(json.size()))
                                   : WrongJson(path, json, "a list of sizes"));
      return Shape::UnknownRank();
    }
    Shape shape;
    for (size_t axis = 0; axis < json.size(); ++axis) {
      shape.push_back(ReadSize(Indexed(path, axis), json[axis]));
    }
    if (Product(shape)) return shape;
    report.Merge(ValidateShape(path, shape));
    return Shape::OfRank(shape.rank());
  }

  /// The member `key`, which may be left out or null.
  DType ReadDType(const std::string& path, const Json& object, std::string_view key) {
    const auto found = object.find(key);
    if (found == object.end() || found->is_null()) return DType::kUnknown;
    if (!found->is_string()) {
      report.Merge(WrongJson(Member(path, key), *found, "the name of a dtype"));
      return DType::kUnknown;
    }
    const auto& name = found->get_ref<const std::string&>();
    if (const DType dtype = FindDType(name); dtype != DType::kUnknown) return dtype;
    report.Merge(UnknownDType(Member(path, key), name));
    return DType::kUnknown;
  }

  /// Either member may be left out or null.
  TensorSpec ReadSpec(const std::string& path, const Json& object) {
    TensorSpec spec;
    if (const auto shape = object.find("shape"); shape != object.end() && !shape->is_null()) {
      spec.shape = ReadShape(Member(path, "shape"), *shape);
    }
    spec.dtype = ReadDType(path, object, "dtype");
    return spec;
  }

  Report report;

 private:
  static Suggestion ClosestKey(std::string_view key, const std::vector<std::string_view>& known) {
    Suggestion suggestion(key);
    for (const std::string_view name : known) suggestion.Consider(name);
    return suggestion;
  }

  /// The parser makes a double of an integer that 64 bits do not hold.
  static bool IsJsonInteger(const Json& json) {
    if (!json.is_number_float()) return json.is_number();
    return json.get<double>() <= -0x1p63 || json.get<double>() >= 0x1p64;
  }

  Dim ReadSize(const std::string& path, const Json& json) {
    if (json.is_string()) {
      if (const auto& name = json.get_ref<const std::string&>(); !name.empty()) return name;
      report.Merge(Expected(code::kEmptyName, path, "\"\"", "the name of a size"));
    } else if (IsJsonInteger(json)) {
      const Scalar size = ViewJson(json).number();
      if (size.real() >= 0 && size.To<int64_t>()) return size.magnitude();
      report.Merge(size.real() < 0
                       ? Expected(code::kNegativeSize, path, size, ">= 0")
                             .WithHelp("write a name or null for a size that varies")
                       : Expected(code::kOverflow, path, size, "a size that fits int64"));
    } else if (!json.is_null()) {
      report.Merge(WrongJson(path, json, "an integer, a name or null"));
    }
    return {};
  }
};

}  // namespace opvet::detail
