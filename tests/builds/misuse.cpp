// Code that must not compile. Each statement gives one error, which holds the text of its comment.
#include <array>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "opvet/opvet.hpp"

struct Unadapted {};

struct Undescribed : opvet::Checker {
  bool operator()(int n) const { return n > 0; }
};

struct ReadOnlyMap {};

template <>
struct opvet::AttrSource<ReadOnlyMap> {
  template <typename Visit>
  static void ForEach(const ReadOnlyMap& /*map*/, Visit&& /*visit*/) {}
};

struct Names {
  std::string operator[](size_t index) const;
  const std::string* begin() const;
  size_t size() const;
};

struct TensorsOnDemand {
  struct Iterator {
    opvet::TensorSpec operator*() const;
    Iterator& operator++();
    bool operator!=(const Iterator& other) const;
  };

  Iterator begin() const;
  Iterator end() const;
};

struct MapOnDemand {
  using key_type = std::string;
  using mapped_type = std::variant<std::string>;
  struct Iterator {
    std::pair<key_type, mapped_type> operator*() const;
    bool operator!=(Iterator other) const;
    void operator++();
  };
  Iterator begin() const;
  Iterator end() const;
};

struct Borrowing {
  std::vector<std::string_view> modes;
};

void Misuse(opvet::OpAttrChecker& op, opvet::AttributeMap& attrs, ReadOnlyMap& read_only,
            opvet::ArgChecker& args, opvet::OpSchema& schema, const std::vector<int>& list) {
  // opvet: this is a bool, not a checker; `lambda && lambda` is just `true`, so wrap each lambda in
  // opvet::Satisfies
  op.AddAttrChecker<int>("n").Must([](int n) { return n > 0; } && [](int n) { return n < 9; });

  // opvet: not a checker; wrap a lambda in opvet::Satisfies, or derive from opvet::Checker
  op.AddAttrChecker<int>("n").Must([](int n) { return n > 0; });

  // opvet: a checker needs `std::string Describe() const`
  opvet::Validate("n", 1, Undescribed());

  // opvet: this checker takes one value; for a list, wrap it in opvet::Each
  opvet::Validate("strides", list, opvet::GreaterThan(0));

  // opvet: the value and the checker's bound are of different kinds
  opvet::Validate("layout", std::string(), opvet::GreaterThan(0));

  // opvet: MultipleOf takes one number; for a list, wrap it in opvet::Each
  opvet::Validate("strides", list, opvet::MultipleOf(2));

  // opvet: MultipleOf takes an integer or a Dim
  opvet::Validate("n", 1, opvet::MultipleOf(0.5));

  // opvet: Finite takes one number; for a list, wrap it in opvet::Each
  opvet::Validate("scales", list, opvet::Finite());

  // opvet: this checker takes a list, and the value is not one
  opvet::Validate("n", 1, opvet::Each(opvet::GreaterThan(0)));

  // opvet: the predicate's parameter cannot hold this value; for the elements of a list, wrap the
  // checker in opvet::Each
  opvet::Validate("strides", list, opvet::Satisfies([](int n) { return n > 0; }, "positive"));

  // opvet: this default is not of the attribute's kind; pass a value of the declared type
  op.AddAttrChecker<bool>("fused").SetDefault("false");

  // opvet: this default is not of the attribute's kind; pass a value of the declared type
  op.AddAttrChecker<int>("groups").SetDefault(0.5);

  // opvet: this default is not of the attribute's kind; pass a value of the declared type
  op.AddAttrChecker<std::string>("layout").SetDefault(0);

  // opvet: a custom checker returns bool, opvet::Report or nothing
  op.AddAttrChecker<int>("n").AddCustomChecker([](int n) { return n % 2; });

  // opvet: threads may share a checker, so its function cannot be `mutable`; capture by reference
  // what it changes
  op.AddAttrChecker<int>("n").AddCustomChecker([last = 0](int n) mutable { return n > last++; });

  // opvet: threads may share a checker, so its function cannot be `mutable`; capture by reference
  // what it changes
  opvet::Validate("n", 1,
                  opvet::Satisfies([last = 0](int n) mutable { return n > last++; }, "new"));

  // opvet: this function is `mutable`, or lacks the signature that is asked for
  op.AddRule({"n"}, [](const opvet::AttrValues&) { return true; });

  // opvet: a list attribute's type must own its elements; use std::vector, std::array or
  // opvet::IntList
  attrs.Find<opvet::IntView>("strides");

  // opvet: AllowSingle is for an attribute that is a list
  op.AddAttrChecker<int>("n").AllowSingle(2);

  // opvet: EnumNames and EnumCodes are for an attribute that is an enum or a DType
  op.AddAttrChecker<int>("n").EnumNames({{"one", 1}});

  // deleted
  opvet::Catching([](int) {});

  // opvet: not an attribute map; specialise opvet::AttrSource for this type
  op.Validate(Unadapted());

  // opvet: this map is read-only; call Validate, or give its opvet::AttrSource a Set
  op.Normalize(&read_only);

  // opvet: this list makes its elements on demand, so a view of it would dangle; pass it as an
  // opvet::AttrValue, or copy it into a std::vector
  opvet::AttrView{Names()};

  // opvet: this map makes its values on demand, so a view of one would dangle; copy it into a
  // std::map
  op.Validate(MapOnDemand());

  // opvet: a string_view would outlive the attributes that it points into; use std::string
  op.Get<std::string_view>({{"mode", "nearest"}}, "mode");

  // opvet: a string_view would outlive the attributes that it points into; use std::string
  opvet::AttrParser<Borrowing>().AddField("modes", &Borrowing::modes);

  // opvet: a string_view would outlive the attributes that it points into; use std::string
  opvet::AttributeMap().Find<std::deque<std::string_view>>("modes");

  // ThePatternIsMalformed
  constexpr opvet::Pattern kPattern("b (h*d");

  // opvet: not a tensor; specialise opvet::TensorSource for this type
  args.Tensor("x", Unadapted(), opvet::DType::kFloat32, "n");

  // opvet: this checker takes a tensor; specialise opvet::TensorSource for its type
  args.Value("n", 1, opvet::Contiguous());

  // opvet: Where may keep its checker, which must be copyable
  args.Where("n",
             opvet::Satisfies([limit = std::make_unique<int>(4)](int64_t n) { return n < *limit; },
                              "small"));

  // opvet: this list makes its tensors on demand; copy it into a std::vector
  static_cast<void>(schema.Validate({{"xs", TensorsOnDemand()}}));

  // opvet: Sizes gives integers; use Get for a Dim
  args.Sizes<float>("n");

  // opvet: this function is `mutable`, or lacks the signature that is asked for
  schema.SetShapeRule([calls = 0](opvet::ShapeContext&) mutable { ++calls; });

  // opvet: a shape rule returns nothing, a Report, a Shape or a Result<Shape>
  schema.SetShapeRule([](opvet::ShapeContext&) { return true; });

  // opvet: to check its values, give this type's opvet::TensorSource a `data`
  opvet::ValidateFinite("x", opvet::TensorSpec());

  // deleted
  opvet::Report().OrThrow();

  // deleted
  opvet::Result<int>(1).OrThrow();

  // deleted
  op.Check(&attrs);
}
