// Makes drafts at random, and varies them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "opvet/ops/attr_sizes.hpp"
#include "opvet/shapes/pattern_sampler.hpp"
#include "opvet/testing/case_space.hpp"
#include "opvet/testing/hints.hpp"

namespace opvet::detail::cases {

class Mutator {
 public:
  Mutator(const CaseSpace& space, Random* random)
      : space_(space), random_(*random), words_(space.attrs().size()) {
    for (const Port& port : space.ports()) {
      alternatives_.push_back(AlternativesOf(port.pattern_text()));
      for (const double number : NumbersIn(port.pattern_text())) Learn(number);
    }
  }

  Random& random() const { return random_; }
  const std::vector<Terms>& alternatives(size_t port) const { return alternatives_[port]; }

  const std::vector<std::string>& words(size_t attr) const { return words_[attr]; }

  /// Remembers a number that the schema mentioned, or a string that an attribute may be.
  void Learn(double number) {
    constexpr size_t kRemembered = 6;
    if (number < 2 || number > kMaxTriedLength) return;
    const auto integer = static_cast<int64_t>(number);
    if (std::find(hints_.begin(), hints_.end(), integer) != hints_.end()) return;
    hints_.size() < kRemembered ? hints_.push_back(integer) : void(random_.Pick(hints_) = integer);
  }
  void Learn(size_t attr, const std::string& word) {
    std::vector<std::string>& words = words_[attr];
    if (std::find(words.begin(), words.end(), word) == words.end()) words.push_back(word);
  }

  /// Sizes that are all equal, and few optional parts, pass most often.
  Draft Fresh() {
    Draft draft{PlainValues(space_.attrs().size(), std::nullopt),
                std::vector<DraftValues>(space_.ports().size()),
                {}};
    const auto rank = static_cast<size_t>(random_.Between(1, 4));
    const int64_t size = random_.OneIn(4) ? 1 : random_.Between(2, 4);
    for (size_t port = 0; port < space_.ports().size(); ++port) {
      const Port& declared = space_.ports()[port];
      if (declared.is_optional && !random_.OneIn(4)) continue;
      SetLength(&draft, port, (std::max)(declared.group_size, size_t{1}));
      for (DraftValue& value : draft.ports[port]) {
        value.SetSizes({});
        value.SetRank(declared.reads_elements ? 1 : rank, size);
      }
    }
    for (size_t attr = 0; attr < space_.attrs().size(); ++attr) {
      if (space_.attrs()[attr].required && !IsSet(draft.attrs[attr]))
        draft.attrs[attr] = DrawValue(draft, attr);
    }
    FollowAttrs(&draft);
    FitPatterns(&draft);
    return draft;
  }

  void Mutate(Draft* draft) {
    const size_t ports = space_.ports().size();
    if (ports + space_.attrs().size() == 0) return;
    const bool is_port = ports > 0 && (space_.attrs().empty() || random_.OneIn(2));
    is_port ? MutatePort(draft, random_.Below(ports))
            : MutateAttr(draft, random_.Below(space_.attrs().size()));
  }

  /// Changes the shape of an input, if there is one.
  void MutateAnyShape(Draft* draft) {
    if (draft->ports.empty()) return;
    const size_t port = random_.Below(draft->ports.size());
    if (draft->ports[port].empty()) return;
    MutateShape(draft, &random_.Pick(draft->ports[port]));
    FitPatterns(draft, port);
  }

  void MutateAttr(Draft* draft, size_t attr) {
    const AttrDecl& decl = space_.attrs()[attr];
    const AttrValue& old = draft->attrs[attr];
    if (IsSet(old) && !decl.required && random_.OneIn(4)) return SetAttr(draft, attr, std::nullopt);
    if (old.size() == 0 || random_.OneIn(2)) return SetAttr(draft, attr, DrawValue(*draft, attr));
    const size_t index = random_.Below(old.size());
    SetAttrElement(draft, attr, index, DrawElement(attr));
  }

