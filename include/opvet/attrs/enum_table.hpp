#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "opvet/attrs/attr_value.hpp"
#include "opvet/core/inline_vector.hpp"

namespace opvet::detail {

/// The host's names and numbers for the values of an enum or a dtype attribute.
struct EnumTable {
  struct Name {
    std::string name;
    AttrValue value;
  };
  struct Code {
    int64_t code;
    AttrValue value;
  };

  bool empty() const { return names.empty() && codes.empty(); }

  /// Each of these is null if there is none.
  const AttrValue* FindName(std::string_view name) const;
  const AttrValue* FindCode(int64_t code) const;
  const std::string* NameOf(const AttrView& value) const;
  const int64_t* CodeOf(const AttrView& value) const;

  /// `one of "SAME", "VALID"`.
  OPVET_COLD std::string DescribeNames() const;

  /// `one of 0 ("SAME"), 1 ("VALID")`, or `one of 5 (float32), 4 (float16)`.
  OPVET_COLD std::string DescribeCodes() const;

  HeapVector<Name> names;
  HeapVector<Code> codes;
  bool has_host_codes = false;  ///< if not, `codes` holds the named enumerators' own integers
  int64_t (*underlying)(const AttrView& value) = nullptr;
};

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/attrs/enum_table.ipp"
#endif
