#include "common.hpp"

static_assert(!OPVET_HAS_EXCEPTIONS);

opvet::Report NormalizeWithoutExceptions(opvet::AttributeMap* attrs) {
  return DeclareConv().Normalize(attrs);
}
