// Changes a draft as one of its errors suggests.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/testing/mutator.hpp"

namespace opvet::detail::cases {

class Repair {
 public:
  Repair(const CaseSpace& space, Mutator* mutator, const Diagnostic& error, Draft* draft)
      : space_(space),
        mutator_(*mutator),
        random_(mutator->random()),
        error_(error),
        draft_(*draft),
        expected_(NumbersIn(error.expected.empty() ? error.message : error.expected)),
        actual_(NumbersIn(error.actual)),
        indices_(NumbersIn(
            error.subject.substr((std::min)(error.subject.find('['), error.subject.size())))) {}

  /// Mostly of the subject; or else of something that the message names, or of anything.
  void Apply() {
    for (const double number : expected_) mutator_.Learn(number);
    std::string name = error_.subject.substr(0, error_.subject.find('['));
    const bool is_declared =
        space_.ports().Find(name) != nullptr || space_.table().FindAttr(name) != kNotFound;
    const bool is_of_subject = is_declared && !random_.OneIn(5);
    if (!is_of_subject) {
      const std::vector<std::string> names = QuotedIn(error_.message, '`');
      name = names.empty() || random_.OneIn(4) ? "" : random_.Pick(names);
    }
    const uint32_t port = space_.ports().PositionOf(name);
    const uint32_t attr = space_.table().FindAttr(name);
    if (port != kNotFound) {
      if (!is_of_subject || !RepairPort(port)) mutator_.MutatePort(&draft_, port);
    } else if (attr != kNotFound) {
      if (!is_of_subject || !RepairAttr(attr)) mutator_.MutateAttr(&draft_, attr);
    } else {
      mutator_.Mutate(&draft_);
    }
  }

 private:
  /// Requires that a number is expected. A strict bound needs its neighbour.
  double Wanted() {
    const double number = random_.Pick(expected_);
    if (error_.code != code::kOutOfRange && error_.code != code::kAxisOutOfRange) return number;
    return number + static_cast<double>(random_.Between(-1, 1));
  }

  size_t WantedCount(int64_t limit) {
    return static_cast<size_t>(std::clamp(static_cast<int64_t>(Wanted()), int64_t{0}, limit));
  }

  /// The last index in the subject, or any below `count`.
  size_t BlamedIndex(size_t count) {
    const bool is_known =
        !indices_.empty() && indices_.back() >= 0 && indices_.back() < static_cast<double>(count);
    return is_known ? static_cast<size_t>(indices_.back()) : random_.Below(count);
  }

  // Each returns false if it has no better idea than a change at random.

  bool RepairAttr(size_t attr) {
    for (const std::string& word : QuotedIn(error_.expected, '"')) mutator_.Learn(attr, word);
    const AttrValue value = space_.ValueOf(draft_, attr);
    if (expected_.empty() || !IsSet(value) || random_.OneIn(4)) return false;
    if (value.is_list() && (error_.code == code::kWrongLength || value.size() == 0)) {
      mutator_.SetAttrLength(&draft_, attr, WantedCount(kMaxTriedLength));
      return true;
    }
    const size_t index = value.is_list() ? BlamedIndex(value.size()) : 0;
    mutator_.SetAttrElement(&draft_, attr, index, AttrView(Wanted()));
    return true;
  }

  bool RepairPort(size_t port) {
    DraftValues& values = draft_.ports[port];
    if (values.empty() || random_.OneIn(8)) return false;
    if (error_.code == code::kWrongInputCount && !expected_.empty()) {
      mutator_.SetLength(&draft_, port, WantedCount(kMaxRank));
      return true;
    }
    if (!space_.ports()[port].is_variadic || indices_.size() < 2) {
      return RepairValue(
          port, &values[space_.ports()[port].is_variadic ? BlamedIndex(values.size()) : 0]);
    }
    return RepairValue(
        port, &values[(std::min)(static_cast<size_t>(std::abs(indices_[0])), values.size() - 1)]);
  }

  bool RepairValue(size_t port, DraftValue* value) {
    const std::string& code = error_.code;
    if (code == code::kDTypeMismatch || code == code::kDTypeNotAllowed ||
        code == code::kWrongValueKind)
      return RepairType(port, value);
    if (space_.ports()[port].pattern && random_.OneIn(2)) {
      mutator_.FitPatterns(&draft_, random_.OneIn(2) ? port : random_.Below(draft_.ports.size()));
      return true;
    }
    if (expected_.empty()) return false;
    if (code == code::kRankMismatch) return RepairRank(value);
    const bool is_of_shape = code == code::kDimMismatch || code == code::kNotBroadcastable;
    if (value->elements().empty() || is_of_shape) return RepairSize(value);
    if (code == code::kWrongLength) {
      value->SetSizes({static_cast<int64_t>(WantedCount(kMaxRank))});
    } else {
      const size_t index = BlamedIndex(value->elements().size());
      value->SetElement(index, Wanted());
    }
    return true;
  }

