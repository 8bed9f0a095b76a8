# What every file of the project is compiled with.
add_library(rocwood_flags INTERFACE)
target_include_directories(rocwood_flags INTERFACE ${PROJECT_SOURCE_DIR}/include
                                                   ${PROJECT_SOURCE_DIR}/src)
# Fused multiply-adds round differently, and a model must not depend on the instruction set.
target_compile_options(rocwood_flags INTERFACE -ffp-contract=off -fno-semantic-interposition
                                               -Wall -Wextra -Wshadow)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees an overlap in "literal" + std::string where there is none.
  target_compile_options(rocwood_flags INTERFACE -Wno-restrict)
endif()
if(ROCWOOD_WERROR)
  target_compile_options(rocwood_flags INTERFACE -Werror)
endif()
if(ROCWOOD_SANITIZE)
  target_compile_options(rocwood_flags INTERFACE -fsanitize=${ROCWOOD_SANITIZE}
                                                 -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_link_options(rocwood_flags INTERFACE -fsanitize=${ROCWOOD_SANITIZE})
endif()
target_link_libraries(rocwood_flags INTERFACE fmt::fmt Threads::Threads)

# Builds src/NAME as the static library rocwood_NAME, which may use what follows its name.
function(rocwood_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  add_library(rocwood_${name} STATIC ${sources})
  target_link_libraries(rocwood_${name} PUBLIC rocwood_flags ${ARGN})
  set_property(GLOBAL APPEND PROPERTY ROCWOOD_OBJECTS $<TARGET_OBJECTS:rocwood_${name}>)
  # Under sanitizers, optimising the layers without hot loops takes longer than their tests do.
  if(ROCWOOD_SANITIZE AND NOT ROCWOOD_FUZZ AND NOT name MATCHES "^(base|data|io|stats|members|scoring)$")
    target_compile_options(rocwood_${name} PRIVATE -O0)
  endif()
  # Highway includes these files once for each instruction set, so they cannot share a unit.
  list(FILTER sources INCLUDE REGEX "_vector\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
