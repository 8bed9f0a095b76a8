// The rules for columns, on a source in memory.
#include "io/reading.hpp"

namespace rocwood::test {
namespace {

SourceColumn cells(std::vector<Cell> distinct, std::vector<std::int32_t> indexes) {
  return {.cells = std::move(distinct), .indexes = std::move(indexes)};
}

SourceColumn numbers(std::vector<double> values) {
  return {.numbers = Column::numbers("", std::move(values))};
}

Source source_of(std::vector<std::string> names, const std::vector<SourceColumn>& columns) {
  const SourceColumn& first = columns[0];
  return {std::move(names), first.numbers ? first.numbers->rows() : first.indexes.size(),
          [columns](std::size_t position, auto /*wanted*/) { return columns[position]; }};
}

TEST(Source, GivesWhatTheSameFileDoes) {
  const ColumnRoles roles = {.label = "y",
                             .positive = "1",
                             .negative = "0",
                             .categorical = {"c"},
                             .groups = "g",
                             .weights = "w"};
  const Dataset file = read_text(
      "d,c,g,w,y\n1970-01-02,3,a,1,0\n,4,b,2,2\n1970-01-03,,a,0.5,1\n1970-01-02,3,c,0,1\n", roles);
  const Dataset data =
      read_dataset(source_of({"d", "c", "g", "w", "y"},
                             {cells({{"1970-01-02"}, {"1970-01-03"}}, {0, -1, 1, 0}),
                              numbers({3, 4, NAN, 3}), cells({{"a"}, {"b"}, {"c"}}, {0, 1, 0, 2}),
                              numbers({1, 2, 0.5, 0}), numbers({0, 2, 1, 1})}),
                   roles);
  EXPECT_EQ(shown(data), "d=86400|172800|86400 c='3'|_|'3' -++");
  EXPECT_EQ(shown(data), shown(file));
  EXPECT_EQ(data.groups, file.groups);
  EXPECT_EQ(data.weights, file.weights);
  EXPECT_EQ(data.notices, file.notices);
}

TEST(Source, ValuesInMemoryAreExact) {
  const Source source = source_of({""}, {cells({{"NA"}, {"3.0"}, {"3"}, {""}}, {0, 1, 2, 3})});
  EXPECT_EQ(shown(read_dataset(source).features), "x0='NA'|'3.0'|'3'|_");
  const Source labels = source_of({""}, {cells({{"Yes"}, {"yes"}}, {0, 1})});
  EXPECT_THAT(read_labels(labels).rows, ElementsAre(0, 1));
}

TEST(Source, TheDefaultPositiveClassIsTheCallersChoice) {
  const Source source = source_of({""}, {cells({{"fraud"}, {"unused"}, {"ok"}}, {2, 2, 0})});
  EXPECT_EQ(read_labels(source).classes.positive, "fraud");
  const Labels last = read_labels(source, {.otherwise = DefaultPositive::kLast});
  EXPECT_THAT(last.rows, ElementsAre(1, 1, 0));
  EXPECT_FALSE(last.positive_is_usual);
  EXPECT_REFUSED(read_labels(source, {.trained = {{Cell{"ok"}, Cell{"bad"}}}}), "at index 2",
                 "--label has 'fraud'");
}

TEST(Source, AModelFindsItsFeaturesAndItsLevels) {
  const Schema schema = {.features = {{"a"}, {"b", true, {"True", "x"}}, {"c", false, {}, false}}};
  const SourceColumn levels = cells({{"TRUE"}, {"new"}}, {0, 1});
  const SourceColumn numerals = cells({{" 1.5"}, {"never used"}}, {0, -1});
  EXPECT_EQ(shown(read_features(source_of({"b", "a"}, {levels, numerals}), schema)),
            "a=1.5|_ b='True'|'new' c=_|_");
  EXPECT_REFUSED(read_features(source_of({"b", "a"}, {levels, levels}), schema), "at index 0",
                 "'a' held numbers");
  EXPECT_REFUSED(read_features(source_of({"B", "a"}, {levels, numerals}), schema), "lacks", "'b'");
  EXPECT_REFUSED(read_features(source_of({""}, {levels}), schema), "1 unnamed column");
}

TEST(Source, AMalformedColumnIsRefused) {
  EXPECT_REFUSED(read_dataset(source_of({"a"}, {cells({{"x"}}, {1})})), "index 1");
  EXPECT_REFUSED(read_dataset(source_of({"a", "b"}, {numbers({1}), numbers({1, 2})})), "2 cells");
  Dataset data;
  const Source words = source_of({""}, {cells({{"heavy"}}, {0})});
  EXPECT_REFUSED(read_role(data, "weights", words), "the weight 'heavy'");
  EXPECT_THROW(read_role(data, "colour", words), OptionError);
}

TEST(ReadNotices, AnErrorKeepsItsCodeWithItsFileAndLine) {
  try {
    read_fields({"1", "2", "about 3", "4"});
    FAIL();
  } catch (const DataError& error) {
    EXPECT_EQ(error.notice().code, "unreadable_cell");
    EXPECT_THAT(error.notice().arguments, Contains(Argument{"line", std::int64_t{4}}));
    EXPECT_THAT(error.notice().arguments, Contains(testing::Field(&Argument::name, "file")));
  }
}

TEST(ReadNotices, ManyOfOneCodeBecomeOne) {
  std::string header;
  for (int j = 0; j < 50; ++j) header += "c" + std::to_string(j) + ",";
  const Dataset data =
      read_text(header + "y\n" + repeated("Yes,", 50) + "0\n" + repeated("yes,", 50) + "1\n");
  EXPECT_THAT(data.warnings, ElementsAre(HasSubstr("49 more")));
  EXPECT_EQ(data.notices[0].code, "similar_levels");
  EXPECT_EQ(data.notices[0].count, 50);
}

}  // namespace
}  // namespace rocwood::test
