#include <opvet/core.hpp>

// Formats a message, so that fmt must be linked too.
int main() {
  const opvet::Report report = opvet::Fail("my-code", "bias", "is empty");
  return report.ToString() == "error[my-code]: `bias` is empty" ? 0 : 1;
}
