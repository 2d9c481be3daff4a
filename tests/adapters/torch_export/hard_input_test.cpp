#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "verdict.hpp"

namespace support::pt2::hard_input_test {

ProgramJson OfRank(size_t rank) {
  const Json meta = Meta(std::vector<int64_t>(rank, 1));
  return ProgramJson(GraphJson().Input("x", meta).Output("x"));
}

TEST_CASE("A shape past the limit is refused once, and not copied for each mention") {
  CHECK(Verdict(OfRank(64)) == "ok");
  CHECK(Verdict(OfRank(65)) ==
        "error[limit-exceeded]: value `x` has a list of 65 items at "
        "`graph_module.graph.tensor_values.x.sizes`, expected at most 64");
  CHECK(Parse(OfRank(65))->graph.inputs()[0].spec.ToString() == "float32 [...]");
}

}  // namespace support::pt2::hard_input_test
