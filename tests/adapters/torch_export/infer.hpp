// Applies an ATen schema to a call that is written as one line.
#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "verdict.hpp"

namespace support::pt2 {

/// "f32[2,n]"; or `f32` alone for a Python number of that kind.
inline opvet::ValueSpec SpecFrom(const std::string& text) {
  const size_t open = text.find('[');
  static const std::map<std::string, opvet::DType> kDTypes = {
      {"f16", opvet::DType::kFloat16},   {"f32", opvet::DType::kFloat32},
      {"f64", opvet::DType::kFloat64},   {"i32", opvet::DType::kInt32},
      {"i64", opvet::DType::kInt64},     {"u8", opvet::DType::kUInt8},
      {"c64", opvet::DType::kComplex64}, {"bool", opvet::DType::kBool}};
  opvet::ValueSpec spec(kDTypes.at(text.substr(0, open)), opvet::Shape{});
  if (open == std::string::npos) spec.kind = opvet::ValueKind::kOther;
  std::istringstream sizes(
      open == std::string::npos ? "" : text.substr(open + 1, text.size() - open - 2));
  for (std::string size; std::getline(sizes, size, ',');) {
    spec.shape.push_back(size[0] <= '9' ? opvet::Dim(std::stoll(size))
                                        : opvet::Dim::Bounded(size, 1));
  }
  return spec;
}

inline opvet::AttrValue AttrFrom(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_number_integer()) return json.get<int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.empty() || json[0].is_number_integer()) return json.get<std::vector<int64_t>>();
  if (json[0].is_boolean()) return json.get<std::vector<bool>>();
  return json.get<std::vector<double>>();
}

/// `call` is the operator, then `port:tensor` or `port:tensor+None+tensor` for each input, and
/// `name=JSON` for each attribute. Gives the results, or the diagnostics without the operator.
inline std::string Infer(const std::string& call) {
  std::istringstream words(call);
  std::string op;
  words >> op;
  std::map<std::string, std::vector<std::optional<opvet::ValueSpec>>> inputs;
  opvet::AttributeMap attrs;
  for (std::string word; words >> word;) {
    const size_t mark = word.find_first_of(":=");
    const std::string name = word.substr(0, mark);
    const std::string value = word.substr(mark + 1);
    if (word[mark] == '=') {
      attrs.Set(name, Json::accept(value) ? AttrFrom(Json::parse(value)) : value);
      continue;
    }
    std::istringstream items(value);
    for (std::string item; std::getline(items, item, '+');) {
      inputs[name].push_back(item == "None" ? std::nullopt : std::optional(SpecFrom(item)));
    }
  }
  const auto results =
      opvet::torch_export::Operators().Find("aten", op).OrThrow()->Validate(inputs, attrs);
  std::string text;
  for (const opvet::Diagnostic& d : results.report()) {
    std::string line = d.ToString();
    text += (text.empty() ? "" : "; ") + line.erase(line.find(op + ": "), op.size() + 2);
  }
  if (!results.ok()) return text;
  for (const opvet::ValueSpec& result : *results)
    text += (text.empty() ? "" : ", ") + result.ToString();
  return text;
}

struct Row {
  const char* call;
  const char* expected;
};

inline void CheckRows(std::initializer_list<Row> rows) {
  for (const Row& row : rows) {
    CAPTURE(row.call);
    CHECK(Infer(row.call) == row.expected);
  }
}

}  // namespace support::pt2
