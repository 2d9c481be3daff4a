// The bounds of a graph's named sizes: as its inputs declare them, and as its conditions narrow
// them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/core/keyed_list.hpp"
#include "opvet/sizes/algebra.hpp"
#include "opvet/sizes/variable.hpp"

namespace opvet::detail {

class KnownBounds {
 public:
  /// Adds a name of the inputs. False if no value is within all its bounds.
  bool Declare(const Dim& name) {
    Name* known = names_.Find(name.name());
    if (known == nullptr) {
      names_.Add(Name{name, name});
      return true;
    }
    if (BoundsOf(name) == BoundsOf(known->declared)) return true;
    const Interval bounds = Intersection(BoundsOf(name), BoundsOf(known->declared));
    if (bounds.empty()) return false;
    const Dim both = Dim::Bounded(name.name(), bounds.low, bounds.high);
    *known = {both, both};
    has_narrowed_ = true;
    return true;
  }

  bool empty() const { return names_.empty(); }
  bool Declares(const Dim& name) const { return names_.Find(name.name()) != nullptr; }

  /// Whether `Narrowed` may change anything.
  bool has_narrowed() const { return has_narrowed_; }

  /// Notes that a name, or the form of an `Affine`, is within `bounds`.
  void Narrow(const Dim& variable, Interval bounds) {
    if (IsPlainName(variable)) {
      Dim& name = names_.Find(variable.name())->narrowed;
      if (bounds == BoundsOf(name)) return;
      name = Dim::Bounded(variable.name(), bounds.low, bounds.high);
    } else if (Form* form = forms_.Find(variable.name())) {
      form->bounds = bounds;
    } else {
      forms_.Add(Form{std::string(variable.name()), bounds});
    }
    has_narrowed_ = true;
    cache_ = {};
  }

  /// `size` with only the bounds that were declared.
  Dim Declared(const Dim& size) const {
    return ReplaceNames(size, [this](const Dim& name) {
      const Name* known = names_.Find(name.name());
      return known != nullptr ? known->declared : name;
    });
  }

  /// `size`, simplified by all that is known: `min(seq, 512)` is `seq` once `seq <= 512`.
  Dim Narrowed(const Dim& size) {
    if (!size.is_named()) return size;
    if (const Cached* cached = cache_.Find(KeyOf(size))) return cached->narrowed;
    const auto replace = [this](const Expression& name) {
      const Name* known = names_.Find(name.name());
      return FromExpression(known != nullptr ? *ExpressionOf(known->narrowed) : name);
    };
    const auto narrow = [this](Polynomial* sum) {
      if (forms_.empty() || sum->terms.empty()) return;
      const Affine affine(*sum);
      const Form* form = forms_.Find(std::string_view(Spelling(affine.form).ToString()));
      if (form == nullptr) return;
      const Interval scaled = ProductOf(form->bounds, Interval(affine.scale));
      const Interval both = Intersection(sum->range, SumOf(scaled, Interval(affine.offset)));
      if (!both.empty()) sum->range = both;
    };
    Dim narrowed = ToDim(Rewriter{replace, narrow}.Rewrite(ToPolynomial(size)));
    if (!narrowed.is_known() && !narrowed.is_named()) narrowed = size;
    if (narrowed == size && IsPlainName(size) && BoundsOf(narrowed) == BoundsOf(size))
      narrowed = size;
    cache_.Add(Cached{size, narrowed});
    if (narrowed.is_named()) cache_.Add(Cached{narrowed, narrowed});
    return narrowed;
  }

 private:
  struct Name {
    std::string_view key() const { return declared.name(); }

    Dim declared;
    Dim narrowed;
  };

  struct Form {
    std::string name;
    Interval bounds;
  };

  /// By address, as sizes that are written alike may differ in their bounds.
  static uint64_t KeyOf(const Dim& size) { return reinterpret_cast<uintptr_t>(ExpressionOf(size)); }

  struct Cached {
    uint64_t key() const { return KeyOf(size); }

    Dim size;
    Dim narrowed;
  };

  KeyedList<Name> names_;
  KeyedList<Form> forms_;
  KeyedList<Cached> cache_;
  bool has_narrowed_ = false;
};

}  // namespace opvet::detail
