// The forest's part of the model file. docs/model-file.md gives the layout.
#pragma once

#include <string>

#include "members/forest.hpp"
#include "model/bytes.hpp"
#include "rocwood/table.hpp"

namespace rocwood {

void put_forest(std::string& bytes, const Forest& forest);

/// Throws DataError unless every walk stays inside its tree, its row and its sets, and ends.
Forest read_forest(ByteReader& reader, const Schema& schema);

}  // namespace rocwood
