// Labels, groups and weights.
#include "io/reading.hpp"

namespace rocwood::test {
namespace {

Dataset read_classes(const std::vector<std::string>& labels, ColumnRoles roles = {}) {
  std::string text = "x;y\n";
  for (std::size_t i = 0; i < labels.size(); ++i)
    text += std::to_string(i) + ";" + labels[i] + "\n";
  roles.label = "y";
  return read_text(text, roles);
}

TEST(ReadLabels, ThePositiveClassDoesNotDependOnTheOrderOfRows) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"1", "1", "0"}, "1"},        {{"+1", "+1", "-1"}, "+1"},
      {{"YES", "YES", "no"}, "YES"}, {{"True", "True", "False"}, "True"},
      {{"ok", "ok", "bad"}, "bad"},  {{"a", "b"}, "b"}};
  for (auto [labels, positive] : cases) {
    EXPECT_EQ(read_classes(labels).classes.positive, positive);
    std::reverse(labels.begin(), labels.end());
    EXPECT_EQ(read_classes(labels).classes.positive, positive);
  }
  EXPECT_THAT(read_classes({"a", "a", "b"}).notes, Contains(HasSubstr("rarer")));
}

TEST(ReadLabels, TheUsualOppositeIsNegativeHoweverRare) {
  for (const auto& [positive, negative] : std::vector<std::pair<std::string, std::string>>{
           {"Y", "N"},
           {"T", "F"},
           {"+", "-"},
           {"Positive", "NEGATIVE"},
           {"pos", "neg"},
           {"tested_positive", "tested_negative"},
           {"fire", "not fire"},
           {"Fraud", "NonFraud"},
           {"recurrence-events", "no-recurrence-events"},
           {"is spam", "is not spam"},
           {"HIV positive", "HIV negative"},
           {"present", "absent"},
           {"Sí", "No"},
           {"Да", "Нет"}}) {
    for (const std::string& commoner : {positive, negative}) {
      const Dataset data = read_classes({negative, positive, commoner});
      EXPECT_EQ(data.classes.positive, positive);
      EXPECT_THAT(data.warnings, IsEmpty());
    }
  }
  for (const auto& [rarer, other] : std::vector<std::pair<std::string, std::string>>{
           {"F", "M"}, {"N", "S"}, {"unpaid", "paid"}, {"type 0", "type 1"}, {"north", "south"}}) {
    const Dataset data = read_classes({other, other, rarer});
    EXPECT_EQ(data.classes.positive, rarer);
    EXPECT_THAT(data.warnings, IsEmpty());
  }
  EXPECT_THAT(read_classes({"flu", "flu", "no illness"}).warnings,
              ElementsAre(HasSubstr("--positive")));
}

TEST(ReadLabels, CaseIsFoldedInEveryScript) {
  EXPECT_EQ(shown(read_classes({"ZŁY", "zły", "dobry", "dobry", "Dobry"})), "x=0|1|2|3|4 ++---");
  EXPECT_EQ(shown(read_classes({"GROSS", "groß", "Ёж", "ёж", "ЁЖ"})), "x=0|1|2|3|4 ++---");
}

TEST(ReadLabels, GroupsThatAreSpelledDifferentlyStayApart) {
  const Dataset data =
      read_text("g,x,y\n1.1,1,0\n1.10,2,1\n1.1,3,1\n", {.label = "y", .groups = "g"});
  EXPECT_THAT(data.groups, ElementsAre(0, 1, 0));
  EXPECT_THAT(data.warnings, ElementsAre(HasSubstr("'1.1' and '1.10'")));
}

TEST(ReadLabels, SpellingsOfOneClassAgree) {
  const Dataset numbers = read_classes({"1.0", "1", "1.", "1,0", "0.0"});
  EXPECT_EQ(shown(numbers), "x=0|1|2|3|4 ++++-");
  EXPECT_EQ(numbers.classes.negative, "0");
  const Dataset words = read_classes({"SÍ", " sí", "sí", "No", "no."}, {.positive = "Sí"});
  EXPECT_EQ(shown(words), "x=0|1|2|3|4 +++--");
  EXPECT_THAT(words.notes, Contains(HasSubstr("as one class")));
}

TEST(ReadLabels, EitherClassMayBeNamed) {
  EXPECT_EQ(shown(read_classes({"0", "1"}, {.positive = "0"})), "x=0|1 +-");
  EXPECT_EQ(shown(read_classes({"0", "1"}, {.negative = "1"})), "x=0|1 +-");
  EXPECT_EQ(shown(read_classes({"NA", "EU"}, {.positive = "NA"})), "x=0|1 +-");
}

TEST(ReadLabels, NamingBothClassesDropsTheOtherRows) {
  const Dataset data = read_classes({"a", "b", "", "c", "a"}, {.positive = "c", .negative = "a"});
  EXPECT_EQ(shown(data), "x=0|3|4 -+-");
  EXPECT_THAT(data.source_rows, ElementsAre(0, 3, 4));
  EXPECT_THAT(data.notes, Contains(HasSubstr("2 rows")));
}

TEST(ReadLabels, AnythingButTwoClassesIsRefused) {
  EXPECT_REFUSED(read_classes({"a", "a"}), "only one class, 'a'", "--label");
  EXPECT_REFUSED(read_classes({"a", "b", "a", "b", "c"}), "'a', 'b' and 'c'", "line 6",
                 "--negative");
  EXPECT_REFUSED(read_classes({"a", "b", "c"}, {.positive = "a"}), "3 classes");
  EXPECT_REFUSED(read_classes({"a", "", "b"}), "line 3", "empty", "--positive");
  EXPECT_REFUSED(read_classes({"a", "?"}), "line 3", "'?'");
  EXPECT_REFUSED(read_classes({"a", "b"}, {.positive = "c"}), "--positive is 'c'", "'a' and 'b'");
  EXPECT_REFUSED(read_classes({"a", "b"}, {.positive = "a", .negative = "A"}), "same class");
}

TEST(ReadLabels, GroupsAndWeightsAreNotFeatures) {
  const ColumnRoles roles = {.label = "y", .groups = "g", .weights = "w"};
  const Dataset data = read_text("g,w,x,y\n7,0.5,1,0\nb,0,2,1\n 7,2,3,1\n", roles);
  EXPECT_EQ(shown(data), "x=1|2|3 -++");
  EXPECT_THAT(data.groups, ElementsAre(0, 1, 0));
  EXPECT_THAT(data.weights, ElementsAre(0.5, 0, 2));
  EXPECT_EQ(data.groups_column, "g");

  EXPECT_REFUSED(read_text("g,w,x,y\na,1,1,0\n,1,2,1\n", roles), "line 3", "--groups");
  for (const std::string weight : {"", "-1", "nan", "inf", "heavy"}) {
    EXPECT_REFUSED(read_text("g,w,x,y\na,1,1,0\nb," + weight + ",2,1\n", roles), "line 3",
                   "--weights");
  }
  EXPECT_REFUSED(read_text("x,y\n1,0\n", {.label = "y", .groups = "y"}), "is the label");
}

TEST(ReadLabels, VotesAreAlwaysNumbers) {
  const Folder folder;
  EXPECT_EQ(shown(read_votes(folder.write("v", "y,a,b\n0,,1\n1,,0.5\n"), {.label = "y"})),
            "a=_|_ b=1|0.5 -+");
  EXPECT_REFUSED(read_votes(folder.write("v", "y,a\n0,p\n1,q\n"), {.label = "y"}), "line 2",
                 "not a number");
}

}  // namespace
}  // namespace rocwood::test
