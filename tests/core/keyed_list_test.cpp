#include "opvet/core/keyed_list.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

namespace opvet::keyed_list_test {

TEST_CASE("a keyed list finds the first item of a key, as a linear search does") {
  std::mt19937 random(5);
  detail::KeyedList<std::string> list;
  std::vector<std::string> plain;
  for (int round = 0; round < 2000; ++round) {
    const std::string key = std::to_string(random() % 100);
    const auto found = std::find(plain.begin(), plain.end(), key);
    REQUIRE(list.PositionOf(key) ==
            (found == plain.end() ? detail::kNotFound : found - plain.begin()));
    if (random() % 40 == 0) {
      const auto is_lower = [&key](const std::string& item) { return item < key; };
      list.EraseIf(is_lower);
      plain.erase(std::remove_if(plain.begin(), plain.end(), is_lower), plain.end());
    } else if (random() % 2 == 0) {
      REQUIRE(list.AddIsNew(key) == (found == plain.end()));
      plain.push_back(key);
    } else {
      plain.push_back(list.Add(key));
    }
  }
}

}  // namespace opvet::keyed_list_test
