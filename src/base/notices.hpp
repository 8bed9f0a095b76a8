// A result holds its notices, and their sentences as `notes` and `warnings`. The library adds only
// to the notices, and calls publish() before it hands the result over.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "rocwood/notice.hpp"

namespace rocwood {

/// A sentence that has no entry in the catalogue: a program's own, or one saved in format 1.
Notice text_notice(Severity severity, std::string text);

/// Drops repeats, and makes one notice with a count of any code that more than three have.
std::vector<Notice> condensed(std::span<const Notice> notices);

std::vector<std::string> sentences(std::span<const Notice> notices, Severity severity,
                                   const Spelling& spelling = {});

template <class Result>
void publish(Result& result) {
  result.notices = condensed(result.notices);
  result.notes = sentences(result.notices, Severity::kNote);
  result.warnings = sentences(result.notices, Severity::kWarning);
}

std::vector<Notice> notices_behind(std::span<const std::string> notes,
                                   std::span<const std::string> warnings,
                                   std::span<const Notice> known);

/// The notices of a result that a program has had, and so may have added sentences to, or taken
/// some from.
template <class Result>
std::vector<Notice> notices_of(const Result& result) {
  return notices_behind(result.notes, result.warnings, result.notices);
}

inline void prepend(std::vector<Notice>& notices, std::span<const Notice> earlier) {
  notices.insert(notices.begin(), earlier.begin(), earlier.end());
}

inline void append(std::vector<Notice>& notices, std::span<const Notice> later) {
  notices.insert(notices.end(), later.begin(), later.end());
}

}  // namespace rocwood
