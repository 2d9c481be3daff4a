// Attribute containers that are no map of variants, and parsing into a struct.
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "opvet/attrs.hpp"
#include "support/outcome.hpp"

namespace opvet::hosts_test {

/// Holds text, can only be asked by name, and makes each value on demand.
struct TextParams {
  std::map<std::string, std::string> text;
};

}  // namespace opvet::hosts_test

template <>
struct opvet::AttrSource<opvet::hosts_test::TextParams> {
  static std::optional<AttrValue> Find(const hosts_test::TextParams& params,
                                       const std::string& name, const AttrType& wanted) {
    const auto found = params.text.find(name);
    if (found == params.text.end()) return std::nullopt;
    if (wanted.kind == AttrKind::kString) return AttrValue(found->second + std::string(30, '!'));
    const double number = std::stod(found->second);
    return wanted.is_list ? AttrValue({number, number}) : AttrValue(number);
  }
};

namespace opvet::hosts_test {

enum class Mode { kFast, kExact };

struct PoolAttrs {
  int groups = 0;
  std::vector<int64_t> strides;
  std::optional<float> scale;
  std::string label = "unlabelled";
  Mode mode = Mode::kFast;
};

AttrParser<PoolAttrs> Parser() {
  AttrParser<PoolAttrs> parser("pool");
  parser.AddField("groups", &PoolAttrs::groups).SetDefault(1).GreaterThan(0);
  parser.AddField("strides", &PoolAttrs::strides).GreaterThan(0);
  parser.AddField("scale", &PoolAttrs::scale);
  parser.AddField("label", &PoolAttrs::label).Optional();
  parser.AddField("mode", &PoolAttrs::mode).SetDefault(Mode::kExact).InEnum({Mode::kExact});
  return parser;
}

TEST_CASE("a parser fills a struct") {
  const PoolAttrs attrs = Parser().Parse({{"strides", {2, 3}}}).OrThrow();
  CHECK(attrs.groups == 1);
  CHECK(attrs.strides == std::vector<int64_t>{2, 3});
  CHECK_FALSE(attrs.scale);
  CHECK(attrs.label == "unlabelled");
  CHECK(attrs.mode == Mode::kExact);
  CHECK(Outcome(Parser().Parse({{"mode", Mode::kFast}}).report()) ==
        "error[missing-attribute]: pool: attribute `strides` is missing, expected a list of "
        "integers\n"
        "error[not-in-enum]: pool: attribute `mode` is 0, expected 1");
}

TEST_CASE("a placeholder passes a check, but cannot be parsed") {
  const AttributeMap attrs{{"strides", AttrValue::Borrow(AttrView::Deferred())}};
  CHECK(Outcome(Parser().Validate(attrs)) == "ok");
  CHECK(
      Outcome(Parser().Parse(attrs).report()) ==
      "error[wrong-type]: pool: attribute `strides` is a placeholder, expected a list of integers");
}

TEST_CASE("a host may look values up by name and wanted kind") {
  const PoolAttrs attrs =
      Parser().Parse(TextParams{{{"strides", "2"}, {"scale", "0.5"}, {"label", "a"}}}).OrThrow();
  CHECK(attrs.strides == std::vector<int64_t>{2, 2});
  CHECK(attrs.scale == 0.5F);
  CHECK(attrs.label == "a" + std::string(30, '!'));
  CHECK(Outcome(Parser().Validate(TextParams{{{"strides", "1"}, {"groups", "1.5"}}})) ==
        "error[lossy-conversion]: pool: attribute `groups` is 1.5, expected an integer");
}

}  // namespace opvet::hosts_test
