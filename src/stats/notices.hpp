// The notes and warnings that a summary's own figures call for.
#pragma once

#include "rocwood/summary.hpp"

namespace rocwood {

/// Says why each undefined figure is so, and what could mislead. `weighted` says that the rows came
/// with weights.
void add_notices(Summary& summary, bool weighted);

}  // namespace rocwood
