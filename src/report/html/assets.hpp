// The files of assets/, which the build embeds: see cmake/Embed.cmake.
#pragma once

#include <string_view>

namespace rocwood::report::html {

extern const std::string_view kTemplates;  ///< Every .html file.
extern const std::string_view kStyle;      ///< Every .css file.
extern const std::string_view kScript;     ///< Every .js file.

}  // namespace rocwood::report::html
