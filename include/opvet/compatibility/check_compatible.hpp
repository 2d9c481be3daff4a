#pragma once

#include "opvet/compatibility/codes.hpp"
#include "opvet/ops/op_registry.hpp"

namespace opvet {

/// An error for each change that refuses a call which `old_schema` accepted, or alters its meaning;
/// a warning where that cannot be told. No lambda runs, and only copies of one count as the same.
Report CheckCompatible(const OpSchema& old_schema, const OpSchema& new_schema);

/// The same for every op, at each version up to the newest that its domain has in `old_registry`.
/// A later version is new, and free to differ.
Report CheckCompatible(const OpRegistry& old_registry, const OpRegistry& new_registry);

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/compatibility/check_compatible.ipp"
#endif
