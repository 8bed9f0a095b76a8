#include "base/files.hpp"

#include <array>

#include "support/support.hpp"

namespace rocwood::test {
namespace {

namespace fs = std::filesystem;

TEST(AtomicFile, AnAbandonedWriteLeavesTheEarlierFileAndNothingElse) {
  const Folder folder;
  const fs::path path = folder.write("model", "earlier");
  AtomicFile(path).write("later");
  EXPECT_EQ(contents(path), "earlier");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(AtomicFile, WritesThroughALinkAndKeepsPermissions) {
  const Folder folder;
  const fs::path path = folder.write("model", "earlier");
  const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, private_file);
  fs::create_symlink(path, folder.path() / "link");
  write_file(folder.path() / "link", "later");
  EXPECT_EQ(contents(path), "later");
  EXPECT_EQ(fs::status(path).permissions(), private_file);
}

TEST(AtomicFile, FollowsLinksToAFileYetToBeMade) {
  const Folder folder;
  const fs::path& top = folder.path();
  fs::create_directories(top / "store/2026");
  fs::create_symlink("store/2026", top / "year");
  fs::create_symlink("../new", top / "store/2026/latest");
  fs::create_symlink("year/latest", top / "current");
  write_file(top / "current", "later");
  EXPECT_EQ(contents(top / "store/new"), "later");
  EXPECT_TRUE(fs::is_symlink(top / "current"));
  fs::create_symlink("loop", top / "loop");
  EXPECT_THAT([&] { write_file(top / "loop", "x"); }, FailsWith<FileError>("symbolic links"));
}

TEST(AtomicFile, FilesAreReplacedTogetherOrNotAtAll) {
  const Folder folder;
  const fs::path& top = folder.path();
  {
    AtomicFile replacing(folder.write("old", "earlier"));
    AtomicFile adding(top / "new");
    AtomicFile failing(top / "blocked");
    const std::array files = {&replacing, &adding, &failing};
    for (AtomicFile* file : files) file->write("later");
    fs::create_directory(top / "blocked");
    EXPECT_THAT([&] { AtomicFile::commit(files); }, FailsWith<FileError>("blocked"));
  }
  EXPECT_EQ(contents(top / "old"), "earlier");
  EXPECT_EQ(std::distance(fs::directory_iterator(top), {}), 2);
}

TEST(AtomicFile, NamesThePathAndTheCause) {
  EXPECT_THAT([] { write_file("/no/such/folder/m", "x"); },
              FailsWith<FileError>("/no/such/folder/m", "No such file"));
}

}  // namespace
}  // namespace rocwood::test
