// The Arrow source, on streams that are built by hand. Python's tests feed it real libraries'.
#include "rocwood/arrow.hpp"

#include <cerrno>
#include <deque>
#include <list>

#include "io/reading.hpp"

namespace rocwood::test {
namespace {

template <class T>
std::string packed(std::initializer_list<T> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

/// One column of one batch. An empty buffer is a null pointer.
struct Chunk {
  std::int64_t length;
  std::vector<std::string> buffers;
  std::int64_t offset = 0;
  const Chunk* dictionary = nullptr;
};

/// A table of the one column x, which counts how often each of its parts is released.
class Producer {
 public:
  Producer(const char* format, std::vector<Chunk> chunks, const char* value_format = nullptr)
      : chunks_(std::move(chunks)) {
    field.format = format;
    values_.format = value_format;
    if (value_format != nullptr) field.dictionary = &values_;
    stream = {get_schema, get_next, [](ArrowArrayStream*) { return "the disk is gone"; },
              release<ArrowArrayStream, 0>, this};
  }

  ArrowArrayStream stream = {};
  ArrowSchema field = {"", "x", nullptr, 0, 0, nullptr, nullptr, nullptr, nullptr};
  const char* table_format = "+s";
  std::int64_t skipped_rows = 0;  ///< The offset of each batch.
  std::size_t fails_at = SIZE_MAX;
  std::array<int, 3> releases = {};  ///< Of the stream, the schema and the batches.

 private:
  template <class T, int Part>
  static void release(T* owned) {
    ++static_cast<Producer*>(owned->private_data)->releases[Part];
    owned->release = nullptr;
  }

  static int get_schema(ArrowArrayStream* from, ArrowSchema* out) {
    auto* self = static_cast<Producer*>(from->private_data);
    *out = {self->table_format,      "",  nullptr, 0, 1, &self->child_, nullptr,
            release<ArrowSchema, 1>, self};
    return 0;
  }

  static int get_next(ArrowArrayStream* from, ArrowArray* out) {
    auto* self = static_cast<Producer*>(from->private_data);
    const std::size_t next = self->children_.size();
    if (next == self->fails_at) return EIO;
    *out = {};
    if (next == self->chunks_.size()) return 0;
    ArrowArray*& child = self->children_.emplace_back(self->array_of(self->chunks_[next]));
    const std::int64_t skipped = self->skipped_rows;
    *out = {child->length - skipped, 0,   skipped, 1, 1, &self->no_bits_, &child, nullptr,
            release<ArrowArray, 2>,  self};
    return 0;
  }

  ArrowArray* array_of(const Chunk& chunk) {
    std::vector<const void*>& buffers = buffers_.emplace_back();
    for (const std::string& bytes : chunk.buffers) {
      buffers.push_back(bytes.empty() ? nullptr : bytes.data());
    }
    ArrowArray& array = arrays_.emplace_back();
    array.length = chunk.length;
    array.null_count = !buffers.empty() && buffers[0] == nullptr ? 0 : -1;
    array.offset = chunk.offset;
    array.n_buffers = std::ssize(buffers);
    array.buffers = buffers.data();
    if (chunk.dictionary != nullptr) array.dictionary = array_of(*chunk.dictionary);
    return &array;
  }

  std::vector<Chunk> chunks_;
  ArrowSchema values_ = {};
  ArrowSchema* child_ = &field;
  const void* no_bits_ = nullptr;
  std::list<std::vector<const void*>> buffers_;
  std::list<ArrowArray> arrays_;
  std::deque<ArrowArray*> children_;
};

std::string column_of(Producer& producer, const ColumnRoles& roles = {}) {
  return shown(read_dataset(arrow_source(producer.stream), roles).features.columns()[0]);
}

/// The values as a feature, and then as categories.
template <class T>
std::string read_values(const char* format, std::initializer_list<T> values) {
  const Chunk chunk = {std::ssize(values), {"", packed(values)}};
  Producer first(format, {chunk});
  Producer second(format, {chunk});
  return column_of(first) + " " + column_of(second, {.categorical = {"x"}});
}

TEST(ArrowSource, NumbersOfEveryWidth) {
  EXPECT_EQ(read_values<std::int8_t>("c", {-1, 2}), "-1|2 '-1'|'2'");
  EXPECT_EQ(read_values<std::uint8_t>("C", {255}), "255 '255'");
  EXPECT_EQ(read_values<std::int16_t>("s", {-300}), "-300 '-300'");
  EXPECT_EQ(read_values<std::uint16_t>("S", {65535}), "65535 '65535'");
  EXPECT_EQ(read_values<std::int32_t>("i", {-70000}), "-70000 '-70000'");
  EXPECT_EQ(read_values<std::uint32_t>("I", {4294967295}), "4294967295 '4294967295'");
  EXPECT_EQ(read_values<std::int64_t>("l", {-9007199254740993}),
            "-9007199254740992 '-9007199254740993'");
  EXPECT_EQ(read_values<std::uint64_t>("L", {UINT64_MAX}),
            "1.8446744073709552e+19 '18446744073709551615'");
  EXPECT_EQ(read_values<float>("f", {0.5, 3, NAN}), "0.5|3|_ '0.5'|'3'|_");
  EXPECT_EQ(read_values<double>("g", {0.1}), "0.1 '0.1'");
  EXPECT_EQ(read_values<__int128_t>("d:10,2", {-110, 300}), "-1.1|3 '-1.1'|'3'");
  EXPECT_EQ(read_values<std::int32_t>("d:5,-2,32", {7}), "700 '700'");
}

TEST(ArrowSource, TimesAreSeconds) {
  EXPECT_EQ(read_values<std::int32_t>("tdD", {-1}), "-86400 '1969-12-31'");
  EXPECT_EQ(read_values<std::int64_t>("tdm", {86'400'000}), "86400 '1970-01-02'");
  EXPECT_EQ(read_values<std::int64_t>("tss:", {60, 61}),
            "60|61 '1970-01-01T00:01'|'1970-01-01T00:01:01'");
  EXPECT_EQ(read_values<std::int64_t>("tsn:Asia/Tokyo", {-250'000'000}),
            "-0.25 '1969-12-31T23:59:59.750'");
  EXPECT_EQ(read_values<std::int32_t>("tts", {3723}), "3723 '01:02:03'");
  EXPECT_EQ(read_values<std::int64_t>("ttu", {1'500'000}), "1.5 '00:00:01.500000'");
  EXPECT_EQ(read_values<std::int64_t>("tDm", {-1500}), "-1.5 '-1500 milliseconds'");

  Producer dates("tdD", {{1, {"", packed({1})}}});
  EXPECT_THAT(read_dataset(arrow_source(dates.stream)).conventions.date_columns, ElementsAre("x"));
}

TEST(ArrowSource, TextInEachLayout) {
  Producer small("u", {{4, {"\x0d", packed({0, 1, 1, 1, 3}), "abc"}}});
  EXPECT_EQ(column_of(small), "'a'|_|_|'bc'");
  Producer large("U", {{1, {"", packed<std::int64_t>({0, 1, 3}), "abc"}, 1}});
  EXPECT_EQ(column_of(large), "'bc'");
  const std::string views = packed({12}) + "twelve bytes" + packed({13}) + "thir" + packed({1, 2});
  Producer viewed("vu",
                  {{2, {"", views, "other", "..thirteen long", packed<std::int64_t>({5, 15})}}});
  EXPECT_EQ(column_of(viewed), "'twelve bytes'|'thirteen long'");
}

TEST(ArrowSource, NullsAndOffsetsAcrossBatches) {
  const Chunk second = {
      3, {"\xff\xfb", packed({0., 0., 0., 0., 0., 0., 0., 0., 8., 9., 10., 11.})}, 9};
  Producer numbers("g", {{2, {"", packed({1., 2.})}}, {0, {"", ""}}, second});
  EXPECT_EQ(column_of(numbers), "1|2|9|_|11");

  Producer booleans("b", {{4, {"\x17", "\x04"}, 1}});
  booleans.skipped_rows = 1;
  EXPECT_EQ(column_of(booleans), "1|_|0");

  Producer nulls("n", {{2, {}}});
  EXPECT_EQ(column_of(nulls), "_|_");
}

TEST(ArrowSource, EachBatchHasItsOwnDictionary) {
  const Chunk one = {2, {"", packed({0, 1, 2, 3}), "xab"}, 1};
  const Chunk other = {3, {"\x05", packed({0, 1, 1, 2}), "bc"}};
  Producer producer(
      "c", {{2, {"", "\x01\x01"}, 0, &one}, {3, {"", packed<char>({2, 1, 0})}, 0, &other}}, "u");
  const Column column = read_dataset(arrow_source(producer.stream)).features.columns()[0];
  EXPECT_EQ(shown(column), "'b'|'b'|'c'|_|'b'");
  EXPECT_THAT(column.levels(), ElementsAre("b", "c"));
}

TEST(ArrowSource, BorrowedNumbersKeepTheirBatchUntilItIsReleasedOnce) {
  Producer producer("g", {{2, {"", packed({1., 2., 3.})}, 1}});
  {
    const Table table = read_dataset(arrow_source(producer.stream)).features;
    EXPECT_EQ(producer.stream.release, nullptr);
    EXPECT_THAT(producer.releases, ElementsAre(1, 0, 0));
    EXPECT_EQ(shown(table), "x=2|3");
  }
  EXPECT_REFUSED(arrow_source(producer.stream), "already been released");
  EXPECT_THAT(producer.releases, ElementsAre(1, 1, 1));
}

TEST(ArrowSource, AFailingStreamGivesItsReasonAndIsReleased) {
  const Chunk chunk = {1, {"", packed({1})}};
  Producer producer("i", {chunk, chunk, chunk});
  producer.fails_at = 2;
  EXPECT_REFUSED(arrow_source(producer.stream), "the disk is gone");
  EXPECT_THAT(producer.releases, ElementsAre(1, 1, 2));

  Producer series("i", {chunk});
  series.table_format = "i";
  EXPECT_REFUSED(arrow_source(series.stream), "no table");
  EXPECT_THAT(series.releases, ElementsAre(1, 1, 0));
}

TEST(ArrowSource, OtherTypesAreRefusedOnlyWhenAskedFor) {
  const Chunk chunk = {1, {"", packed({1})}};
  Producer lists("+l", {chunk});
  const Source source = arrow_source(lists.stream);
  EXPECT_THAT(source.names, ElementsAre("x"));
  EXPECT_REFUSED(read_dataset(source), "column 'x' has the type List");

  const std::string metadata = packed({1, 20}) + "ARROW:extension:name" + packed({6}) + "period";
  Producer extension("i", {chunk});
  extension.field.metadata = metadata.data();
  EXPECT_REFUSED(column_of(extension), "column 'x' has the type");
}

}  // namespace
}  // namespace rocwood::test
