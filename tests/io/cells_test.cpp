// Numbers, dates, missing values and levels.
#include "data/values.hpp"
#include "io/reading.hpp"

namespace rocwood::test {
namespace {

std::optional<double> parse_date_day_first(std::string_view text) {
  return reading::parse_date(text, {DateOrder::kDayFirst});
}

TEST(ReadCells, PlainNumbersKeepEveryBit) {
  Random random(1);
  std::vector<std::string> fields = {"1.7976931348623157e+308", "5e-324", "inf", "-inf"};
  for (int i = 0; i < 1000; ++i) fields.push_back(number_text(std::ldexp(normal(random), i - 500)));
  std::string expected;
  for (const std::string& field : fields) expected += (expected.empty() ? "" : "|") + field;
  EXPECT_EQ(read_fields(fields), expected);
}

TEST(ReadCells, ShortNumbersAgreeWithStrtod) {
  Random random(3);
  const auto digits = [&](int fewest) {
    std::string text(fewest + static_cast<int>(random.uniform() * 10), '0');
    for (char& digit : text) digit += static_cast<int>(random.uniform() * 10);
    return text;
  };
  std::vector<std::string> fields;
  fields.reserve(20'000);
  for (int i = 0; i < 20'000; ++i) {
    fields.push_back((i % 2 == 0 ? "" : "-") + digits(1) + (i % 3 == 0 ? "" : "." + digits(0)) +
                     (i % 17 == 0 ? "e-3" : ""));
  }
  const Column column = read_text(table_of(fields)).features.columns()[0];
  for (std::size_t row = 0; row < fields.size(); ++row) {
    ASSERT_EQ(column.number(row), std::strtod(fields[row].c_str(), nullptr)) << fields[row];
  }
}

TEST(ReadCells, DecoratedNumbersHaveThePlainValue) {
  EXPECT_EQ(read_fields({"+1", ".5", "1.", "1E3", "1,234.5", "12,34,567", "1'000", "1 000"}),
            "1|0.5|1|1000|1234.5|1234567|1000|1000");
  EXPECT_EQ(read_fields({"1.234,5", "1\u00a0234,5", "1\u202f000", "2,5 €", "1.234"}),
            "1234.5|1234.5|1000|2.5|1234");
  EXPECT_EQ(read_fields({"7%", "1.1 %", "$5", "-$5", "$-5", "($5.50)", "5-", "\u22125"}),
            "0.07|0.011|5|-5|-5|-5.5|-5|-5");
  EXPECT_EQ(read_fields({"TRUE", "false", "True", ""}), "1|0|1|_");
}

TEST(ReadCells, AMarkThatCouldBeEitherIsNotGuessed) {
  EXPECT_REFUSED(read_fields({"12", "1,234"}), "line 3", "'1,234'", "--decimal");
  EXPECT_REFUSED(read_text(table_of({"12", "1.234"}, ';')), "'1.234'", "--decimal");
  EXPECT_EQ(read_fields({"12", "1.234"}), "12|1.234");
  EXPECT_EQ(read_fields({"12", "1,234"}, {.decimal = '.'}), "12|1234");
  EXPECT_EQ(read_fields({"12", "1,234"}, {.decimal = ','}), "12|1.234");
  EXPECT_EQ(shown(read_text("a;b;y\n1.234;0,5;0\n1;2;1\n")), "a=1234|1 b=0.5|2 -+");
  EXPECT_REFUSED(read_fields({"1.5", "2.5", "3,5"}), "line 4", "--decimal");
  EXPECT_REFUSED(read_text("x\ty\n" + repeated("1\t0\n", 20'000) + "1,234\t1\n"), "line 20002",
                 "--decimal");
}

TEST(ReadCells, AStrayWordAmongNumbersIsRefused) {
  EXPECT_REFUSED(read_fields({"1", "2", "about 3", "4"}), "line 4", "column 'x'", "'about 3'",
                 "--missing", "--categorical");
  EXPECT_REFUSED(read_fields({"1", "2", "true", "4"}), "line 4");
  EXPECT_REFUSED(read_fields({"1", "2", "3\x1b[0m"}), "'3\\x1b[0m'");
  std::vector<std::string> half_unknown(60, "unknown");
  for (int i = 0; i < 30; ++i) half_unknown[i] = std::to_string(i);
  EXPECT_REFUSED(read_fields(half_unknown), "line 32", "'unknown'");
}

TEST(ReadCells, CodesThatMixNumbersAndWordsAreCategoriesWithAWarning) {
  const Dataset data = read_text(table_of({"1", "2", "3+", "1", "3+"}));
  EXPECT_EQ(shown(data.features), "x='1'|'2'|'3+'|'1'|'3+'");
  EXPECT_THAT(data.warnings, ElementsAre(HasSubstr("'3+'")));
}

TEST(ReadCells, LevelsThatLookAlikeStayApartWithAWarning) {
  for (const std::string other : {"CAFÉ", "Café.", "Cafe\u0301", "Ｃａｆé"}) {
    const Dataset data = read_text(table_of({"Café", other}));
    EXPECT_EQ(shown(data.features), "x='Café'|'" + other + "'");
    EXPECT_THAT(data.warnings, ElementsAre(HasSubstr("different levels")));
  }
  EXPECT_THAT(read_text(table_of({"L'Aquila-Est", "L’Aquila–Est"})).warnings,
              ElementsAre(HasSubstr("different levels")));
  EXPECT_THAT(read_text(table_of({"Café", "Cafés", "茶", "水", "कम", "काम"})).warnings, IsEmpty());
}

TEST(ReadCells, MissingValuesHaveTheirUsualSpellings) {
  EXPECT_EQ(read_fields({"1", "", "NA", "?", "n/a", "NaN", "None", "-", ".", "#DIV/0!"}),
            "1|_|_|_|_|_|_|_|_|_");
  EXPECT_EQ(read_fields({"a", "", "NA", "?", "None", "-", "Na"}), "'a'|_|_|_|'None'|'-'|'Na'");
  EXPECT_EQ(read_fields({"", "NA"}), "_|_");
}

TEST(ReadCells, GivenSpellingsOfMissingReplaceTheUsualOnes) {
  const ReadOptions options = {.missing = {{"-999", "unknown"}}};
  EXPECT_EQ(read_fields({"1", "-999", "-999.0", "unknown", ""}, options), "1|_|_|_|_");
  EXPECT_EQ(read_fields({"EU", "NA", "unknown", "-999"}, options), "'EU'|'NA'|_|_");
}

TEST(ReadCells, CodesStayAsTheFileSpellsThem) {
  const ColumnRoles roles = {.label = "y", .categorical = {"x"}};
  const Dataset data =
      read_text(table_of({"042", "0042", " 042", "1.1", "1.10", "\"1.1\""}), roles);
  EXPECT_EQ(shown(data.features), "x='042'|'0042'|'042'|'1.1'|'1.10'|'1.1'");
  EXPECT_EQ(data.features.columns()[0].levels().size(), 4);
  EXPECT_THAT(data.warnings, ElementsAre(HasSubstr("'042' and '0042'")));
  const Dataset ids = read_text(table_of({"9007199254740993", "9007199254740992"}), roles);
  EXPECT_EQ(shown(ids.features), "x='9007199254740993'|'9007199254740992'");
  EXPECT_THAT(ids.warnings, IsEmpty());
  EXPECT_EQ(shown(read_text(table_of({"TRUE", "True", "no"}), roles).features),
            "x='TRUE'|'TRUE'|'no'");
}

TEST(ReadCells, ADetectionLimitIsJustBesideItsNumber) {
  const Dataset data = read_text(table_of({"<0.27", "0.27", "> 100", "≤0.5", ">=7"}));
  EXPECT_EQ(shown(data.features), "x=0.26999999999999996|0.27|100.00000000000001|0.5|7");
  EXPECT_THAT(data.notes, Contains(HasSubstr("just below")));
  EXPECT_EQ(read_fields({"<0,5", "1,5"}), "0.49999999999999994|1.5");
  const Dataset bands = read_text(table_of({"<30", ">30", "<30"}));
  EXPECT_EQ(shown(bands.features), "x='<30'|'>30'|'<30'");
  EXPECT_THAT(bands.warnings, IsEmpty());
  const Dataset late = read_text("x,y\n" + repeated("<1,0\n", 20'000) + "2,1\n");
  EXPECT_EQ(late.features.columns()[0].number(20'000), 2);
}

TEST(ReadCells, ADoubtfulCenturyIsToldAndCanBeSettled) {
  const std::string table = table_of({"15/06/50", "15/06/99"});
  EXPECT_THAT(read_text(table).warnings,
              ElementsAre(AllOf(HasSubstr("2050"), HasSubstr("--first-year"))));
  const Dataset settled = read_text(table, {.label = "y"}, {.first_year = 1930});
  EXPECT_EQ(shown(settled.features), "x=" + read_fields({"1950-06-15", "1999-06-15"}));
  EXPECT_THAT(settled.warnings, IsEmpty());
  const Dataset recent = read_text(table_of({"15/06/99", "15/06/24"}));
  EXPECT_THAT(recent.warnings, IsEmpty());
  EXPECT_THAT(recent.notes, Contains(HasSubstr("1969 to 2068")));
}

TEST(ReadCells, DatesAreSecondsSince1970) {
  constexpr double kLeapDay = 1709164800;  // date -u -d 2024-02-29 +%s
  for (const char* text : {"2024-02-29", "2024/2/29", "29/02/2024", "29.02.24", "29 Feb 2024",
                           "29-FEB-24", "February 29, 2024", "2024-02-29T00:00:00Z",
                           "2024-02-29 12:00 AM", "2024-02-28 18:30:00-05:30"}) {
    EXPECT_EQ(parse_date_day_first(text), kLeapDay) << text;
  }
  EXPECT_EQ(parse_date_day_first("2024-02-29 1:02:03.5 pm"), kLeapDay + 13 * 3600 + 123.5);
  EXPECT_EQ(parse_date_day_first("1969-12-31"), -86400);
  EXPECT_EQ(parse_date_day_first("08:30"), 30600);
  for (const char* text : {"2023-02-29", "1.2.10", "10-14", "1 2 2024", "08:00-12:00", "25:00",
                           "2024-02-29x", "may", "2024-02/29"}) {
    EXPECT_EQ(parse_date_day_first(text), std::nullopt) << text;
  }
}

TEST(ReadCells, DayAndMonthAreNeverGuessed) {
  EXPECT_REFUSED(read_fields({"01/02/1970", "03/01/1970"}), "line 2", "--date-order");
  EXPECT_EQ(read_fields({"01/02/1970", "13/01/1970"}), "2678400|1036800");
  EXPECT_EQ(read_fields({"01/02/1970", "01/13/1970"}), "86400|1036800");
  EXPECT_EQ(read_fields({"01/02/1970", ""}, {.date_order = DateOrder::kMonthFirst}), "86400|_");
  EXPECT_REFUSED(read_fields({"13/01/1970", "14/01/1970", "01/15/1970"}), "line 4", "--date-order");
}

TEST(ReadCells, WhatTheFirstRowsLeaveOpenIsSettledByTheRest) {
  const std::string top = "n,t,d,m,y\n" + repeated(",,01/02/1970,\"1,234\",0\n", 20'000);
  const Dataset data = read_text(top + "1.5,a,13/01/1970,\"2,5\",1\n");
  const std::vector<std::uint32_t> ends = {0, 20'000};
  EXPECT_EQ(shown(data.select(ends)), "n=_|1.5 t=_|'a' d=2678400|1036800 m=1.234|2.5 -+");
}

}  // namespace
}  // namespace rocwood::test
