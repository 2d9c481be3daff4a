// Maps of variants other than std::variant, with the alternatives of Paddle's.
#include <boost/variant.hpp>
#include <boost/variant2/variant.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "opvet/attrs.hpp"
#include "support/allocations.hpp"
#include "support/outcome.hpp"

namespace host {

class BlockDesc;  // never defined
class Program;    // never defined

template <template <typename...> typename Variant, typename Blank>
using Attribute =
    Variant<Blank, int, float, std::string, std::vector<int>, std::vector<float>,
            std::vector<std::string>, bool, std::vector<bool>, BlockDesc*, int64_t,
            std::vector<BlockDesc*>, std::vector<int64_t>, double, std::shared_ptr<Program>>;

using Boost = Attribute<boost::variant, boost::blank>;
using Boost2 = Attribute<boost::variant2::variant, boost::variant2::monostate>;

struct Derived : Boost {
  using Boost::Boost;
  bool operator==(const Derived& other) const {
    return Boost::operator==(static_cast<const Boost&>(other));
  }
};

/// No template, and nothing but a `visit`, which like paddle::variant's is unconstrained.
struct Number {
  int value;
};

template <typename Visitor, typename... Variants>
decltype(auto) visit(Visitor&& visitor, Variants&&... variants) {
  return visitor(variants.value...);
}

}  // namespace host

namespace opvet::variants_test {

using host::BlockDesc;

TEST_CASE_TEMPLATE("any variant is read and written in place", Attribute, host::Boost, host::Boost2,
                   host::Derived) {
  using Map = std::unordered_map<std::string, Attribute>;
  OpAttrChecker op("while");
  op.AddAttrChecker<BlockDesc*>("body");
  op.AddAttrChecker<std::vector<BlockDesc*>>("branches").SetDefault({});
  op.AddAttrChecker<int64_t>("trips").GreaterThan(0);
  op.AddAttrChecker<std::string>("layout").SetDefault("NCHW").InEnum({"NCHW", "NHWC"});
  op.AddAttrChecker<std::vector<int>>("strides").SetDefault({1, 1}).GreaterThan(0);

  int storage = 0;
  auto* block = reinterpret_cast<BlockDesc*>(&storage);
  Map attrs = {{"body", block}, {"trips", 3}, {"layout", Attribute()}};
  CHECK(Outcome(op.Normalize(&attrs)) == "ok");
  CHECK(attrs == Map{{"body", block},
                     {"branches", std::vector<BlockDesc*>()},
                     {"trips", int64_t{3}},
                     {"layout", std::string("NCHW")},
                     {"strides", std::vector{1, 1}}});

  attrs["branches"] = Attribute(std::vector{block, block});
  bool ok = false;
  CHECK(support::CountAllocations([&] { ok = op.Validate(attrs).ok(); }) == 0);
  CHECK(ok);
  CHECK(op.Get<BlockDesc*>(attrs, "body").OrThrow() == block);

  Map bad = {{"body", block}, {"trips", Attribute()}, {"strides", std::vector{1, 0}}};
  const Map before = bad;
  CHECK(Outcome(op.Normalize(&bad)) ==
        "error[missing-attribute]: while: attribute `trips` is missing, expected an integer\n"
        "error[out-of-range]: while: attribute `strides[1]` is 0, expected > 0");
  CHECK(bad == before);
}

TEST_CASE("a free visit is enough to be read") {
  OpAttrChecker op("op");
  op.AddAttrChecker<int>("n").GreaterThan(0);
  CHECK(Outcome(op.Validate(std::map<std::string, host::Number>{{"n", {0}}})) ==
        "error[out-of-range]: op: attribute `n` is 0, expected > 0");
}

}  // namespace opvet::variants_test
