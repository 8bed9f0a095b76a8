// How the classes of new rows relate to those that a model was trained on.
#pragma once

#include <optional>

#include "rocwood/table.hpp"

namespace rocwood {

/// Whether the classes are the same two the other way round; none if they are other classes.
std::optional<bool> are_swapped(const ClassLabels& these, const ClassLabels& those);

/// Throws DataError if `data` has the model's classes the other way round. Another label column
/// may ask the opposite question in the same words, so it passes.
void require_unswapped(const Schema& trained, const Dataset& data);

/// A summary keeps the model's spelling, so this says which of the given classes stood for the
/// model's, if they differ. It is a warning when one label has changed sides.
void notice_spelling(const ClassLabels& trained, const ClassLabels& given,
                     std::vector<Notice>& notices);

}  // namespace rocwood
