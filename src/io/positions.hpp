// Matching a model's features to a file's columns when one of the two has no names.
#pragma once

#include "io/table_file.hpp"

namespace rocwood::reading {

/// Whether the model was trained on columns without names, such as those of a matrix.
bool is_unnamed(const Schema& schema);

/// Gives a file with no header the names of the training file's columns, if it has all of them, or
/// all but the label, or only the features. Throws DataError if that leaves any doubt.
void name_as_in_training(TableFile& file, const Schema& schema, bool needs_label);

}  // namespace rocwood::reading