  void MutatePort(Draft* draft, size_t port) {
    const Port& declared = space_.ports()[port];
    DraftValues& values = draft->ports[port];
    if (values.empty() || ((declared.is_optional || declared.is_variadic) && random_.OneIn(6))) {
      const bool drops =
          !values.empty() && declared.is_optional && (!declared.is_variadic || random_.OneIn(3));
      const size_t length = declared.is_variadic ? declared.group_size + random_.Below(3) : 1;
      return SetLength(draft, port, drops ? 0 : length);
    }
    DraftValue& value = random_.Pick(values);
    if (!value.elements().empty() && random_.OneIn(2)) return MutateElements(&value);
    if (random_.OneIn(8)) {
      const auto [kind, dtype] = DrawType(declared.variable, /*prefers_common=*/false);
      return declared.is_heterogeneous ? value.SetType(kind, dtype)
                                       : SetVariable(draft, declared.variable, kind, dtype);
    }
    MutateShape(draft, &value);
    if (declared.pattern && !random_.OneIn(3)) FitPatterns(draft, port);
  }

  /// Lists and type variables follow, and so do the patterns that name it.
  void SetAttr(Draft* draft, size_t attr, AttrValue value) {
    if (value.kind() == AttrKind::kInt64 && !value.is_list() && !space_.IsCount(attr))
      Learn(value.number().real());
    draft->attrs[attr] = std::move(value);
    FollowAttrs(draft);
    if (IsIntegerKind(space_.attrs()[attr].type.kind)) FitPatterns(draft);
  }

  /// Does nothing if `element` is not of the attribute's type.
  void SetAttrElement(Draft* draft, size_t attr, size_t index, const AttrView& element) {
    const AttrType type = PlainType(space_.attrs()[attr]);
    AttrValue plain =
        HoldsObjects(space_.attrs()[attr]) ? std::nullopt : PlainElement(type, element);
    if (!IsSet(plain)) return;
    if (!type.is_list) return SetAttr(draft, attr, std::move(plain));
    PlainValues list = ElementsOf(type, space_.ValueOf(*draft, attr));
    if (index < list.size()) list[index] = std::move(plain);
    SetAttr(draft, attr, PlainList(type.kind, list));
  }

  void SetAttrLength(Draft* draft, size_t attr, size_t length) {
    if (HoldsObjects(space_.attrs()[attr])) return;
    const AttrType type = PlainType(space_.attrs()[attr]);
    PlainValues list = ElementsOf(type, space_.ValueOf(*draft, attr));
    const AttrValue filler = list.empty() ? DrawElement(attr) : list.back();
    if (!IsSet(filler)) return;
    list.resize(length, filler);
    SetAttr(draft, attr, PlainList(type.kind, list));
  }

  /// New values are like their neighbours, and the attribute that counts them follows.
  void SetLength(Draft* draft, size_t port, size_t length) {
    Resize(draft, port, length);
    if (const uint32_t attr = space_.CountingAttr(port); attr != kNotFound) {
      draft->attrs[attr] = PlainElement(space_.attrs()[attr].type, AttrView(length));
      FollowAttrs(draft);
    }
    FitPatterns(draft);
  }

  void SetVariable(Draft* draft, size_t variable, ValueKind kind, DType dtype) const {
    if (const uint32_t attr = space_.BindingAttr(variable); attr != kNotFound)
      draft->attrs[attr] = dtype;
    for (size_t port = 0; port < space_.ports().size(); ++port) {
      if (space_.ports()[port].variable != variable) continue;
      for (DraftValue& value : draft->ports[port]) value.SetType(kind, dtype);
    }
  }

  /// Redraws the shapes that do not fit their patterns. Those of `anchor` go first, so they stay if
  /// they can; or they are redrawn from `terms`.
  void FitPatterns(Draft* draft, size_t anchor = 0, const Terms* terms = nullptr) {
    const size_t count = space_.ports().size();
    const auto has_pattern = [](const Port& port) { return port.pattern != nullptr; };
    if (std::none_of(space_.ports().begin(), space_.ports().end(), has_pattern)) return;
    DimBindings dims;
    for (size_t attr = 0; attr < space_.attrs().size(); ++attr) {
      const AttrDecl& decl = space_.attrs()[attr];
      if (IsIntegerKind(decl.type.kind))
        BindAttrValue(decl.name, space_.ValueOf(*draft, attr), &dims);
    }
    const auto size = [this] { return DrawSize(); };
    for (size_t i = 0; i < count; ++i) {
      const size_t port = (anchor + i) % count;
      const Port& declared = space_.ports()[port];
      const Terms* chosen = i == 0 ? terms : nullptr;
      for (size_t j = 0; declared.pattern && j < draft->ports[port].size(); ++j) {
        DraftValue& value = draft->ports[port][j];
        if (DimBindings tried = dims;
            chosen == nullptr &&
            tried.Match("", value.spec().shape, declared.pattern->pattern).ok()) {
          dims = std::move(tried);
        } else if (const auto sizes =
                       PatternSampler(&random_, size)
                           .Sample(chosen != nullptr ? *chosen : random_.Pick(alternatives_[port]),
                                   &dims)) {
          value.SetSizes(*sizes);
        }
      }
    }
  }

