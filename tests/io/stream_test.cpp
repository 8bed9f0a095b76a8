// Bytes, encodings, chunks, threads and limits.
#include <sys/stat.h>
#include <zlib.h>

#include <thread>

#include "base/limits.hpp"
#include "io/reading.hpp"
#include "io/records.hpp"

namespace rocwood::test {
namespace {

std::string gzipped(std::string_view text) {
  const Folder folder;
  const std::filesystem::path path = folder.path() / "packed";
  gzFile file = gzopen(path.c_str(), "wb");
  gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  gzclose(file);
  return contents(path);
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST(ReadStream, EveryEncodingGivesUtf8) {
  const std::string expected = "é='€'|'ü' -+";
  EXPECT_EQ(shown(read_text("\xef\xbb\xbfé,y\n€,0\nü,1\n")), expected);
  EXPECT_EQ(shown(read_text("\xe9,y\n\x80,0\n\xfc,1\n")), expected);
  EXPECT_EQ(shown(read_text("é,y\n\x80,0\n\x81ü,1\n")), "é='€'|'\u0081ü' -+");
  EXPECT_THAT(read_text("\xe9,y\na,0\nb,1\n").notes, Contains(HasSubstr("Windows-1252")));
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(shown(read_text(utf16(u"\ufeffé,y\r\n€,0\r\nü,1", big_endian))), expected);
    EXPECT_EQ(shown(read_text(utf16(u"x,y\n😀,0\nb,1\n", big_endian))), "x='😀'|'b' -+");
  }
  EXPECT_EQ(read_fields({"é", "a"}, {.encoding = Encoding::kWindows1252}), "'Ã©'|'a'");
  EXPECT_REFUSED(read_fields({"a", "\xe9"}, {.encoding = Encoding::kUtf8}), "line 3", "UTF-8");
}

TEST(ReadStream, AnyEncodingThatIconvKnowsMayBeNamed) {
  const std::string russian = "x,\xea\xeb\xe0\xf1\xf1\n1,\xe4\xe0\n2,\xed\xe5\xf2\n";
  const ColumnRoles roles = {.label = "класс"};
  EXPECT_EQ(read_text(russian, roles, {.encoding_name = "cp1251"}).classes.positive, "да");
  EXPECT_REFUSED(read_text(russian, roles), "no such column", "--encoding");
  // The second byte of this character is a pipe, and the chunks end inside some of them.
  const std::string japanese = "x|y\n" + repeated("\x83\x7c|0\n\x83\x7c\x83\x7c|1\n", 50'000);
  const Dataset data = read_text(japanese, {.label = "y"}, {.encoding_name = "Shift_JIS"});
  EXPECT_EQ(data.features.rows(), 100'000);
  EXPECT_THAT(data.features.columns()[0].levels(), ElementsAre("ポ", "ポポ"));
  EXPECT_REFUSED(read_text(japanese + "\x83", {.label = "y"}, {.encoding_name = "Shift_JIS"}),
                 "line 100002", "not valid Shift_JIS");
  EXPECT_EQ(shown(read_text(utf16(u"\ufeffx,y\né,0\nb,1", false), {.label = "y"},
                            {.encoding_name = "utf-16"})),
            "x='é'|'b' -+");
  EXPECT_THAT([] { read_fields({"a"}, {.encoding_name = "klingon"}); },
              FailsWith<OptionError>("'klingon'", "iconv -l"));
}

TEST(ReadStream, GzipMayHaveSeveralMembersButMustBeWhole) {
  EXPECT_EQ(shown(read_text(gzipped("x,y\n1,") + gzipped("0\n2,1\n"))), "x=1|2 -+");
  std::string packed = gzipped("x,y\n1,0\n2,1\n");
  for (std::size_t size = 2; size < packed.size(); ++size) {
    EXPECT_REFUSED(read_text(packed.substr(0, size)), "cut short");
  }
  packed[packed.size() - 6] ^= 1;
  EXPECT_REFUSED(read_text(packed), "damaged");
}

TEST(ReadStream, OtherKindsOfFileSayWhatToDo) {
  EXPECT_REFUSED(read_text("PK\x03\x04\x14"), "workbook", "CSV");
  EXPECT_REFUSED(read_text("PAR1\x15\x04"), "Parquet", "pip install '.[formats]'");
  EXPECT_REFUSED(read_text(gzipped("<stata_dta><header>")), "Stata", "[formats]");
  EXPECT_REFUSED(read_text("$FL2@(#) SPSS DATA FILE"), "SPSS", "[formats]");
  EXPECT_REFUSED(read_text("\x7f"
                           "ELF\x02\x01"),
                 "not a text file");
  const Folder folder;
  EXPECT_THAT([&] { read_dataset(folder.path() / "none.csv", ColumnRoles{}); },
              FailsWith<FileError>("none.csv", "No such file"));
  EXPECT_THAT([&] { read_dataset(folder.path(), ColumnRoles{}); },
              FailsWith<FileError>("directory"));
}

TEST(ReadStream, LimitsAreRefused) {
  EXPECT_REFUSED(read_text(repeated("a,", limits::kColumns) + "y\n", {}, {.delimiter = ','}),
                 "1,100,000 columns");
  const std::string rows = "x,y\n" + repeated("1,0\n", 300'000);
  EXPECT_REFUSED(read_text(rows + std::string(limits::kLineBytes + (1 << 20), 'x')), "line 300002",
                 "64 MiB");
  const std::string spaces = gzipped(std::string((1 << 22) - 1, ' ') + "\n");
  EXPECT_REFUSED(read_text(gzipped(rows) + repeated(spaces, 100)), "500 times", "gunzip");
}

TEST(ReadStream, AChunkEndsWhereTheScannerEndsARecord) {
  Random random(4);
  int checked = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text(40, ' ');
    for (char& c : text) c = "\"\",,\n aa"[static_cast<int>(random.uniform() * 8)];
    const std::string closed = text + "\n";
    std::size_t expected = 0;
    try {
      for (reading::Scanner scanner(closed, {}); !scanner.done();) {
        expected = closed.size() - scanner.rest().size();
        scanner.record();
      }
    } catch (const DataError& error) {
      if (std::string_view(error.what()).find("never closed") == std::string_view::npos) continue;
    }
    ASSERT_EQ(reading::whole_records(text, {}), expected) << text;
    ++checked;
  }
  EXPECT_GT(checked, 1000);
}

/// Several rounds of chunks, whose edges fall among quoted line ends and two-byte line ends.
struct LongTable {
  static constexpr std::size_t kRows = 60'000;
  std::string text = "n,t,y\r\n";
  std::vector<std::string> cells;
  std::size_t lines = 1;

  LongTable() {
    Random random(2);
    for (std::size_t row = 0; row < kRows; ++row) {
      const std::string word = "w" + std::string(static_cast<int>(random.uniform() * 150), 'x');
      const bool is_quoted = random.uniform() < 0.5;
      cells.push_back(is_quoted ? word + "\n1,\"a\",0\nz" : word + "\"");
      text += std::to_string(row) + "," +
              (is_quoted ? " \"" + word + "\n1,\"\"a\"\",0\nz\"" : cells.back());
      text += row % 2 == 0 ? ",0\r\n" : ",1\r\n";
      lines += is_quoted ? 3 : 1;
    }
  }
};

TEST(ReadStream, ChunksAndThreadsChangeNothing) {
  const LongTable table;
  const std::string wide = utf16(std::u16string(table.text.begin(), table.text.end()), false);
  for (const int threads : {1, 2, 3}) {
    const std::string* text = threads == 2 ? &wide : &table.text;
    const Dataset data = read_text(*text, {.label = "y"}, {}, {.threads = threads});
    ASSERT_EQ(data.features.rows(), LongTable::kRows);
    const std::vector<Column>& columns = data.features.columns();
    for (std::size_t row = 0; row < LongTable::kRows; ++row) {
      ASSERT_EQ(columns[0].number(row), row);
      ASSERT_EQ(columns[1].levels()[columns[1].indexes()[row]], table.cells[row]);
      ASSERT_EQ(data.labels[row], row % 2);
    }
    if (text == &wide) continue;
    const std::string faulty = *text + "oops,t,0\n" + repeated("1,t,0\nagain,t,0\n", 50'000);
    EXPECT_REFUSED(read_text(faulty, {.label = "y"}, {}, {.threads = threads}),
                   "line " + std::to_string(table.lines + 1) + ":", "'oops'");
  }
}

TEST(ReadStream, APipeIsReadAndCanBeStoppedWhileSilent) {
  const Folder folder;
  const std::filesystem::path pipe = folder.path() / "pipe";
  ASSERT_EQ(::mkfifo(pipe.c_str(), 0600), 0);
  int polls = 0;
  EXPECT_THROW(read_dataset(pipe, {.label = "y"}, {}, {.should_stop = [&] { return ++polls > 2; }}),
               Interrupted);

  const std::jthread writer([&] { std::ofstream(pipe) << "x,y\n1,0\n2,1\n"; });
  EXPECT_EQ(shown(read_dataset(pipe, {.label = "y"})), "x=1|2 -+");
}

}  // namespace
}  // namespace rocwood::test
