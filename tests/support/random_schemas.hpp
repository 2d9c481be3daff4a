// Schemas without lambdas, drawn from a few variants of each of their parts. Two that differ in a
// part or two are versions of one op.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "opvet/core/random.hpp"
#include "opvet/ops.hpp"

namespace support {

enum class Pad { kSame, kValid, kFull };

class SchemaPlan {
 public:
  explicit SchemaPlan(opvet::detail::Random* random) {
    for (size_t& choice : choices_) choice = random->Below(kVariants);
  }

  SchemaPlan Changed(opvet::detail::Random* random) const {
    SchemaPlan plan = *this;
    const size_t part = random->Below(choices_.size());
    plan.choices_[part] = random->Below(kVariants);
    return plan;
  }

  opvet::OpSchema Build() const {
    opvet::OpSchema op("op");
    next_ = 0;
    AddPorts(&op);
    AddNumbers(&op);
    AddList(&op);
    AddChoices(&op);
    return op;
  }

 private:
  static constexpr size_t kVariants = 5040;  // a multiple of every count

  size_t Choose(size_t count) const { return choices_.at(next_++) % count; }

  template <typename T>
  T Choose(const std::vector<T>& variants) const {
    return variants[Choose(variants.size())];
  }

  void AddPorts(opvet::OpSchema* op) const {
    using opvet::DType;
    using Texts = std::vector<const char*>;
    op->AddTypeVar("T", Choose<opvet::DTypeSet>({DType::kFloat32,
                                                 {DType::kFloat16, DType::kFloat32},
                                                 opvet::kIndexTypes | DType::kFloat32}));
    op->AddTypeVar(
        "U", Choose<opvet::DTypeSet>({DType::kFloat32, opvet::kIndexTypes | DType::kFloat32}));
    auto x = op->AddInput(
        "x", "T",
        Choose(Texts{"...", "*b n", "m n", "_ n", "n n", "n | m n", "*b 2*n", "m k", "#m n"}));
    const size_t count = Choose(5);
    if (count == 0) x.Must(opvet::ElementCountIs(opvet::AtMost(64)));
    if (count == 1) x.Must(opvet::ElementCountIs(opvet::AtMost(32) && opvet::MultipleOf(2)));
    const char* type = Choose(Texts{"T", "U"});
    auto w =
        op->AddInput("w", type, Choose(Texts{"n", "_", "...", "#n", "n k", "n+1", "() | n", "*b"}));
    if (Choose(2) == 0) w.Optional();
    const size_t list = Choose(6);
    const char* pattern = Choose(Texts{"_", "n", "_ n", "..."});
    if (list < 4) {
      auto rest = op->AddInput("rest", "U", pattern).Variadic(list % 3);
      if (list == 3) rest.Heterogeneous();
    }
    type = Choose(Texts{"T", "T", "U"});
    op->AddOutput("y", type, Choose(Texts{"...", "n", "_ n", "n k"}));
  }

  void AddNumbers(opvet::OpSchema* op) const {
    auto& k = op->AddAttr<int>("k");
    switch (Choose(7)) {
      case 0:
        k.AtLeast(1);
        break;
      case 1:
        k.GreaterThan(0).AtMost(8);
        break;
      case 2:
        k.Between(0, 16);
        break;
      case 3:
        k.Must(opvet::MultipleOf(2) && opvet::AtLeast(2));
        break;
      case 4:
        k.InEnum({2, 4, 8});
        break;
      case 5:
        k.Must(opvet::Between(2, 4) || (opvet::AtLeast(8) && !opvet::MultipleOf(3)));
        break;
      default:
        break;
    }
    if (const size_t fallback = Choose(3); fallback > 0)
      k.SetDefault(static_cast<int>(2 * fallback));

    auto& eps = op->AddAttr<float>("eps").Optional();
    switch (Choose(6)) {
      case 0:
        eps.GreaterThan(0);
        break;
      case 1:
        eps.AtLeast(0).LessThan(1);
        break;
      case 2:
        eps.Between(0, 0.1);
        break;
      case 3:
        eps.Must(opvet::Finite());
        break;
      case 4:
        eps.Must(!opvet::LessThan(1e-5F));
        break;
      default:
        break;
    }
  }

  void AddList(opvet::OpSchema* op) const {
    auto& axes = op->AddAttr<std::vector<int64_t>>("axes").Optional();
    switch (Choose(6)) {
      case 0:
        axes.Must(opvet::SizeIs(2));
        break;
      case 1:
        axes.Must(opvet::NonEmpty());
        break;
      case 2:
        axes.Must(opvet::SizeIs(1) || opvet::SizeIs(2));
        break;
      case 3:
        axes.Must(opvet::SizeIs(opvet::AtMost(4)));
        break;
      default:
        break;
    }
    switch (Choose(8)) {
      case 0:
        axes.AtLeast(0);
        break;
      case 1:
        axes.Between(-4, 4);
        break;
      case 2:
        axes.AtLeast(std::vector<int64_t>{1, 0});
        break;
      case 3:
        axes.Must(opvet::Unique());
        break;
      case 4:
        axes.Must(opvet::IsPermutation());
        break;
      case 5:
        axes.Must(opvet::Sorted() && opvet::Each(opvet::GreaterThan(0)));
        break;
      default:
        break;
    }
  }

  void AddChoices(opvet::OpSchema* op) const {
    auto& mode = op->AddAttr<std::string>("mode").Optional();
    switch (Choose(5)) {
      case 0:
        mode.InEnum({"sum", "max"});
        break;
      case 1:
        mode.InEnum({"sum", "max", "mean"});
        break;
      case 2:
        mode.Must(opvet::NonEmpty());
        break;
      case 3:
        mode.Must(opvet::SizeIs(3) && !opvet::EqualTo("min"));
        break;
      default:
        break;
    }
    auto& pad = op->AddAttr<Pad>("pad").EnumNames(
        {{"SAME", Pad::kSame}, {"VALID", Pad::kValid}, {"FULL", Pad::kFull}});
    if (Choose(2) == 0) pad.InEnum({Pad::kSame, Pad::kValid});
    Choose(2) == 0 ? pad.Optional() : pad.SetDefault(Pad::kValid);
    const size_t rule = Choose(4);
    if (rule == 0) op->attrs().MutuallyExclusive({"eps", "mode"});
    if (rule == 1) op->attrs().AllOrNone({"eps", "mode"});
    if (Choose(4) == 0) op->attrs().AllowUnknown();
    if (Choose(4) == 0) op->attrs().Strict();
  }

  std::array<size_t, 22> choices_{};
  mutable size_t next_ = 0;
};

}  // namespace support
