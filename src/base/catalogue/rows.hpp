// Notices about labelled rows in memory, and how their columns and classes fit a model.
#pragma once

#include "base/catalogue/columns.hpp"

namespace rocwood::msg {

DATA_ERROR(table_without_features, (), "the table has no feature columns");
DATA_ERROR(table_too_large, (rows, columns),
           "the table is larger than the limit of {rows#row} and {columns#column}");
DATA_ERROR(label_not_0_or_1, (row, label),
           "row {row:plain} has the label {label}; use 1 for positive and 0 for negative");
DATA_ERROR(all_weights_zero, (),
           "every weight is zero; {--weights} must give some rows a weight above zero");
DATA_ERROR(class_without_rows, (weighted, label),
           "there is only one class: no row{weighted? with a weight above zero|} is of class "
           "{label}. Training needs both; check {--label}{weighted? and {--weights}|}");

WARNING(
    identifier_columns, (columns),
    "{columns?Column|Columns} {columns}: left out, since no value repeats, as in an identifier.");
WARNING(row_counter_columns, (columns),
        "{columns?Column|Columns} {columns}: counts the rows, so the model may learn their order. "
        "Leave it out[ with {--ignore}] unless that is meant.");
WARNING(label_copy_columns, (columns),
        "{columns?Column|Columns} {columns}: a copy of the label, which makes every figure look "
        "perfect. Leave it out[ with {--ignore}].");

WARNING(unfamiliar_cells, (cells),
        "Some cells are unlike any in training: {cells:plain}. They were scored as missing, which "
        "follows most training rows where training had none.");

DATA_ERROR(classes_swapped, (trained, given),
           "the model detects {trained}, but the positive class of these rows is {given}, so every "
           "figure would be the wrong way round. Make {trained} their positive class "
           "({--positive}), or train a model that detects {given}");
NOTE(
    classes_renamed, (positive, trained_positive, negative, trained_negative),
    "These rows' {positive} was taken to mean the model's positive class, {trained_positive}, and "
    "their {negative} its negative class, {trained_negative}. The summary uses the model's names.");
WARNING(class_changed_sides, (renamed),
        "{renamed} If a label means the same here as in training, the figures are wrong; check "
        "{--positive}.");

}  // namespace rocwood::msg
