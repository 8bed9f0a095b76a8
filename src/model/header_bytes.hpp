// The model file's header: all of a model but its forest, as one MessagePack map.
#pragma once

#include <string>
#include <string_view>

#include "model/parts.hpp"

namespace rocwood {

std::string header_bytes(const ModelParts& parts);

/// Throws DataError for anything that training could not have written.
void read_header(std::string_view bytes, ModelParts& parts);

}  // namespace rocwood
