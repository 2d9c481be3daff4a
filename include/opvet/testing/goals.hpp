// What the cases of a schema should cover, as far as its declaration tells.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "opvet/testing/search.hpp"

namespace opvet::detail::cases {

struct Goal {
  Edit apply;
  bool wants_valid;  ///< if so, the rest of the draft may change to suit it
  size_t group;      ///< where cases are few, each group gets its share
  bool may_repeat =
      false;  ///< of a fault: applying it twice is as once, so a search can keep to it
};

class GoalList {
 public:
  GoalList(const CaseSpace& space, Mutator* mutator) : space_(space), mutator_(mutator) {}

  /// Later goals start from the cases of earlier ones, so those that add optional parts come first.
  std::vector<Goal> Make() && {
    for (size_t port = 0; port < space_.ports().size(); ++port) AddLengths(port);
    for (size_t port = 0; port < space_.ports().size(); ++port) AddRanks(port);
    for (size_t attr = 0; attr < space_.attrs().size(); ++attr) AddValues(attr);
    for (size_t variable = 0; variable < space_.variables().size(); ++variable) AddDTypes(variable);
    for (size_t port = 0; port < space_.ports().size(); ++port) {
      AddSizes(port);
      AddElementCounts(port);
      AddPortFaults(port);
    }
    for (size_t attr = 0; attr < space_.attrs().size(); ++attr) AddAttrFaults(attr);
    AddCallFaults();
    return std::move(goals_);
  }

  /// The strings that errors have offered as choices so far, which only a lambda may know.
  std::vector<Goal> MakeLearnt() && {
    for (size_t attr = 0; attr < space_.attrs().size(); ++attr) {
      if (space_.attrs()[attr].type != kAttrType<std::string>) continue;
      for (const std::string& word : mutator_->words(attr)) AddValue(attr, word);
    }
    return std::move(goals_);
  }

 private:
  static constexpr bool kValid = true;
  static constexpr bool kFault = false;
  static constexpr size_t kUsualRank = 4;

  void Add(bool wants_valid, Edit edit) {
    goals_.push_back({std::move(edit), wants_valid, group_});
  }

  /// `edit(DraftValue*)` applies to the last value of a port.
  template <typename ValueEdit>
  void AddForValue(bool wants_valid, size_t port, const ValueEdit& edit) {
    Add(wants_valid, [=, mutator = mutator_](Draft* draft) {
      DraftValues& values = draft->ports[port];
      if (values.empty() || !edit(&values.back())) return false;
      if (!wants_valid) return true;
      const IntList sizes = values.back().sizes();
      mutator->FitPatterns(draft, port);
      values.back().SetSizes(sizes);
      return true;
    });
  }

  void AddLengths(size_t port) {
    ++group_;
    const Port& declared = space_.ports()[port];
    const size_t fewest = (std::max)(declared.group_size, size_t{1});
    const auto add = [&](bool is_valid, size_t length) {
      Add(is_valid, [=, mutator = mutator_](Draft* draft) {
        if (draft->ports[port].size() != length) mutator->SetLength(draft, port, length);
        return true;
      });
    };
    add(declared.min_count() == 0, 0);
    if (declared.min_count() == 0 || declared.is_variadic) add(kValid, fewest);
    if (declared.is_variadic) add(kValid, fewest + 1);
    if (fewest > 1) add(kFault, fewest - 1);
  }

  void AddRanks(size_t port) {
    ++group_;
    bool is_open = false;
    for (const Terms& terms : mutator_->alternatives(port)) {
      is_open |= std::any_of(terms.begin(), terms.end(), [](const Term& term) {
        return term.kind == Term::kGroup || term.kind == Term::kEllipsis;
      });
      if (mutator_->alternatives(port).size() == 1) break;
      Add(kValid, [=, &terms, mutator = mutator_](Draft* draft) {
        mutator->FitPatterns(draft, port, &terms);
        return !draft->ports[port].empty();
      });
    }
    for (size_t rank = 0; is_open && rank <= kUsualRank; ++rank) {
      AddForValue(kValid, port,
                  [rank](DraftValue* value) { return value->SetRank(rank, 2), true; });
    }
  }

  void AddValues(size_t attr) {
    ++group_;
    PlainValues values = space_.Boundaries(attr);
    values.insert(values.begin(), std::nullopt);
    KeyedList<std::string> seen;
    for (const AttrValue& value : values) {
      std::string key;
      AppendKey(value, &key);
      if (seen.AddIsNew(std::move(key))) AddValue(attr, value);
    }
  }

  void AddValue(size_t attr, const AttrValue& value) {
    const bool is_valid =
        IsSet(value) ? space_.Accepts(attr, value) : !space_.attrs()[attr].required;
    Add(is_valid, [=, mutator = mutator_](Draft* draft) {
      if (!is_valid) draft->attrs[attr] = value;
      if (!SameValue(draft->attrs[attr], value)) mutator->SetAttr(draft, attr, value);
      return true;
    });
  }

  void AddDTypes(size_t variable) {
    std::vector<size_t> ports;
    for (size_t port = 0; port < space_.ports().size(); ++port) {
      if (space_.ports()[port].variable == variable) ports.push_back(port);
    }
    if (ports.empty()) return;
    ++group_;
    const TypeVariable& declared = space_.variables()[variable];
    for (const auto& [declared_kind, allowed] : declared.Kinds()) {
      const ValueKind kind = declared_kind;  // as C++17 cannot capture a structured binding
      std::vector<DType> dtypes = CaseSpace::Makeable(allowed);
      if (kind != declared.Kinds()[0].kind)
        dtypes = {allowed.contains(DType::kFloat32) ? DType::kFloat32 : dtypes[0]};
      for (const DType dtype : dtypes) {
        Add(kValid, [=, mutator = mutator_](Draft* draft) {
          mutator->SetVariable(draft, variable, kind, dtype);
          return std::any_of(ports.begin(), ports.end(),
                             [&](size_t port) { return !draft->ports[port].empty(); });
        });
      }
    }
  }