  int64_t DrawSize() {
    if (hints_.empty() || !random_.OneIn(4)) return random_.Between(1, 6);
    const int64_t hint = random_.Pick(hints_);
    return hint * random_.Between(1, 2);
  }

  /// A value that the attribute's own checks accept; unset if none is known.
  AttrValue DrawValue(const Draft& draft, size_t attr) {
    const AttrType type = PlainType(space_.attrs()[attr]);
    if (HoldsObjects(space_.attrs()[attr])) return std::nullopt;
    AttrValue value = type.is_list ? DrawList(draft, attr) : DrawElement(attr);
    const PlainValues& good = space_.good_values(attr);
    const bool is_good = IsSet(value) && space_.Accepts(attr, value);
    if (good.empty() || (is_good && (space_.IsCount(attr) || !random_.OneIn(8)))) return value;
    return random_.Pick(good);
  }

 private:
  std::pair<ValueKind, DType> DrawType(size_t variable, bool prefers_common) {
    const HeapVector<TypeVariable::Container> kinds = space_.variables()[variable].Kinds();
    const auto& [kind, allowed] =
        prefers_common || !random_.OneIn(4) ? kinds[0] : random_.Pick(kinds);
    for (const DType dtype :
         {DType::kFloat32, DType::kInt64, DType::kFloat64, DType::kInt32, DType::kBool}) {
      if (allowed.contains(dtype) && (prefers_common || random_.OneIn(4))) return {kind, dtype};
    }
    const std::vector<DType> dtypes = CaseSpace::Makeable(allowed);
    return {kind, random_.Pick(dtypes)};
  }

  void Resize(Draft* draft, size_t port, size_t length) {
    DraftValues& values = draft->ports[port];
    if (length <= values.size())
      return void(values.erase(values.begin() + static_cast<std::ptrdiff_t>(length), values.end()));
    if (!values.empty()) return values.resize(length, DraftValue(values.back()));
    const Port& declared = space_.ports()[port];
    DraftValue value(declared.reads_elements);
    auto [kind, dtype] = DrawType(declared.variable, /*prefers_common=*/true);
    for (size_t other = 0; other < draft->ports.size(); ++other) {
      if (draft->ports[other].empty()) continue;
      const DraftValue& like = draft->ports[other][0];
      if (space_.ports()[other].variable == declared.variable && !declared.is_heterogeneous) {
        kind = like.spec().kind;
        dtype = like.spec().dtype;
      }
      if (value.rank() == 0 || random_.OneIn(2)) value.SetSizes(like.sizes());
    }
    value.SetType(kind, dtype);
    if (value.rank() > 0 && (declared.reads_elements || random_.OneIn(2))) value.SetRank(1, 1);
    values.resize(length, value);
  }

  /// Gives lists the lengths, and type variables the dtypes, that their attributes say.
  void FollowAttrs(Draft* draft) {
    for (size_t port = 0; port < space_.ports().size(); ++port) {
      const Port& declared = space_.ports()[port];
      if (const uint32_t attr = space_.CountingAttr(port); attr != kNotFound) {
        const int64_t length = As<int64_t>(space_.ValueOf(*draft, attr)).value_or(-1);
        if (length >= 0 && length <= kMaxTriedLength)
          Resize(draft, port, static_cast<size_t>(length));
      }
      const uint32_t attr = space_.BindingAttr(declared.variable);
      const std::optional<DType> dtype =
          attr != kNotFound ? As<DType>(space_.ValueOf(*draft, attr)) : std::nullopt;
      if (!dtype || declared.is_heterogeneous || !space_.Accepts(attr, AttrView(*dtype))) continue;
      for (DraftValue& value : draft->ports[port]) value.SetType(value.spec().kind, *dtype);
    }
  }

