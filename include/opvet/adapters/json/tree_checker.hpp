// Makes a checker of a tree that was read from a file. It gives the verdicts and the errors of the
// checker that the tree came from, but passes whatever an opaque leaf would have judged.
#pragma once

#include <charconv>
#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>

#include "opvet/attrs/tree_judge.hpp"
#include "opvet/shapes/tensor_check.hpp"

namespace opvet::detail {

/// "cpu" or "cuda:1". The result borrows `text`.
inline std::optional<Device> ParseDevice(std::string_view text) {
  Device device{text.substr(0, text.find(':'))};
  if (device.type.empty() || device.type.size() > DeviceChecker::kMaxTypeBytes) return std::nullopt;
  if (device.type.size() == text.size()) return device;
  const char* last = text.data() + text.size();
  const auto [end, error] =
      std::from_chars(text.data() + device.type.size() + 1, last, device.index);
  if (error != std::errc() || end != last || device.index < 0) return std::nullopt;
  return device;
}

/// It takes an attribute's plain value, a size, or a tensor: whichever the tree is of.
class TreeChecker : public Builtin<TreeChecker> {
 public:
  explicit TreeChecker(CheckerTree tree)
      : tree_(std::make_shared<const CheckerTree>(std::move(tree))) {}

  CheckerTree ToTree() const { return *tree_; }

  Verdict Judge(const AttrView& value) const { return JudgeTree(*tree_, value); }
  Verdict Judge(const Dim& size) const {
    return size.is_known() ? Judge(AttrView(size.size())) : Verdict::kUnknown;
  }
  Verdict Judge(const AnyTensor& tensor) const {
    if (tree_->kind == CheckerTree::kOpaque) return Verdict::kUnknown;
    return WithTensorChecker<Verdict>([&](const auto& checker) { return checker.Judge(tensor); });
  }

  Report Explain(std::string_view subject, const Dim& size) const {
    return Explain(subject, AttrView(size.size()));
  }
  Report Explain(std::string_view subject, const AnyTensor& tensor) const {
    return WithTensorChecker<Report>(
        [&](const auto& checker) { return checker.Explain(subject, tensor); });
  }

  Report Explain(std::string_view subject, const AttrView& value) const {
    const bool is_string = value.kind() == AttrKind::kString && !value.is_list();
    switch (tree_->kind) {
      case CheckerTree::kAnd:
        return ExplainBoth(subject, value);
      case CheckerTree::kEach:
        return Each(Operand(0)).Explain(subject, value);
      case CheckerTree::kElementwise:
        return ExplainEachBound(subject, value);
      case CheckerTree::kSizeIs:
        return is_string ? SizeIs(Operand(0)).Explain(subject, value.string())
                         : SizeIs(Operand(0)).Explain(subject, value);
      case CheckerTree::kUnique:
      case CheckerTree::kSorted:
      case CheckerTree::kPermutation:
        return WithOrderChecker(tree_->kind, value, [&](const auto& checker, const auto& list) {
          return checker.Explain(subject, list);
        });
      case CheckerTree::kInEnum:
        if (is_string) return NotAChoice(subject, value.string(), *tree_);
        [[fallthrough]];
      default:
        return Expected(Code(), subject, value, Describe());
    }
  }

 private:
  explicit TreeChecker(std::shared_ptr<const CheckerTree> tree) : tree_(std::move(tree)) {}

  TreeChecker Operand(size_t index) const { return TreeChecker({tree_, &tree_->operands[index]}); }

  std::string_view Code() const {
    switch (tree_->kind) {
      case CheckerTree::kEqual:
        return code::kNotEqual;
      case CheckerTree::kMultipleOf:
        return code::kNotMultiple;
      case CheckerTree::kFinite:
        return code::kNotFinite;
      case CheckerTree::kInEnum:
        return code::kNotInEnum;
      case CheckerTree::kNonEmpty:
        return code::kWrongLength;
      default:
        return tree_->kind <= CheckerTree::kBetween ? code::kOutOfRange : code::kCheckFailed;
    }
  }

  Report ExplainBoth(std::string_view subject, const AttrView& value) const {
    Report report =
        Validate(subject, value, Operand(0)).Merge(Validate(subject, value, Operand(1)));
    const bool is_number = IsNumberKind(value.kind()) && !value.is_list();
    return is_number ? Expected(report[0].code, subject, value, Describe()) : report;
  }

  Report ExplainEachBound(std::string_view subject, const AttrView& list) const {
    OPVET_RETURN_IF_ERROR(Validate(subject, list, SizeIs(BoundsOfEach(*tree_).size())));
    ElementErrors errors;
    for (size_t i = 0; i < list.size(); ++i) {
      const TreeChecker checker(CheckOfElement(*tree_, i));
      if (!checker(list[i]))
        errors.Add([&] { return checker.Explain(Indexed(subject, i), list[i]); });
    }
    return errors.Finish();
  }

  template <typename Answer, typename Use>
  Answer WithTensorChecker(const Use& use) const {
    const auto integer = [this] { return *tree_->operands[0].number.To<int64_t>(); };
    switch (tree_->kind) {
      case CheckerTree::kAlignedTo:
        return use(AlignedTo(integer()));
      case CheckerTree::kOnDevice:
        return use(OnDevice(*ParseDevice(tree_->operands[0].text)));
      case CheckerTree::kStrideIs:
        return use(StrideIs(integer(), Operand(1)));
      case CheckerTree::kElementCountIs:
        return use(ElementCountIs(Operand(0)));
      case CheckerTree::kAnd:
        return use(Operand(0) && Operand(1));
      case CheckerTree::kOr:
        return use(Operand(0) || Operand(1));
      case CheckerTree::kNot:
        return use(!Operand(0));
      default:
        return use(Contiguous());
    }
  }

  std::shared_ptr<const CheckerTree> tree_;
};

}  // namespace opvet::detail
