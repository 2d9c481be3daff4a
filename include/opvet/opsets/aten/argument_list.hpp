// The arguments of a higher-order operator or a Python function, which have no signature.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/ops/op_schema.hpp"
#include "opvet/opsets/aten/schemas.hpp"

namespace opvet::aten::detail {

/// A subgraph, or a run of the node's inputs. Anything nested is flattened.
struct Argument {
  /// "a graph", "a list" or "one value".
  std::string_view form() const {
    if (!graph.empty()) return "a graph";
    return is_list || count != 1 ? "a list" : "one value";
  }

  std::string graph;  ///< the name of a subgraph
  size_t first = 0;
  size_t count = 0;
  bool is_list = false;
};

/// The node's attribute "arguments".
struct ArgumentList {
  static constexpr std::string_view kAttrName = "arguments";

  std::vector<Argument> list;
};

inline const std::vector<Argument>& ArgumentsOf(const ShapeContext& c) {
  return c.attrs().View(ArgumentList::kAttrName).original<ArgumentList>()->list;
}

inline Report WrongArgumentCount(size_t count, const std::string& expected) {
  return Mismatch(code::kWrongInputCount, "", "has {0} argument{2}, expected {1}",
                  {count, expected, count == 1 ? "" : "s"});
}

inline OpSchema SchemaOfArgumentList(std::string_view name) {
  OpSchema op = SchemaWithAnyType(name);
  op.AddInput("values", "Any").Variadic(0).Heterogeneous();
  op.AddOutput("return", "Any").Variadic(0).Heterogeneous();
  op.AddTag("core");  // Core ATen restricts only the operators that have a schema
  op.AddAttr<ArgumentList>(ArgumentList::kAttrName);
  op.attrs().AllowUnknown();  // the subgraphs
  return op;
}

}  // namespace opvet::aten::detail
