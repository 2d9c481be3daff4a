// A framework in Paddle's style: each input is a named slot that holds a list of variables, and
// attributes are a map of variants. opvet reads both as they are.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "opvet/ops.hpp"

namespace maker {

struct Variable {
  std::string name;
  opvet::DType dtype;
  std::vector<int64_t> dims;   ///< -1 if a size is not known yet
  const void* data = nullptr;  ///< null until it has been computed
};

using Inputs = std::map<std::string, std::vector<const Variable*>>;
using Attribute = std::variant<std::monostate, bool, int, float, std::string, std::vector<int>,
                               std::vector<float>>;
using Attributes = std::unordered_map<std::string, Attribute>;

opvet::OpRegistry MakeOps();

}  // namespace maker

template <>
struct opvet::TensorSource<maker::Variable> {
  static constexpr int64_t kDynamic = -1;

  static const auto& dims(const maker::Variable& variable) { return variable.dims; }
  static DType dtype(const maker::Variable& variable) { return variable.dtype; }
  static const std::string& name(const maker::Variable& variable) { return variable.name; }
  static const void* data(const maker::Variable& variable) { return variable.data; }
};
