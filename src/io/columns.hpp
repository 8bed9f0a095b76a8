// A file's columns as a Source, to which the rules of src/data apply.
#pragma once

#include "io/rows.hpp"

namespace rocwood::reading {

/// Has a column read as `use` too, besides any use that its `form` has so far.
void add_use(Form& form, const Form& use);

/// `given` must name a label, unless the format has a usual place for it.
std::vector<RoleColumn> find_roles(ColumnRoles given, const ColumnFinder& finder, TableFile& file);

/// Adds these uses to `forms`. Call it once the features have shown the file's decimal mark.
void request_roles(std::span<const RoleColumn> roles, std::vector<Form>& forms, TableFile& file);

/// A column's distinct fields, in the order of its codes.
std::vector<Cell> distinct_cells(const RawColumn& raw, TableFile& file);

/// The rows of `raw`, which gives up each column at its only use. The arguments must outlive it.
Source text_source(std::vector<RawColumn>& raw, const std::vector<Form>& forms, TableFile& file);

}  // namespace rocwood::reading
