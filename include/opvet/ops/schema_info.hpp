// A schema's inputs, outputs and type variables, as `OpSchema` lists them.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "opvet/checkers/tree.hpp"
#include "opvet/core/dtype_set.hpp"
#include "opvet/ops/value_spec.hpp"

namespace opvet {

/// One declared input or output.
struct PortInfo {
  std::string name;
  std::string doc;
  std::string type_var;             ///< empty if the port lists its own dtypes
  DTypeSet dtypes;                  ///< its own, or those that its variable allows
  std::string pattern;              ///< "..." if any shape will do
  std::vector<CheckerTree> checks;  ///< what `Must` was given
  std::string count_from;           ///< the attribute that gives the length of a list, if any
  size_t min_count = 1;             ///< the length of the shortest list, unless it is absent
  bool optional = false;
  bool variadic = false;
  bool heterogeneous = false;
  bool intermediate = false;
  bool reads_elements = false;
};

/// What a type variable allows of one kind of value: one call of `AddTypeVar`.
struct TypeVarInfo {
  std::string name;
  DTypeSet dtypes;
  ValueKind kind = ValueKind::kTensor;
};

}  // namespace opvet
