// Helpers that the tests of every layer share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <numbers>
#include <string>
#include <string_view>

#include "base/random.hpp"
#include "rocwood/error.hpp"

/// Skips the test unless ROCWOOD_DATA names the folder of public data sets.
#define SKIP_WITHOUT_DATA()                   \
  if (std::getenv("ROCWOOD_DATA") == nullptr) \
  GTEST_SKIP() << "set ROCWOOD_DATA to the folder of public data sets"

namespace rocwood::test {

inline std::filesystem::path data_file(std::string_view name) {
  return std::filesystem::path(std::getenv("ROCWOOD_DATA")) / name;
}

inline std::filesystem::path fixture(std::string_view name) {
  return std::filesystem::path(ROCWOOD_FIXTURES) / name;
}

inline std::string contents(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

/// Matches a callable that throws E with a message that holds all the given parts.
template <class E, class... Parts>
auto FailsWith(const Parts&... parts) {
  return testing::ThrowsMessage<E>(testing::AllOf(testing::HasSubstr(parts)...));
}

inline double normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.uniform()));
  return radius * std::cos(2 * std::numbers::pi * random.uniform());
}

/// An empty folder that is removed with this object.
class Folder {
 public:
  Folder() {
    std::string pattern = testing::TempDir() + "rocwood-XXXXXX";
    path_ = ::mkdtemp(pattern.data());
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Writes a file into the folder, and gives its path.
  std::filesystem::path write(std::string_view name, std::string_view bytes) const {
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

}  // namespace rocwood::test
