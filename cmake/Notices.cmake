# The install component "notices": the copyright notice of each library that is compiled into the
# Python package, or that auditwheel copies into it. A wheel holds them in its metadata.
if(SKBUILD)
  set(notices_place DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
else()
  set(notices_place EXCLUDE_FROM_ALL DESTINATION licenses)
endif()

function(rocwood_install_notice name)
  install(FILES ${ARGN} ${notices_place}/${name} COMPONENT notices)
endfunction()

# The notice comes with the fetched sources, or else with the system's package.
function(rocwood_notice name debian_package)
  FetchContent_GetProperties(${name} SOURCE_DIR fetched)
  if(fetched)
    file(GLOB files ${fetched}/LICENSE*)
  else()
    find_file(ROCWOOD_NOTICE_${name} share/doc/${debian_package}/copyright
              PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH})
    set(files ${ROCWOOD_NOTICE_${name}})
  endif()
  if(NOT files)
    message(WARNING "A wheel will lack the copyright notice of ${name}. Before you give one to "
                    "others, set ROCWOOD_NOTICE_${name} to the path of that library's licence.")
    return()
  endif()
  if(NOT fetched)
    # Debian refers to the commonest licences, and keeps their text elsewhere.
    file(READ ${files} text)
    string(REGEX MATCHALL "/usr/share/common-licenses/[-.A-Za-z0-9]*[A-Za-z0-9]" common "${text}")
    list(APPEND files ${common})
    list(REMOVE_DUPLICATES files)
  endif()
  rocwood_install_notice(${name} ${files})
endfunction()

# Dependencies.cmake names each library and its package where it would fetch the library.
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake fetches REGEX "^ +rocwood_fetch\\(")
list(FILTER fetches EXCLUDE REGEX googletest)
foreach(fetch IN LISTS fetches)
  # libboost-dev is empty, and only depends on the package of one version.
  string(REPLACE libboost- libboost${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}- fetch "${fetch}")
  string(REGEX MATCH "\\(([^ ]+) .* ([^ ]+)\\)" call "${fetch}")
  rocwood_notice(${CMAKE_MATCH_1} ${CMAKE_MATCH_2})
endforeach()

file(GLOB nanobind_notice ${NB_DIR}/../nanobind-*.dist-info/licenses/LICENSE)
rocwood_install_notice(nanobind ${nanobind_notice})

# nanobind's package has a copy of robin-map, whose notice is only at the top of its headers.
file(READ ${NB_DIR}/ext/robin_map/include/tsl/robin_map.h robin_map)
string(REGEX REPLACE "\n#ifndef.*" "\n" robin_map "${robin_map}")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/robin_map/LICENSE "${robin_map}")
rocwood_install_notice(robin_map ${CMAKE_CURRENT_BINARY_DIR}/robin_map/LICENSE)