  /// Sizes of 0 and 1, and for a pattern a size that is one more than it should be.
  void AddSizes(size_t port) {
    ++group_;
    size_t rank = space_.ports()[port].pattern ? 0 : kUsualRank;
    for (const Terms& terms : mutator_->alternatives(port))
      rank = (std::max)(rank, terms.size() + 1);
    for (size_t axis = 0; axis < rank; ++axis) {
      for (const int64_t size : {0, 1}) {
        AddForValue(kValid, port, [=](DraftValue* value) {
          return axis < value->rank() && (value->SetSize(axis, size), true);
        });
      }
      if (!space_.ports()[port].pattern) continue;
      AddForValue(kFault, port, [=](DraftValue* value) {
        return axis < value->rank() && (value->SetSize(axis, value->sizes()[axis] + 1), true);
      });
    }
  }

  static void FindCountChecks(const CheckerTree& tree, Trees* checks) {
    if (tree.kind == CheckerTree::kElementCountIs) return checks->push_back(&tree.operands[0]);
    for (const CheckerTree& operand : tree.operands) FindCountChecks(operand, checks);
  }

  void AddElementCounts(size_t port) {
    ++group_;
    Trees checks;
    for (const TensorCheck& check : space_.ports()[port].checks)
      FindCountChecks(check.tree(), &checks);
    if (checks.empty()) return;
    for (const AttrValue& count : BoundaryValues(kLengthType, checks)) {
      // Either way, the other inputs may have to follow.
      AddForValue(kValid, port, [count = count.integer()](DraftValue* value) {
        IntList sizes;
        sizes.resize(value->rank(), 1);
        if (!sizes.empty()) sizes.back() = count;
        value->SetSizes(sizes);
        return ElementCountOf(sizes) == count;
      });
    }
  }

  void AddPortFaults(size_t port) {
    ++group_;
    const Port& declared = space_.ports()[port];
    const TypeVariable& variable = space_.variables()[declared.variable];
    const std::vector<DType> allowed = CaseSpace::Makeable(variable.Kinds()[0].dtypes);
    if (const std::optional<DType> other = CaseSpace::Outside(variable.AllDTypes())) {
      AddForValue(kFault, port, [dtype = *other](DraftValue* value) {
        return value->SetType(value->spec().kind, dtype), true;
      });
    }
    if (allowed.size() > 1 && !declared.is_heterogeneous) {
      AddForValue(kFault, port, [allowed](DraftValue* value) {
        value->SetType(value->spec().kind, allowed[allowed[0] == value->spec().dtype ? 1 : 0]);
        return true;
      });
    }
    if (declared.pattern) {
      AddForValue(kFault, port,
                  [](DraftValue* value) { return value->SetRank(value->rank() + 1, 2), true; });
      AddForValue(kFault, port, [](DraftValue* value) {
        return value->rank() > 0 && (value->SetRank(value->rank() - 1, 0), true);
      });
      AddForValue(kFault, port, [](DraftValue* value) { return value->SetRank(0, 0), true; });
    }
    // A list that is longer than its count, or one input too many.
    if (!declared.count_attr.empty() ||
        (!declared.is_variadic && port + 1 == space_.ports().size())) {
      Add(kFault, [port](Draft* draft) {
        DraftValues& values = draft->ports[port];
        if (!values.empty()) values.push_back(values.back());
        return !values.empty();
      });
    }
  }

  void AddStray(const std::string& name, const AttrValue& value) {
    Add(kFault, [=](Draft* draft) { return draft->stray.emplace(name, value), true; });
  }

  void AddAttrFaults(size_t attr) {
    ++group_;
    const AttrDecl& decl = space_.attrs()[attr];
    const AttrType& type = decl.type;
    AddStray(decl.name, type.kind == AttrKind::kString ? AttrValue(1) : AttrValue("?"));
    if (IsIntegerKind(type.kind) && !type.is_list && type.highest < kHighest<int64_t>)
      AddStray(decl.name, type.highest + 1);
  }

  void AddCallFaults() {
    const AttrTable& table = space_.table();
    ++group_;
    AddStray("no_such_attribute", 1);
    for (const AttrName& name : table.names) {
      if (name.attr == kNotFound) AddStray(name.text, 1);
    }
    for (const AttrRule& rule : table.rules) {
      if (rule.kind == AttrRule::kOpaque) continue;
      ++group_;
      // Two of those that exclude each other, or all but one of those that go together.
      const size_t given = rule.kind == AttrRule::kMutuallyExclusive ? 2 : rule.names.size() - 1;
      Add(kFault, [given, &rule, &table, mutator = mutator_](Draft* draft) {
        for (size_t i = 0; i < rule.names.size(); ++i) {
          const uint32_t attr = table.FindAttr(rule.names[i]);
          if (i >= given) draft->attrs[attr] = std::nullopt;
          if (i < given && !IsSet(draft->attrs[attr]))
            mutator->SetAttr(draft, attr, mutator->DrawValue(*draft, attr));
        }
        return true;
      });
      goals_.back().may_repeat = true;
    }
  }

  const CaseSpace& space_;
  Mutator* mutator_;
  std::vector<Goal> goals_;
  size_t group_ = 0;
};

}  // namespace opvet::detail::cases
