#include "base/text.hpp"

#include <vector>

#include "support/support.hpp"

namespace rocwood::test {
namespace {

TEST(Text, PrintableEscapesControlsAndBrokenUtf8Only) {
  EXPECT_EQ(printable("café 猫"), "café 猫");
  EXPECT_EQ(printable("a\x1b[2J\n"), "a\\x1b[2J\\x0a");
  EXPECT_EQ(printable("\xc2\x9b"), "\\xc2\\x9b");
  EXPECT_EQ(printable("\xff\xed\xa0\x80"), "\\xff\\xed\\xa0\\x80");
}

TEST(Text, QuoteCutsLongTextBetweenCharacters) {
  std::string sixty;
  for (int i = 0; i < 60; ++i) sixty += "é";
  EXPECT_EQ(quote(sixty), "'" + sixty + "'");
  EXPECT_EQ(quote(sixty + "é"), "'" + sixty + "...'");
}

TEST(Text, ListsAndCounts) {
  const std::vector<std::string> items = {"a", "b", "c"};
  EXPECT_EQ(quote_list(items), "'a', 'b' and 'c'");
  EXPECT_EQ(quote_list(items, 2), "'a', 'b' and 1 more");
  EXPECT_EQ(counted(1, "row"), "1 row");
  EXPECT_EQ(counted(1234567, "row"), "1,234,567 rows");
}

TEST(Text, NumbersHaveOneSpelling) {
  EXPECT_EQ(number_text(3.0), "3");
  EXPECT_EQ(number_text(-0.0), "0");
  EXPECT_EQ(number_text(1e17), "100000000000000000");
  EXPECT_EQ(number_text(0.1), "0.1");
}

}  // namespace
}  // namespace rocwood::test