  void MutateShape(Draft* draft, DraftValue* value) {
    constexpr size_t kMaxDrawnRank = 5;
    const size_t rank = value->rank();
    const size_t choice = random_.Below(10);
    const int64_t size = random_.OneIn(16) ? 0 : DrawSize();
    if (rank > 0 && choice < 4) return value->SetSize(random_.Below(rank), size);
    if (rank > 0 && choice < 6)
      return draft->ReplaceSize(value->sizes()[random_.Below(rank)], size);
    if (choice == 6) {
      const DraftValues& others = random_.Pick(draft->ports);
      if (!others.empty()) return value->SetSizes(random_.Pick(others).sizes());
    }
    const size_t new_rank = random_.Below(kMaxDrawnRank + 1);
    if (choice != 7) return value->SetRank(new_rank, size);
    draft->ForEachValue([&](DraftValue& other) {
      if (other.rank() == rank) other.SetRank(new_rank, size);
    });
  }

  void MutateElements(DraftValue* value) {
    std::vector<double> elements = value->elements();
    const size_t choice = random_.Below(4);
    const double number = DrawNumber(value->spec().constant.reals() != nullptr);
    for (size_t i = 0; i < elements.size() && choice < 2; ++i)
      elements[i] = choice == 0 ? number : static_cast<double>(i);
    if (choice >= 2) random_.Pick(elements) = number;
    value->SetElements(std::move(elements));
  }

  double DrawNumber(bool is_real) {
    if (is_real && random_.OneIn(2)) return static_cast<double>(random_.Between(-2, 10)) / 4;
    return static_cast<double>(random_.OneIn(2) ? random_.Between(-3, 2) : DrawSize());
  }

  /// One value of the attribute's kind; unset if there is none.
  AttrValue DrawElement(size_t attr) {
    const AttrDecl& decl = space_.attrs()[attr];
    const AttrType type = PlainType(decl);
    const PlainValues& good = space_.good_values(attr);
    if (type.kind == AttrKind::kBool) return random_.OneIn(2);
    if (space_.IsCount(attr)) return PlainElement(type, AttrView(random_.Between(0, 4)));
    if (type.kind == AttrKind::kString && !words_[attr].empty()) return random_.Pick(words_[attr]);
    if (IsNumberKind(type.kind) && !IsEnum(decl)) {
      const double number = DrawNumber(!IsIntegerKind(type.kind));
      const auto whole = static_cast<int64_t>(number);
      return PlainElement(
          type, number == static_cast<double>(whole) ? AttrView(whole) : AttrView(number));
    }
    if (good.empty()) return std::nullopt;
    const AttrValue& value = random_.Pick(good);
    if (!type.is_list) return value;
    return value.size() == 0 ? std::nullopt
                             : PlainElement(type, value[random_.Below(value.size())]);
  }

  /// Its length is often that of an input's axes, or of those after the first two.
  AttrValue DrawList(const Draft& draft, size_t attr) {
    const AttrType type = PlainType(space_.attrs()[attr]);
    const size_t rank =
        draft.ports.empty() || draft.ports[0].empty() ? 2 : draft.ports[0][0].rank();
    const std::vector<size_t> lengths = {1, 2, rank, rank > 2 ? rank - 2 : 3, random_.Below(5)};
    const size_t length =
        type.length >= 0 ? static_cast<size_t>(type.length) : random_.Pick(lengths);
    const size_t choice = random_.Below(4);
    PlainValues list;
    for (size_t i = 0; i < length; ++i) {
      if (choice == 0 && IsIntegerKind(type.kind)) {
        list.push_back(PlainElement(type, AttrView(i)));
      } else {
        list.push_back(choice == 1 || i == 0 ? DrawElement(attr) : list[0]);
      }
      if (!IsSet(list.back())) return std::nullopt;
    }
    return PlainList(type.kind, list);
  }

  const CaseSpace& space_;
  Random& random_;
  std::vector<std::vector<Terms>> alternatives_;  // by port
  std::vector<int64_t> hints_;
  std::vector<std::vector<std::string>> words_;  // by attribute
};

}  // namespace opvet::detail::cases
