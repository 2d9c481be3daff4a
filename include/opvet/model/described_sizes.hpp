// The names of a description's sizes: their bounds, and which of them are arithmetic on the others.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "opvet/core/keyed_list.hpp"
#include "opvet/model/model_entry.hpp"
#include "opvet/sizes/parse.hpp"

namespace opvet::detail {

/// It borrows the names from the entries.
class DescribedSizes {
 public:
  struct Name {
    bool has_bounds() const { return bounds != Interval(0, kInfinity); }

    std::string_view name;
    Interval bounds;    ///< all that it is given
    bool stands_alone;  ///< as a whole size, and not only within expressions
  };

  DescribedSizes(const std::vector<ModelEntry>& inputs, const std::vector<ModelEntry>& outputs) {
    for (const std::vector<ModelEntry>* list : {&inputs, &outputs}) {
      for (const ModelEntry& entry : *list) {
        for (const Dim& size : entry.spec.shape) {
          VisitNames(size, [&](const Dim& name) { Add(name, IsPlainName(size)); });
        }
      }
    }
  }

  const KeyedList<Name, InlineVector<Name, 16>>& names() const { return names_; }

  /// Whether a named size is an expression, or spells one wholly over the other names.
  bool IsArithmetic(const Dim& size) const {
    if (!IsPlainName(size)) return true;
    if (size.expression() == size.name()) return false;  // an identifier
    int known = 0;
    int unknown = 0;
    const auto count = [&](std::string_view name) {
      ++(names_.Find(name) != nullptr ? known : unknown);
      return Dim();
    };
    return ParseSize(size.name(), count).ok() && known > 0 && unknown == 0;
  }

 private:
  void Add(const Dim& name, bool stands_alone) {
    Name* known = names_.Find(name.name());
    if (known == nullptr) known = &names_.Add(Name{name.name(), {}, false});
    known->bounds = Intersection(known->bounds, BoundsOf(name));
    known->stands_alone = known->stands_alone || stands_alone;
  }

  KeyedList<Name, InlineVector<Name, 16>> names_;
};

}  // namespace opvet::detail
