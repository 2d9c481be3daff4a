// Compares the patterns of two versions of a schema. Where it cannot prove that the new ones cover
// the old, it looks for shapes that show otherwise.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/compatibility/pattern_proof.hpp"
#include "opvet/ops/attr_sizes.hpp"

namespace opvet::detail::changes {

class PatternChanges {
 public:
  explicit PatternChanges(const SchemaPair& pair) : pair_(pair) {
    // A new output is one of which the old schema said nothing: its pattern may still fail.
    const KeyedList<Port>& outputs = pair.now.outputs.list;
    for (size_t i = pair.old.outputs.list.size(); i < outputs.size(); ++i)
      blanks_.emplace_back(outputs[i].name);
    for (const PortPair& port : pair.ports) ports_.push_back(port);
    for (const Port& blank : blanks_) ports_.push_back({blank, *outputs.Find(blank.name), true});
  }

  Report Find() {
    OPVET_RETURN_IF_ERROR(CheckGroups());
    const PortPair* changed = FirstChange();
    if (changed == nullptr || PatternProof(pair_, ports_).Holds()) return {};
    constexpr int kTries = 512;
    for (int i = 0; i < kTries; ++i) OPVET_RETURN_IF_ERROR(TryOneCall());
    return MayBreak(changed->old.name, "has the pattern {}, which cannot be compared with {}",
                    {Quote(changed->now.pattern_text()), Quote(changed->old.pattern_text())})
        .WithRole(changed->role());
  }

 private:
  static bool HasGroup(const OpSignature& signature, std::string_view name) {
    for (const Ports* ports : {&signature.inputs, &signature.outputs}) {
      for (const Port& port : ports->list) {
        TermReader reader(port.pattern_text());
        for (Term term = reader.Next(); term.kind != Term::kEnd; term = reader.Next()) {
          if (term.kind == Term::kGroup && term.name() == name) return true;
        }
      }
    }
    return false;
  }

  /// A list that any pattern names holds sizes, even if that port is absent.
  Report CheckGroups() const {
    Report report;
    for (const AttrDecl& attr : pair_.new_attrs.attrs) {
      if (!attr.type.is_list || !IsIntegerKind(attr.type.kind) || !HasGroup(pair_.now, attr.name))
        continue;
      const AttrDecl* old = FindOrigin(pair_.old_attrs, attr);
      const bool was_sizes =
          old != nullptr ? HasGroup(pair_.old, old->name) || !old->type.is_list ||
                               WasAlways(*old, Each(AtLeast(0)))
                         : Each(AtLeast(0))(As<IntList>(attr.default_value).value_or(IntList()));
      if (!was_sizes)
        report.Merge(Breaks(attr.name, "is now in a pattern, so it may no longer be negative"));
    }
    return std::move(report).WithRole("attribute");
  }

  /// The first port whose pattern is new, or has a name that a new attribute binds.
  const PortPair* FirstChange() const {
    for (const PortPair& port : ports_) {
      bool is_changed = port.old.pattern_text() != port.now.pattern_text();
      ForEachName(port.now.pattern_text(), [&](std::string_view name) {
        is_changed =
            is_changed || BindsSizes(pair_.old_attrs, name) != BindsSizes(pair_.new_attrs, name);
      });
      if (is_changed) return &port;
    }
    return nullptr;
  }

  static bool BindsSizes(const AttrTable& attrs, std::string_view name) {
    const AttrDecl* attr = FindDecl(attrs, name);
    return attr != nullptr && attr->name == name && IsIntegerKind(attr->type.kind);
  }

  int64_t DrawSize() {
    const int64_t size = random_.OneIn(16) ? 0 : random_.Between(1, 6);
    if (random_.OneIn(32)) return size << random_.Between(6, 16);
    return random_.OneIn(4) ? size * random_.Between(2, 16) : size;
  }

  /// A value that the attribute accepted; unset if none is at hand.
  AttrValue DrawValue(const AttrDecl& attr) {
    const Trees checks = TreesOf(attr);
    PlainValues values = BoundaryValues(attr.type, checks);
    if (!attr.type.is_list) values.insert(values.end(), values.size(), AttrValue(DrawSize()));
    const auto is_refused = [&](const AttrValue& value) {
      return !Fits(value, attr.type) || !Passes(JudgeTrees(checks, value));
    };
    values.erase(std::remove_if(values.begin(), values.end(), is_refused), values.end());
    return values.empty() ? AttrValue(std::nullopt) : random_.Pick(values);
  }

  Report TryOneCall() {
    DimBindings before;
    DimBindings after;
    for (const AttrDecl& attr : pair_.new_attrs.attrs) {
      if (!IsIntegerKind(attr.type.kind)) continue;
      const AttrDecl* old = FindOrigin(pair_.old_attrs, attr);
      const bool was_integer = old != nullptr && IsIntegerKind(old->type.kind);
      const AttrValue value = was_integer ? DrawValue(*old) : attr.default_value;
      if (was_integer) BindAttrValue(old->name, value, &before);
      BindAttrValue(attr.name, value, &after);
    }
    Report report;
    for (const PortPair& port : ports_) {
      for (int i = 0; i < (port.old.is_variadic && !port.is_output ? 2 : 1); ++i) {
        const std::optional<Report> found =
            port.is_output ? TryOutput(port, before, after) : TryInput(port, &before, &after);
        if (!found) return {};
        if (report.ok()) report = found->WithRole(port.role());
      }
    }
    return report;
  }

  // Each is empty if the old schema would not have accepted the call.

  std::optional<Report> TryInput(const PortPair& port, DimBindings* before, DimBindings* after) {
    const std::vector<Terms> alternatives = AlternativesOf(port.old.pattern_text());
    const auto size = [this] { return DrawSize(); };
    const std::optional<IntList> shape =
        PatternSampler(&random_, size).Sample(random_.Pick(alternatives), before);
    if (!shape) return std::nullopt;
    const TensorSpec spec{DType::kUnknown, *shape};
    for (const TensorCheck& check : port.old.checks) {
      const bool is_of_count =
          !NeedsStorage(check.tree()) && !Contains(check.tree(), CheckerTree::kOpaque);
      if (is_of_count && !check("", spec).ok()) return std::nullopt;
    }
    const Report found = after->Match(port.now.name, *shape, port.now.pattern_text());
    if (found.ok() || found[0].code == code::kBadPattern) return Report();
    return Breaks(found[0].subject, "accepted a shape that it now refuses: {}", {found[0].message});
  }

  static std::optional<Report> TryOutput(const PortPair& port, const DimBindings& before,
                                         const DimBindings& after) {
    const Result<Shape> old = before.Evaluate(port.old.name, port.old.pattern_text());
    if (!old.ok()) return std::nullopt;
    const Result<Shape> now = after.Evaluate(port.now.name, port.now.pattern_text());
    if (!now.ok()) return Breaks(port.old.name, "now {}", {now.report()[0].message});
    bool differs = old->has_rank() && now->has_rank() && old->rank() != now->rank();
    for (int64_t axis = 0; !differs && axis < (std::min)(old->rank(), now->rank()); ++axis) {
      differs = Conflict((*old)[axis], (*now)[axis]);
    }
    return differs
               ? Breaks(port.old.name, "was {}, and is now {} for the same inputs", {*old, *now})
               : Report();
  }

  const SchemaPair& pair_;
  std::vector<Port> blanks_;
  std::vector<PortPair> ports_;
  Random random_{0};
};

}  // namespace opvet::detail::changes
