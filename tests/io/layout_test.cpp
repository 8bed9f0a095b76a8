// Delimiters, quotes, headers, and what stands around a table.
#include "io/reading.hpp"

namespace rocwood::test {
namespace {

TEST(ReadLayout, APlainFileNeedsOnlyTheNoteOnItsPositiveClass) {
  const Dataset data = read_text("a,b,y\n1.5,x,0\n,z,1\n");
  EXPECT_EQ(shown(data), "a=1.5|_ b='x'|'z' -+");
  EXPECT_EQ(data.label_column, "y");
  EXPECT_THAT(data.notes, ElementsAre(HasSubstr("'1' as the positive class")));
  EXPECT_THAT(data.warnings, IsEmpty());
}

TEST(ReadLayout, EveryFormOfATableReadsAlike) {
  for (const std::string_view text : {
           "a,b,y\n1.5,x z,0\n2,w,1\n",
           "a,b,y\r\n1.5,x z,0\r\n2,w,1",
           "a,b,y\r1.5,x z,0\r2,w,1\r",
           "a,b,y\r\r\n1.5,x z,0\n2,w,1\r\n\x1a",
           "a;b;y\n1,5;x z;0\n2;w;1\n",
           "a\tb\ty\n1.5\tx z\t0\n2\tw\t1\n",
           "a | b | y\n1.5 | x z | 0\n2 | w | 1\n",
           "  a    b    y\n1.5 \"x z\" \t 0 \n  2    w    1\n",
           "# a b y\n1.5 \"x z\" 0\n2 w 1\n",
           "a,b,y\n\"1,5\",x z,0\n2,w,1\n",
           "\"a\",\"b\",\"y\"\n\"1.5\",\"x z\",\"0\"\n\"\",\"\",\"\"\n\"2\",\"w\",\"1\"\n",
           "'a','b','y'\n1.5,'x z',0\n2,'w',1\n",
           "a,b,y\n1.5,'x z',0\n2,'w',1\n",
           "\"Acme\" sales\na,b,y\n1.5,x z,0\n2,w,1\n",
           "a , b , y\n 1.5 , \"x z\" , 0\n2,\tw ,1 \n",
           "a,b,y\n1.5,x\xc2\xa0z,0\n2,w,1\n",
           "sep=;\na;b;y\n1.5;x z;0\n2;w;1\n",
           "My report\n\na,b,y\n1.5,x z,0\n2,w,1\n",
           "My report,,\n,,\na,b,y\n1.5,x z,0\n2,w,1\n",
           "# made by, and for, us\n# on Monday\na,b,y\n1.5,x z,0\n# more\n2,w,1\n",
           "Exported:,2020-02-28\n\na,b,y,,\n1.5,x z,0,,\n2,w,1,,\n",
           "a,b,y\n(kg),-,\n1.5,x z,0\n2,w,1\n",
           "a,b,y\n1.5,x z,0,\n  \n,,\n2,w,1,\n,,\n\n",
           "a,b,y\n1.5,x z,0\n2,w,1\nTotal,,1\n",
           "```csv\na,b,y\n1.5,x z,0\n2,w,1\n```\n",
           "\"\",a,b,y\n\"r1\",1.5,x z,0\n\"r2\",2,w,1\n",
           "Unnamed: 0,a,b,y\n0,1.5,x z,0\n1,2,w,1\n",
           "a b y\n\"1\" 1.5 \"x z\" 0\n\"2\" 2 w 1\n",
       }) {
    SCOPED_TRACE(text);
    EXPECT_NO_THROW(EXPECT_EQ(shown(read_text(text)), "a=1.5|2 b='x z'|'w' -+"));
  }
}

TEST(ReadLayout, CommentsMayOutnumberTheRows) {
  EXPECT_EQ(shown(read_text(repeated("# one, two\n", 300) + "a\tb\ty\n1\t2\t0\n3\t4\t1\n")),
            "a=1|3 b=2|4 -+");
}

TEST(ReadLayout, NotesNameTheOptionBehindEachGuess) {
  const Dataset data = read_text("Title\n;a;y\n1;1,5;0\n2;NA;1\n");
  for (const char* option :
       {"--delimiter", "--skip-lines", "row-names", "--decimal", "--missing"}) {
    EXPECT_THAT(data.notes, Contains(HasSubstr(option)));
  }
}

TEST(ReadLayout, OptionsOverrideGuesses) {
  const ColumnRoles last = {.label = "last"};
  EXPECT_EQ(shown(read_text("a:y\n1:0\n2:1\n", last, {.delimiter = ':'})), "a=1|2 -+");
  EXPECT_EQ(shown(read_text("a,y\n\"x,0\nz,1\n", last, {.quote = '\0'})), "a='\"x'|'z' -+");
  EXPECT_EQ(shown(read_text("p,q\na,y\n1,0\n2,1\n", last, {.skip_lines = 1})), "a=1|2 -+");
  EXPECT_EQ(shown(read_text("7,8\n1,0\n2,1\n", last, {.header = true})), "7=1|2 -+");
  EXPECT_EQ(shown(read_text("a,n\nb,p\n", last, {.header = false})), "column_1='a'|'b' -+");
  EXPECT_EQ(shown(read_text(",y\n1,0\n2,1\n", last, {.row_names = false})), "column_1=1|2 -+");
  EXPECT_EQ(shown(read_text("i,a,y\n7,1,0\n8,2,1\n", last, {.row_names = true})), "a=1|2 -+");
  EXPECT_THROW(read_text("a,y\n", last, {.delimiter = '\n'}), OptionError);
  EXPECT_THROW(read_text("a,y\n", last, {.quote = ','}), OptionError);
  EXPECT_THROW(read_text("a,y\n", last, {.decimal = ';'}), OptionError);
}

TEST(ReadLayout, QuotesHoldDelimitersLineEndsAndQuotes) {
  EXPECT_EQ(shown(read_text("\"a\nb\",y\n\"1,\r\n2\",0\n\"say \"\"hi\"\"\",1\n5\" disk,1\n")),
            "a\nb='1,\n2'|'say \"hi\"'|'5\" disk' -++");
  EXPECT_EQ(read_fields({"'s-Hertogenbosch", "Paris", "the Joneses'"}),
            "''s-Hertogenbosch'|'Paris'|'the Joneses''");
}

TEST(ReadLayout, MalformedRowsAreRefusedByLine) {
  EXPECT_REFUSED(read_text("a,y\n1,0\n\"2,1\n3,0\n"), "table.csv: line 3", "never closed");
  EXPECT_REFUSED(read_text("a,y\n1,0\n\"2\"x,1\n"), "line 3", "--quote none");
  EXPECT_REFUSED(read_text("a,b,y\n1,\"x\nz\",0\n2,1\n3,x,1\n"), "line 4", "2 cells", "3 columns");
  EXPECT_REFUSED(read_text("a,b,y\nx,1,0\nx,z,1,0\nx,2,1\n"), "line 3", "4 cells");
  EXPECT_REFUSED(read_text(""), "empty");
  EXPECT_REFUSED(read_text("a,y\n"), "no rows");
  EXPECT_THROW(read_text("#", {.label = "y"}, {.header = true}), DataError);
  EXPECT_REFUSED(read_text("y\n0\n1\n"), "no column is left");
}

TEST(ReadLayout, AFileWithoutAHeaderGoesByPosition) {
  EXPECT_EQ(shown(read_text("1,x,0\n2,z,1\n", {.label = "last"})),
            "column_1=1|2 column_2='x'|'z' -+");
  EXPECT_EQ(shown(read_text("0,,,5\n1,2,3,4\n", {.label = "1", .ignore = {"2", "column_3"}})),
            "column_4=5|4 -+");
  EXPECT_EQ(shown(read_text("a,no\nb,yes\na,no\n", {.label = "2"})), "column_1='a'|'b'|'a' -+-");
  EXPECT_EQ(shown(read_text("1,5;0\n2,5;1\n", {.label = "2"})), "column_1=1.5|2.5 -+");
  EXPECT_REFUSED(read_text("1,0\n2,1\n"), "--label is 'y'", "no header", "1 to 2");
}

TEST(ReadLayout, NamesMayBeNumbers) {
  EXPECT_EQ(shown(read_text("2019,2020,y\n1,2,0\n3,4,1\n")), "2019=1|3 2020=2|4 -+");
  EXPECT_EQ(shown(read_text("0,1,2,3\n5,6,7,0\n8,9,9,1\n", {.label = "3"})),
            "0=5|8 1=6|9 2=7|9 -+");
}

TEST(ReadLayout, RepeatedAndEmptyNamesBecomeDistinct) {
  EXPECT_EQ(shown(read_text("x,x,,x.1,y\n1,2,3,4,0\n5,6,7,8,1\n")),
            "x=1|5 x.2=2|6 column_3=3|7 x.1=4|8 -+");
}

TEST(ReadLayout, AnUnnamedFirstColumnThatRepeatsIsAFeature) {
  EXPECT_EQ(shown(read_text(",y\n1,0\n1,1\n")), "column_1=1|1 -+");
}

TEST(ReadLayout, RowsThatOnlyLookLikeMarginsAreKept) {
  EXPECT_EQ(read_fields({"Total", "Part", "Total"}), "'Total'|'Part'|'Total'");
  EXPECT_EQ(shown(read_text("x,y\ra,0\rSum,1\rSum,1\r")), "x='a'|'Sum'|'Sum' -++");
  EXPECT_EQ(read_fields({"Shell", "Total"}, {.skip_lines = 0}), "'Shell'|'Total'");
  EXPECT_EQ(read_fields({"#1", "# 2", "#3"}), "'#1'|'# 2'|'#3'");
  EXPECT_EQ(shown(read_text("# of cars,y\n1,0\n2,1\n")), "# of cars=1|2 -+");
}

TEST(ReadLayout, ARoleFindsItsColumnInAnyCaseOrNamesThoseThereAre) {
  EXPECT_EQ(read_text("a,Y \n1,0\n2,1\n").label_column, "Y");
  EXPECT_REFUSED(read_text("a,y\n1,0\n", {.label = "y", .ignore = {"b"}}), "--ignore is 'b'",
                 "'a' and 'y'");
  EXPECT_THROW(read_text("a,y\n1,0\n", {}), OptionError);
  EXPECT_REFUSED(read_text("a,fraud\n1,0\n", {.label = "fruad"}),
                 "nearest name to 'fruad' is 'fraud'");
}

}  // namespace
}  // namespace rocwood::test
