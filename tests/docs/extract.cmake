# Turns the Markdown file PAGE into the program STEM.cpp, and what it must print into STEM.txt.
#
#   ```cpp              statements of main(), in the page's order and in one scope
#   ```cpp file-scope   includes and declarations; a page that has its own main() has only these
#   ```text output      what the code prints
#
# A line "<!-- Needs: <package>... -->" names the page's optional packages.
file(READ ${PAGE} rest)
set(declarations "")
set(statements "")
set(output "")
while(rest MATCHES "\n```([a-z][a-z -]*)\n")
  set(kind "${CMAKE_MATCH_1}")
  string(FIND "${rest}" "${CMAKE_MATCH_0}" start)
  string(LENGTH "${CMAKE_MATCH_0}" length)
  math(EXPR start "${start} + ${length}")
  string(SUBSTRING "${rest}" ${start} -1 rest)
  string(FIND "${rest}" "\n```\n" end)
  string(SUBSTRING "${rest}" 0 ${end} block)
  if(kind STREQUAL "cpp")
    string(APPEND statements "${block}\n")
  elseif(kind STREQUAL "cpp file-scope")
    string(APPEND declarations "${block}\n")
  elseif(kind STREQUAL "text output")
    string(APPEND output "${block}\n")
  elseif(kind MATCHES "^cpp")
    message(FATAL_ERROR "${PAGE}: unknown kind of block `${kind}`")
  endif()
endwhile()

if(NOT declarations MATCHES "int main\\(")
  string(PREPEND declarations "#include <iostream>\n#include <opvet/opvet.hpp>\n")
  string(APPEND declarations "int main() {\n${statements}}\n")
elseif(statements)
  message(FATAL_ERROR "${PAGE} has both a main() and loose statements")
endif()
file(WRITE ${STEM}.cpp "${declarations}")
file(WRITE ${STEM}.txt "${output}")
