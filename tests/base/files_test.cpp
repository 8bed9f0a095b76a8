#include "base/files.hpp"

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

TEST(AtomicFile, NamesThePathAndTheCause) {
  EXPECT_THAT([] { write_file("/no/such/folder/m", "x"); },
              FailsWith<FileError>("/no/such/folder/m", "No such file"));
  EXPECT_THAT([] { write_file("/dev/full", "x"); }, FailsWith<FileError>("No space"));
}

}  // namespace
}  // namespace rocwood::test
