#include <cstdio>

#include "common.hpp"

int main() {
  opvet::AttributeMap attrs{{"groups", 0}};
  const opvet::Report report = NormalizeWithoutExceptions(&attrs);
  std::printf("returned: %s\n", report.ToString().c_str());
  try {
    report.OrThrow();
  } catch (const opvet::Error& error) {
    std::printf("OrThrow: %s\n", error.what());
  }
  try {
    DeclareConv().Check(&attrs);
  } catch (const opvet::Error& error) {
    std::printf("Check: %s\n", error.what());
  }
}
