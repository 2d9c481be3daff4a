// Proves that new patterns match whatever the old ones did, by finding what each new name stands
// for in the old terms. A false answer only means "not proved".
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/compatibility/attr_changes.hpp"
#include "opvet/shapes/pattern_sampler.hpp"
#include "opvet/sizes/parse.hpp"

namespace opvet::detail::changes {

class PatternProof {
 public:
  PatternProof(const SchemaPair& pair, const std::vector<PortPair>& ports)
      : pair_(pair), ports_(ports) {
    for (const AttrDecl& attr : pair.new_attrs.attrs) {
      if (IsIntegerKind(attr.type.kind)) BindAttr(attr);
    }
  }

  bool Holds() { return ProveFrom(0); }

 private:
  /// One old term. Those of `_`, `...` and `#name` are like no other.
  struct Atom {
    bool operator==(const Atom& other) const {
      return text == other.text && serial == other.serial;
    }
    bool is_group() const { return kind == Term::kGroup || kind == Term::kEllipsis; }

    Term::Kind kind;
    std::string text;
    size_t serial = 0;
  };
  using Atoms = std::vector<Atom>;

  /// One old alternative of a port, which some new one has to cover.
  struct Goal {
    const PortPair* port;
    Atoms atoms;
    std::vector<Terms> alternatives;
  };

  struct Binding {
    std::string name;
    Atoms atoms;
  };

  /// The goal, the new alternative, and the next term and atom of each.
  struct Place {
    size_t goal = 0;
    const Terms* terms = nullptr;
    size_t term = 0;
    size_t atom = 0;
  };

  /// An attribute stands for what it did, and a new one for its default.
  void BindAttr(const AttrDecl& attr) {
    const bool is_list = attr.type.is_list;
    Atoms atoms;
    if (const AttrDecl* old = FindOrigin(pair_.old_attrs, attr)) {
      atoms.push_back(
          {is_list ? Term::kGroup : Term::kName, is_list ? '*' + old->name : old->name});
    } else if (!attr.has_default()) {
      return;
    } else if (!is_list) {
      atoms.push_back({Term::kArithmetic, attr.default_value.ToString()});
    } else {
      for (const AttrView size : attr.default_value)
        atoms.push_back({Term::kArithmetic, size.ToString()});
    }
    bindings_.push_back({attr.name, std::move(atoms)});
  }

  /// Each choice of old alternatives has a proof of its own. A list may mix its alternatives.
  bool ProveFrom(size_t index) {
    if (index == ports_.size()) return ProveGoal(0);
    if (--steps_left_ < 0) return false;
    const PortPair& port = ports_[index];
    if (!port.now.pattern) return ProveFrom(index + 1);
    const size_t earlier = goals_.size();
    bool holds = true;
    for (const Terms& terms : AlternativesOf(port.old.pattern_text())) {
      goals_.push_back({&port, AtomsOf(terms), AlternativesOf(port.now.pattern_text())});
      if (port.old.is_variadic) continue;
      holds = holds && ProveFrom(index + 1);
      goals_.pop_back();
    }
    if (port.old.is_variadic) holds = ProveFrom(index + 1);
    goals_.resize(earlier);
    return holds;
  }

  Atoms AtomsOf(const Terms& terms) {
    Atoms atoms;
    for (const Term& term : terms) {
      const bool is_unique =
          term.kind == Term::kAny || term.kind == Term::kEllipsis || term.kind == Term::kOrOne;
      atoms.push_back({term.kind, std::string(term.text), is_unique ? ++serial_ : 0});
    }
    return atoms;
  }

  bool ProveGoal(size_t goal) {
    if (goal == goals_.size()) return true;
    const std::vector<Terms>& alternatives = goals_[goal].alternatives;
    return std::any_of(alternatives.begin(), alternatives.end(),
                       [&](const Terms& terms) { return Match({goal, &terms}); });
  }

  /// Backtracks over how many atoms each term takes, and leaves `bindings_` as it was.
  bool Match(const Place& at) {
    const Goal& goal = goals_[at.goal];
    if (--steps_left_ < 0) return false;
    const size_t left = goal.atoms.size() - at.atom;
    if (at.term == at.terms->size())
      return (left == 0 || IsRefined(goal)) && ProveGoal(at.goal + 1);
    const Term& term = (*at.terms)[at.term];
    if (IsRefined(goal)) return !MayFail(term) && Match({at.goal, at.terms, at.term + 1});
    const bool is_group = term.kind == Term::kGroup || term.kind == Term::kEllipsis;
    for (size_t count = is_group ? 0 : 1; count <= (is_group ? left : (std::min)(left, size_t{1}));
         ++count) {
      const auto first = goal.atoms.begin() + static_cast<std::ptrdiff_t>(at.atom);
      const size_t earlier = bindings_.size();
      const bool holds = Covers(goal, term, {first, first + static_cast<std::ptrdiff_t>(count)}) &&
                         Match({at.goal, at.terms, at.term + 1, at.atom + count});
      bindings_.resize(earlier);
      if (holds) return true;
    }
    return false;
  }

