// A result's notices in a front end's spelling.
#pragma once

#include <string>
#include <vector>

#include "base/notices.hpp"

namespace rocwood::report {

struct Wording {
  template <class Result>
  Wording(const Result& result, Spelling options)
      : spelling(std::move(options)),
        notices(notices_of(result)),
        notes(sentences(notices, Severity::kNote, spelling)),
        warnings(sentences(notices, Severity::kWarning, spelling)) {}

  [[nodiscard]] std::string of(const Notice& notice) const { return sentence(notice, spelling); }

  /// For advice that the result holds as text as well.
  [[nodiscard]] std::string of(const std::string& advice) const {
    for (const Notice& notice : notices) {
      if (notice.severity == Severity::kAdvice && sentence(notice) == advice) return of(notice);
    }
    return advice;
  }

  Spelling spelling;
  std::vector<Notice> notices;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

}  // namespace rocwood::report
