rocwood_layer(base hwy::hwy hwy::hwy_contrib)
rocwood_layer(spec rocwood_base)
rocwood_layer(data rocwood_base FastFloat::fast_float utf8proc)
rocwood_layer(io rocwood_data Iconv::Iconv ZLIB::ZLIB)
rocwood_layer(stats rocwood_base Boost::headers)
rocwood_layer(members rocwood_data rocwood_stats)
rocwood_layer(scoring rocwood_members)
rocwood_layer(model rocwood_spec rocwood_scoring nlohmann_json::nlohmann_json ZLIB::ZLIB
              xxHash::headers)
rocwood_layer(monitor rocwood_model rocwood_io)
rocwood_layer(tune rocwood_model)
rocwood_layer(compare rocwood_model)
rocwood_layer(study rocwood_model)
rocwood_layer(distributed rocwood_model)
rocwood_layer(report rocwood_base nlohmann_json::nlohmann_json)
rocwood_embed(rocwood_report ${CMAKE_CURRENT_SOURCE_DIR}/report/html/assets)
# Options and views take milliseconds, so optimising them further would only slow the build.
if(NOT ROCWOOD_SANITIZE)
  foreach(layer spec report)
    target_compile_options(rocwood_${layer} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
  endforeach()
endif()

# Every layer, statically: for the program and the Python module.
add_library(rocwood_layers INTERFACE)
target_link_libraries(rocwood_layers INTERFACE rocwood_report rocwood_compare rocwood_distributed
                                               rocwood_monitor rocwood_study rocwood_tune)

set_source_files_properties(base/version.cpp PROPERTIES COMPILE_DEFINITIONS
                                                        ROCWOOD_VERSION="${PROJECT_VERSION}")
