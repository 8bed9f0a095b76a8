// Which of two labels says that the thing to detect is there.
#pragma once

#include <string_view>

namespace rocwood::reading {

/// Whether `negative` is the usual opposite of `positive`: N of Y, or not fire of fire.
bool is_opposite(std::string_view negative, std::string_view positive);

/// Whether a label has a word such as no or negative, whatever the other label is.
bool is_negation(std::string_view label);

}  // namespace rocwood::reading
