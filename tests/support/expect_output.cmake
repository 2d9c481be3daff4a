# Runs PROGRAM, which must succeed and print exactly the file EXPECTED.
execute_process(COMMAND ${PROGRAM} OUTPUT_VARIABLE actual COMMAND_ERROR_IS_FATAL ANY)
file(READ ${EXPECTED} expected)
if(NOT actual STREQUAL expected)
  message(NOTICE "--- expected\n${expected}--- printed\n${actual}---")
  message(FATAL_ERROR "${PROGRAM} printed something else")
endif()
