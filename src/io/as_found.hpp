// Reading a file whose columns may have gone wrong since training, for a Monitor to judge.
#pragma once

#include <functional>

#include "rocwood/read.hpp"

namespace rocwood::reading {

/// Gives visit() the features and any times, batch by batch. A feature that the file lacks is left
/// out, and one that has turned to text is read as categories. Returns the notices on the file.
std::vector<Notice> read_as_found(const std::filesystem::path& path, Schema schema,
                                  const std::string& time, const ReadOptions& options,
                                  const Control& control,
                                  const std::function<void(const Dataset&)>& visit);

}  // namespace rocwood::reading
