#pragma once

#include "opvet/model/model_entry.hpp"

namespace opvet {

OPVET_INLINE std::string ModelEntry::ToString() const {
  std::string out = detail::Format(spec.dtype == DType::kUnknown ? "`{0}` {2}" : "`{0}` {1} {2}",
                                   {name, spec.dtype, spec.shape});
  if (amp_dtype != DType::kUnknown) {
    out += detail::Format(", {} under mixed precision", {amp_dtype});
  }
  if (is_optional) out += ", optional";
  for (const detail::EntryCheck& must : checks) out += ", " + must.check.Describe();
  return detail::Escape(is_loss ? out + ", the loss" : out);
}

}  // namespace opvet
