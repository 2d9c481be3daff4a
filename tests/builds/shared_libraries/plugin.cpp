#include <cstdio>

#include "boundary.hpp"

namespace {

struct Lookalike {
  int nodes;
};

std::string CodeFrom(const opvet::AttributeMap& attrs) {
  try {
    CheckLoop(attrs);
    return "ok";
  } catch (const opvet::Error& error) {
    return error.report()[0].code;
  }
}

}  // namespace

[[gnu::visibility("default")]] void RunPlugin() {
  const opvet::Shape shape = MakeShape();
  const bool is_same = shape == opvet::Shape{"batch", opvet::Dim::Unknown(), 3};
  std::printf("shape %s, equal to ours: %d\n", shape.ToString().c_str(), is_same);
  std::printf("their subgraph: %d nodes\n", MakeAttrs().GetOr("body", Subgraph{0}).nodes);
  std::printf("our subgraph: %s\n", CodeFrom({{"body", Subgraph{1}}}).c_str());
  std::printf("an empty one: %s\n", CodeFrom({{"body", Subgraph{0}}}).c_str());
  std::printf("another type: %s\n", CodeFrom({{"body", Lookalike{1}}}).c_str());
}