  bool RepairType(size_t port, DraftValue* value) {
    const Port& declared = space_.ports()[port];
    const TypeVariable& variable = space_.variables()[declared.variable];
    const HeapVector<TypeVariable::Container> kinds = variable.Kinds();
    const auto& [kind, allowed] =
        error_.code == code::kWrongValueKind ? random_.Pick(kinds) : kinds[0];
    std::vector<DType> dtypes;
    allowed.ForEach([&](DType dtype) {
      if (error_.expected.find(ToString(dtype)) != std::string::npos) dtypes.push_back(dtype);
    });
    if (dtypes.empty())
      dtypes = CaseSpace::Makeable(random_.OneIn(4) || (allowed & kCommonDTypes).empty()
                                       ? allowed
                                       : allowed & kCommonDTypes);
    // Where this one has to stay, the others have to follow it.
    const bool leads = error_.code == code::kDTypeMismatch && random_.OneIn(2);
    const DType dtype = leads ? value->spec().dtype : random_.Pick(dtypes);
    if (leads || !declared.is_heterogeneous) {
      mutator_.SetVariable(&draft_, declared.variable, leads ? value->spec().kind : kind, dtype);
    } else {
      value->SetType(kind, dtype);
    }
    return true;
  }

  bool RepairRank(DraftValue* value) {
    const size_t rank = value->rank();
    const int64_t size =
        rank > 0 && !random_.OneIn(4) ? value->sizes()[rank - 1] : mutator_.DrawSize();
    const size_t wanted = error_.expected.rfind('[', 0) == 0 ? expected_.size() : WantedCount(8);
    const size_t choice = random_.Below(5);
    if (choice > 1) value->SetRank(wanted, size);
    // Or those that are like it change too; or those that it differs from.
    draft_.ForEachValue([&](DraftValue& other) {
      if (choice <= 1 && other.rank() == (choice == 0 ? rank : wanted))
        other.SetRank(choice == 0 ? wanted : rank, size);
    });
    return true;
  }

  bool RepairSize(DraftValue* value) {
    IntList sizes = value->sizes();
    if (error_.expected.rfind('[', 0) == 0 && !random_.OneIn(3)) {
      sizes.clear();
      for (const double size : expected_) sizes.push_back(static_cast<int64_t>(size));
      value->SetSizes(sizes);
      return true;
    }
    if (sizes.empty()) return false;
    const size_t axis = BlamedAxis(sizes);
    const int64_t found = sizes[axis];
    auto wanted = static_cast<int64_t>(Wanted());
    if (error_.code == code::kNotMultiple || error_.code == code::kNotDivisible)
      wanted *= random_.Between(1, 2);
    const size_t choice = random_.Below(6);
    if (choice < 3) value->SetSize(axis, wanted);
    if (choice == 3) draft_.ReplaceSize(found, wanted);
    if (choice >= 4) draft_.ReplaceSize(wanted, found);
    for (size_t attr = 0; choice == 5 && attr < draft_.attrs.size(); ++attr) {
      if (As<int64_t>(space_.ValueOf(draft_, attr)) == wanted)
        mutator_.SetAttrElement(&draft_, attr, 0, AttrView(found));
    }
    return true;
  }

  /// The one that the message names, or else one with the size that was found.
  size_t BlamedAxis(const IntList& sizes) {
    const size_t named = error_.message.find("at axis ");
    const std::vector<double> axes =
        NumbersIn(named == std::string::npos ? "" : error_.message.substr(named));
    if (!axes.empty() && axes[0] >= 0 && axes[0] < static_cast<double>(sizes.size()))
      return static_cast<size_t>(axes[0]);
    const size_t start = random_.Below(sizes.size());
    for (size_t i = 0; i < sizes.size() && actual_.size() == 1; ++i) {
      if (static_cast<double>(sizes[(start + i) % sizes.size()]) == actual_[0])
        return (start + i) % sizes.size();
    }
    return start;
  }

  const CaseSpace& space_;
  Mutator& mutator_;
  Random& random_;
  const Diagnostic& error_;
  Draft& draft_;
  std::vector<double> expected_;
  std::vector<double> actual_;
  std::vector<double> indices_;  // in the subject
};

}  // namespace opvet::detail::cases
