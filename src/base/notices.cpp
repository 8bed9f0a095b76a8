#include "base/notices.hpp"

#include <unordered_map>
#include <unordered_set>

#include "rocwood/error.hpp"

namespace rocwood {
namespace {

constexpr std::string_view kTextCode = "text";
/// Up to so many notices of one code stay apart, as those about the two classes should.
constexpr std::uint64_t kMostApart = 3;

}  // namespace

Notice text_notice(Severity severity, std::string text) {
  return {std::string(kTextCode), severity, {{"text", std::move(text)}}, 1, "{text:raw}"};
}

Error::Error(Notice notice)
    : std::runtime_error(sentence(notice)), notice_(std::make_shared<Notice>(std::move(notice))) {}

Error::Error(const std::string& message) : Error(text_notice(Severity::kError, message)) {}

Interrupted::Interrupted() : Error(Notice{"interrupted", Severity::kError, {}, 1, "interrupted"}) {}

std::vector<Notice> condensed(std::span<const Notice> notices) {
  std::vector<const Notice*> distinct;
  std::unordered_set<std::string> said;
  std::unordered_map<std::string_view, std::uint64_t> counts;
  for (const Notice& notice : notices) {
    if (!said.insert(sentence(notice)).second) continue;
    distinct.push_back(&notice);
    if (notice.code != kTextCode) counts[notice.code] += notice.count;
  }
  std::vector<Notice> kept;
  std::unordered_set<std::string_view> merged;
  for (const Notice* notice : distinct) {
    if (counts[notice->code] <= kMostApart) {
      kept.push_back(*notice);
    } else if (merged.insert(notice->code).second) {
      kept.emplace_back(*notice).count = counts[notice->code];
    }
  }
  return kept;
}

std::vector<std::string> sentences(std::span<const Notice> notices, Severity severity,
                                   const Spelling& spelling) {
  std::vector<std::string> all;
  for (const Notice& notice : notices) {
    if (notice.severity == severity) all.push_back(sentence(notice, spelling));
  }
  return all;
}

std::vector<Notice> notices_behind(std::span<const std::string> notes,
                                   std::span<const std::string> warnings,
                                   std::span<const Notice> known) {
  std::unordered_map<std::string, const Notice*> by_sentence;
  for (const Notice& notice : known) by_sentence.emplace(sentence(notice), &notice);
  std::vector<Notice> notices;
  const auto add = [&](std::span<const std::string> texts, Severity severity) {
    for (const std::string& text : texts) {
      const auto found = by_sentence.find(text);
      notices.push_back(found != by_sentence.end() ? *found->second : text_notice(severity, text));
      notices.back().severity = severity;
    }
  };
  add(notes, Severity::kNote);
  add(warnings, Severity::kWarning);
  for (const Notice& notice : known) {
    if (notice.severity == Severity::kAdvice) notices.push_back(notice);
  }
  return notices;
}

}  // namespace rocwood
