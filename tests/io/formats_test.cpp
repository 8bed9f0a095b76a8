// ARFF, LIBSVM, and public files as their authors published them.
#include "io/reading.hpp"

namespace rocwood::test {
namespace {

constexpr std::string_view kArffHeader =
    "% it's a comment\n@RELATION r\n\n@attribute 'a b' REAL\n@attribute c{NA,'x, z',2}\n"
    "@attribute d date \"dd/MM/yyyy\"\n@attribute class {no, yes}\n@data\n";

Dataset read_arff(std::string_view rows) {
  return read_text(std::string(kArffHeader) + std::string(rows), {});
}

TEST(ReadFormats, ArffDeclaresItsTypes) {
  EXPECT_EQ(shown(read_arff("1.5,NA,02/01/1970,no\n% more\n?, \"x, z\",?,yes\n3,'it\\'s',?,no\n")),
            "a b=1.5|_|3 c='NA'|'x, z'|'it's' d=86400|_|_ -+-");
  EXPECT_EQ(shown(read_arff("1,2,?,no\n1,2,?,yes\n")), "a b=1|1 c='2'|'2' d=_|_ -+");
  EXPECT_REFUSED(read_arff("1,2,?,no\nx,2,?,yes\n"), "line 10", "'a b'");
  EXPECT_REFUSED(read_text("@relation r\n@attribute a relational\n", {}), "line 2", "'relational'");
  EXPECT_REFUSED(read_text("@relation r\n@attribute a real\n", {}), "@data");
}

TEST(ReadFormats, ASparseArffRowOmitsZerosAndFirstLevels) {
  EXPECT_EQ(shown(read_arff("{}\n{0 2.5, 1 'x, z', 3 yes}\n")), "a b=0|2.5 c='NA'|'x, z' d=_|_ -+");
  EXPECT_REFUSED(read_arff("{4 1}\n"), "line 9", "0 to 3");
}

TEST(ReadFormats, ArffRowsMayHaveTabsSpacesCommentsAndWeights) {
  EXPECT_EQ(shown(read_arff("1\tNA\t?\tno % it's checked\n2 'x, z'  ?,yes%\n5%,x z,?,no\n"
                            "{0 4, 1 '50% off'} % sparse\n5,'?',?,no\n")),
            "a b=1|2|0.05|4|5 c='NA'|'x, z'|'x z'|'50% off'|'?' d=_|_|_|_|_ -+---");
  const Dataset weighted = read_arff("1,2,?,no\n2,2,?,yes,{2.5}\n{0 3}, {4} % heavy\n");
  EXPECT_EQ(shown(weighted), "a b=1|2|3 c='2'|'2'|'NA' d=_|_|_ -+-");
  EXPECT_THAT(weighted.weights, ElementsAre(1, 2.5, 4));
  EXPECT_REFUSED(read_arff("1 2 ?\n"), "line 9", "3 cells");
}

TEST(ReadFormats, AnArffDateFollowsItsPattern) {
  const auto seconds = [](const std::string& pattern, const std::string& cell) {
    return read_text("@relation r\n@attribute d date " + pattern +
                         "\n@attribute y {0,1}\n@data\n'" + cell + "',0\n?,1\n",
                     {})
        .features.columns()[0]
        .number(0);
  };
  constexpr double kDay = 1296691200;  // date -u -d 2011-02-03 +%s
  EXPECT_EQ(seconds("\"yy/MM/dd\"", "11/02/03"), kDay);
  EXPECT_EQ(seconds("yyyyMMdd % compact", "20110203"), kDay);
  EXPECT_EQ(seconds("'yyyy-dd-MM'", "2011-03-02"), kDay);
  EXPECT_EQ(seconds("'yyyy-mm-dd'", "2011-02-03"), kDay);
  EXPECT_EQ(seconds("'yyyy-MM'", "2011-02"), kDay - 2 * 86400);
  EXPECT_EQ(seconds("", "2011-02-03T00:00:05"), kDay + 5);
  EXPECT_EQ(seconds("\"yyyyMMdd'T'HHmmss.SSSZ\"", "20110203T010203.500+0100"), kDay + 123.5);
  EXPECT_EQ(seconds("'EEE, d MMM yyyy h:mm a'", "Thu, 3 Feb 2011 12:30 AM"), kDay + 1800);
  EXPECT_REFUSED(seconds("yyyyMMdd", "20111303"), "line 5", "'20111303'");
}

TEST(ReadFormats, LibsvmOmitsZeros) {
  EXPECT_EQ(shown(read_text("# note\n+1 qid:3 1:0.5 3:2 # why\n-1\n-1 2:-1 \n", {})),
            "feature_1=0.5|0|0 feature_2=0|0|-1 feature_3=2|0|0 +--");
  EXPECT_EQ(shown(read_text("1 0:5\n0 1:6\n", {.label = "1"})), "feature_0=5|0 feature_1=0|6 +-");
  EXPECT_REFUSED(read_text("1 1:5\n0 1:6 7\n", {}), "line 2", "INDEX:VALUE");
  EXPECT_REFUSED(read_text("1 1:5 1:6\n", {}), "line 1", "two values");
  EXPECT_REFUSED(read_text("1 99999999999999999999:5\n", {}), "line 1", "limit");
}

struct Published {
  std::string file;
  std::string label;
  std::size_t features;
  std::size_t categorical;
  std::string positive;
  std::size_t positives;
  std::size_t negatives;
  std::size_t missing;
};

std::size_t count_missing(const Table& table) {
  std::size_t missing = 0;
  for (const Column& column : table.columns()) {
    for (std::size_t row = 0; row < column.rows(); ++row) {
      missing +=
          column.is_categorical() ? column.indexes()[row] < 0 : std::isnan(column.number(row));
    }
  }
  return missing;
}

void expect_published(const Published& expected, const ReadOptions& options = {}) {
  SCOPED_TRACE(expected.file);
  const Dataset data = read_dataset(data_file(expected.file), {.label = expected.label}, options);
  const std::vector<Column>& columns = data.features.columns();
  EXPECT_EQ(columns.size(), expected.features);
  EXPECT_EQ(std::count_if(columns.begin(), columns.end(), std::mem_fn(&Column::is_categorical)),
            expected.categorical);
  EXPECT_EQ(data.classes.positive, expected.positive);
  EXPECT_EQ(std::count(data.labels.begin(), data.labels.end(), 1), expected.positives);
  EXPECT_EQ(std::count(data.labels.begin(), data.labels.end(), 0), expected.negatives);
  EXPECT_EQ(count_missing(data.features), expected.missing);
  EXPECT_THAT(data.warnings, IsEmpty());
}

TEST(ReadFormats, FilesAsPublished) {
  SKIP_WITHOUT_DATA();
  for (Published file : std::vector<Published>{
           {"adult-test.csv", "15", 14, 8, ">50K.", 383, 1159, 213},
           {"bank-full.csv", "y", 16, 9, "yes", 46, 1843, 0},
           {"breast-cancer-wisconsin.data", "11", 10, 0, "4", 241, 458, 16},
           {"breast-cancer.csv", "last", 9, 8, "recurrence-events", 85, 201, 9},
           {"Heart.csv", "AHD", 13, 2, "Yes", 139, 164, 6},
           {"immunotherapy-bom.csv", "Result_of_Treatment", 7, 0, "1", 71, 19, 0},
           {"immunotherapy-semicolon.csv", "8", 7, 0, "1", 71, 19, 0},
           {"sick.arff", "Class", 29, 22, "sick", 140, 2152, 3695},
           {"credit.g.arff", "", 20, 13, "bad", 300, 700, 0},
           {"heart_scale", "1", 13, 0, "+1", 120, 150, 0}}) {
    file.file = "as-published/" + file.file;
    expect_published(file);
  }
}

TEST(ReadFormats, PublishedFormsEqualTheCleanOnes) {
  SKIP_WITHOUT_DATA();
  const auto read = [](const char* name) {
    return shown(read_dataset(data_file(name), {.label = "last"}));
  };
  EXPECT_EQ(read("as-published/immunotherapy-bom.csv"),
            read("as-published/immunotherapy-semicolon.csv"));
  EXPECT_EQ(read("as-published/credit.g.arff"), read("german.csv"));
}

TEST(ReadFormats, LargeAndWideCleanFiles) {
  SKIP_WITHOUT_DATA();
  expect_published({"census_kdd.csv.gz", "class", 33, 28, "50000+.", 18568, 280717, 624092},
                   {.missing = std::vector<std::string>()});
  expect_published({"gravier.csv.gz", "class", 2905, 0, "poor", 57, 111, 0});
  expect_published({"ozone.csv", "class", 73, 0, "1", 160, 2374, 14937});
}

}  // namespace
}  // namespace rocwood::test
