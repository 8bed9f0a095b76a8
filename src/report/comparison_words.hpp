// What a comparison found, in sentences and tables, for the text and the HTML alike.
#pragma once

#include "report/study_words.hpp"
#include "rocwood/compare.hpp"

namespace rocwood::report {

StudyAccount account_of(const Comparison& comparison);

}  // namespace rocwood::report
