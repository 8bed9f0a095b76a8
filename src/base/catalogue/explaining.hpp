// Notices about explaining a model's scores.
#pragma once

#include "base/catalogue/entry.hpp"

namespace rocwood::msg {

DATA_ERROR(needs_background, (),
           "the model is of format 1, which kept no count of the training rows in its leaves; give "
           "{--background} with rows like those of training, or train it again");
DATA_ERROR(explanation_too_large, (rows, features, shortage),
           "the values of {rows#row} for the {features#feature} that the model reads {shortage}; "
           "explain fewer rows at a time, or ask only for their reasons");
DATA_ERROR(empty_background, (), "{--background} has no rows; give rows like those of training");
DATA_ERROR(no_rows_for_responses, (), "there is no row to draw response curves from");
DATA_ERROR(no_such_response, (feature, features),
           "{feature} is not a feature that the model reads[, which are {features}]");

}  // namespace rocwood::msg
