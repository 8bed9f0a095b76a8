// Notices about what the system refuses.
#pragma once

#include "base/catalogue/entry.hpp"

namespace rocwood::msg {

FILE_ERROR(cannot_write, (file, reason, error_number),
           "cannot write {file:plain}: {reason:plain}. Check that its folder exists, is writable "
           "and has room");

}  // namespace rocwood::msg
