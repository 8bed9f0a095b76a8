// What the library throws. It never prints or exits.
// A message names an option as the command line spells it, such as --max-far.
#pragma once

#include <stdexcept>

namespace rocwood {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The rows, or the contents of a file, cannot be used.
class DataError : public Error {
 public:
  using Error::Error;
};

/// A file cannot be opened, read or written.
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
  Interrupted() : Error("interrupted") {}
};

}  // namespace rocwood
