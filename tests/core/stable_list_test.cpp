#include "opvet/core/stable_list.hpp"

#include <doctest/doctest.h>

#include <numeric>

namespace stable_list_test {

TEST_CASE("a StableList keeps its elements in place and in order, and a copy may grow") {
  opvet::detail::StableList<size_t> list;
  CHECK(list.begin() == list.end());
  const size_t* first = &list.emplace_back(0U);
  for (size_t i = 1; i < 100; ++i) list.emplace_back(i);
  CHECK(first == &list.front());
  opvet::detail::StableList<size_t> copy = list;
  copy.emplace_back(100U);
  REQUIRE(copy.size() == 101);
  for (size_t i = 0; i < copy.size(); ++i) CHECK(copy[i] == i);
  CHECK(std::accumulate(list.begin(), list.end(), size_t{0}) == 4950);
}

}  // namespace stable_list_test
