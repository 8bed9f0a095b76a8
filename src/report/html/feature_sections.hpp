// The parts of a summary's page that tell what the features do. Each is empty without its figures.
#pragma once

#include "report/html/markup.hpp"
#include "report/wording.hpp"
#include "rocwood/summary.hpp"

namespace rocwood::report::html {

Markup importance_section(const Summary& summary, const Wording& wording);
Markup response_section(const Summary& summary);
Markup driver_section(const Summary& summary);

}  // namespace rocwood::report::html
