# Builds and runs main.cpp in the folder WORK, taking the source tree OPVET in the way WAY.
cmake_minimum_required(VERSION 3.25)
set(here ${CMAKE_CURRENT_LIST_DIR})

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ECHO STDOUT COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(configure source binary)
  run(${CMAKE_COMMAND} -S ${source} -B ${WORK}/${binary}
      -DCMAKE_PROJECT_TOP_LEVEL_INCLUDES=${here}/only_fmt.cmake ${ARGN})
endfunction()

function(build_host)
  configure(${here}/${WAY} host ${ARGN})
  run(${CMAKE_COMMAND} --build ${WORK}/host)
endfunction()

# Leaves opvet in WORK/moved, which is not where it was installed.
function(install_and_move)
  configure(${OPVET} opvet -DBUILD_TESTING=OFF -DOPVET_BUILD_EXAMPLES=OFF
            -DCMAKE_INSTALL_PREFIX=${WORK}/prefix)
  run(${CMAKE_COMMAND} --install ${WORK}/opvet)
  file(RENAME ${WORK}/prefix ${WORK}/moved)
  file(REMOVE_RECURSE ${WORK}/opvet)
endfunction()

function(by_find_package)
  install_and_move()
  build_host(-Dopvet_ROOT=${WORK}/moved -DVERSION=${VERSION})
  run(${WORK}/host/compiled_host)
endfunction()

function(by_fetch_content)
  # A repository of its own, since the source tree may have come from an archive.
  foreach(entry IN ITEMS CMakeLists.txt LICENSE cmake examples include src tests)
    file(COPY ${OPVET}/${entry} DESTINATION ${WORK}/origin)
  endforeach()
  # A git hook sets the first three, and the user's configuration may sign commits.
  set(git ${CMAKE_COMMAND} -E env --unset=GIT_DIR --unset=GIT_WORK_TREE --unset=GIT_INDEX_FILE
          GIT_CONFIG_GLOBAL=${WORK}/none ${GIT} -C ${WORK}/origin)
  run(${git} init --quiet)
  run(${git} add .)
  run(${git} -c user.name=test -c user.email=test@example.invalid commit --quiet -m opvet)
  run(${git} tag v${VERSION})
  build_host(-DURL=file://${WORK}/origin -DVERSION=${VERSION})

  file(GLOB_RECURSE libraries ${WORK}/host/*opvet_implementation.a)
  if(libraries)
    message(FATAL_ERROR "Nothing links opvet::compiled, but it was built: ${libraries}")
  endif()

  run(${CMAKE_COMMAND} --install ${WORK}/host --prefix ${WORK}/prefix)
  file(GLOB_RECURSE installed RELATIVE ${WORK}/prefix ${WORK}/prefix/*)
  if(NOT installed STREQUAL "bin/host")
    message(FATAL_ERROR "The host installed more than its own program: ${installed}")
  endif()
endfunction()

function(by_add_subdirectory)
  build_host(-DOPVET=${OPVET})
  run(${CMAKE_COMMAND} --install ${WORK}/host --prefix ${WORK}/prefix)
  if(EXISTS ${WORK}/prefix/share/doc/host/LICENSE OR NOT EXISTS ${WORK}/prefix/share/doc/opvet/LICENSE)
    message(FATAL_ERROR "opvet's licence is not in share/doc/opvet alone")
  endif()
  configure(${here}/${WAY}/downstream downstream -DCMAKE_PREFIX_PATH=${WORK}/prefix)
endfunction()

function(by_pkg_config)
  install_and_move()
  set(ENV{PKG_CONFIG_PATH}
      "${WORK}/moved/share/pkgconfig:$ENV{fmt_DIR}/../../pkgconfig:$ENV{PKG_CONFIG_PATH}")
  execute_process(COMMAND ${PKG_CONFIG} --cflags --libs "opvet = ${VERSION}"
                  OUTPUT_VARIABLE flags COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(flags UNIX_COMMAND "${flags}")
  file(MAKE_DIRECTORY ${WORK}/host)
  run($ENV{CXX} -std=c++17 ${here}/main.cpp ${flags} -Wl,-rpath,$ENV{fmt_DIR}/../..
      -o ${WORK}/host/host)
endfunction()

file(REMOVE_RECURSE ${WORK})
cmake_language(CALL by_${WAY})
run(${WORK}/host/host)