  // An output may say more than it did, unless a rule could contradict that, or a size could be
  // negative or inexact.
  bool MayRefine(const Goal& goal) const { return goal.port->is_output && !pair_.had_rules; }
  bool IsRefined(const Goal& goal) const { return MayRefine(goal) && !goal.port->old.pattern; }
  bool MayFail(const Term& term) const {
    if (term.kind == Term::kArithmetic)
      return !std::all_of(term.text.begin(), term.text.end(), IsDigit);
    const AttrDecl* attr =
        term.kind == Term::kName ? FindDecl(pair_.new_attrs, term.text) : nullptr;
    if (attr == nullptr || !IsIntegerKind(attr->type.kind) || attr->type.is_list) return false;
    const AttrDecl* old = FindOrigin(pair_.old_attrs, *attr);
    return old != nullptr ? !WasAlways(*old, AtLeast(0))
                          : As<int64_t>(attr->default_value).value_or(0) < 0;
  }

  bool Covers(const Goal& goal, const Term& term, const Atoms& atoms) {
    if (term.kind == Term::kEllipsis) return true;
    // In a list, what `_` stands for differs from one value to the next.
    const auto varies = [&goal](const Atom& atom) {
      return atom.serial != 0 && goal.port->old.is_variadic;
    };
    if (term.kind == Term::kGroup)
      return std::none_of(atoms.begin(), atoms.end(), varies) && Bind(term.name(), atoms);
    const Atom& atom = atoms[0];
    if (atom.is_group()) return false;
    if (term.kind == Term::kAny || (atom.kind == Term::kAny && MayRefine(goal) && !MayFail(term)))
      return true;
    if (term.kind == Term::kArithmetic)
      return atom.serial == 0 && (SameSum(term.text, atom.text) || SameSteps(term.text, atom.text));
    if (term.kind == Term::kOrOne && atom.text == "1") return true;
    if (term.kind == Term::kOrOne && atom.kind == Term::kOrOne)
      return Bind(term.name(), {{Term::kName, atom.text.substr(1)}});
    return !varies(atom) && Bind(term.name(), atoms);
  }

  const Atoms* Find(std::string_view name) const {
    for (const Binding& binding : bindings_) {
      if (binding.name == name) return &binding.atoms;
    }
    return nullptr;
  }

  bool Bind(std::string_view name, const Atoms& atoms) {
    if (const Atoms* bound = Find(name)) return *bound == atoms;
    bindings_.push_back({std::string(name), atoms});
    return true;
  }

  /// Equal by the algebra, with the names that are bound so far.
  bool SameSum(std::string_view now, std::string_view old) const {
    const auto size_of = [](std::string_view text) {
      const Result<Dim> size = ParseSize(text, [](std::string_view name) { return Dim(name); });
      return size.ok() ? *size : Dim();
    };
    const Result<Dim> size = ParseSize(now, [&](std::string_view name) {
      const Atoms* bound = Find(name);
      return bound != nullptr && bound->size() == 1 && (*bound)[0].serial == 0
                 ? size_of((*bound)[0].text)
                 : Dim();
    });
    return size.ok() && (size->is_known() || size->is_named()) && *size == size_of(old);
  }

  /// The same text but for its names, which it binds.
  bool SameSteps(std::string_view now, std::string_view old) {
    while (!now.empty() && !old.empty()) {
      const size_t length = StartsWithCall(now) ? 0 : NameLength(now);
      const size_t old_length = StartsWithCall(old) ? 0 : NameLength(old);
      if (length > 0 && old_length > 0) {
        if (!Bind(now.substr(0, length), {{Term::kName, std::string(old.substr(0, old_length))}}))
          return false;
        now.remove_prefix(length);
        old.remove_prefix(old_length);
        continue;
      }
      const size_t step = StartsWithCall(now) ? 4 : 1;
      if (length != old_length || now.substr(0, step) != old.substr(0, step)) return false;
      now.remove_prefix(step);
      old.remove_prefix(step);
    }
    return now.empty() && old.empty();
  }

  const SchemaPair& pair_;
  const std::vector<PortPair>& ports_;
  std::vector<Goal> goals_;
  std::vector<Binding> bindings_;
  size_t serial_ = 0;
  int steps_left_ = 4096;  // which also bounds the depth of the recursion
};

}  // namespace opvet::detail::changes
