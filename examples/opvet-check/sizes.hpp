// The options --dim and --input.
#pragma once

#include <opvet/graph.hpp>
#include <string>
#include <vector>

namespace opvet_check {

/// Reads "NAME=N" or "NAME=LOW..HIGH" for each of `dims`, and "NAME=1x3x224x224" for each of
/// `inputs`.
opvet::Result<opvet::SizeOptions> ParseSizes(const std::vector<std::string>& dims,
                                             const std::vector<std::string>& inputs);

/// The errors of the options that name nothing in `inputs`, which are those of all the files.
opvet::Report FindUnused(opvet::SizeOptions sizes, const opvet::Graph& inputs);

}  // namespace opvet_check
