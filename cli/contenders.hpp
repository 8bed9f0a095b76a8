// The A and B of `rocwood compare`, and the one reading of a file that serves both.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "rocwood/compare.hpp"
#include "rocwood/read.hpp"

namespace rocwood::cli {

/// The column that an argument names, or none if it names a model file.
std::optional<std::string> score_column(const std::string& argument);

Contender load_contender(const std::string& argument, std::optional<double> threshold);

/// Reads the file once, since it may be a pipe, and gives each contender its own table.
Dataset read_for_both(const std::string& path, std::array<Contender, 2>& pair,
                      const ColumnRoles& roles, const ReadOptions& options, const Control& control);

}  // namespace rocwood::cli
