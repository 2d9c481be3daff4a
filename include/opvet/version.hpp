#pragma once

// CMake reads the project's version from these three lines.
#define OPVET_VERSION_MAJOR 0
#define OPVET_VERSION_MINOR 2
#define OPVET_VERSION_PATCH 0
