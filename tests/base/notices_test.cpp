#include "base/notices.hpp"

#include <gmock/gmock.h>

#include "base/catalogue/entry.hpp"
#include "base/random.hpp"
#include "rocwood/summary.hpp"

namespace rocwood::msg {

WARNING(test_kinds, (rows, share, column, names, option),
        "{rows#row} ({rows:plain}), {share} or {share:percent}, {column}, {column:plain}, "
        "{names?name|names} {names:2}, {option}.");
NOTE(
    test_clauses, (example, grouped),
    "drop it[ with {--ignore}][, as {example}]; use {grouped?groups|{--sampling per-class}} \\{1}");
DATA_ERROR(test_error, (rows), "only {rows}");
ADVICE(test_command, (), "try {tune()}");
CLAUSE(test_place, (file, fault), "{file:plain}: {fault}");

}  // namespace rocwood::msg

namespace rocwood {
namespace {

using testing::ElementsAre;

Notice about(const std::string& column) {
  return msg::test_kinds(1, 0.5, column, std::vector<std::string>{"a"}, OptionName{"seed"});
}

TEST(Notices, EachTypeOfArgumentHasItsWording) {
  const Notice notice = msg::test_kinds(12345, 0.01234, "a\x1b{rows}",
                                        std::vector<std::string>{"a", "b", "c"}, OptionName{"l2"});
  EXPECT_EQ(sentence(notice),
            "12,345 rows (12345), 0.01234 or 1.23%, 'a\\x1b{rows}', a\\x1b{rows}, names 'a', 'b' "
            "and 1 more, --l2.");
  EXPECT_EQ(sentence(about("x")), "1 row (1), 0.5 or 50%, 'x', x, name 'a', --seed.");
  EXPECT_EQ(notice.code, "test_kinds");
  EXPECT_EQ(notice.arguments[0], (Argument{"rows", std::int64_t{12345}}));
}

TEST(Notices, AFrontEndSpellsOptionsButNeverAUsersText) {
  const Spelling own = [](std::string_view option, std::string_view value) {
    return option == "ignore" ? "" : std::string(option) + "=" + std::string(value);
  };
  EXPECT_EQ(sentence(msg::test_clauses(std::nullopt, true)),
            "drop it with --ignore; use groups {1}");
  EXPECT_EQ(sentence(msg::test_clauses("--trees", false), own),
            "drop it, as '--trees'; use sampling=per-class {1}");
}

TEST(Notices, ACommandKeepsItsNameUnlessTheFrontEndHasAnother) {
  EXPECT_EQ(sentence(msg::test_command()), "try tune");
  EXPECT_EQ(sentence(msg::test_command(), [](auto, auto) { return ""; }), "try tune");
  EXPECT_EQ(
      sentence(msg::test_command(), [](auto name, auto) { return "my_" + std::string(name); }),
      "try my_tune()");
}

TEST(Notices, AClauseKeepsTheCodeOfTheNoticeInIt) {
  const DataError error(msg::test_place("a.csv", msg::test_error(1000).notice()));
  EXPECT_STREQ(error.what(), "a.csv: only 1,000");
  EXPECT_EQ(error.notice().code, "test_error");
  EXPECT_EQ(error.notice().severity, Severity::kError);
  EXPECT_EQ(error.notice().arguments.size(), 2U);
}

TEST(Notices, ManyOfOneCodeBecomeOneWithACount) {
  Summary summary;
  summary.notices = {about("a"), about("b"), about("a"), about("c")};
  publish(summary);
  EXPECT_EQ(summary.warnings.size(), 3U);
  for (int i = 0; i < 2000; ++i) summary.notices.push_back(about(std::to_string(i)));
  publish(summary);
  summary.notices.push_back(about("last"));
  publish(summary);
  EXPECT_EQ(summary.notices.at(0).count, 2004U);
  EXPECT_THAT(
      summary.warnings,
      ElementsAre("1 row (1), 0.5 or 50%, 'a', a, name 'a', --seed (and 2,003 more like it)."));
}

TEST(Notices, AnyPatternGivesASentence) {
  constexpr std::string_view kPieces[] = {"{", "}", "[", "]",  "\\",   "|",
                                          "?", "#", ":", "--", "rows", " "};
  Random random(1);
  Notice notice = about("a");
  for (int trial = 0; trial < 3000; ++trial) {
    notice.pattern = "!";
    while (random.below(12) > 0) notice.pattern += kPieces[random.below(std::size(kPieces))];
    EXPECT_TRUE(sentence(notice).starts_with('!'));
  }
}

}  // namespace
}  // namespace rocwood
