// Notices about columns from any source: their names, their types, and the roles that they have.
#pragma once

#include "base/catalogue/entry.hpp"

namespace rocwood::msg {

CLAUSE(at_line, (line, fault), "line {line:plain}: {fault}");
CLAUSE(at_index, (index, fault), "at index {index:plain}: {fault}");
CLAUSE(the_column, (column), "column {column}");
CLAUSE(the_role, (role), "{role}");
CLAUSE(the_row, (row), "row {row:plain}");
CLAUSE(its_columns, (names), "its columns are {names:12}");
CLAUSE(near_name, (near, name, listing), "the nearest name to {name} is {near}; {listing}");

DATA_ERROR(table_without_rows, (), "the table has no rows");
DATA_ERROR(
    unequal_columns, (column, rows, first, first_rows),
    "column {column} has {rows#row} but column {first} has {first_rows}; they must be equal");
DATA_ERROR(bad_level_index, (column, levels, index),
           "column {column} has {levels#level} but a row with index {index}; use -1 for missing");
DATA_ERROR(bad_sparse_starts, (are_rows, count, entries),
           "the sparse matrix is damaged: it must have {count} {are_rows?row|column} starts that "
           "rise from 0 to at most its {entries} indexes and values");
DATA_ERROR(bad_sparse_index, (are_rows, place, index, limit),
           "the sparse matrix is damaged: {are_rows?row|column} {place:plain} has the index "
           "{index:plain}, but there are {limit} {are_rows?columns|rows}");
DATA_ERROR(
    sparse_too_large, (rows, columns, nonzeros, most_rows, most_columns, most_nonzeros),
    "the table has {rows#row}, {columns#column} and {nonzeros#nonzero}, and the limits are "
    "{most_rows}, {most_columns} and {most_nonzeros}; drop the rarest columns, or some rows");
DATA_ERROR(sparse_needs_memory, (nonzeros, columns, shortage),
           "{nonzeros#nonzero} in {columns#column} {shortage}; drop the rarest columns, or some "
           "rows");
DATA_ERROR(no_such_row, (row, rows), "no row {row:plain} among {rows#row}");
DATA_ERROR(not_one_per_row, (count, noun, rows),
           "there are {count} {noun:plain}{count?|s} for {rows#row}; give one for each row");

DATA_ERROR(no_such_column, (option, given, listing),
           "{option} is {given}, but there is no such column; {listing}");
DATA_ERROR(column_named_twice, (column),
           "more than one column is named {column}; remove or rename all but one");
DATA_ERROR(table_lacks_columns, (columns, for_model, advice),
           "the table lacks the {columns?column|columns} {columns}{for_model?, which the model "
           "needs|}; {advice}");
CLAUSE(neither_model_nor_column, (name, fault),
       "{name} is neither a model file nor a column. {fault}");
DATA_ERROR(unnamed_width_differs, (columns, unnamed, features),
           "the table has {unnamed?{columns#unnamed column}|{columns#column}} to use as features, "
           "but the model was trained on {features}{unnamed?| without names}; give just those, in "
           "the same order");
DATA_ERROR(constraint_without_feature, (option, column),
           "{option} has {column}, which is not a feature; leave it out");
DATA_ERROR(no_feature_left, (listing), "no column is left to be a feature; {listing}");
DATA_ERROR(label_has_other_role, (column, role),
           "column {column} is the label, so it cannot also be {role}");
OPTION_ERROR(no_such_role, (role), "a column cannot be given the role {role}");

DATA_ERROR(numbers_among_text, (column, number, other),
           "column {column} mixes numbers such as {number:plain} with cells such as {other}; make "
           "those missing if they mean no value, or name the column in {--categorical}");
DATA_ERROR(type_differs_from_training, (column, dates, cell),
           "column {column} held {dates?dates|numbers} in training, but now has {cell}");
WARNING(numbers_as_text, (column, word),
        "column {column} holds numbers as text[, with cells such as {word},] and was taken as "
        "categories; convert it to numbers, or name it in {--categorical} if that is right");
WARNING(similar_levels, (column, level, other),
        "column {column} has both {level} and {other}, which count as different levels; if they "
        "are one, spell them alike");
WARNING(equal_codes, (column, code, other),
        "column {column} has both {code} and {other}, which are the same number but were kept "
        "apart; if they are one, spell them alike");
WARNING(codes_as_numbers, (column),
        "column {column} holds numbers, which cannot tell apart codes that training did, such as "
        "1.1 and 1.10; read the column as text");
WARNING(dates_or_numbers, (column, dates),
        "column {column} held {dates?dates|numbers} in training, but now holds {dates?numbers, "
        "which were taken as|dates, which were turned into} seconds since 1970; convert it to "
        "{dates?dates|the numbers of training} unless that is meant");
WARNING(missing_code_as_number, (column, code),
        "column {column} has {code}, which meant no value in the training file, but was scored as "
        "a number; replace it by NaN, or train the model again");
WARNING(century_in_doubt, (year),
        "a two-digit year was read as {year:plain}; if it lies a century earlier, write years in "
        "full[, or give the earliest year with {--first-year}]");
NOTE(short_years, (), "read two-digit years as 1969 to 2068[ ({--first-year})]");
NOTE(levels_by_value, (cell, level, column),
     "read levels by their value, such as {cell} as {level} in column {column}");
NOTE(date_columns, (columns), "read {columns} as dates or times, in their order ({--categorical})");

DATA_ERROR(missing_group, (subject, cell),
           "{subject} has no value[, as {cell} means missing (see {--missing})]; {--groups} needs "
           "one in every row");
DATA_ERROR(unusable_weight, (subject, weight),
           "{subject} has the weight {weight}; {--weights} must be finite and at least 0");
DATA_ERROR(unusable_sampling_weight, (subject, cell),
           "{subject} has the value {cell}; {--sampling-weights} must be finite and at least 0");
DATA_ERROR(text_as_time, (subject),
           "{subject} holds text, but {--time} needs dates such as 2024-03-31, or numbers");
DATA_ERROR(missing_time, (subject, cell),
           "{subject} has no time[, but {cell}]; {--time} needs a date or a number in every row");
DATA_ERROR(bad_segment, (row, names), "row {row} has a segment beyond the {names#name} given");
DATA_ERROR(too_many_segments, (segments, most),
           "{--segments} has {segments#value}, over the limit of {most}; give a column of fewer "
           "values, such as a region or a band of ages");

// Labels are shown as their column has them: text in quotes, and numbers without. scikit-learn's
// checks look for "one class", "continuous" and "Only binary classification is supported."
DATA_ERROR(missing_label, (subject, empty, cell, rows),
           "{subject} has {empty?an empty or missing label|the missing label {cell}} ({rows#row} "
           "in all). Label or remove such rows[, or give {--positive} and {--negative} to use only "
           "the rows of those two classes]");
DATA_ERROR(infinite_label, (subject), "{subject} has infinity, which cannot be a label");
DATA_ERROR(too_few_classes, (subject, labels),
           "{subject} has only one class, {labels:plain}, and two are needed; check {--label}, or "
           "add rows of the other class");
DATA_ERROR(too_many_classes, (subject, classes, labels, rarest, line, continuous),
           "{subject} has {classes} classes, {labels:plain}[ (the rarest, {rarest}, is first on "
           "line {line:plain})]{continuous?, and seems to be continuous|}. Only binary "
           "classification is supported. Check {--label}, or keep the rows of two classes[ with "
           "{--positive} and {--negative}]");
DATA_ERROR(no_such_class, (option, given, subject, labels),
           "{option} is {given:plain}, but {subject} has only {labels:plain}");
DATA_ERROR(unknown_class, (subject, label, labels),
           "{subject} has {label:plain}, but the classes are {labels:plain}[. Give {--positive} "
           "and {--negative} to name this table's classes and use only their rows]");
DATA_ERROR(same_class_twice, (positive, negative),
           "{positive} and {negative} are the same class; give {--positive} and {--negative} "
           "labels that differ in more than case or spelling");
NOTE(labels_merged, (label, other), "took labels such as {label} and {other} as one class");
NOTE(positive_guessed, (label, usual, rarer),
     "took {label} as the positive class, because {usual?that is its usual meaning|{rarer?it is "
     "the rarer|the two are equally common and it sorts last}} ({--positive})");
WARNING(positive_is_negation, (label, other),
        "took {label} as the positive class, although it reads as the absence of something; give "
        "{--positive} to say whether {label} or {other} is to be detected");
NOTE(other_classes_dropped, (rows), "left out {rows#row} of neither class");

// Labelled rows, and how they fit a model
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
