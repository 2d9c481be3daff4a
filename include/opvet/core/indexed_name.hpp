#pragma once

#include <cstddef>
#include <string_view>

#include "opvet/core/escape.hpp"

namespace opvet::detail {

/// "inputs[2]", made without allocating. A name past the limit is cut.
class IndexedName {
 public:
  IndexedName(std::string_view list, size_t index) {
    text_[--first_] = ']';
    do {
      text_[--first_] = static_cast<char>('0' + index % 10);
      index /= 10;
    } while (index > 0);
    text_[--first_] = '[';
    list = list.substr(0, kMaxNameBytes);
    first_ -= list.size();
    list.copy(text_ + first_, list.size());
  }

  operator std::string_view() const { return {text_ + first_, sizeof(text_) - first_}; }

 private:
  char text_[kMaxNameBytes + sizeof("[18446744073709551615]")];
  size_t first_ = sizeof(text_);
};

}  // namespace opvet::detail
