// Reading rows for a model that is already trained.
#include <unistd.h>

#include <cstdlib>

#include "io/reading.hpp"

namespace rocwood::test {
namespace {

std::string read_to_score(const Schema& schema, std::string_view text,
                          const ReadOptions& options = {}) {
  const Folder folder;
  BatchReader reader(folder.write("new.csv", text), schema, {}, options);
  std::string all;
  while (const auto batch = reader.next()) all += shown(batch->features);
  return all;
}

std::vector<std::string> warnings_in_scoring(const Schema& schema, std::string_view text) {
  const Folder folder;
  BatchReader reader(folder.write("new.csv", text), schema, {}, {}, {.threads = 1});
  while (reader.next()) {
  }
  return reader.warnings();
}

Dataset read_to_evaluate(const Schema& schema, std::string_view text,
                         const ColumnRoles& roles = {}) {
  const Folder folder;
  return read_dataset(folder.write("new.csv", text), schema, roles);
}

Schema mixed_schema() { return schema_of(read_text("a,b,y\n1.5,x,no\n2,3,yes\n4,z,no\n")); }

TEST(ReadScoring, ColumnsAreMatchedByNameInAnyForm) {
  for (const char* text : {"a,b\n2.5,3\n", "z,b,y,a\nq,3.0,?,2.5\n", "B;A\r\n3;2,5\r\n",
                           "@relation r\n@attribute a real\n@attribute b real\n@data\n2.5,3\n"}) {
    EXPECT_EQ(read_to_score(mixed_schema(), text), "a=2.5 b='3'") << text;
  }
  EXPECT_EQ(read_to_score(mixed_schema(), "a,b\n"), "");
}

TEST(ReadScoring, OnlyUsedFeaturesAreRequired) {
  Schema schema = mixed_schema();
  EXPECT_REFUSED(read_to_score(schema, "a,c\n1,2\n"), "new.csv", "lacks the column 'b'");
  EXPECT_REFUSED(read_to_score(schema, "a,b,a\n1,2,3\n"), "more than one column is named 'a'");
  EXPECT_REFUSED(read_to_score(schema, "a,b\nlow,x\n"), "line 2", "not a number");
  schema.features[1].used = false;
  EXPECT_EQ(read_to_score(schema, "a\n2,5\n\"\"\n"), "a=2.5|_");
}

TEST(ReadScoring, NamesThatDifferedInCaseInTrainingStayApart) {
  const Schema schema = schema_of(read_text("x,X,y\n1,2,0\n3,4,1\n"));
  EXPECT_REFUSED(read_to_score(schema, "x,y\n1,0\n"), "lacks the column 'X'");
}

TEST(ReadScoring, ACellFindsTheLevelThatTrainingSpelledOtherwise) {
  const Schema schema = {.features = {{"c", true, {"007", "3.0", "NA", "True"}}}};
  EXPECT_EQ(read_to_score(schema, "c\n007\n3\nNA\nTRUE\n?\nNew York\n"),
            "c='007'|'3.0'|'NA'|'True'|_|'New York'");
}

TEST(ReadScoring, TrainingsMissingValuesAndDatesAreRemembered) {
  const Schema schema = schema_of(
      read_text("n,d,y\n1,13/01/1970,0\n2,,1\n", {.label = "y"}, {.missing = {{"-999"}}}));
  EXPECT_EQ(read_to_score(schema, "n,d\n-999,02/01/1970\n"), "n=_ d=86400");
  EXPECT_EQ(read_to_score(schema, "n,d\n1,01/02/1970\n1,01/13/1970\n"), "n=1|1 d=86400|1036800");
  EXPECT_EQ(read_to_score(schema, "n,d\n1,1970-01-02\n"), "n=1 d=86400");
  EXPECT_REFUSED(read_to_score(schema, "n,d\n1,45000\n"), "'45000'", "not a date", "Excel");

  const Schema iso = schema_of(read_text("d,y\n1970-01-02,0\n,1\n"));
  EXPECT_REFUSED(read_to_score(iso, "d\n02/01/1970\n"), "--date-order");
}

TEST(ReadScoring, AFileThatShowsNoDecimalMarkHasThatOfTraining) {
  const Schema schema = schema_of(read_text("a;y\n5.417,50;0\n3.414;1\n"));
  for (const char* text : {"a\n8.500\n", "a;n\n8.500;3\n", "a,n\n8.500,3\n", "a;n\n8.500;0,5\n"}) {
    EXPECT_EQ(read_to_score(schema, text), "a=8500") << text;
  }
  EXPECT_THAT(warnings_in_scoring(schema, "a\n8.500\n"), ElementsAre(HasSubstr("as in training")));
  EXPECT_EQ(read_to_score(schema, "a\n8.500\n1.25\n"), "a=8.5|1.25");
  EXPECT_EQ(read_to_score(schema, "a,n\n8.500,0.5\n"), "a=8.5");
  EXPECT_EQ(read_to_score(schema, "a\n8.500\n", {.decimal = '.'}), "a=8.5");

  const Schema points = schema_of(read_text("a,y\n0.5,0\n3,1\n"));
  EXPECT_EQ(read_to_score(points, "a\n\"1,234\"\n"), "a=1234");
  EXPECT_THAT(warnings_in_scoring(points, "a\n8.500\n"), IsEmpty());
}

TEST(ReadScoring, EachColumnKeepsItsOwnConventions) {
  const Schema schema = schema_of(read_text("a;b;c;d;y\n0,5;0.5;13/01/1970;01/13/1970;0\n1;2;;;1\n",
                                            {.label = "y"}, {.first_year = 1900}));
  EXPECT_EQ(read_to_score(schema, "a;b;c;d\n1.500;1.500;02/01/70;01/02/70\n"),
            "a=1500 b=1.5 c=86400 d=86400");
  EXPECT_EQ(read_to_score(schema, "a;b;c;d\n1.500;0.5;31/12/68;01/02/70\n"),
            "a=1500 b=0.5 c=-31622400 d=86400");
  const Schema arff = schema_of(read_text(
      "@relation r\n@attribute d date yy/MM/dd\n@attribute y {0,1}\n@data\n70/01/02,0\n?,1\n", {}));
  EXPECT_EQ(read_to_score(arff, "d\n70/01/02\n1970-01-03\n"), "d=86400|172800");
}

TEST(ReadScoring, OnlyAPlainNumberFindsACodeThatIsSpelledOtherwise) {
  Schema schema = schema_of(
      read_text(table_of({"042", "0042", "07", "1.5", "3"}), {.label = "y", .categorical = {"x"}}));
  std::ranges::sort(schema.features[0].levels);
  const char* const text = "x\n042\n0042\n42\n7\n007\n1.50\n3.0\n";
  EXPECT_EQ(read_to_score(schema, text), "x='042'|'0042'|'42'|'07'|'007'|'1.50'|'3'");
  const Schema first_release = {.features = {{"x", true, {"1.5", "3", "42", "7"}}}};
  EXPECT_EQ(read_to_score(first_release, text), "x='42'|'42'|'42'|'7'|'7'|'1.5'|'3'");
}

TEST(ReadScoring, ALastRowIsTotalsOnlyIfItAddsUp) {
  const Schema known = schema_of(read_text("c,x,y\nTotal,1,0\nPart,2,1\n"));
  EXPECT_THAT(read_to_score(known, "c,x\nPart,1\nPart,2\nTotal,3\n"), HasSubstr("'Total' x=1|2|3"));
  const Schema unknown = schema_of(read_text("c,x,y\nAll,1,0\nPart,2,1\n"));
  const std::string rows = "c,x\n" + repeated("Part,0.5\n", 1'200'000);
  EXPECT_THAT(warnings_in_scoring(unknown, rows + "Total,600000\n"),
              ElementsAre(HasSubstr("left out the last row")));
  EXPECT_THAT(read_to_score(unknown, "c,x\nPart,1\nTotal,0.7\n"), HasSubstr("c='Total' x=0.7"));
}

TEST(ReadScoring, ALevelInApostrophesIsTheSameAlone) {
  const Schema schema = schema_of(read_text("c,x,y\n'a',1,0\nb,2,1\n"));
  EXPECT_EQ(read_to_score(schema, "c,x\n'a',1\n"), "c=''a'' x=1");
  const Schema quoted = schema_of(read_text("c,x,y\n'a b',1,0\n'c d',2,1\n"));
  EXPECT_EQ(read_to_score(quoted, "c,x\n'a b',1\n"), "c='a b' x=1");
}

TEST(ReadScoring, ANearNameIsSuggested) {
  const Schema schema = schema_of(read_text("Signup Date,x1,x2,y\n1,1,1,0\n2,2,2,1\n"));
  EXPECT_REFUSED(read_to_score(schema, "signup_date,x1,x2\n1,1,1\n"),
                 "nearest name to 'Signup Date' is 'signup_date'");
  EXPECT_THAT([&] { read_to_score(schema, "Signup Date,x1,x3\n1,1,1\n"); },
              testing::ThrowsMessage<DataError>(testing::Not(HasSubstr("nearest"))));
}

TEST(ReadScoring, WithoutHeadersTheLabelMayBeLeftOut) {
  const Schema first = schema_of(read_text("0,1,5\n1,2,6\n", {.label = "1"}));
  EXPECT_EQ(read_to_score(first, "1,7,8\n"), "column_2=7 column_3=8");
  EXPECT_EQ(read_to_score(first, "7,8\n"), "column_2=7 column_3=8");
  EXPECT_EQ(read_to_score(first, "7,8,\n"), "column_2=7 column_3=8");
  EXPECT_REFUSED(read_to_score(first, "1,7,\n"), "could be");
  EXPECT_REFUSED(read_to_score(first, "1,7,8,9\n"), "4 columns", "had 3");
  EXPECT_EQ(shown(read_to_evaluate(first, "1,7,8\n")), "column_2=7 column_3=8 +");
  EXPECT_REFUSED(read_to_evaluate(first, "7,8\n"), "2 columns");
}

TEST(ReadScoring, WithoutHeadersAnIdIsNotMistakenForAFeature) {
  const Schema schema = schema_of(read_text("11,5,0\n12,6,1\n", {.label = "3", .ignore = {"1"}}));
  EXPECT_EQ(read_to_score(schema, "13,7\n"), "column_2=7");
  EXPECT_EQ(read_to_score(schema, "7\n"), "column_2=7");
  EXPECT_REFUSED(read_to_score(schema, "7,1\n"), "could be");
}

TEST(ReadScoring, NamedFeaturesGoByPositionOnlyWhenAsked) {
  EXPECT_REFUSED(read_to_score(mixed_schema(), "1,x\n"), "no header", "--no-header");
  EXPECT_EQ(read_to_score(mixed_schema(), "1,x\n", {.header = false}), "a=1 b='x'");
}

TEST(ReadScoring, UnnamedFeaturesGoByPosition) {
  const Schema schema = {.features = {{""}, {""}}};
  EXPECT_EQ(read_to_score(schema, "p,q\n1,2\n"), "=1 =2");
  EXPECT_EQ(shown(read_to_evaluate(schema, "1,5,6\n", {.label = "1"})), "=5 =6 +");
  EXPECT_REFUSED(read_to_score(schema, "1,2,3\n"), "3 columns", "2 without names");
}

TEST(ReadScoring, LibsvmTakesItsWidthFromTraining) {
  const Schema schema = schema_of(read_text("1 1:5\n0 2:6\n", {}));
  EXPECT_EQ(read_to_score(schema, "0 1:7 9:1\n1:8\n"), "feature_1=7|8 feature_2=0|0");
  EXPECT_REFUSED(read_to_score(schema, "0 0:7\n"), "index 0");
  EXPECT_REFUSED(read_to_score(mixed_schema(), "0 1:7\n"), "LIBSVM");
}

TEST(ReadScoring, KeptColumnsKeepTheirText) {
  const Folder folder;
  const auto path = folder.write("new.csv", "id,a,b\n007,1.50,x\n,,\n\"p, \"\"q\"\"\",NA,x\n");
  BatchReader reader(path, mixed_schema(), {"ID", "a"});
  const Batch batch = reader.next().value();
  EXPECT_THAT(reader.kept_names(), ElementsAre("id", "a"));
  EXPECT_THAT(batch.kept, ElementsAre(ElementsAre("007", "p, \"q\""), ElementsAre("1.50", "NA")));
  EXPECT_EQ(shown(batch.features), "a=1.5|_ b='x'|'x'");
  EXPECT_FALSE(reader.next());
  EXPECT_THAT(reader.warnings(), ElementsAre(HasSubstr("1 row of empty cells")));
  EXPECT_REFUSED(BatchReader(path, mixed_schema(), {"name"}), "--keep is 'name'");
}

TEST(ReadScoring, AProcessMayForkBetweenBatches) {
  const Folder folder;
  const auto path = folder.write("new.csv", "a,b\n1,x\n2,z\n");
  std::optional<BatchReader> reader;
  reader.emplace(path, mixed_schema(), std::vector<std::string>{}, ReadOptions{},
                 Control{.threads = 2});
  ASSERT_TRUE(reader->next());
  const auto finish_in_child = [&] {
    ::alarm(10);
    reader.reset();
    std::_Exit(0);
  };
  EXPECT_EXIT(finish_in_child(), testing::ExitedWithCode(0), "");
}

TEST(ReadScoring, ALongFileComesInBatches) {
  constexpr std::size_t kRows = 100'000;
  std::string text = "a,b\n";
  for (std::size_t row = 0; row < kRows; ++row) {
    text += std::to_string(row) + "," + std::string(100, 'x') + "\n";
  }
  const Folder folder;
  BatchReader reader(folder.write("new.csv", text), mixed_schema(), {}, {}, {.threads = 1});
  std::size_t rows = 0;
  while (const auto batch = reader.next()) {
    EXPECT_EQ(batch->features.columns()[0].number(0), rows);
    EXPECT_LT(batch->features.rows(), kRows / 2);
    rows += batch->features.rows();
  }
  EXPECT_EQ(rows, kRows);
}

TEST(ReadScoring, EvaluationTakesItsRolesFromTheModel) {
  const Schema schema =
      schema_of(read_text("g,x,y\na,1,no\nb,2,yes\n", {.label = "y", .groups = "g"}));
  const Dataset data = read_to_evaluate(schema, "y,x,g\nYES,1,p\nYes.,2,p\n");
  EXPECT_EQ(shown(data), "x=1|2 ++");
  EXPECT_THAT(data.groups, ElementsAre(0, 0));
  EXPECT_EQ(data.classes.negative, "no");
  EXPECT_EQ(shown(read_to_evaluate(schema, "x,t\n1,0\n2,1\n", {.label = "t", .positive = "1"})),
            "x=1|2 -+");
  EXPECT_REFUSED(read_to_evaluate(schema, "x,t\n1,0\n"), "label column 'y'", "--label");
  EXPECT_REFUSED(read_to_evaluate(schema, "x,y\n1,no\n2,maybe\n"), "line 3", "'maybe'",
                 "--positive");
}

}  // namespace
}  // namespace rocwood::test
