// No guess drops a row or joins two.
#include "io/reading.hpp"

namespace rocwood::test {
namespace {

/// As RFC 4180 writers do: where it is needed, or always.
std::string written(const std::string& cell, char delimiter, bool always) {
  if (!always && cell.find_first_of({delimiter, '"', '\n', '\r'}) == std::string::npos) return cell;
  std::string field = "\"";
  for (const char c : cell) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

/// A random table with an id, some columns of awkward text and a label, in any order.
struct WrittenTable {
  explicit WrittenTable(std::uint64_t seed) : random(seed) {
    names = {"id", "y"};
    for (std::size_t j = pick(3) + 1; j > 0; --j) {
      names.insert(names.begin() + static_cast<std::ptrdiff_t>(pick(names.size() + 1)),
                   "t" + std::to_string(j));
    }
    // With few kinds of character, and most cells plain, a file shows least about its form.
    constexpr std::string_view kPieces[] = {"'", "'", "\"", "\n", "\r\n", ",",     ";", "\t",
                                            "|", " ", "# ", "(",  ")",    "Total", "%", "-"};
    pieces = {"a", "b"};
    for (std::size_t i = pick(6) + 1; i > 0; --i)
      pieces.push_back(kPieces[pick(std::size(kPieces))]);
    const double awkward = std::pow(random.uniform(), 2);
    const char delimiter = ",,;\t|"[pick(5)];
    const bool always = pick(5) == 0;
    const std::string line_end = pick(2) == 0 ? "\n" : "\r\n";

    columns.resize(names.size());
    for (std::size_t row = 0, rows = 10 + pick(150); row <= rows; ++row) {
      for (std::size_t j = 0; j < names.size(); ++j) {
        const std::string cell = row == 0           ? names[j]
                                 : names[j] == "id" ? std::to_string(row)
                                 : names[j] == "y"  ? std::to_string(row % 2)
                                                    : text_cell(random.uniform() < awkward);
        if (row > 0) columns[j].push_back(cell);
        text += written(cell, delimiter, always) +
                (j + 1 < names.size() ? std::string(1, delimiter) : line_end);
      }
    }
  }

  std::size_t pick(std::size_t count) {
    return static_cast<std::size_t>(random.uniform() * static_cast<double>(count));
  }

  std::string text_cell(bool awkward) {
    if (!awkward) return pick(2) == 0 ? "Rome" : "New York";
    std::string cell;
    for (std::size_t i = pick(6); i > 0; --i) cell += pieces[pick(pieces.size())];
    return cell;
  }

  Random random;
  std::vector<std::string_view> pieces;
  std::vector<std::string> names;
  std::vector<std::vector<std::string>> columns;
  std::string text;
};

/// A level has no padding, and one kind of line end.
std::string as_level(std::string cell) {
  std::erase(cell, '\r');
  cell.erase(0, cell.find_first_not_of(" \t\n"));
  return cell.erase(cell.find_last_not_of(" \t\n") + 1);
}

TEST(ReadRows, WhatAStandardWriterWroteComesBackWhole) {
  const Folder folder;
  const Control one_thread = {.threads = 1};
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    const WrittenTable table(seed);
    SCOPED_TRACE(table.text);
    const auto path = folder.write("table.csv", table.text);
    const Dataset data = read_dataset(path, {.label = "y"}, {}, one_thread);
    ASSERT_EQ(data.features.rows(), table.columns[0].size());
    for (const Column& column : data.features.columns()) {
      const auto& cells =
          table.columns[std::ranges::find(table.names, column.name()) - table.names.begin()];
      for (std::size_t row = 0; row < cells.size() && column.is_categorical(); ++row) {
        const std::int32_t index = column.indexes()[row];
        ASSERT_EQ(index < 0 ? "" : column.levels()[index], as_level(cells[row])) << row;
      }
    }

    BatchReader reader(path, {.features = {{"id"}, {"y"}}}, table.names, {}, one_thread);
    std::vector<std::vector<std::string>> kept(table.names.size());
    while (const auto batch = reader.next()) {
      for (std::size_t j = 0; j < kept.size(); ++j)
        std::ranges::copy(batch->kept[j], std::back_inserter(kept[j]));
    }
    ASSERT_EQ(kept, table.columns);
  }
}

/// Rows 10 and 30 of these 60 have the given items.
std::string with_items(char delimiter, const std::string& first, const std::string& second) {
  const std::string mark(1, delimiter);
  std::string text = "id" + mark + "item" + mark + "y\n";
  for (int row = 1; row <= 60; ++row) {
    const std::string item = row == 10 ? first : row == 30 ? second : "pipe";
    text.append(std::to_string(row)).append(mark).append(item).append(mark);
    text += row % 2 == 0 ? "0\n" : "1\n";
  }
  return text;
}

TEST(ReadRows, ApostrophesJoinNoRows) {
  for (const char delimiter : {',', ';', '\t', '|'}) {
    const Dataset data = read_text(with_items(delimiter, "'s-Hertogenbosch", "Forli'"));
    EXPECT_EQ(data.features.rows(), 60);
    EXPECT_THAT(data.features.columns()[1].levels(),
                ElementsAre("pipe", "'s-Hertogenbosch", "Forli'"));
  }
  EXPECT_EQ(shown(read_text("a,b,y\n'p,q',0\nr,s,1\n")), "a=''p'|'r' b='q''|'s' -+");
  EXPECT_EQ(shown(read_text("a,y\n'p q',0\nr,1\n")), "a=''p q''|'r' -+");
  EXPECT_EQ(shown(read_text("a,y\n'p q',0\nr,1\n's t',1\n")), "a='p q'|'r'|'s t' -++");
  EXPECT_EQ(shown(read_text("a,y\n'p\nq',0\n'it''s',1\nr s,1\n")), "a='p\nq'|'it's'|'r s' -++");
}

TEST(ReadRows, StrayQuotesStopTheReading) {
  for (const char delimiter : {',', ';', '\t', '|'}) {
    const std::string joined = with_items(delimiter, "\"long pipe", "hose 12\"");
    EXPECT_REFUSED(read_text(joined), "line 11", "21 lines", "--quote none");
    EXPECT_EQ(read_text(joined, {.label = "y"}, {.quote = '\0'}).features.rows(), 60);
    EXPECT_EQ(read_text(joined, {.label = "y"}, {.quote = '"'}).features.rows(), 40);
    const std::string quoted = {'7', delimiter, '"', 'a', delimiter, '"', delimiter, '1', '\n'};
    EXPECT_REFUSED(read_text(joined + quoted), "line 11", "--quote none");
    EXPECT_REFUSED(read_text(with_items(delimiter, "\"Acme\" pipe", "hose")), "line 11",
                   "--quote none");
    EXPECT_REFUSED(read_text(with_items(delimiter, "\"long pipe", "hose")), "line 11",
                   "--quote none");
  }
  EXPECT_REFUSED(read_text("a,x,y\n\"p,1,0\nq\",2,1\nr,3,0\ns,4,1\n"), "line 2", "--quote none");
  EXPECT_REFUSED(read_text("a,b,y\n\"p,q,0\nr,s\",1\nt,u,0\nv,w,1\n"), "line 2", "--quote none");
  const std::string late = "a,x,y\n" + repeated("p,1,0\n", 200'000) + "\"p,1,0\np,1,0\np\",1,1\n";
  EXPECT_REFUSED(read_text(late), "line 200002", "--quote none");
  EXPECT_EQ(shown(read_text("a,y\n\"Dear Al,\nhello\",0\nb,1\n")), "a='Dear Al,\nhello'|'b' -+");
}

TEST(ReadRows, ALastRowIsLeftOutOnlyIfTheFileProvesItTotals) {
  const std::string rows = "name,x,y\nShell,1.5,0\nBP,2,1\nEni,4,1\n";
  for (const char* totals : {"Total,7.5,1\n", "Sum,2.5,2\n", "TOTAL,,\n\n", "Total,3\n"}) {
    const Dataset data = read_text(rows + totals);
    EXPECT_EQ(data.features.rows(), 3) << totals;
    EXPECT_THAT(data.warnings, ElementsAre(HasSubstr("left out the last row")));
  }
  const Dataset data = read_text(rows + "Total,0.7,0\n");
  EXPECT_EQ(shown(data), "name='Shell'|'BP'|'Eni'|'Total' x=1.5|2|4|0.7 -++-");
  EXPECT_THAT(data.warnings, ElementsAre(HasSubstr("as data")));
  EXPECT_REFUSED(read_text(rows + "Total,some,0\n"), "line 5", "'some'");
}

TEST(ReadRows, NoRowIsTakenForATitleForUnitsOrForAComment) {
  EXPECT_EQ(shown(read_text("a,y\n(none),(no)\nb,(yes)\nc,(no)\n")), "a='(none)'|'b'|'c' -+-");
  EXPECT_EQ(shown(read_text("a,b,y\n# 1,\"p\nq\",0\nr,s,1\n")), "a='# 1'|'r' b='p\nq'|'s' -+");
  EXPECT_EQ(shown(read_text("a x y\n# 1 0\nb 2 1\n")), "a='#'|'b' x=1|2 -+");
  EXPECT_EQ(shown(read_text(",y\np,no\np,yes\n")), "column_1='p'|'p' -+");
  EXPECT_EQ(read_text("a,,,no\nb,c,d,yes\nb,c,d,no\n", {.label = "4"}).features.rows(), 3);
}

}  // namespace
}  // namespace rocwood::test
