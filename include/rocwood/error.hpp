// What the library throws. It never prints or exits.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "rocwood/notice.hpp"

namespace ROCWOOD_API rocwood {

/// what() names an option as the command line spells it, such as --max-far.
class Error : public std::runtime_error {
 public:
  explicit Error(Notice notice);
  explicit Error(const std::string& message);

  [[nodiscard]] const Notice& notice() const { return *notice_; }

 private:
  std::shared_ptr<const Notice> notice_;
};

/// The rows, or the contents of a file, cannot be used.
class DataError : public Error {
 public:
  using Error::Error;
};

/// A file cannot be opened, read or written. The argument "error_number" is the system's errno.
class FileError : public Error {
 public:
  using Error::Error;
};

/// An option is out of range or contradicts another, whatever the data.
class OptionError : public Error {
 public:
  using Error::Error;
};

/// Control::should_stop asked for the call to end.
class Interrupted : public Error {
 public:
  Interrupted();
};

}  // namespace rocwood
