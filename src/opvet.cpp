// The one source file of opvet::compiled.
#include "opvet/implementation.hpp"
